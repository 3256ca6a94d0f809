/** Moving a stone takes two picks on the board: the first lifts it, and the second sets it down. */

import { shape } from "./dom.js";

/** @import {Spot} from "./board.js" */

// The second half of a double tap must not put the stone back.
const DOUBLE_TAP_MS = 500;
// These are in units of the picture's reach.
const RING_RADIUS = 0.68;
const DOT_RADIUS = 0.22;

export class Lift {
  /** This rings the lifted stone, and shows where it may go. */
  element = shape("g", { class: "lift" });
  /**
   * The cell of the lifted stone.
   * @type {string | null}
   */
  cell = null;
  /**
   * For each of the mover's stones, the cells to which it can move.
   * @type {Record<string, string[]>}
   */
  moves = {};
  #liftedAt = 0;

  get isFresh() {
    return performance.now() - this.#liftedAt < DOUBLE_TAP_MS;
  }

  /** @param {string | null} cell */
  take(cell) {
    this.cell = cell;
    this.#liftedAt = performance.now();
  }

  /**
   * The spots as they are with this stone lifted: a pick there plays a move, or `lifts`.
   * @param {Spot[]} cells
   * @returns {Spot[]}
   */
  spotsFor(cells) {
    const ends = this.cell ? this.moves[this.cell] : [];
    return cells.map((spot) => {
      const move = { ...spot, step: `${this.cell}-${spot.step}` };
      if (ends.includes(spot.step)) return { ...move, isLegal: true };
      // Picking the lifted stone again is how its cell is played, if that is a step too.
      if (spot.step === this.cell && spot.isLegal) return spot;
      if (Object.hasOwn(this.moves, spot.step)) return { ...spot, isLegal: true, lifts: true };
      return this.cell ? { ...move, isLegal: false } : spot;
    });
  }

  /**
   * @param {Spot[]} cells
   * @param {Spot[]} stones
   * @param {number} reach
   */
  draw(cells, stones, reach) {
    const ends = this.cell ? this.moves[this.cell] : [];
    const circles = cells.flatMap(({ step, x, y }) => {
      if (step !== this.cell && !ends.includes(step)) return [];
      const isRing = stones.some((stone) => stone.step === step);
      const kind = step === this.cell ? "lifted" : isRing ? "capture" : "dot";
      const r = reach * (isRing ? RING_RADIUS : DOT_RADIUS);
      return shape("circle", { class: kind, cx: x, cy: y, r, "stroke-width": reach * 0.14 });
    });
    this.element.replaceChildren(...circles);
  }
}
