/** The engine's best lines and its heat map, deepened for as long as the position stays. */

import { call } from "./api.js";
import { waitForEngine } from "./compiling.js";
import { byId, capitalized, clamped, make, pause, sentenceOf } from "./dom.js";

/** @import {Analysis, Line, Position, Where} from "api/replies" */
/** @import {Mark} from "./board.js" */

/**
 * @typedef {object} LinesListener
 * @property {(marks: Mark[]) => void} heat Draws the heat map.
 * @property {(steps: string[]) => void} playOut
 */

/** A position is searched once for each of these times. */
const SECONDS = [0.15, 0.8, 3];
const LINES_SHOWN = 3;
const STEPS_SHOWN = 8;
// Someone who is stepping through a game wants no search of the positions that they pass.
const SETTLE_MS = 120;
// The heat map leaves out a step that got less than this part of the most searched step's effort.
const LEAST_SHARE = 1 / 200;
// No other step is drawn as heavily as the best.
const RIVAL_WEIGHT = 0.8;
const SIGNS = { Win: "✓", Loss: "✗", Draw: "=" };

/**
 * An estimate is never certain, so it is never shown as 0 or 100.
 * @param {number} value
 */
function percent(value) {
  return clamped(Math.round(value * 100), 1, 99);
}

/** @param {number} value A proven score. */
function resultOf(value) {
  if (value === 1) return "Win";
  if (value === 0) return "Loss";
  return "Draw";
}

/**
 * A proof is shown as a word on a solid badge, and an estimate as a percentage.
 * @param {{value: number, proven: boolean}} score
 */
export function scoreBadge({ value, proven }) {
  if (!proven) return make("span", { className: "score" }, `${percent(value)}%`);
  const word = resultOf(value);
  return make("span", { className: `score proven ${word.toLowerCase()}`, title: "Proven" }, word);
}

/**
 * The best step with its score, and each other step by how much it was searched.
 * @param {Analysis} found
 */
function heatOf({ shares, lines }) {
  const [best] = lines;
  const [bestStep] = best.steps;
  const label = best.proven ? SIGNS[resultOf(best.value)] : String(percent(best.value));
  /** @type {Mark[]} */
  const marks = [{ step: bestStep, weight: 1, label, isLoss: label === SIGNS.Loss }];
  const most = Math.max(...Object.values(shares));
  for (const [step, share] of Object.entries(shares)) {
    if (step !== bestStep && share > most * LEAST_SHARE) {
      marks.push({ step, weight: RIVAL_WEIGHT * Math.sqrt(share / most) });
    }
  }
  return marks;
}

/** @param {Analysis} found */
function effortOf({ proven, depth, nodes }) {
  if (proven) return "proven";
  return depth ? `depth ${depth}` : `${nodes.toLocaleString()} nodes`;
}

/**
 * @param {Analysis} found
 * @param {Position} position
 */
function headingOf(found, { verdicts, player_colors, player_to_move }) {
  if (verdicts) {
    const [ifLost, ifWon] = verdicts;
    const [best] = found.lines;
    return best.value > 0 ? ifWon : ifLost;
  }
  const mover = player_colors ? capitalized(player_colors[player_to_move ?? 0]) : "the mover";
  return `For ${mover} · ${effortOf(found)}`;
}

export class Lines {
  /** This ends the searches of the position that is being followed. */
  #following = new AbortController();
  /** @type {HTMLElement[]} */
  #items = [];
  /** Deeper lines wait while the mouse is on the list, so that no line changes under it. */
  #isPointedAt = false;
  #listener;

  /** @param {LinesListener} listener */
  constructor(listener) {
    this.#listener = listener;
    byId("lines").onpointerenter = ({ pointerType }) => {
      this.#isPointedAt = pointerType === "mouse";
    };
    byId("lines").onpointerleave = () => {
      this.#isPointedAt = false;
      if (this.#items.length) byId("lines").replaceChildren(...this.#items);
    };
  }

  /** Forget the position. Any reply that is still to come for it is dropped. */
  stop() {
    this.#following.abort();
    this.#items = [];
    byId("lines").replaceChildren();
    byId("engine-about").textContent = "";
    this.#listener.heat([]);
  }

  /**
   * Search a position, for longer each time, until it is proven or `stop` is called.
   * @param {Where} where
   * @param {Position} position
   */
  async follow(where, position) {
    this.stop();
    this.#following = new AbortController();
    const { signal } = this.#following;
    await Promise.all([pause(SETTLE_MS), waitForEngine(position.name, signal)]);
    try {
      for (const seconds of SECONDS) {
        if (signal.aborted) return;
        const found = await call("POST /api/app/analysis", { body: { ...where, seconds }, signal });
        if (signal.aborted) return;
        this.#show(found, position);
        if (found.proven) return;
      }
    } catch (error) {
      if (signal.aborted) return;
      byId("lines").replaceChildren(make("li", { className: "quiet" }, sentenceOf(error)));
    }
  }

  /**
   * @param {Analysis} found
   * @param {Position} position
   */
  #show(found, position) {
    byId("engine-about").textContent = headingOf(found, position);
    const isHeld = this.#isPointedAt && this.#items.length > 0;
    this.#items = found.lines.slice(0, LINES_SHOWN).map((line) => this.#itemFor(line));
    if (!isHeld) byId("lines").replaceChildren(...this.#items);
    this.#listener.heat(heatOf(found));
  }

  /** @param {Line} line */
  #itemFor(line) {
    const [first, ...later] = line.steps.slice(0, STEPS_SHOWN);
    const playFirst = make("button", { className: "line" });
    playFirst.append(make("strong", {}, first), " ", later.join(" "));
    playFirst.onclick = () => this.#listener.playOut([first]);
    const playAll = make("button", { className: "run", ariaLabel: "Play out this line" });
    playAll.onclick = () => this.#listener.playOut(line.steps);
    return make("li", {}, scoreBadge(line), playFirst, playAll);
  }
}
