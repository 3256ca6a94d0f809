/** The lab page: the board to study, and the form that starts a study. */

import { call, startGame } from "./api.js";
import { Board } from "./board.js";
import { agreesTo } from "./dialogs.js";
import { byId, clearComplaint, complain, inputById, make } from "./dom.js";
import { about, announce } from "./frame.js";
import { recall, remember } from "./memory.js";
import { Options, levelChoices } from "./options.js";
import { holdBack, onPress } from "./presses.js";
import { offerBoard } from "./print.js";
import { Sequence } from "./sequence.js";
import { isOwn, noteShuffle, putAside, showShelf } from "./shelf.js";
import { gameNameOf, specOf } from "./specs.js";
import { refreshStudies, watchStudies } from "./studies.js";

/** @import {Canvas} from "api/replies" */
/** @import {Body} from "./routes.js" */

/** @typedef {Body<"POST /api/app/lab/board">} Stroke */

/**
 * What the lab remembers between visits.
 * @typedef {object} Bench
 * @property {string} game The name of the game on show.
 * @property {Record<string, string | undefined>} specs Each game's latest spec.
 * @property {Record<string, string | undefined>} layouts The layout of each game and size.
 * @property {Record<string, string>} kept The descriptions of the games to compare with, by spec.
 */

// A report calls the evidence of any lower level weak.
const CLUB_LEVEL = 4;

const { games, labels, levels, default_level } = await about;
const board = new Board(byId("canvas"), {
  pick: paint,
  aim: (spot, by) => {
    if (spot && by === "keys") announce(spot.step);
  },
});
const options = new Options(byId("options"), labels);
/** Strokes wait for each other, since each starts from the board that the last one left. */
const strokes = new Sequence();
/** @type {Canvas | null} */
let shown = null;
/**
 * Why the form describes no board, if what was last typed or picked there has been refused.
 * @type {unknown}
 */
let refusal = null;
/** The number that a click gives to a cell. */
let brush = 2;

/**
 * Tabs share the bench, so it is read afresh for each change.
 * @returns {Bench}
 */
function recallBench() {
  return recall("bench", { game: "", specs: {}, layouts: {}, kept: {} });
}

/** @param {unknown} error */
function complainOfBoard(error) {
  complain(error, "spec-problem");
}

/**
 * Remember a board. A layout that it replaces goes on the shelf, unless it was painted from that
 * layout.
 * @param {Canvas} canvas
 * @param {string | undefined} paintedOver
 */
function keep({ position, settings }, paintedOver) {
  const bench = recallBench();
  const gameAndSize = `${position.name} ${settings.size}`;
  const replaced = bench.layouts[gameAndSize];
  if (replaced && replaced !== settings.layout && replaced !== paintedOver) {
    putAside({ game: position.name, layout: replaced });
  }
  bench.layouts[gameAndSize] = settings.layout;
  // A designer's file may have been edited by the next visit.
  bench.specs[position.name] = position.game.replace(/,version=\w+$/, "");
  bench.game = position.name;
  remember("bench", bench);
}

/** @param {Canvas} canvas */
function show(canvas) {
  shown = canvas;
  const { position, can_paint, settings } = canvas;
  board.show(position, { enabled: can_paint });
  byId("canvas").classList.toggle("paintable", can_paint);
  byId("brush").classList.toggle("absent", !can_paint);
  if (options.game?.name !== position.name) {
    options.offer(games.find(({ name }) => name === position.name) ?? null);
  }
  options.settings = settings;
  inputById("spec").value = position.game;
  inputById("game").value = position.name;
  byId("shelf").hidden = !can_paint;
  showShelf(position.name, settings.layout);
}

/** @param {Stroke} stroke */
async function apply(stroke) {
  const paintedOver = stroke.cell ? shown?.settings.layout : undefined;
  const canvas = await call("POST /api/app/lab/board", { body: stroke }).catch((error) => {
    // After a refused stroke of the brush, the form still describes the board on show.
    if (!stroke.cell) refusal = error;
    throw error;
  });
  refusal = null;
  const { layout } = canvas.settings;
  if (layout && /\bseed=/.test(stroke.game)) noteShuffle(layout);
  keep(canvas, paintedOver);
  show(canvas);
}

/** @param {() => Stroke} stroke Gives the stroke, once those before it have been drawn. */
async function redraw(stroke) {
  try {
    await strokes.add(() => apply(stroke()));
    clearComplaint("spec-problem");
  } catch (error) {
    complainOfBoard(error);
  }
}

/** @param {string} cell */
function paint(cell) {
  const number = brush;
  const symmetric = inputById("symmetric").checked;
  redraw(() => ({ game: shown?.position.game ?? "", cell, number, symmetric }));
}

/** A seed shuffles the standard layout, which someone who has painted their own may not expect. */
async function agreesToShuffle() {
  const layout = shown?.settings.layout;
  if (!layout || !isOwn(layout)) return true;
  return agreesTo({
    question: "Shuffle the standard layout?",
    consequence: "Your own layout is put aside, and “Bring it back” returns to it.",
    yes: "Shuffle",
  });
}

/**
 * Draw the board again after a change to an option, and drop any option that it contradicts.
 * @param {Event} event
 */
async function changeOption({ target }) {
  const isSeed = target === options.control("seed");
  if (isSeed && !(await agreesToShuffle())) {
    options.settings = shown?.settings ?? {};
    return;
  }
  const { game, settings } = options;
  if (!game) return;
  if (isSeed) {
    // A seed makes a new board, in place of any that was typed.
    for (const { name, bounds, choices } of game.options) {
      if (!bounds && !choices.length) settings[name] = "";
    }
  } else if (shown?.can_paint && target === options.control("size")) {
    // Each size has a layout of its own.
    const size = settings.size || game.options.find(({ name }) => name === "size")?.default;
    settings.layout = recallBench().layouts[`${game.name} ${size}`] ?? "";
  } else if (shown?.can_paint && target === options.control("layout") && settings.layout) {
    // A layout implies its size.
    settings.size = "";
  }
  redraw(() => ({ game: specOf(game.name, settings) }));
}

function restoreShelved() {
  const settings = { ...options.settings, size: "", seed: "", layout: inputById("shelved").value };
  redraw(() => ({ game: specOf(options.game?.name ?? "", settings) }));
}

/** @param {number} number */
function takeBrush(number) {
  brush = number;
  for (const button of byId("numbers").querySelectorAll("button")) {
    button.ariaPressed = String(Number(button.value) === number);
  }
}

/** The board, once every stroke has been drawn. */
async function currentCanvas() {
  await strokes.add(() => null);
  if (!shown || refusal) throw refusal;
  clearComplaint("spec-problem");
  return shown;
}

function comparisonBoxes() {
  return [...byId("kept").querySelectorAll("input")];
}

/**
 * Add a ticked game to those to compare with. If it is unticked, it stays in the list until the
 * page is left.
 * @param {string} spec
 * @param {string} subject
 */
function listForComparing(spec, subject) {
  const box = make("input", { type: "checkbox", value: spec, checked: true });
  const rememberTick = () => {
    const bench = recallBench();
    if (box.checked) bench.kept[spec] = subject;
    else delete bench.kept[spec];
    remember("bench", bench);
  };
  box.onchange = rememberTick;
  const earlier = comparisonBoxes().find(({ value }) => value === spec);
  earlier?.parentElement?.remove();
  byId("kept").append(make("label", {}, box, ` Compare with ${subject}`));
  rememberTick();
}

async function keepForComparing() {
  // If the board was refused, the page says why already.
  const canvas = await currentCanvas().catch(() => null);
  if (canvas) listForComparing(canvas.position.game, canvas.subject);
}

function showPrecision() {
  const field = inputById("games");
  // This is half of the 95% interval of an even score, in percent, by Agresti and Coull.
  const points = 98 / Math.sqrt(Number(field.value) + 4);
  const precision = field.validity.valid
    ? `Scores will be good to about ${points.toFixed(1)} points either way.`
    : "Give a whole number of games, from 1 to 10,000.";
  byId("precision").textContent =
    `${precision} Showing that a game is fair takes about 1,600 games.`;
}

async function startStudy() {
  const ticked = comparisonBoxes().filter(({ checked }) => checked);
  const specs = new Set(ticked.map(({ value }) => value));
  const { position } = await currentCanvas();
  specs.add(position.game);
  await call("POST /api/app/lab/studies", {
    body: {
      specs: [...specs],
      games: Number(inputById("games").value),
      top_level: Number(inputById("level").value),
      quick: inputById("quick").checked,
    },
  });
  clearComplaint("order-problem");
  await refreshStudies();
}

async function playBoard() {
  const { position } = await currentCanvas();
  await startGame({ game: position.game, opponent: "engine", player: 0, level: default_level });
}

async function printBoard() {
  const { position } = await currentCanvas();
  await offerBoard(position.game);
}

/** The board of the last visit if its game is still on offer, or else one that can be painted. */
function firstSpec() {
  const paintable = games.find((game) => game.options.some(({ name }) => name === "layout"));
  const fallback = (paintable ?? games[0]).name;
  const bench = recallBench();
  // The first release kept one spec, under the key `lab`.
  const spec = bench.specs[bench.game] ?? recall("lab", fallback);
  return games.some(({ name }) => name === gameNameOf(spec)) ? spec : fallback;
}

async function load() {
  await watchStudies();
  byId("order").onsubmit = (event) => {
    event.preventDefault();
    const started = startStudy().catch((error) => complain(error, "order-problem"));
    holdBack(byId("start"), started);
  };
  byId("bench").hidden = false;
  redraw(() => ({ game: firstSpec() }));
}

byId("game").append(...games.map(({ name, title }) => make("option", { value: name }, title)));
// A study needs at least level 2.
byId("level").append(...levelChoices(levels).slice(1));
inputById("level").value = String(CLUB_LEVEL);
for (const button of byId("numbers").querySelectorAll("button")) {
  button.onclick = () => takeBrush(Number(button.value));
}
for (const [spec, subject] of Object.entries(recallBench().kept)) listForComparing(spec, subject);
byId("game").onchange = () => {
  const name = inputById("game").value;
  redraw(() => ({ game: recallBench().specs[name] ?? name }));
};
byId("spec").onchange = () => {
  const spec = inputById("spec").value;
  redraw(() => ({ game: spec }));
};
byId("options").onchange = changeOption;
onPress(byId("restore"), restoreShelved);
byId("games").oninput = showPrecision;
byId("keep").onclick = keepForComparing;
onPress(byId("play"), playBoard, complainOfBoard);
onPress(byId("print"), printBoard, complainOfBoard);
takeBrush(brush);
showPrecision();
load().catch(complain);
