/** The lab page: the board to study, and the form that starts a study. */

import { call, startGame } from "./api.js";
import { Board } from "./board.js";
import { byId, complain, input, make } from "./dom.js";
import { about, announce } from "./frame.js";
import { recall, remember } from "./memory.js";
import { watchStudies } from "./studies.js";

const board = new Board(byId("canvas"), { pick: paint, aim: (cell, byMouse) => cell && !byMouse && announce(cell), trustsTouch: true });
/** @type {Position | null} */
let shown = null;
let brush = 2;
/** Strokes wait for each other, since each starts from the last one's board. */
let painting = Promise.resolve();
/** @type {Set<string>} */
const kept = new Set();

/** @param {() => object} stroke */
function redraw(stroke) {
  painting = painting.then(async () => {
    try {
      /** @type {{position: Position, can_paint: boolean}} */
      const { position, can_paint } = await call("app/lab/board", stroke());
      shown = position;
      board.show(position, can_paint);
      byId("canvas").classList.toggle("paintable", can_paint);
      byId("brush").hidden = !can_paint;
      input("spec").value = position.game;
      input("game").value = position.name;
      remember("lab", position.game);
      complain(null, "spec-problem");
    } catch (error) {
      complain(error, "spec-problem");
    }
  });
}

/** @param {string} cell */
function paint(cell) {
  const stroke = { cell, number: brush, symmetric: input("symmetric").checked };
  redraw(() => ({ game: shown?.game, ...stroke }));
}

/** @param {number} number */
function takeBrush(number) {
  brush = number;
  for (const button of byId("numbers").children) button.ariaPressed = String(button.textContent === String(number));
}

/** The spec as it is typed, once the board has caught up with it. */
async function currentSpec() {
  await painting;
  return input("spec").value;
}

function showKept() {
  const row = (/** @type {string} */ spec) => {
    const drop = make("button", { type: "button", onclick: () => kept.delete(spec) && showKept() }, "Drop");
    return make("li", {}, make("span", {}, `Compare with ${spec}`), drop);
  };
  byId("kept").replaceChildren(...[...kept].map(row));
}

function showPrecision() {
  const points = (98 / Math.sqrt(Number(input("games").value) + 4)).toFixed(1);
  byId("precision").textContent = `Scores will be good to about ${points} points either way. Showing that a game is fair takes about 1,600 games.`;
}

/** @param {() => Promise<void>} refresh */
async function startStudy(refresh) {
  const specs = [...new Set([...kept, await currentSpec()])];
  const sizes = { games: Number(input("games").value), top_level: Number(input("level").value) };
  await call("app/lab/studies", { specs, ...sizes, quick: input("quick").checked });
  complain(null, "order-problem");
  await refresh();
}

async function load() {
  const { games, levels, default_level } = await about;
  const refresh = await watchStudies(games);
  byId("game").append(...games.map(({ name, title }) => make("option", { value: name }, title)));
  byId("level").append(...levels.map((name, at) => make("option", { value: String(at + 1) }, `${at + 1} · ${name}`)).slice(1));
  input("level").value = String(default_level);
  byId("numbers").append(...[..."123456789"].map((digit) => make("button", { onclick: () => takeBrush(Number(digit)) }, digit)));
  takeBrush(brush);
  showPrecision();
  byId("order").onsubmit = (event) => {
    event.preventDefault();
    startStudy(refresh).catch((error) => complain(error, "order-problem"));
  };
  byId("play").onclick = async () => {
    const settings = { game: await currentSpec(), opponent: "engine", player: 0, level: default_level };
    await startGame(settings).catch((error) => complain(error, "spec-problem"));
  };
  byId("bench").hidden = false;
  const paintable = games.find(({ options }) => options.some(({ name }) => name === "layout"));
  redraw(() => ({ game: recall("lab", (paintable ?? games[0]).name) }));
}

for (const id of ["game", "spec"]) {
  byId(id).onchange = () => {
    const game = input(id).value;
    redraw(() => ({ game }));
  };
}
byId("games").oninput = showPrecision;
byId("keep").onclick = async () => {
  kept.add(await currentSpec());
  showKept();
};
load().catch(complain);
