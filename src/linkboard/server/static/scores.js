/** How a score is shown: in a badge, and on the board. */

import { clamped, make } from "./dom.js";

/** @import {Analysis, BookPage} from "api/replies" */
/** @import {Mark} from "./marks.js" */

/** @typedef {{value: number, proven: boolean, unsettled?: boolean}} Score */

// The heat map leaves out a step that got less than this part of the most searched step's effort.
const LEAST_SHARE = 1 / 200;
// No other step is drawn as heavily as the best.
const RIVAL_WEIGHT = 0.8;
// A step of the book is left off the board if it gives away more than this.
const MOST_DROP = 0.15;
// On the swap map, a first step is fair within this much of an even game, and close within this.
const FAIR = 0.05;
const CLOSE = 0.2;
const SIGNS = { Win: "✓", Loss: "✗", Draw: "=" };
const UNSETTLED = "Unsettled: this score was still moving as the search went on";

/**
 * An estimate is never certain, so it is never shown as 0 or 100.
 * @param {number} value
 */
export function percent(value) {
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
 * @param {Score} score
 */
export function scoreBadge({ value, proven, unsettled }) {
  if (proven) {
    const word = resultOf(value);
    return make("span", { className: `score proven ${word.toLowerCase()}`, title: "Proven" }, word);
  }
  if (!unsettled) return make("span", { className: "score" }, `${percent(value)}%`);
  return make("span", { className: "score", title: UNSETTLED }, `~${percent(value)}%`);
}

/**
 * @param {string} step
 * @param {Score} score
 * @param {number} weight
 * @returns {Mark}
 */
function scoreMark(step, { value, proven }, weight) {
  const label = proven ? SIGNS[resultOf(value)] : String(percent(value));
  return { step, weight, label, tone: label === SIGNS.Loss ? "loss" : "" };
}

/**
 * The best step with its score, and each other step by how much it was searched.
 * @param {Analysis} found
 */
export function heatOf({ shares, lines }) {
  const [best] = lines;
  const [bestStep] = best.steps;
  const marks = [scoreMark(bestStep, best, 1)];
  const most = Math.max(...Object.values(shares));
  for (const [step, share] of Object.entries(shares)) {
    if (step !== bestStep && share > most * LEAST_SHARE) {
      marks.push({ step, weight: RIVAL_WEIGHT * Math.sqrt(share / most) });
    }
  }
  return marks;
}

/** @param {number} value The score of a first step, for its maker. */
function fairnessOf(value) {
  const lead = Math.abs(value - 0.5);
  if (lead <= FAIR) return "fair";
  return `${value > 0.5 ? "strong" : "weak"} ${lead <= CLOSE ? "close" : ""}`;
}

/**
 * Every first step by how fair it is, or later the book's good steps, each with its score.
 * @param {BookPage} page
 * @param {boolean} isStart
 * @returns {Mark[]}
 */
export function bookMarksOf({ moves }, isStart) {
  if (isStart) {
    return moves.map((move) => ({
      ...scoreMark(move.step, move, 1),
      tone: `first ${fairnessOf(move.value)}`,
    }));
  }
  const steps = moves.filter(({ step }) => step !== "swap");
  return steps
    .filter(({ value }) => value >= steps[0].value - MOST_DROP)
    .map((move, rank) => scoreMark(move.step, move, rank ? RIVAL_WEIGHT : 1));
}
