/** The engine's best lines and its heat map, deepened for as long as the position stays. */

import { call, waitForEngine } from "./api.js";
import { byId, capitalized, make, pause } from "./dom.js";

const SECONDS = [0.15, 0.8, 3];
const LINES_SHOWN = 3;
const STEPS_SHOWN = 8;
// Someone who is stepping through a game wants no search of the positions that they pass.
const SETTLE_MS = 120;

/** A proof is a word on a solid badge, and an estimate is a percentage that is never certain.
 * @param {number} value @param {boolean} proven */
export function scoreBadge(value, proven) {
  if (!proven) return make("span", { className: "score" }, `${Math.min(99, Math.max(1, Math.round(value * 100)))}%`);
  return make("span", { className: "score proven", title: "Proven" }, value === 1 ? "Win" : value === 0 ? "Loss" : "Draw");
}

/** @param {Analysis} found @returns {Mark[]} */
function heatOf({ shares, lines: [best] }) {
  const most = Math.max(...Object.values(shares));
  const others = Object.entries(shares).filter(([step, share]) => step !== best.steps[0] && share > most / 200);
  const label = best.proven ? "✓" : String(Math.round(best.value * 100));
  return [{ step: best.steps[0], weight: 1, label }, ...others.map(([step, share]) => ({ step, weight: 0.8 * Math.sqrt(share / most) }))];
}

export class Lines {
  #current = new AbortController();
  #listener;

  /** @param {{heat(marks: Mark[]): void, playOut(steps: string[]): void}} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Forget the position. Any reply that is still to come for it is dropped. */
  stop() {
    this.#current.abort();
    byId("lines").replaceChildren();
    byId("engine-about").textContent = "";
    this.#listener.heat([]);
  }

  /** @param {Where} where @param {Position} position */
  async follow(where, position) {
    this.stop();
    const { signal } = (this.#current = new AbortController());
    await Promise.all([pause(SETTLE_MS), waitForEngine(position.name)]);
    for (const seconds of SECONDS) {
      if (signal.aborted) return;
      /** @type {Analysis | Error} */
      const found = await call("app/analysis", { ...where, seconds }, { signal }).catch((error) => error);
      if (signal.aborted) return;
      if (found instanceof Error) byId("engine-about").textContent = found.message;
      else this.#show(found, position);
      if (found instanceof Error || found.proven) return;
    }
  }

  /** @param {Analysis} found @param {Position} position */
  #show(found, { phase, player_colors, player_to_move }) {
    const mover = player_colors ? capitalized(player_colors[player_to_move ?? 0]) : "the mover";
    const effort = found.proven ? "proven" : found.depth ? `depth ${found.depth}` : `${found.nodes.toLocaleString()} nodes`;
    const verdict = found.lines[0].value ? "Unsound: play out the refutation" : "The declaration is sound";
    byId("engine-about").textContent = phase === "challenge" ? verdict : `Scores for ${mover} · ${effort}`;
    const items = found.lines.slice(0, LINES_SHOWN).map(({ steps, value, proven }) => {
      const first = make("button", { className: "line", onclick: () => this.#listener.playOut(steps.slice(0, 1)) });
      first.append(make("strong", {}, steps[0]), " ", steps.slice(1, STEPS_SHOWN).join(" "));
      const whole = make("button", { className: "run", ariaLabel: "Play out this line", onclick: () => this.#listener.playOut(steps) });
      return make("li", {}, scoreBadge(value, proven), first, whole);
    });
    byId("lines").replaceChildren(...items);
    this.#listener.heat(heatOf(found));
  }
}
