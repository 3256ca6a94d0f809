/** The buttons and keys that move through a game. */

import { byId } from "./dom.js";

/** @typedef {"first" | "back" | "forward" | "last" | "up" | "down"} Way */

/** @type {Record<string, Way>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", ArrowUp: "up", ArrowDown: "down" };

/** @param {Partial<Record<Way, () => unknown>>} moves */
export function listenForSteps(moves) {
  for (const way of /** @type {Way[]} */ (["first", "back", "forward", "last"])) byId(way).onclick = () => moves[way]?.();
  addEventListener("keydown", (event) => {
    const move = moves[KEYS[event.key]];
    const isTaken = event.defaultPrevented || event.altKey || document.activeElement?.matches("dialog, dialog *, textarea, [type=text]");
    if (!move || isTaken || byId("back").closest("[hidden]")) return;
    event.preventDefault();
    move();
  });
}
