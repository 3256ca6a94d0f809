/** The box for a turn's comment. What is typed always goes to the turn that the user was on. */

import { input } from "./dom.js";

/** @import {Turn} from "./tree.js" */

export class CommentBox {
  /** @type {Turn | null} null while a move is on its way, and has no turn yet */
  #turn = null;
  #box = input("comment");
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#box.oninput = () => this.#turn && this.#write(this.#turn, this.#box.value);
  }

  /** Hold what is typed for a move that is on its way. */
  expectMove() {
    if (this.#turn) [this.#turn, this.#box.value] = [null, ""];
  }

  /** The moves have landed on this turn, so it gets what was typed meanwhile. @param {Turn} turn */
  settle(turn) {
    if (!this.#turn && this.#box.value) this.#write(turn, [turn.comment, this.#box.value].filter(Boolean).join(" "));
    this.show(turn);
  }

  /** @param {Turn} turn */
  show(turn) {
    this.#turn = turn;
    // Setting the same text again would move the caret.
    if (this.#box.value !== turn.comment) this.#box.value = turn.comment;
  }

  /** @param {Turn} turn @param {string} text */
  #write(turn, text) {
    turn.comment = text;
    this.#onChange();
  }
}
