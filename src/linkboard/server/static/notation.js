/** The tree as text to click: the main line, with comments and variations set into it. */

import { byId, chip, make, scrollWithin } from "./dom.js";

/** @import {Tree, Turn} from "./tree.js" */

const DEEPEST_INDENT = 6;

/** One line of a comment, so that the moves keep the room. The comment box has all of it. @param {Turn} turn */
function excerptOf({ comment }) {
  return make("p", { title: comment }, comment);
}

export class Notation {
  /** @type {Map<Turn, HTMLElement>} */
  #buttons = new Map();
  /** @type {Set<Turn>} */
  #mistakes = new Set();
  #element = byId("tree");
  #go;

  /** @param {(turn: Turn) => void} go */
  constructor(go) {
    this.#go = go;
  }

  /** @param {Turn} turn @param {number} number @param {HTMLElement} into */
  #write(turn, number, into) {
    const label = [make("span", { className: "quiet" }, String(number)), chip(turn.color), turn.text + turn.mark];
    const button = make("button", { tabIndex: -1, onclick: () => this.#go(turn) }, ...label);
    this.#buttons.set(turn, button);
    into.append(turn.comment ? make("div", { className: "annotated" }, button, excerptOf(turn)) : button);
  }

  /** @param {Tree} tree */
  show({ root, about }) {
    const { scrollTop } = this.#element;
    this.#buttons.clear();
    this.#element.replaceChildren(...(root.comment ? [make("div", { className: "annotated" }, excerptOf(root))] : []));
    /** @type {[Turn, number, HTMLElement, number][]} */
    const lines = [[root, 1, this.#element, 0]];
    for (let [turn, number, into, indent] of lines) {
      for (; turn.children.length; turn = turn.children[0], number++) {
        this.#write(turn.children[0], number, into);
        for (const other of turn.children.slice(1)) {
          const block = make("div", { className: "variation" });
          if (indent < DEEPEST_INDENT) into.append(block);
          else into.after(block);
          this.#write(other, number, block);
          lines.push([other, number + 1, block, indent + 1]);
        }
      }
    }
    if (about.result) this.#element.append(make("p", { className: "result" }, about.result));
    this.#element.scrollTop = scrollTop;
    this.markMistakes([...this.#mistakes]);
  }

  /** Marking changes no button's size, since a review goes on while the list is in use. @param {Turn[]} turns */
  markMistakes(turns) {
    for (const turn of this.#mistakes) Object.assign(this.#buttons.get(turn) ?? {}, { className: "", title: "" });
    this.#mistakes = new Set(turns);
    for (const turn of turns) Object.assign(this.#buttons.get(turn) ?? {}, { className: "mistake", title: "A mistake" });
  }

  /** @param {Turn} turn */
  select(turn) {
    this.#element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const button = this.#buttons.get(turn);
    button?.setAttribute("aria-current", "true");
    scrollWithin(this.#element, button);
  }
}
