/** The lab's shelf, which takes a layout of the designer's own when another replaces it. */

import { byId, input, make } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @typedef {{game: string, layout: string}} Layout */

const SHUFFLES_KEPT = 20;

/** `layouts` has the latest first. `shuffles` are recent layouts that a seed made, and can make again. */
function contents() {
  return recall("shelf", { format: 1, layouts: /** @type {Layout[]} */ ([]), shuffles: /** @type {string[]} */ ([]) });
}

/** @param {string} layout */
export function noteShuffle(layout) {
  const shelf = contents();
  remember("shelf", { ...shelf, shuffles: [layout, ...shelf.shuffles].slice(0, SHUFFLES_KEPT) });
}

/** Whether a layout was painted or typed. @param {string} layout */
export function isOwn(layout) {
  return !contents().shuffles.includes(layout);
}

/** @param {Layout} replaced */
export function putAside(replaced) {
  const shelf = contents();
  const others = shelf.layouts.filter(({ layout }) => layout !== replaced.layout);
  if (isOwn(replaced.layout)) remember("shelf", { ...shelf, layouts: [replaced, ...others] });
}

/** Offer a game's layouts, apart from the one on the board. @param {string} game @param {string | undefined} onShow */
export function showShelf(game, onShow) {
  const layouts = contents().layouts.filter((own) => own.game === game && own.layout !== onShow);
  byId("shelved").replaceChildren(...layouts.map(({ layout }, at) => make("option", { value: layout }, `${at + 1} · Size ${layout.indexOf("/")}`)));
  input("shelved").disabled = input("restore").disabled = !layouts.length;
  if (!layouts.length) byId("shelved").append(make("option", {}, "None yet"));
}
