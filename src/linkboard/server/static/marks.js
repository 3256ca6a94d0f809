/** The discs with which a page marks steps on the board, such as the engine's choices. */

import { shape } from "./dom.js";
import { cellOf } from "./specs.js";

/** @import {Spot} from "./board.js" */

/**
 * A disc to draw on a step. Its weight, from 0 to 1, sets how large and solid it is. Its tone
 * is a class of the style sheet.
 * @typedef {{step: string, weight: number, label?: string, tone?: string}} Mark
 */

// This is in units of the picture's reach.
const MARK_RADIUS = 0.72;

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
 * The discs in the order to draw them, so that the first mark is on top.
 * @param {Mark[]} marks
 * @param {number} reach
 * @param {(cell: string) => Spot[]} placesOf
 */
export function discsOf(marks, reach, placesOf) {
  const labelled = marks.flatMap((mark) => (mark.label ? placesOf(cellOf(mark.step)) : []));
  // Mirador's places overlap, and no score may hide another.
  const radius = Math.min(reach * MARK_RADIUS, leastGap(labelled) / 2);
  const discs = marks.flatMap((mark) =>
    placesOf(cellOf(mark.step)).map((spot) => disc(spot, mark, radius)),
  );
  return discs.reverse();
}
