/**
 * The China Labyrinth puzzles that this browser keeps. Tabs share them, so they are always read
 * afresh.
 */

import { TILE_COUNT, clashesIn } from "./clashes.js";
import { recall, remember } from "./memory.js";

/** @import {Tile} from "./clashes.js" */

/**
 * How to undo a change to the list of the player's tiles.
 * @typedef {[tilesThatStay: number, thenLaid: Tile[]]} Reversal
 */

/**
 * @typedef {object} KeptPuzzle
 * @property {number} lifted How many tiles the player has to lay.
 * @property {number} seed
 * @property {Tile[]} fixed
 * @property {Tile[]} laid The player's tiles, in the order that they were laid.
 * @property {Reversal[]} undo
 */

const FORMAT = 2;
const MOST_SOLVED = 50;
const MOST_UNDO = 500;
// Puzzles beyond the most recent keep less of their past, so that there is room for many.
const RECENT_PUZZLES = 10;
const MOST_UNDO_WHEN_OLD = 20;

/**
 * Every kept puzzle, the latest first.
 * @returns {KeptPuzzle[]}
 */
export function keptPuzzles() {
  const { puzzles } = recall("labyrinths", { puzzles: /** @type {KeptPuzzle[]} */ ([]) });
  // Format 1 had no `undo`.
  return puzzles.map((puzzle) => ({ ...puzzle, undo: puzzle.undo ?? [] }));
}

/**
 * @param {number} lifted
 * @param {number} seed
 */
export function keptPuzzle(lifted, seed) {
  return keptPuzzles().find((puzzle) => puzzle.lifted === lifted && puzzle.seed === seed);
}

/** @param {KeptPuzzle} puzzle */
export function isSolved({ fixed, laid }) {
  const tiles = [...fixed, ...laid];
  return tiles.length === TILE_COUNT && clashesIn(tiles).length === 0;
}

/**
 * Make this the latest puzzle. A puzzle that is begun and not solved is never dropped.
 * @param {KeptPuzzle} puzzle
 */
export function keepPuzzle(puzzle) {
  const others = keptPuzzles().filter(
    ({ lifted, seed }) => lifted !== puzzle.lifted || seed !== puzzle.seed,
  );
  const begun = others.filter(({ laid, undo }) => laid.length > 0 || undo.length > 0);
  const solvedLongAgo = begun.filter(isSolved).slice(MOST_SOLVED);
  const kept = [puzzle, ...begun.filter((other) => !solvedLongAgo.includes(other))];
  const puzzles = kept.map((each, age) => {
    const mostUndo = age < RECENT_PUZZLES ? MOST_UNDO : MOST_UNDO_WHEN_OLD;
    return { ...each, undo: each.undo.slice(-mostUndo) };
  });
  remember("labyrinths", { format: FORMAT, puzzles });
}

/**
 * How to get back from the tiles after a change to those before it.
 * @param {Tile[]} before
 * @param {Tile[]} after
 * @returns {Reversal}
 */
export function reversalOf(before, after) {
  const firstChanged = before.findIndex((tile, at) => String(tile) !== String(after[at]));
  if (firstChanged < 0) return [before.length, []];
  return [firstChanged, before.slice(firstChanged)];
}
