/** The box for a turn's comment. What is typed always goes to the turn that the user was on. */

import { inputById, joined } from "./dom.js";

/** @import {Turn} from "./tree.js" */

export class CommentBox {
  /**
   * This is null while a move is on its way, and so has no turn yet.
   * @type {Turn | null}
   */
  #turn = null;
  #box = inputById("comment");
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#box.oninput = () => {
      if (this.#turn) this.#write(this.#turn, this.#box.value);
    };
  }

  /** From now on, hold what is typed for a move that is on its way. */
  expectMove() {
    if (!this.#turn) return;
    this.#turn = null;
    this.#box.value = "";
  }

  /**
   * The moves have landed on this turn, so it gets whatever was typed meanwhile.
   * @param {Turn} turn
   */
  settle(turn) {
    if (!this.#turn && this.#box.value) this.#write(turn, joined(turn.comment, this.#box.value));
    this.show(turn);
  }

  /** @param {Turn} turn */
  show(turn) {
    this.#turn = turn;
    // Setting the same text again would move the caret.
    if (this.#box.value !== turn.comment) this.#box.value = turn.comment;
  }

  /**
   * @param {Turn} turn
   * @param {string} text
   */
  #write(turn, text) {
    turn.comment = text;
    this.#onChange();
  }
}
