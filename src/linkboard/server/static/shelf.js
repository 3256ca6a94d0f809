/** The lab's shelf, which keeps a designer's own layout when another replaces it. */

import { buttonById, byId, inputById, make } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @typedef {{game: string, layout: string}} Layout */

/**
 * @typedef {object} Shelf
 * @property {number} format
 * @property {Layout[]} layouts The latest comes first.
 * @property {string[]} shuffles Recent layouts that a seed made, and can make again.
 */

const SHUFFLES_KEPT = 20;

/** @returns {Shelf} */
function recallShelf() {
  return recall("shelf", { format: 1, layouts: [], shuffles: [] });
}

/**
 * Note that a seed made this layout, so that it is not worth shelving.
 * @param {string} layout
 */
export function noteShuffle(layout) {
  const shelf = recallShelf();
  remember("shelf", { ...shelf, shuffles: [layout, ...shelf.shuffles].slice(0, SHUFFLES_KEPT) });
}

/**
 * Whether a layout was painted or typed.
 * @param {string} layout
 */
export function isOwn(layout) {
  return !recallShelf().shuffles.includes(layout);
}

/** @param {Layout} replaced */
export function putAside(replaced) {
  if (!isOwn(replaced.layout)) return;
  const shelf = recallShelf();
  const others = shelf.layouts.filter(({ layout }) => layout !== replaced.layout);
  remember("shelf", { ...shelf, layouts: [replaced, ...others] });
}

/**
 * Offer a game's layouts, apart from the one on the board.
 * @param {string} game
 * @param {string | undefined} onShow
 */
export function showShelf(game, onShow) {
  const layouts = recallShelf().layouts.filter(
    (each) => each.game === game && each.layout !== onShow,
  );
  const items = layouts.map(({ layout }, at) => {
    const [firstRow] = layout.split("/");
    return make("option", { value: layout }, `${at + 1} · Size ${firstRow.length}`);
  });
  const isEmpty = items.length === 0;
  if (isEmpty) items.push(make("option", {}, "None yet"));
  byId("shelved").replaceChildren(...items);
  inputById("shelved").disabled = isEmpty;
  buttonById("restore").disabled = isEmpty;
}
