/** The lab page: the board to study, and the form that starts a study. */

import { call, startGame } from "./api.js";
import { Board } from "./board.js";
import { agreesTo } from "./dialogs.js";
import { byId, complain, input, make } from "./dom.js";
import { about, announce } from "./frame.js";
import { recall, remember } from "./memory.js";
import { Options, specOf } from "./options.js";
import { offerBoard } from "./print.js";
import { Sequence } from "./sequence.js";
import { isOwn, noteShuffle, putAside, showShelf } from "./shelf.js";
import { watchStudies } from "./studies.js";

// A report calls the evidence of any lower level weak.
const CLUB_LEVEL = 4;

const { games, labels, levels, default_level } = await about;
const board = new Board(byId("canvas"), { pick: paint, aim: (spot, by) => spot && by === "keys" && announce(spot[0]) });
const options = new Options(byId("options"), labels);
/** Strokes wait for each other, since each starts from the last one's board. */
const strokes = new Sequence();
/** @type {Canvas | null} */
let shown = null;
let brush = 2;

/** The game on show; each game's latest spec; the layout of each game and size; and what to compare, by spec.
 * Tabs share it, so it is read afresh for each change. */
function recallBench() {
  return recall("bench", {
    game: "",
    specs: /** @type {Record<string, string>} */ ({}),
    layouts: /** @type {Record<string, string | undefined>} */ ({}),
    kept: /** @type {Record<string, string>} */ ({}),
  });
}

/** A layout that this one replaces goes on the shelf, unless this one was painted from it.
 * @param {Canvas} canvas @param {string | undefined} paintedOver */
function keep({ position, settings }, paintedOver) {
  const bench = recallBench();
  const place = `${position.name} ${settings.size}`;
  const replaced = bench.layouts[place];
  if (replaced && replaced !== settings.layout && replaced !== paintedOver) putAside({ game: position.name, layout: replaced });
  bench.layouts[place] = settings.layout;
  // A designer's file may have been edited by the next visit.
  bench.specs[position.name] = position.game.replace(/,version=\w+$/, "");
  bench.game = position.name;
  remember("bench", bench);
}

/** @param {Canvas} canvas */
function show(canvas) {
  const { position, can_paint, settings } = (shown = canvas);
  board.show(position, can_paint);
  byId("canvas").classList.toggle("paintable", can_paint);
  byId("brush").classList.toggle("absent", !can_paint);
  if (options.game?.name !== position.name) options.offer(games.find(({ name }) => name === position.name) ?? null);
  options.settings = settings;
  input("spec").value = position.game;
  input("game").value = position.name;
  byId("shelf").hidden = !can_paint;
  showShelf(position.name, settings.layout);
}

/** @param {{game: string | undefined, cell?: string}} stroke */
async function apply(stroke) {
  const paintedOver = stroke.cell && shown?.settings.layout;
  /** @type {Canvas} */
  const canvas = await call("app/lab/board", stroke);
  if (canvas.settings.layout && /\bseed=/.test(stroke.game ?? "")) noteShuffle(canvas.settings.layout);
  keep(canvas, paintedOver);
  show(canvas);
}

/** @param {() => Parameters<typeof apply>[0]} stroke */
function redraw(stroke) {
  strokes.add(() => apply(stroke())).then(() => complain(null, "spec-problem"), (error) => complain(error, "spec-problem"));
}

/** @param {string} cell */
function paint(cell) {
  const stroke = { cell, number: brush, symmetric: input("symmetric").checked };
  redraw(() => ({ game: shown?.position.game, ...stroke }));
}

/** A seed shuffles the standard layout, which someone who has painted their own may not expect. */
async function agreesToShuffle() {
  const layout = shown?.settings.layout;
  if (!layout || !isOwn(layout)) return true;
  return agreesTo("Shuffle the standard layout?", "Your own layout is put aside, and “Bring it back” returns to it.", "Shuffle");
}

/** Each size has a layout of its own, and a seed makes a new board. @param {Event} event */
async function changeOption({ target }) {
  if (target === options.control("seed") && !(await agreesToShuffle())) {
    options.settings = shown?.settings ?? {};
    return;
  }
  const [settings, name, size] = [options.settings, options.game?.name ?? "", options.game?.options.find(({ name }) => name === "size")];
  if (shown?.can_paint && target === options.control("size")) settings.layout = recallBench().layouts[`${name} ${settings.size || size?.default}`] ?? "";
  const typed = options.game?.options.filter(({ bounds, choices }) => !bounds && !choices.length) ?? [];
  if (target === options.control("seed")) for (const option of typed) settings[option.name] = "";
  if (shown?.can_paint && target === options.control("layout") && settings.layout) settings.size = "";
  redraw(() => ({ game: specOf(name, settings) }));
}

/** @param {number} number */
function takeBrush(number) {
  brush = number;
  for (const button of byId("numbers").querySelectorAll("button")) button.ariaPressed = String(button.value === String(number));
}

/** The game on the board, once that has caught up. One that was refused is not taken for it. */
async function current() {
  await strokes.add(() => null);
  if (!shown || byId("spec-problem").textContent) throw new Error(byId("spec-problem").textContent ?? "");
  return shown;
}

/** An unticked game stays in the list until the page is left. @param {string} spec @param {string} subject */
function listForComparing(spec, subject) {
  const box = make("input", { type: "checkbox", value: spec, checked: true });
  box.onchange = () => {
    const bench = recallBench();
    if (box.checked) bench.kept[spec] = subject;
    else delete bench.kept[spec];
    remember("bench", bench);
  };
  [...byId("kept").querySelectorAll("input")].find(({ value }) => value === spec)?.parentElement?.remove();
  byId("kept").append(make("label", {}, box, ` Compare with ${subject}`));
  box.dispatchEvent(new Event("change"));
}

function showPrecision() {
  const points = (98 / Math.sqrt(Number(input("games").value) + 4)).toFixed(1);
  const precision = input("games").validity.valid ? `Scores will be good to about ${points} points either way.` : "Give a whole number of games, from 1 to 10,000.";
  byId("precision").textContent = `${precision} Showing that a game is fair takes about 1,600 games.`;
}

/** @param {() => Promise<void>} refresh */
async function startStudy(refresh) {
  const ticked = [...byId("kept").querySelectorAll("input")].filter(({ checked }) => checked);
  const specs = [...new Set([...ticked.map(({ value }) => value), (await current()).position.game])];
  const sizes = { games: Number(input("games").value), top_level: Number(input("level").value) };
  await call("app/lab/studies", { specs, ...sizes, quick: input("quick").checked });
  complain(null, "order-problem");
  await refresh();
}

async function load() {
  const refresh = await watchStudies();
  byId("order").onsubmit = (event) => {
    event.preventDefault();
    startStudy(refresh).catch((error) => complain(error, "order-problem"));
  };
  byId("bench").hidden = false;
  const paintable = games.find((game) => game.options.some(({ name }) => name === "layout")) ?? games[0];
  const bench = recallBench();
  // The first release kept one spec, under another name.
  const spec = bench.specs[bench.game] ?? recall("lab", paintable.name);
  redraw(() => ({ game: games.some(({ name }) => name === spec.split(":")[0]) ? spec : paintable.name }));
}

byId("game").append(...games.map(({ name, title }) => make("option", { value: name }, title)));
byId("level").append(...levels.map((name, at) => make("option", { value: String(at + 1) }, `${at + 1} · ${name}`)).slice(1));
input("level").value = String(CLUB_LEVEL);
for (const button of byId("numbers").querySelectorAll("button")) button.onclick = () => takeBrush(Number(button.value));
for (const pair of Object.entries(recallBench().kept)) listForComparing(...pair);
for (const id of ["game", "spec"]) {
  byId(id).onchange = () => {
    const { value } = input(id);
    redraw(() => ({ game: (id === "game" && recallBench().specs[value]) || value }));
  };
}
byId("options").onchange = changeOption;
byId("restore").onclick = ({ detail }) => {
  const settings = { ...options.settings, size: "", seed: "", layout: input("shelved").value };
  if (detail <= 1) redraw(() => ({ game: specOf(options.game?.name ?? "", settings) }));
};
byId("games").oninput = showPrecision;
byId("keep").onclick = () => current().then(({ position, subject }) => listForComparing(position.game, subject), () => null);
byId("play").onclick = () =>
  current()
    .then(({ position }) => startGame({ game: position.game, opponent: "engine", player: 0, level: default_level }))
    .catch((error) => complain(error, "spec-problem"));
byId("print").onclick = () =>
  current()
    .then(({ position }) => offerBoard(position.game))
    .catch((error) => complain(error, "spec-problem"));
takeBrush(brush);
showPrecision();
load().catch(complain);
