/** The China Labyrinth page: the puzzle in hand, and what the player does to it. */

import { call, insist, startGame } from "./api.js";
import { beamsTo, clashesIn, openPlaces, tileAt } from "./clashes.js";
import { byId, complain, counted, input, make, parameter } from "./dom.js";
import { about, announce } from "./frame.js";
import { isSolved, keepPuzzle, keptPuzzle, keptPuzzles, reversalOf } from "./kept-puzzles.js";
import { recall } from "./memory.js";
import { offerPrint } from "./print.js";
import { TileField } from "./tile-field.js";
import { Tray, nameOf } from "./tray.js";

/** @type {TileSet} */
const set = await insist("app/labyrinth/tiles");
/** @type {KeptPuzzle} */
let puzzle = { lifted: 0, seed: 0, fixed: [], laid: [], undo: [] };
/** @type {number | null} the tile that is picked up */
let held = null;
let isCarrying = false;
/** @type {Axial[]} */
let advised = [];
/** @type {Tile[]} the solution behind the last hint, so that the next cannot contradict it */
let hinted = [];
/** @type {Tray} */
let tray;
const field = new TileField(byId("field"), set, { pick, lift, aim, drag });

function allTiles() {
  return [...puzzle.fixed, ...puzzle.laid];
}

/** @param {string} note */
function tell(note) {
  complain(null);
  announce((byId("note").textContent = note));
}

function show() {
  const [clashes, left] = [clashesIn(allTiles()), 64 - allTiles().length];
  field.show(puzzle.fixed, puzzle.laid, clashes, advised);
  field.preview(null);
  tray.show(puzzle.laid, held);
  const toLay = left ? `${counted(left, "tile", "tiles")} to lay.` : "Every tile is laid.";
  byId("status").textContent = isSolved(puzzle) ? "Solved!" : `${toLay} ${clashes.length ? `${counted(clashes.length, "clash", "clashes")}.` : ""}`;
  input("undo").disabled = !puzzle.undo.length;
  input("clear").disabled = !puzzle.laid.length;
  input("hint").disabled = isSolved(puzzle);
  byId("solved").hidden = !isSolved(puzzle);
}

async function celebrate() {
  const { fixed, laid } = puzzle;
  input("tangle").disabled = true;
  /** @type {{groups: number, game: string | null}} */
  const { groups, game } = await insist("app/labyrinth/solution", { fixed, laid });
  if (laid !== puzzle.laid) return;
  tell(`It has ${groups} groups, and as many holes. ${game ? "The large group is a board for Tangle." : "Tangle needs a solution with two."}`);
  const level = recall("level", (await about).default_level);
  input("tangle").disabled = !game;
  byId("tangle").onclick = () => startGame({ game, opponent: "engine", player: 0, level }).catch(complain);
}

/** @param {Tile[]} laid @param {number | null} toHold */
function setLaid(laid, toHold = null) {
  // The rings of a hint stay until each ringed tile has been lifted, or another is laid.
  advised = laid.length < puzzle.laid.length ? advised.filter((place) => tileAt(laid, place)) : [];
  [puzzle.laid, held] = [laid, toHold];
  show();
  if (!advised.length) tell("");
  if (held !== null) tray.reveal(held);
  if (isSolved(puzzle)) celebrate().catch(complain);
}

/** @param {Tile[]} laid @param {number | null} toHold */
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
  if (String(kept.laid) !== String(puzzle.laid)) setLaid(kept.laid, kept.laid.some((tile) => tile[2] === held) ? null : held);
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

/** Lay the tile in hand. Any of the player's own that lay there is picked up. @param {Axial} place @param {boolean} byKeys */
function pick(place, byKeys) {
  catchUp();
  const own = tileAt(puzzle.laid, place);
  if (tileAt(puzzle.fixed, place)) return tell("That tile is part of the puzzle, and stays.");
  if (!own && held === null) {
    if (byKeys) tray.focus();
    return allTiles().length < 64 ? tell("Pick a tile first.") : undefined;
  }
  /** @type {Tile[]} */
  const added = held === null ? [] : [[...place, held]];
  change([...puzzle.laid.filter((tile) => tile !== own), ...added], own?.[2] ?? null);
  if (byKeys && !own) tray.focus();
}

/** @param {Axial} place */
function lift(place) {
  catchUp();
  const own = tileAt(puzzle.laid, place);
  if (own) change(puzzle.laid.filter((tile) => tile !== own), held);
}

/** @param {Axial} place */
function drag(place) {
  catchUp();
  const own = tileAt(puzzle.laid, place);
  if (own) change(puzzle.laid.filter((tile) => tile !== own), own[2]);
  return (isCarrying = Boolean(own));
}

/** @param {Axial | null} place @param {boolean} byKeys */
function aim(place, byKeys) {
  const there = place && tileAt(allTiles(), place);
  field.preview(place && !there && held !== null ? [...place, held] : null);
  if (!place || !byKeys) return;
  const beams = beamsTo(allTiles(), place);
  announce(there ? nameOf(there[2]) : `Empty at ${place}${beams.length ? `, with beams from the ${beams.join(", ")}` : ""}`);
}

/** @param {number | null} pattern @param {boolean} byKeys */
function hold(pattern, byKeys) {
  held = pattern;
  show();
  if (!byKeys) return;
  byId("field").focus({ preventScroll: true });
  field.goTo(field.cursor);
  aim(field.cursor, true);
}

/** @param {boolean} byKeys */
async function hint(byKeys) {
  const { lifted, seed, fixed, laid } = puzzle;
  tell("The solver is looking…");
  /** @type {{lay: Tile | null, lift: Axial[], is_proven: boolean, solution: Tile[]}} */
  const { lay, lift, is_proven, solution } = await call("app/labyrinth/hint", { lifted, seed, fixed, laid, solution: hinted });
  if (laid !== puzzle.laid) return;
  hinted = solution;
  advised = lay ? [[lay[0], lay[1]]] : lift;
  field.goTo(advised[0]);
  hold(lay?.[2] ?? null, byKeys);
  if (lay) tray.reveal(lay[2]);
  const verdict = is_proven ? "No solution keeps all your tiles." : "The solver found no solution that keeps all your tiles.";
  const ringed = lift.map((place) => tileAt(laid, place)?.[2]).join(", ");
  tell(lay ? `Tile ${lay[2]} can go in the ring. A solution follows from there.` : `${verdict} Lift ${ringed}, ringed, and there is one.`);
}

function print() {
  const { fixed, laid } = puzzle;
  const pages = { "The 64 tiles, to cut out": {}, ...(isSolved(puzzle) && { "Your solution": { fixed, laid } }) };
  const choices = Object.entries(pages).map(([label, body]) => ({ label, path: "app/labyrinth/pdf", body }));
  return offerPrint("labyrinth", choices).catch(complain);
}

/** @param {number} lifted */
function addressOfNew(lifted) {
  return `labyrinth.html?tiles=${lifted}&seed=${Math.floor(Math.random() * 1e9)}`;
}

/** The puzzle that the address names, as it was left; or else the latest, or a first one. */
async function opened() {
  if (!parameter("seed")) {
    const [latest] = parameter("tiles") ? [] : keptPuzzles();
    history.replaceState(null, "", latest ? `labyrinth.html?tiles=${latest.lifted}&seed=${latest.seed}` : addressOfNew(Number(parameter("tiles") ?? set.grades[0])));
  }
  const [lifted, seed] = ["tiles", "seed"].map((name) => Number(parameter(name)));
  if (!set.grades.includes(lifted) || !Number.isSafeInteger(seed) || seed < 0) throw new Error("This address names no puzzle.");
  const fresh = keptPuzzle(lifted, seed) ?? (await insist(`app/labyrinth/puzzle?lifted=${lifted}&seed=${seed}`));
  // Another tab may have begun it while the server was answering.
  return keptPuzzle(lifted, seed) ?? { lifted, seed, undo: [], ...fresh };
}

/** @param {number} margin */
function fit(margin) {
  field.fit(allTiles().length ? allTiles() : [[0, 0]], allTiles().length ? margin : 8);
}

async function open() {
  byId("grades").append(...set.grades.map((lifted) => make("button", { onclick: () => location.assign(addressOfNew(lifted)) }, String(lifted))));
  document.body.classList.remove("loading");
  puzzle = await opened();
  const lifted = set.pictures.map((_, pattern) => pattern).filter((pattern) => !puzzle.fixed.some((tile) => tile[2] === pattern));
  tray = new Tray(byId("tray"), set, lifted, {
    pick: hold,
    drag: (pattern) => {
      isCarrying = true;
      hold(pattern, false);
    },
  });
  for (const button of byId("grades").children) button.ariaCurrent = String(button.textContent === String(puzzle.lifted));
  const open = openPlaces(allTiles());
  fit(isSolved(puzzle) ? 1 : 1.5 + Math.sqrt(64 - allTiles().length) / 2);
  if (open.length) field.closeInOn(open);
  else if (!isSolved(puzzle)) field.closeInOn([[0, 0]]);
  field.goTo(open[0] ?? [0, 0]);
  setLaid(puzzle.laid);
  keepPuzzle(puzzle);
  if (!puzzle.laid.length) tell("Pick a tile, and then its place. Beams meet beams, and a blank edge touches no tile.");
  byId("undo").onclick = undo;
  byId("clear").onclick = clear;
  byId("hint").onclick = (event) => hint(event.detail === 0).catch(complain);
  document.body.dataset.ready = "";
}

addEventListener("pointerup", (event) => {
  const place = isCarrying && field.placeUnder(event);
  isCarrying = false;
  if (place) pick(place, false);
});
addEventListener("storage", catchUp);
addEventListener("pageshow", catchUp);
addEventListener("pointercancel", () => (isCarrying = false));
byId("print").onclick = print;
byId("zoom-in").onclick = () => field.zoom(1.25);
byId("zoom-out").onclick = () => field.zoom(0.8);
byId("fit").onclick = () => fit(1.5);
open().catch((error) => {
  byId("status").textContent = "Pick a new puzzle below.";
  complain(error);
});
