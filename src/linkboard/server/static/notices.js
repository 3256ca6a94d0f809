/** What a page is waiting for, such as the server, a compile or a file. */

import { make } from "./dom.js";

const list = make("div", { className: "notices", role: "status" });

/** A page with a board has a place for notices. Nothing outside an open dialog can lie above it. */
function placeList() {
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  const home = dialog ?? document.getElementById("notices") ?? document.body;
  if (list.parentElement !== home) home.append(list);
}

/**
 * A line that is hidden until `showNotice`.
 * @param {string} id
 * @param {...(Node | string)} content
 */
export function makeNotice(id, ...content) {
  return list.appendChild(make("p", { id, hidden: true }, ...content));
}

/**
 * @param {HTMLElement} notice
 * @param {boolean} isShown
 */
export function showNotice(notice, isShown) {
  notice.hidden = !isShown;
  if (isShown) placeList();
}

addEventListener("close", placeList, { capture: true });
