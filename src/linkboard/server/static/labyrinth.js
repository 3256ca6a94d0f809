/** The China Labyrinth page: the puzzle in hand, and what the player does to it. */

import { call, insist, request, startGame } from "./api.js";
import {
  TILE_COUNT,
  beamsTo,
  clashesIn,
  hasPattern,
  openPlaces,
  patternOf,
  placeOf,
  tileAt,
} from "./clashes.js";
import {
  buttonById,
  byId,
  clearComplaint,
  complain,
  counted,
  isKeyboardClick,
  make,
  parameter,
} from "./dom.js";
import { about, announce } from "./frame.js";
import { isSolved, keepPuzzle, keptPuzzle, keptPuzzles, reversalOf } from "./kept-puzzles.js";
import { recall } from "./memory.js";
import { onPress } from "./presses.js";
import { offerPrint } from "./print.js";
import { TileField } from "./tile-field.js";
import { Tray, nameOf } from "./tray.js";

/** @import {Laid, TileHint} from "api/replies" */
/** @import {Axial, Tile} from "./clashes.js" */
/** @import {KeptPuzzle} from "./kept-puzzles.js" */
/** @import {Printable} from "./print.js" */
/** @import {Device} from "./tile-field.js" */

/** @type {Axial} */
const CENTER = [0, 0];
const SEEDS = 1e9;
// These are the room, in cells, that the view leaves round the tiles or round an empty field's
// centre.
const MARGIN = 1.5;
const SOLVED_MARGIN = 1;
const EMPTY_MARGIN = 8;

const tileSet = await insist("GET /api/app/labyrinth/tiles");
/** @type {KeptPuzzle} */
let puzzle = { lifted: 0, seed: 0, fixed: [], laid: [], undo: [] };
/**
 * The pattern of the tile that is picked up.
 * @type {number | null}
 */
let held = null;
/** Whether the held tile is being dragged, and so is laid where the pointer is released. */
let isCarrying = false;
/**
 * The places that the last hint has ringed.
 * @type {Axial[]}
 */
let advised = [];
/**
 * The solution behind the last hint, so that the next hint cannot contradict it.
 * @type {Tile[]}
 */
let hintedSolution = [];
/**
 * This is made once the puzzle has opened.
 * @type {Tray}
 */
let tray;
const field = new TileField(byId("field"), tileSet, { pick, lift, aim, drag });

function allTiles() {
  return [...puzzle.fixed, ...puzzle.laid];
}

/** @param {Tile | undefined} tile */
function laidWithout(tile) {
  return puzzle.laid.filter((other) => other !== tile);
}

/** @param {string} note */
function tell(note) {
  clearComplaint();
  byId("note").textContent = note;
  announce(note);
}

/** @param {Axial[]} clashes */
function progressText(clashes) {
  const left = TILE_COUNT - allTiles().length;
  const toLay = left ? `${counted(left, "tile", "tiles")} to lay.` : "Every tile is laid.";
  return clashes.length ? `${toLay} ${counted(clashes.length, "clash", "clashes")}.` : toLay;
}

function show() {
  const clashes = clashesIn(allTiles());
  const solved = isSolved(puzzle);
  field.show(puzzle.fixed, puzzle.laid, clashes, advised);
  field.preview(null);
  tray.show(puzzle.laid, held);
  byId("status").textContent = solved ? "Solved!" : progressText(clashes);
  buttonById("undo").disabled = !puzzle.undo.length;
  buttonById("clear").disabled = !puzzle.laid.length;
  buttonById("hint").disabled = solved;
  byId("solved").hidden = !solved;
}

/** Have the server check the solution, and offer to play Tangle on it. */
async function celebrate() {
  const { fixed, laid } = puzzle;
  buttonById("tangle").disabled = true;
  const { groups, game } = await insist("POST /api/app/labyrinth/solution", {
    body: { fixed, laid },
  });
  if (laid !== puzzle.laid) return;
  const prospect = game
    ? "The large group is a board for Tangle."
    : "Tangle needs a solution with two.";
  tell(`It has ${groups} groups, and as many holes. ${prospect}`);
  if (!game) return;
  const level = recall("level", (await about).default_level);
  buttonById("tangle").disabled = false;
  onPress(byId("tangle"), () => startGame({ game, opponent: "engine", player: 0, level }));
}

/**
 * Put the player's tiles on the field.
 * @param {Tile[]} laid
 * @param {number | null} toHold
 */
function setLaid(laid, toHold = null) {
  // The rings of a hint stay until each ringed tile has been lifted, or another is laid.
  const isLifting = laid.length < puzzle.laid.length;
  advised = isLifting ? advised.filter((place) => tileAt(laid, place)) : [];
  puzzle.laid = laid;
  held = toHold;
  show();
  if (!advised.length) tell("");
  if (held !== null) tray.reveal(held);
  if (isSolved(puzzle)) celebrate().catch(complain);
}

/**
 * Like `setLaid`, as a change that is kept and can be undone.
 * @param {Tile[]} laid
 * @param {number | null} toHold
 */
function change(laid, toHold = null) {
  puzzle.undo.push(reversalOf(puzzle.laid, laid));
  setLaid(laid, toHold);
  keepPuzzle(puzzle);
}

/** Take up what another tab has done to this puzzle, so that no change here can undo that. */
function catchUp() {
  const kept = keptPuzzle(puzzle.lifted, puzzle.seed);
  if (!kept || !tray) return;
  puzzle.undo = kept.undo;
  if (String(kept.laid) === String(puzzle.laid)) return;
  setLaid(kept.laid, hasPattern(kept.laid, held) ? null : held);
}

function undo() {
  catchUp();
  const [tilesThatStay, thenLaid] = puzzle.undo.pop() ?? [puzzle.laid.length, []];
  setLaid([...puzzle.laid.slice(0, tilesThatStay), ...thenLaid]);
  keepPuzzle(puzzle);
}

function clear() {
  catchUp();
  if (puzzle.laid.length) change([]);
}

/**
 * Lay the held tile on a place. Any of the player's own tiles that lay there is picked up.
 * @param {Axial} place
 * @param {Device} by
 */
function pick(place, by) {
  catchUp();
  if (tileAt(puzzle.fixed, place)) {
    tell("That tile is part of the puzzle, and stays.");
    return;
  }
  const own = tileAt(puzzle.laid, place);
  if (own || held !== null) {
    const laid = laidWithout(own);
    if (held !== null) laid.push([...place, held]);
    change(laid, own ? patternOf(own) : null);
  } else if (allTiles().length < TILE_COUNT) {
    tell("Pick a tile first.");
  }
  if (by === "keys" && !own) tray.focus();
}

/**
 * Put a tile back in the tray.
 * @param {Axial} place
 */
function lift(place) {
  catchUp();
  const own = tileAt(puzzle.laid, place);
  if (own) change(laidWithout(own), held);
}

/**
 * Pick up the player's tile where a drag begins. This gives whether there was one.
 * @param {Axial} place
 */
function drag(place) {
  catchUp();
  const own = tileAt(puzzle.laid, place);
  if (own) change(laidWithout(own), patternOf(own));
  isCarrying = Boolean(own);
  return isCarrying;
}

/**
 * What a screen reader says of a place.
 * @param {Axial} place
 */
function described(place) {
  const there = tileAt(allTiles(), place);
  if (there) return nameOf(patternOf(there));
  const beams = beamsTo(allTiles(), place);
  if (!beams.length) return `Empty at ${place}`;
  return `Empty at ${place}, with beams from the ${beams.join(", ")}`;
}

/**
 * @param {Axial | null} place
 * @param {Device} by
 */
function aim(place, by) {
  const isFree = place && !tileAt(allTiles(), place);
  field.preview(isFree && held !== null ? [...place, held] : null);
  if (place && by === "keys") announce(described(place));
}

/**
 * Pick up a tile from the tray.
 * @param {number | null} pattern
 * @param {Device} by
 */
function hold(pattern, by) {
  held = pattern;
  show();
  if (by !== "keys") return;
  byId("field").focus({ preventScroll: true });
  field.goTo(field.cursor);
  aim(field.cursor, "keys");
}

/** @param {TileHint} advice */
function hintText({ lay, lift, is_proven }) {
  if (lay) return `Tile ${patternOf(lay)} can go in the ring. A solution follows from there.`;
  const verdict = is_proven
    ? "No solution keeps all your tiles."
    : "The solver found no solution that keeps all your tiles.";
  const ringed = lift.flatMap((place) => {
    const tile = tileAt(puzzle.laid, place);
    return tile ? [patternOf(tile)] : [];
  });
  return `${verdict} Lift ${ringed.join(", ")}, ringed, and there is one.`;
}

/** @param {Device} by */
async function hint(by) {
  const { lifted, seed, fixed, laid } = puzzle;
  tell("The solver is looking…");
  const body = { lifted, seed, fixed, laid, solution: hintedSolution };
  const advice = await call("POST /api/app/labyrinth/hint", { body });
  if (laid !== puzzle.laid) return;
  hintedSolution = advice.solution;
  advised = advice.lay ? [placeOf(advice.lay)] : advice.lift;
  field.goTo(advised[0]);
  const pattern = advice.lay ? patternOf(advice.lay) : null;
  hold(pattern, by);
  if (pattern !== null) tray.reveal(pattern);
  tell(hintText(advice));
}

/**
 * @param {string} label
 * @param {Laid} tiles
 * @returns {Printable}
 */
function printable(label, { fixed, laid }) {
  return {
    label,
    pdf: (paper) => request("POST /api/app/labyrinth/pdf", { body: { fixed, laid, paper } }),
  };
}

function print() {
  const choices = [printable("The 64 tiles, to cut out", { fixed: [], laid: [] })];
  if (isSolved(puzzle)) choices.push(printable("Your solution", puzzle));
  offerPrint("labyrinth", choices).catch(complain);
}

/**
 * @param {number} lifted
 * @param {number} seed
 */
function addressOfPuzzle(lifted, seed = Math.floor(Math.random() * SEEDS)) {
  return `labyrinth.html?tiles=${lifted}&seed=${seed}`;
}

/** The address of a new puzzle if a grade is asked for, or else of the latest or of a first one. */
function addressWithSeed() {
  const asked = parameter("tiles");
  const [latest] = keptPuzzles();
  if (latest && !asked) return addressOfPuzzle(latest.lifted, latest.seed);
  return addressOfPuzzle(Number(asked ?? tileSet.grades[0]));
}

/**
 * The puzzle that the address names, as it was left.
 * @returns {Promise<KeptPuzzle>}
 */
async function namedPuzzle() {
  if (!parameter("seed")) history.replaceState(null, "", addressWithSeed());
  const lifted = Number(parameter("tiles"));
  const seed = Number(parameter("seed"));
  if (!tileSet.grades.includes(lifted) || !Number.isSafeInteger(seed) || seed < 0) {
    throw new Error("This address names no puzzle.");
  }
  const kept = keptPuzzle(lifted, seed);
  if (kept) return kept;
  const { fixed, laid } = await insist("GET /api/app/labyrinth/puzzle", {
    query: { lifted, seed },
  });
  // Another tab may have begun it while the server was answering.
  return keptPuzzle(lifted, seed) ?? { lifted, seed, fixed, laid, undo: [] };
}

/**
 * Show every tile.
 * @param {number} margin
 */
function fit(margin) {
  const places = allTiles().map(placeOf);
  if (places.length) field.fit(places, margin);
  else field.fit([CENTER], EMPTY_MARGIN);
}

/** Show the tiles with room for those still to be laid, and put the cursor where one can go. */
function takeFirstView() {
  const openEnds = openPlaces(allTiles());
  const left = TILE_COUNT - allTiles().length;
  fit(isSolved(puzzle) ? SOLVED_MARGIN : MARGIN + Math.sqrt(left) / 2);
  if (openEnds.length) field.closeInOn(openEnds);
  else if (!isSolved(puzzle)) field.closeInOn([CENTER]);
  field.goTo(openEnds[0] ?? CENTER);
}

async function open() {
  for (const lifted of tileSet.grades) {
    const onclick = () => location.assign(addressOfPuzzle(lifted));
    byId("grades").append(make("button", { onclick }, String(lifted)));
  }
  document.body.classList.remove("loading");
  puzzle = await namedPuzzle();
  const toLay = [...tileSet.pictures.keys()].filter(
    (pattern) => !hasPattern(puzzle.fixed, pattern),
  );
  tray = new Tray(byId("tray"), tileSet, toLay, {
    pick: hold,
    drag: (pattern) => {
      isCarrying = true;
      hold(pattern, "pointer");
    },
  });
  for (const button of byId("grades").children) {
    button.ariaCurrent = String(Number(button.textContent) === puzzle.lifted);
  }
  takeFirstView();
  setLaid(puzzle.laid);
  keepPuzzle(puzzle);
  if (!puzzle.laid.length) {
    tell("Pick a tile, and then its place. Beams meet beams, and a blank edge touches no tile.");
  }
  byId("undo").onclick = undo;
  byId("clear").onclick = clear;
  byId("hint").onclick = (event) =>
    hint(isKeyboardClick(event) ? "keys" : "pointer").catch(complain);
  document.body.dataset.ready = "";
}

addEventListener("pointerup", (event) => {
  if (!isCarrying) return;
  isCarrying = false;
  const place = field.placeUnder(event);
  if (place) pick(place, "pointer");
});
addEventListener("pointercancel", () => {
  isCarrying = false;
});
addEventListener("storage", catchUp);
addEventListener("pageshow", catchUp);
byId("print").onclick = print;
byId("zoom-in").onclick = () => field.zoomIn();
byId("zoom-out").onclick = () => field.zoomOut();
byId("fit").onclick = () => fit(MARGIN);
open().catch((error) => {
  byId("status").textContent = "Pick a new puzzle below.";
  complain(error);
});
