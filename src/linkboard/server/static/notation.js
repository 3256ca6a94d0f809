/** The tree as text to click: the main line, with comments and variations set into it. */

import { byId, chip, followCurrentItem, make, scrollWithin, unbroken } from "./dom.js";

/** @import {Tree, Turn} from "./tree.js" */

/**
 * A line that is still to be written.
 * @typedef {object} Continuation
 * @property {Turn} after The turn that it follows.
 * @property {number} number The number of its first turn.
 * @property {HTMLElement} into
 * @property {number} indent
 */

const DEEPEST_INDENT = 6;

/**
 * A comment takes one line here, so that the moves keep the room. The comment box has all of it.
 * @param {Turn} turn
 */
function excerptOf({ comment }) {
  return make("p", { title: comment }, comment);
}

export class Notation {
  /** @type {Map<Turn, HTMLElement>} */
  #buttons = new Map();
  /** @type {Turn[]} */
  #mistakes = [];
  #element = byId("tree");
  #go;

  /** @param {(turn: Turn) => void} go */
  constructor(go) {
    this.#go = go;
    followCurrentItem(this.#element);
  }

  /** @param {Tree} tree */
  show({ root, about }) {
    const { scrollTop } = this.#element;
    this.#buttons.clear();
    this.#element.replaceChildren();
    if (root.comment) {
      this.#element.append(make("div", { className: "annotated" }, excerptOf(root)));
    }
    /** @type {Continuation[]} */
    const queue = [{ after: root, number: 1, into: this.#element, indent: 0 }];
    // The loop also reaches the variations that are added to the queue on the way.
    for (const line of queue) this.#writeLine(line, queue);
    if (about.result) this.#element.append(make("p", { className: "result" }, about.result));
    this.#element.scrollTop = scrollTop;
    this.markMistakes(this.#mistakes);
  }

  /**
   * Marking changes no button's size, since a review goes on while the list is in use.
   * @param {Turn[]} turns
   */
  markMistakes(turns) {
    for (const turn of this.#mistakes) this.#style(turn, { className: "", title: "" });
    this.#mistakes = turns;
    for (const turn of turns) this.#style(turn, { className: "mistake", title: "A mistake" });
  }

  /** @param {Turn} turn */
  select(turn) {
    this.#element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const button = this.#buttons.get(turn);
    button?.setAttribute("aria-current", "true");
    scrollWithin(this.#element, button);
  }

  /**
   * @param {Turn} turn
   * @param {{className: string, title: string}} style
   */
  #style(turn, style) {
    const button = this.#buttons.get(turn);
    if (button) Object.assign(button, style);
  }

  /**
   * Write a line to its end, with the first turn of each variation. The rest of each variation
   * joins the queue.
   * @param {Continuation} line
   * @param {Continuation[]} queue
   */
  #writeLine({ after, number, into, indent }, queue) {
    while (after.children.length) {
      const [main, ...variations] = after.children;
      this.#writeTurn(main, number, into);
      for (const variation of variations) {
        const block = make("div", { className: "variation" });
        if (indent < DEEPEST_INDENT) into.append(block);
        else into.after(block);
        this.#writeTurn(variation, number, block);
        queue.push({ after: variation, number: number + 1, into: block, indent: indent + 1 });
      }
      after = main;
      number++;
    }
  }

  /**
   * @param {Turn} turn
   * @param {number} number
   * @param {HTMLElement} into
   */
  #writeTurn(turn, number, into) {
    const button = make("button", { tabIndex: -1, onclick: () => this.#go(turn) });
    button.dataset.mark = turn.mark;
    button.append(
      make("span", { className: "quiet" }, String(number)),
      chip(turn.color),
      unbroken(turn.text + turn.mark, turn.steps.length),
    );
    this.#buttons.set(turn, button);
    if (turn.comment) into.append(make("div", { className: "annotated" }, button, excerptOf(turn)));
    else into.append(button);
  }
}
