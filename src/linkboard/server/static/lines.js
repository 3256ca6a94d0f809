/** The engine's best lines and its heat map, deepened for as long as the position stays. */

import { call, waitForEngine } from "./api.js";
import { byId, capitalized, make, pause, sentenceOf } from "./dom.js";

const SECONDS = [0.15, 0.8, 3];
const LINES_SHOWN = 3;
const STEPS_SHOWN = 8;
// Someone who is stepping through a game wants no search of the positions that they pass.
const SETTLE_MS = 120;

/** An estimate is never certain. @param {number} value */
function percent(value) {
  return Math.min(99, Math.max(1, Math.round(value * 100)));
}

/** A proof is a word on a solid badge, and an estimate is a percentage.
 * @param {number} value @param {boolean} proven */
export function scoreBadge(value, proven) {
  if (!proven) return make("span", { className: "score" }, `${percent(value)}%`);
  const word = value === 1 ? "Win" : value === 0 ? "Loss" : "Draw";
  return make("span", { className: `score proven ${word.toLowerCase()}`, title: "Proven" }, word);
}

/** @param {Analysis} found @returns {Mark[]} */
function heatOf({ shares, lines: [best] }) {
  const most = Math.max(...Object.values(shares));
  const others = Object.entries(shares).filter(([step, share]) => step !== best.steps[0] && share > most / 200);
  const label = !best.proven ? String(percent(best.value)) : best.value === 1 ? "✓" : best.value === 0 ? "✗" : "=";
  return [{ step: best.steps[0], weight: 1, label, isLoss: label === "✗" }, ...others.map(([step, share]) => ({ step, weight: 0.8 * Math.sqrt(share / most) }))];
}

export class Lines {
  #current = new AbortController();
  /** @type {HTMLElement[]} */
  #items = [];
  /** Deeper lines wait while the mouse is on the list, so that none changes under it. */
  #isPointedAt = false;
  #listener;

  /** @param {{heat(marks: Mark[]): void, playOut(steps: string[]): void}} listener */
  constructor(listener) {
    this.#listener = listener;
    byId("lines").onpointerenter = ({ pointerType }) => (this.#isPointedAt = pointerType === "mouse");
    byId("lines").onpointerleave = () => {
      this.#isPointedAt = false;
      if (this.#items.length) byId("lines").replaceChildren(...this.#items);
    };
  }

  /** Forget the position. Any reply that is still to come for it is dropped. */
  stop() {
    this.#current.abort();
    this.#items = [];
    byId("lines").replaceChildren();
    byId("engine-about").textContent = "";
    this.#listener.heat([]);
  }

  /** @param {Where} where @param {Position} position */
  async follow(where, position) {
    this.stop();
    const { signal } = (this.#current = new AbortController());
    await Promise.all([pause(SETTLE_MS), waitForEngine(position.name, signal)]);
    for (const seconds of SECONDS) {
      if (signal.aborted) return;
      /** @type {Analysis | Error} */
      const found = await call("app/analysis", { ...where, seconds }, { signal }).catch((error) => error);
      if (signal.aborted) return;
      if (found instanceof Error) byId("lines").replaceChildren(make("li", { className: "quiet" }, sentenceOf(found)));
      else this.#show(found, position);
      if (found instanceof Error || found.proven) return;
    }
  }

  /** @param {Analysis} found @param {Position} position */
  #show(found, { verdicts, player_colors, player_to_move }) {
    const mover = player_colors ? capitalized(player_colors[player_to_move ?? 0]) : "the mover";
    const effort = found.proven ? "proven" : found.depth ? `depth ${found.depth}` : `${found.nodes.toLocaleString()} nodes`;
    byId("engine-about").textContent = verdicts ? verdicts[found.lines[0].value ? 1 : 0] : `For ${mover} · ${effort}`;
    const isHeld = this.#isPointedAt && this.#items.length;
    this.#items = found.lines.slice(0, LINES_SHOWN).map(({ steps, value, proven }) => {
      const first = make("button", { className: "line", onclick: () => this.#listener.playOut(steps.slice(0, 1)) });
      first.append(make("strong", {}, steps[0]), " ", steps.slice(1, STEPS_SHOWN).join(" "));
      const whole = make("button", { className: "run", ariaLabel: "Play out this line", onclick: () => this.#listener.playOut(steps) });
      return make("li", {}, scoreBadge(value, proven), first, whole);
    });
    if (!isHeld) byId("lines").replaceChildren(...this.#items);
    this.#listener.heat(heatOf(found));
  }
}
