/** The graph of how a game stood after each turn. */

import { shape } from "./dom.js";

/** @import {SavedReview, Standing} from "api/replies" */

const HEIGHT = 56;
const MARGIN = 6;
/** The height at which the game is even. */
const EVEN = HEIGHT / 2;

/**
 * @param {Standing} standing
 * @param {number} turnCount
 * @param {number} width
 */
function placeOf({ turns, value }, turnCount, width) {
  return {
    x: MARGIN + (turns / Math.max(1, turnCount)) * (width - 2 * MARGIN),
    y: MARGIN + (1 - value) * (HEIGHT - 2 * MARGIN),
  };
}

/** @param {{x: number, y: number}[]} places */
function pointsOf(places) {
  return places.map(({ x, y }) => `${x},${y}`).join(" ");
}

/**
 * The outline of the area between the curve and the line of an even game.
 * @param {{x: number, y: number}[]} curve
 */
function areaOf(curve) {
  if (!curve.length) return [];
  const first = curve[0];
  const last = curve[curve.length - 1];
  return [{ x: first.x, y: EVEN }, ...curve, { x: last.x, y: EVEN }];
}

/**
 * @param {SavedReview} review
 * @param {number} turnCount How many turns the game has.
 * @param {number} selected How many of them are on the board.
 * @param {string[]} names
 * @param {number} aspect The graph's width, as a multiple of its height.
 */
export function graphOf({ standings, mistakes }, turnCount, selected, names, aspect) {
  const [firstName, secondName] = names;
  const width = aspect * HEIGHT;
  const curve = standings.map((standing) => placeOf(standing, turnCount, width));
  const graph = shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img" });
  const key = "Squares are proven, upright strokes are unsettled, and rings are mistakes.";
  graph.append(
    shape("title", {}, `${firstName}'s chances after each turn. ${key}`),
    shape("line", { class: "even", x1: 0, x2: width, y1: EVEN, y2: EVEN }),
    shape("polygon", { points: pointsOf(areaOf(curve)) }),
    shape("polyline", { points: pointsOf(curve) }),
    // Late in a game the curve runs along the top or the bottom, which leaves this place clear.
    shape("text", { x: width - 2 * MARGIN, y: EVEN - 4 }, firstName),
    shape("text", { x: width - 2 * MARGIN, y: EVEN + 11 }, secondName),
  );
  for (const standing of standings) {
    const { x, y } = placeOf(standing, turnCount, width);
    if (standing.turns === selected) {
      graph.append(shape("line", { class: "cursor", x1: x, x2: x, y1: 0, y2: HEIGHT }));
    }
    if (standing.proven) {
      graph.append(shape("rect", { class: "proof", x: x - 2, y: y - 2, width: 4, height: 4 }));
    }
    if (standing.unsettled) {
      graph.append(shape("line", { class: "doubt", x1: x, x2: x, y1: y - 4, y2: y + 4 }));
    }
    if (mistakes.some(({ turn }) => turn === standing.turns)) {
      graph.append(shape("circle", { class: "slip", cx: x, cy: y, r: 4.5 }));
    }
  }
  return graph;
}
