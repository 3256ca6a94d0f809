/** The board with its controls: a game's own buttons, touch's confirm button, and overlays. */

import { Board } from "./board.js";
import { byId, complain, make } from "./dom.js";
import { announce } from "./frame.js";
import { recall, remember } from "./memory.js";
import { showRules } from "./rules.js";

export class Stage {
  /** @type {string[]} The overlays that are on, for every game. */
  overlays = recall("overlays", /** @type {string[]} */ ([]));
  /** @type {Position | null} */
  position = null;
  /** What a pressed button, such as "Place and declare", adds to the next click. */
  #suffix = "";
  #confirm = make("button", { className: "primary", id: "confirm", hidden: true });
  #listener;

  /** @param {{play(step: string): void, redraw(): void}} listener */
  constructor(listener) {
    this.#listener = listener;
    this.board = new Board(byId("board"), {
      pick: (step) => listener.play(step + this.#suffix),
      aim: (step, byMouse) => this.#onAim(step, byMouse),
    });
    byId("rules").onclick = () => this.position && showRules(this.position.name).catch(complain);
  }

  /** @param {Position} position @param {boolean} enabled whether it takes steps */
  show(position, enabled) {
    const [before, focused] = [this.position, document.activeElement];
    this.position = position;
    const buttons = enabled ? position.buttons : [];
    if (String(before?.steps) !== String(position.steps)) this.#suffix = "";
    this.board.show(position, enabled);
    const hadFocus = byId("actions").contains(focused);
    byId("actions").replaceChildren(this.#confirm, ...buttons.map((action) => this.#buttonFor(action)));
    if (hadFocus && focused?.matches(":focus-visible, :not(:hover)")) byId("board").focus({ preventScroll: true });
    byId("note").textContent = position.note;
    if (before?.name !== position.name) this.#offerOverlays(position.overlays);
    for (const box of byId("overlays").querySelectorAll("input")) box.checked = this.overlays.includes(box.value);
    const [text, color] = position.turns.at(-1) ?? [];
    announce(`${text ? `${color ?? ""} ${text}. ` : ""}${position.status}`);
  }

  /** @param {string | null} step @param {boolean} byMouse */
  #onAim(step, byMouse) {
    this.#confirm.hidden = !step || byMouse;
    this.#confirm.textContent = `Play ${step}`;
    this.#confirm.onclick = () => this.#listener.play(step + this.#suffix);
    if (step && !byMouse) announce(`${step} ${this.position?.stone_colors[step] ?? ""}`);
  }

  /** @param {{step: string, label: string}} action */
  #buttonFor({ step, label }) {
    const button = make("button", { value: step, onclick: () => this.#listener.play(step) }, label);
    if (step.startsWith("+")) {
      button.ariaPressed = String(this.#suffix === step);
      button.onclick = () => {
        this.#suffix = this.#suffix ? "" : step;
        button.ariaPressed = String(Boolean(this.#suffix));
        byId("note").textContent = this.#suffix ? `${label}: now pick the place.` : (this.position?.note ?? "");
      };
    }
    return button;
  }

  /** @param {Record<string, string>} labels */
  #offerOverlays(labels) {
    const toggles = Object.entries(labels).map(([value, label]) => {
      const box = make("input", { type: "checkbox", value });
      box.onchange = () => {
        this.overlays = [...this.overlays.filter((name) => name !== value), ...(box.checked ? [value] : [])];
        remember("overlays", this.overlays);
        this.#listener.redraw();
      };
      return make("label", {}, box, label);
    });
    byId("overlays").replaceChildren(...toggles);
  }
}
