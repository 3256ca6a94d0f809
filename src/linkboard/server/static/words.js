/** The buttons for steps that are words, such as `swap`. Each shows while it can be played. */

import { byId, make, passFocusToBoard, updateChildren } from "./dom.js";
import { holdBack } from "./presses.js";

/** @import {Position} from "api/replies" */

export class Words {
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  #row = byId("actions");
  #press;

  /** @param {(step: string) => void} press */
  constructor(press) {
    this.#press = press;
  }

  /**
   * @param {Position["buttons"]} actions
   * @param {string} suffix The step of the button that stays pressed, if any.
   */
  show(actions, suffix) {
    // The row fills from the right. What lasts the longest comes first, and so never has to move.
    const suffixes = actions.filter(({ step }) => step.startsWith("+"));
    const others = actions.filter((action) => !suffixes.includes(action)).reverse();
    const buttons = [...suffixes, ...others].map(({ step, label }) => {
      const button = this.#buttonFor(step);
      button.textContent = label;
      button.className = "";
      button.ariaPressed = step.startsWith("+") ? String(step === suffix) : null;
      return button;
    });
    for (const shown of this.#row.querySelectorAll("button")) {
      if (!buttons.includes(shown)) passFocusToBoard(shown);
    }
    for (const button of buttons) {
      if (!button.isConnected && !button.ariaPressed) holdBack(button);
    }
    updateChildren(this.#row, buttons);
  }

  /**
   * Mark a step's button, if it has one.
   * @param {string} step
   */
  suggest(step) {
    this.#buttons.get(step)?.classList.add("suggested");
  }

  /** @param {string} step */
  #buttonFor(step) {
    const button =
      this.#buttons.get(step) ?? make("button", { value: step, onclick: () => this.#press(step) });
    this.#buttons.set(step, button);
    return button;
  }
}
