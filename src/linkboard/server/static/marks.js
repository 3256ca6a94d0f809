/** The discs and arrows with which a page marks steps on the board, such as the engine's choices. */

import { shape } from "./dom.js";
import { cellOf, endsOf } from "./specs.js";

/** @import {Spot} from "./board.js" */

/**
 * A disc to draw on a step. Its weight, from 0 to 1, sets how large and solid it is. Its tone
 * is a class of the style sheet.
 * @typedef {{step: string, weight: number, label?: string, tone?: string}} Mark
 */

// This is in units of the picture's reach.
const MARK_RADIUS = 0.72;
// Any more arrows would hide the board.
const MOST_ARROWS = 4;

/**
 * The distance between the nearest two places. Two steps on one place do not count.
 * @param {Spot[]} spots
 */
function leastGap(spots) {
  let least = Infinity;
  for (const one of spots) {
    for (const other of spots) {
      least = Math.min(least, Math.hypot(one.x - other.x, one.y - other.y) || Infinity);
    }
  }
  return least;
}

/**
 * @param {Spot} spot
 * @param {Mark} mark
 * @param {number} radius
 */
function disc({ x, y }, { weight, label, tone }, radius) {
  const circle = shape("circle", {
    r: radius * (0.35 + 0.65 * weight),
    "fill-opacity": 0.3 + 0.6 * weight,
  });
  const text = shape("text", { y: radius * 0.33, "font-size": radius * 0.95 }, label ?? "");
  const attributes = {
    class: tone ?? "",
    transform: `translate(${x} ${y})`,
    "stroke-width": radius * 0.08,
  };
  return shape("g", attributes, circle, text);
}

/**
 * An arrow for a move. Its disc is half way along, since several moves may end on one cell.
 * @param {Spot} start
 * @param {Spot} end
 * @param {Mark} mark
 * @param {number} radius
 */
function arrow(start, end, mark, radius) {
  const length = Math.hypot(end.x - start.x, end.y - start.y);
  const degrees = (Math.atan2(end.y - start.y, end.x - start.x) * 180) / Math.PI;
  const half = radius * (0.1 + 0.16 * mark.weight);
  const neck = length - 3.5 * half;
  const outline = `M0 ${-half}H${neck}v${-1.5 * half}L${length} 0L${neck} ${2.5 * half}V${half}H0z`;
  const shaft = shape("path", {
    d: outline,
    transform: `translate(${start.x} ${start.y}) rotate(${degrees})`,
    "fill-opacity": 0.3 + 0.5 * mark.weight,
  });
  const middle = { ...end, x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  const label = mark.label ? [disc(middle, { ...mark, weight: 1 }, radius * 0.62)] : [];
  return shape("g", { class: mark.tone ?? "" }, shaft, ...label);
}

/**
 * The discs in the order to draw them, so that the first mark is on top.
 * @param {Mark[]} marks
 * @param {number} reach
 * @param {(cell: string) => Spot[]} placesOf
 */
export function discsOf(marks, reach, placesOf) {
  const labelled = marks.flatMap((mark) => (mark.label ? placesOf(cellOf(mark.step)) : []));
  // Mirador's places overlap, and no score may hide another.
  const radius = Math.min(reach * MARK_RADIUS, leastGap(labelled) / 2);
  const discs = marks.flatMap((mark, rank) => {
    const move = endsOf(mark.step);
    if (!move) return placesOf(cellOf(mark.step)).map((spot) => disc(spot, mark, radius));
    // A picture that repeats a cell has the cell itself last.
    const start = placesOf(move.start).at(-1);
    const end = placesOf(move.end).at(-1);
    const isShown = rank < MOST_ARROWS || mark.tone === "threat";
    return start && end && isShown ? arrow(start, end, mark, radius) : [];
  });
  return discs.reverse();
}
