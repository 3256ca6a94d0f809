/** The China Labyrinth puzzles that this browser keeps. Tabs share them, so they are always read afresh. */

import { clashesIn } from "./clashes.js";
import { recall, remember } from "./memory.js";

const FORMAT = 2;
const MOST_SOLVED = 50;
const MOST_UNDO = 500;
/** A puzzle that has been left for another keeps less of its past, so that there is room for many. */
const MOST_UNDO_WHEN_OLD = 20;
const RECENT_PUZZLES = 10;

/** The latest comes first. Format 1 had no `undo`. @returns {KeptPuzzle[]} */
export function keptPuzzles() {
  const { puzzles } = recall("labyrinths", { puzzles: /** @type {KeptPuzzle[]} */ ([]) });
  return puzzles.map((puzzle) => ({ ...puzzle, undo: puzzle.undo ?? [] }));
}

/** @param {number} lifted @param {number} seed */
export function keptPuzzle(lifted, seed) {
  return keptPuzzles().find((puzzle) => puzzle.lifted === lifted && puzzle.seed === seed);
}

/** @param {KeptPuzzle} puzzle */
export function isSolved({ fixed, laid }) {
  return fixed.length + laid.length === 64 && !clashesIn([...fixed, ...laid]).length;
}

/** Make this the latest puzzle. One that is begun and not solved is never dropped. @param {KeptPuzzle} puzzle */
export function keepPuzzle(puzzle) {
  const others = keptPuzzles().filter(({ lifted, seed }) => lifted !== puzzle.lifted || seed !== puzzle.seed);
  const begun = others.filter(({ laid, undo }) => laid.length || undo.length);
  const longSolved = begun.filter(isSolved).slice(MOST_SOLVED);
  const kept = [puzzle, ...begun.filter((other) => !longSolved.includes(other))];
  const puzzles = kept.map((own, age) => ({ ...own, undo: own.undo.slice(age < RECENT_PUZZLES ? -MOST_UNDO : -MOST_UNDO_WHEN_OLD) }));
  remember("labyrinths", { format: FORMAT, puzzles });
}

/** How to get back from the tiles after a change to those before it. @param {Tile[]} before @param {Tile[]} after @returns {Reversal} */
export function reversalOf(before, after) {
  const firstChanged = before.findIndex((tile, at) => String(tile) !== String(after[at]));
  return firstChanged < 0 ? [before.length, []] : [firstChanged, before.slice(firstChanged)];
}
