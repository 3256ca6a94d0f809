/** The board with its controls. This is where a click, a tap or a key becomes a step. */

import { Board, spotsOf } from "./board.js";
import { isAway } from "./connection.js";
import { agreesTo } from "./dialogs.js";
import { byId, complain, dialogById, joined, passFocusToBoard } from "./dom.js";
import { announce } from "./frame.js";
import { Overlays } from "./overlays.js";
import { onPress } from "./presses.js";
import { showRules } from "./rules.js";
import { Sequence } from "./sequence.js";
import { areSameSteps, cellOf } from "./specs.js";
import { Words } from "./words.js";

/** @import {Position} from "api/replies" */
/** @import {Direction, Pointer, Spot} from "./board.js" */

/**
 * @typedef {object} StageListener
 * @property {(step: string) => Promise<unknown>} play Plays a step, and ends once it has been
 *   answered.
 * @property {() => void} redraw Is told that other overlays have been chosen.
 * @property {boolean} [playsBothSides] A click that is made while a step is on its way is played
 *   after it. Without this, that happens only within one turn.
 */

/** @type {Direction[]} */
const NUDGES = ["left", "up", "down", "right"];
const MENU_ZOOM = 2;

/** @param {Position} position */
export function finishedTurns({ turns, turn_is_open }) {
  return turn_is_open ? turns.length - 1 : turns.length;
}

/**
 * The part of a step after its cell, such as `+declare`. Most steps have none.
 * @param {string} step
 */
function suffixOf(step) {
  return step.slice(cellOf(step).length);
}

/**
 * What a screen reader says of a position.
 * @param {Position} position
 */
function spoken({ turns, status }) {
  const [text, color] = turns.at(-1) ?? [];
  return text ? `${color ?? ""} ${text}. ${status}` : status;
}

/** The menu closes on a press of any of its items, or outside it. */
function setUpMenu() {
  const menu = dialogById("menu");
  byId("open-menu").onclick = () => menu.showModal();
  /** @param {MouseEvent} event */
  const closeOnChoice = ({ target }) => {
    const isItem = target instanceof Element && target.closest("button, a");
    if (isItem || target === menu) menu.close();
  };
  // It closes first, since an item may open another dialog.
  menu.addEventListener("click", closeOnChoice, { capture: true });
}

export class Stage {
  /** @type {Position | null} */
  position = null;
  /**
   * Each step waits here until the one before it is answered. So can anything else that must keep
   * its place among the steps.
   */
  sequence = new Sequence();
  #enabled = false;
  /** What a pressed button, such as `+declare`, adds to the step of the next click. */
  #suffix = "";
  /**
   * The spot that the confirm button plays.
   * @type {Spot | null}
   */
  #aimed = null;
  /** Whether a finger has aimed at it. The bar then has the arrows that correct it. */
  #isFingerAiming = false;
  /**
   * The steps that have been picked and not yet answered.
   * @type {string[]}
   */
  #sent = [];
  #words = new Words((step) => (step.startsWith("+") ? this.#toggle(step) : this.#submit(step)));
  /** This withdraws a question about a position that is no longer on the board. */
  #asking = new AbortController();
  #listener;

  /** @param {StageListener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.overlays = new Overlays(listener.redraw);
    this.board = new Board(
      byId("board"),
      { pick: (cell) => this.#pick(cell), aim: (spot, by) => this.#onAim(spot, by) },
      byId("magnifier"),
    );
    for (const direction of NUDGES) {
      byId(`nudge-${direction}`).onclick = () => this.board.nudge(direction, "finger");
    }
    byId("confirm").onclick = () => this.board.pickAimed();
    byId("unaim").onclick = () => this.board.cancel();
    byId("zoom-in").onclick = () => this.board.viewport.zoom(MENU_ZOOM);
    byId("whole-board").onclick = () => this.board.viewport.reset();
    onPress(byId("rules"), () => this.position && showRules(this.position.name));
    setUpMenu();
  }

  /**
   * @param {Position} position
   * @param {{enabled: boolean}} state Whether the board takes steps.
   */
  show(position, { enabled }) {
    const isSame = this.position && areSameSteps(this.position.steps, position.steps);
    const isSuffixWithdrawn = position.buttons.some(
      ({ step, offered }) => step === this.#suffix && !offered,
    );
    if (!isSame || !enabled || isSuffixWithdrawn) {
      this.#asking.abort();
      this.#asking = new AbortController();
      this.#suffix = "";
    }
    this.position = position;
    this.#enabled = enabled;
    this.board.show(position, { enabled });
    this.#showSent();
    this.overlays.show(position);
    this.#showControls();
    byId("note").textContent = enabled ? joined(position.note, position.prompt) : position.note;
    document.body.classList.remove("loading");
    announce(spoken(position));
  }

  /** Take no more steps on the picture that is there, since another is on its way. */
  disable() {
    if (this.position) this.show(this.position, { enabled: false });
  }

  /**
   * Mark a step, and make the whole of it ready to play.
   * @param {string} step
   */
  suggest(step) {
    this.#suffix = suffixOf(step);
    this.board.mark([{ step, weight: 1 }]);
    this.board.aim(cellOf(step), matchMedia("(pointer: coarse)").matches ? "finger" : "keys");
    this.#showControls();
    this.#words.suggest(step);
  }

  /**
   * A step in its button's words, or as it is if it has no button.
   * @param {string} step
   */
  named(step) {
    const label = this.#actionOf(step)?.label;
    if (!label) return step;
    return suffixOf(step) ? `${label} at ${cellOf(step)}` : label;
  }

  /**
   * The button that plays a step, or that adds its suffix.
   * @param {string} step
   */
  #actionOf(step) {
    const wanted = suffixOf(step) || step;
    return this.position?.buttons.find((action) => action.step === wanted);
  }

  #showControls() {
    const actions = this.#enabled ? (this.position?.buttons ?? []) : [];
    // A word in place of the stone that is aimed would drop that stone, unseen.
    const playable = actions.filter(
      ({ step, offered }) => offered && (step.startsWith("+") || !this.#isFingerAiming),
    );
    this.#words.show(playable, this.#suffix);
    byId("aim").hidden = !this.#isFingerAiming;
    const confirm = byId("confirm");
    if (!this.#aimed) passFocusToBoard(confirm);
    confirm.hidden = !this.#aimed;
    if (!this.#aimed) return;
    const step = this.#aimed.step + this.#suffix;
    const verb = this.#aimed.lifts ? "Lift" : "Play";
    confirm.textContent = this.#suffix ? this.named(step) : `${verb} ${step}`;
  }

  #showSent() {
    this.board.showSent(this.#sent);
    const steps = this.#sent.map((step) => this.named(step)).join(" ");
    byId("unsent").textContent = steps && `${steps} will be sent when the server answers.`;
  }

  /** @param {string} suffix */
  #toggle(suffix) {
    this.#suffix = this.#suffix ? "" : suffix;
    this.#showControls();
    if (this.#suffix) {
      byId("note").textContent = `${this.#actionOf(suffix)?.label}: now pick the place.`;
    } else {
      byId("note").textContent = this.position?.note ?? "";
    }
  }

  /**
   * @param {Spot | null} spot
   * @param {Pointer} by
   */
  #onAim(spot, by) {
    const aimed = by === "mouse" ? null : spot;
    const isFingerAiming = spot !== null && by === "finger";
    if (aimed !== this.#aimed || isFingerAiming !== this.#isFingerAiming) {
      this.#aimed = aimed;
      this.#isFingerAiming = isFingerAiming;
      this.#showControls();
    }
    if (aimed) announce(`${aimed.step} ${this.position?.stone_colors[aimed.step] ?? ""}`);
  }

  /** @param {string} cell */
  #pick(cell) {
    // The preview stays on an illegal spot, so that the player can correct it.
    if (this.#aimed?.isLegal) this.board.aim(null);
    this.#submit(cell + this.#suffix);
  }

  /** @param {string} step */
  #submit(step) {
    if (this.#sent.includes(step)) return;
    const [earlier] = this.#sent;
    const { playsBothSides } = this.#listener;
    const tooLate = () =>
      new Error(`${step} was not played, since ${earlier} was still on its way.`);
    if (earlier && isAway() && !playsBothSides) {
      complain(tooLate());
      return;
    }
    const seen = this.position;
    const take = async () => {
      if (!seen || !this.position) return;
      const isSameTurn = finishedTurns(seen) === finishedTurns(this.position);
      if (this.#enabled && (isSameTurn || playsBothSides)) {
        if (await this.#isMeant(step, this.position)) await this.#listener.play(step);
      } else if (earlier) {
        throw tooLate();
      }
    };
    const settle = () => {
      this.#sent = this.#sent.filter((other) => other !== step);
      this.#showSent();
    };
    this.#sent.push(step);
    this.#showSent();
    this.sequence.add(() => take().finally(settle)).catch(complain);
  }

  /**
   * Whether to send a step. The player is first asked about one that can lose at once.
   * @param {string} step
   * @param {Position} position
   */
  async #isMeant(step, position) {
    const action = this.#actionOf(step);
    if (!action) return true;
    // A step on an illegal place is sent unasked, so that the server says what is wrong with it.
    const spots = spotsOf(position.spots);
    if (spots.some((spot) => !spot.isLegal && spot.step === cellOf(step))) return true;
    if (!action.offered) return false;
    if (!action.question) return true;
    const confirmation = {
      question: `${this.named(step)}?`,
      consequence: action.question,
      yes: action.label,
    };
    return agreesTo(confirmation, this.#asking.signal);
  }
}
