/** The board with its controls. This is where a click, a tap or a key becomes a step. */

import { Board } from "./board.js";
import { agreesTo } from "./dialogs.js";
import { byId, complain, input, make } from "./dom.js";
import { announce } from "./frame.js";
import { Overlays } from "./overlays.js";
import { showRules } from "./rules.js";
import { Sequence } from "./sequence.js";

/** @import {Pointer} from "./board.js" */

const NUDGES = ["left", "up", "down", "right"];

/** @param {Position} position */
function finishedTurns({ turns, turn_is_open }) {
  return turns.length - Number(turn_is_open);
}

export class Stage {
  /** @type {Position | null} */
  position = null;
  /** Steps wait here for the last one's answer. So can whatever else must keep its place among them. */
  sequence = new Sequence();
  #enabled = false;
  /** What a pressed button, whose step starts with +, adds to the next click. */
  #suffix = "";
  /** @type {Spot | null} what the confirm button plays */
  #aimed = null;
  /** Withdraws a question about a position that is no longer on the board. */
  #asking = new AbortController();
  #listener;

  /** `play` ends once the step has been answered. A click that is made before then is played
   * after it, if that is in the same turn or the user `playsBothSides`.
   * @param {{play(step: string): Promise<unknown>, redraw(): void, playsBothSides?: boolean}} listener */
  constructor(listener) {
    this.#listener = listener;
    this.overlays = new Overlays(listener.redraw);
    this.board = new Board(byId("board"), { pick: (cell) => this.#pick(cell), aim: (spot, by) => this.#onAim(spot, by) }, byId("magnifier"));
    for (const way of NUDGES) byId(`nudge-${way}`).onclick = () => this.board.nudge(way, "finger");
    byId("confirm").onclick = () => this.#aimed && this.#pick(this.#aimed[0]);
    byId("rules").onclick = () => this.position && showRules(this.position.name).catch(complain);
  }

  /** @param {Position} position @param {boolean} enabled whether it takes steps */
  show(position, enabled) {
    const isWithdrawn = position.buttons.some(({ step, offered }) => step === this.#suffix && !offered);
    if (String(this.position?.steps) !== String(position.steps) || !enabled || isWithdrawn) {
      this.#asking.abort();
      [this.#asking, this.#suffix] = [new AbortController(), ""];
    }
    [this.position, this.#enabled] = [position, enabled];
    this.board.show(position, enabled);
    this.overlays.show(position);
    this.#showControls();
    byId("note").textContent = [position.note, enabled && position.prompt].filter(Boolean).join(" ");
    document.body.classList.remove("loading");
    const [text, color] = position.turns.at(-1) ?? [];
    announce(`${text ? `${color ?? ""} ${text}. ` : ""}${position.status}`);
  }

  /** Take no more steps on the picture that is there, since another is on its way. */
  disable() {
    if (this.position) this.show(this.position, false);
  }

  /** Mark a step, and make the whole of it ready to play. @param {string} step */
  suggest(step) {
    const [cell, suffix = ""] = step.split(/(?=\+)/);
    this.#suffix = suffix;
    this.board.mark([{ step, weight: 1 }]);
    this.board.aim(cell);
    this.#showControls();
    byId("actions").querySelector(`[value="${CSS.escape(step)}"]`)?.classList.add("suggested");
  }

  /** A step as its button says it, or else by its cell. @param {string} step */
  named(step) {
    const label = this.#actionOf(step)?.label;
    return !label ? step : step.includes("+") ? `${label} at ${step.split("+")[0]}` : label;
  }

  /** @param {string} step */
  #actionOf(step) {
    return this.position?.buttons.find((action) => action.step === step.replace(/^[^+]*\+/, "+"));
  }

  /** The buttons are made once for a game. After that they only change their state. */
  #showControls() {
    const [row, actions, focused] = [byId("actions"), this.position?.buttons ?? [], document.activeElement];
    if (row.children.length !== actions.length) row.replaceChildren(...actions.map(() => make("button")));
    row.querySelectorAll("button").forEach((button, at) => {
      const { step, label, offered } = actions[at];
      const ariaPressed = step.startsWith("+") ? String(this.#suffix === step) : null;
      Object.assign(button, { value: step, textContent: label, disabled: !(offered && this.#enabled), ariaPressed, className: "" });
      button.onclick = () => (ariaPressed ? this.#toggle(step) : this.#submit(step));
    });
    if (row.contains(focused) && focused?.matches(":disabled:not(:hover)")) byId("board").focus({ preventScroll: true });
    for (const way of NUDGES) input(`nudge-${way}`).disabled = !this.#enabled;
    const step = this.#aimed && this.#aimed[0] + this.#suffix;
    const label = !step ? "Tap the board to aim" : this.#suffix ? this.named(step) : `Play ${step}`;
    Object.assign(byId("confirm"), { disabled: !step, textContent: label });
  }

  /** @param {string} suffix */
  #toggle(suffix) {
    this.#suffix = this.#suffix ? "" : suffix;
    this.#showControls();
    byId("note").textContent = this.#suffix ? `${this.#actionOf(suffix)?.label}: now pick the place.` : (this.position?.note ?? "");
  }

  /** @param {Spot | null} spot @param {Pointer} by */
  #onAim(spot, by) {
    const [before, aimed] = [this.#aimed, by === "mouse" ? null : spot];
    this.#aimed = aimed;
    if (aimed !== before) this.#showControls();
    if (aimed) announce(`${aimed[0]} ${this.position?.stone_colors[aimed[0]] ?? ""}`);
  }

  /** @param {string} cell */
  #pick(cell) {
    if (this.#aimed?.[3]) this.board.aim(null);
    this.#submit(cell + this.#suffix);
  }

  /** @param {string} step */
  #submit(step) {
    const seen = this.position;
    const take = async () => {
      if (!seen || !this.position || !this.#enabled) return;
      if (!this.#listener.playsBothSides && finishedTurns(seen) !== finishedTurns(this.position)) return;
      if (await this.#isMeant(step, this.position)) await this.#listener.play(step);
    };
    this.sequence.add(take).catch(complain);
  }

  /** Ask about a step that can lose at once. One on an illegal place goes on, to be told why.
   * @param {string} step @param {Position} position */
  async #isMeant(step, { spots }) {
    const action = this.#actionOf(step);
    if (!action || spots.some(([cell, , , legal]) => !legal && cell === step.split("+")[0])) return true;
    return action.offered && (!action.question || agreesTo(`${this.named(step)}?`, action.question, action.label, this.#asking.signal));
  }
}
