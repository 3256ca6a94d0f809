/** The lab page: the board to study, and the form that starts a study. */

import { call, startGame } from "./api.js";
import { Board } from "./board.js";
import { byId, complain, input, make } from "./dom.js";
import { about, announce } from "./frame.js";
import { recall, remember } from "./memory.js";
import { Options, specOf } from "./options.js";
import { offerBoard } from "./print.js";
import { Sequence } from "./sequence.js";
import { watchStudies } from "./studies.js";

// A report calls the evidence of any lower level weak.
const CLUB_LEVEL = 4;

const { games, labels, levels, default_level } = await about;
const board = new Board(byId("canvas"), { pick: paint, aim: (spot, by) => spot && by === "keys" && announce(spot[0]) });
const options = new Options(byId("options"), labels);
/** Strokes wait for each other, since each starts from the last one's board. */
const strokes = new Sequence();
/** The game on show; each game's latest spec; the layout of each game and size; and what to compare, by spec. */
const bench = recall("bench", {
  game: "",
  specs: /** @type {Record<string, string>} */ ({}),
  layouts: /** @type {Record<string, string | undefined>} */ ({}),
  kept: /** @type {Record<string, string>} */ ({}),
});
/** @type {Canvas | null} */
let shown = null;
let brush = 2;

/** @param {Canvas} canvas */
function show(canvas) {
  const { position, can_paint, settings } = (shown = canvas);
  board.show(position, can_paint);
  byId("canvas").classList.toggle("paintable", can_paint);
  byId("brush").classList.toggle("absent", !can_paint);
  if (options.game?.name !== position.name) options.offer(games.find(({ name }) => name === position.name) ?? null);
  options.settings = settings;
  input("spec").value = position.game;
  // A designer's file may have been edited by the next visit.
  bench.specs[position.name] = position.game.replace(/,version=\w+$/, "");
  input("game").value = bench.game = position.name;
  bench.layouts[`${position.name} ${settings.size}`] = settings.layout;
  remember("bench", bench);
}

/** @param {() => object} stroke */
function redraw(stroke) {
  strokes.add(async () => show(await call("app/lab/board", stroke()))).then(() => complain(null, "spec-problem"), (error) => complain(error, "spec-problem"));
}

/** @param {string} cell */
function paint(cell) {
  const stroke = { cell, number: brush, symmetric: input("symmetric").checked };
  redraw(() => ({ game: shown?.position.game, ...stroke }));
}

/** Each size has a layout of its own, and a seed makes a new board. @param {Event} event */
function changeOption({ target }) {
  const [settings, name, size] = [options.settings, options.game?.name ?? "", options.game?.options.find(({ name }) => name === "size")];
  if (shown?.can_paint && target === options.control("size")) settings.layout = bench.layouts[`${name} ${settings.size || size?.default}`] ?? "";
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
  const specs = [...new Set([...Object.keys(bench.kept), (await current()).position.game])];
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
  // The first release kept one spec, under another name.
  const spec = bench.specs[bench.game] ?? recall("lab", paintable.name);
  redraw(() => ({ game: games.some(({ name }) => name === spec.split(":")[0]) ? spec : paintable.name }));
}

byId("game").append(...games.map(({ name, title }) => make("option", { value: name }, title)));
byId("level").append(...levels.map((name, at) => make("option", { value: String(at + 1) }, `${at + 1} · ${name}`)).slice(1));
input("level").value = String(CLUB_LEVEL);
for (const button of byId("numbers").querySelectorAll("button")) button.onclick = () => takeBrush(Number(button.value));
for (const pair of Object.entries(bench.kept)) listForComparing(...pair);
for (const id of ["game", "spec"]) {
  byId(id).onchange = () => {
    const { value } = input(id);
    redraw(() => ({ game: (id === "game" && bench.specs[value]) || value }));
  };
}
byId("options").onchange = changeOption;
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
