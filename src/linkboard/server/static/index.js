/** The start page: a card for each game, and the dialog that starts one. */

import { addressOf, call, request, startGame } from "./api.js";
import { prepareEngine } from "./compiling.js";
import {
  buttonById,
  byId,
  capitalized,
  clearComplaint,
  complain,
  dialogById,
  formById,
  inputById,
  make,
  sentenceOf,
} from "./dom.js";
import { about } from "./frame.js";
import { recall, remember } from "./memory.js";
import { Options, levelChoices } from "./options.js";
import { offerBoard } from "./print.js";
import { showRules } from "./rules.js";

/** @import {GameInfo, NewTable} from "api/replies" */

const SEEDS = 1e6;

const form = formById("new-form");
const { games, labels, with_lesson, with_puzzles, levels, default_level } = await about;
const options = new Options(byId("options"), labels);

/** @param {unknown} error */
function complainInDialog(error) {
  complain(error, "new-problem");
}

function chosenOpponent() {
  return /** @type {NewTable["opponent"]} */ (new FormData(form).get("opponent"));
}

function chosenPlayer() {
  const seat = new FormData(form).get("seat");
  if (seat === "random") return Math.random() < 0.5 ? 1 : 0;
  return Number(seat);
}

/**
 * The menu's value is seconds and an increment, such as `300+5`, or else a number of days.
 * @returns {NewTable["clock"]}
 */
function chosenClock() {
  const { value } = inputById("clock");
  if (!value) return null;
  if (!value.includes("+")) return { days: Number(value) };
  const [initial, increment] = value.split("+").map(Number);
  return { initial, increment };
}

async function begin() {
  const level = Number(inputById("level").value);
  const name = inputById("name").value;
  remember("level", level);
  remember("name", name);
  const button = buttonById("new-start");
  button.disabled = true;
  button.textContent = "Wait…";
  try {
    await startGame({
      game: options.spec,
      opponent: chosenOpponent(),
      player: chosenPlayer(),
      level,
      name,
      clock: chosenClock(),
    });
  } catch (error) {
    complainInDialog(error);
    button.disabled = false;
    button.textContent = "Play";
  }
}

/** Show the board that the options give, or say at once that they do not go together. */
async function preview() {
  const game = options.spec;
  try {
    const { svg } = await call("POST /api/app/position", { body: { game } });
    if (options.spec !== game) return;
    clearComplaint("new-problem");
    // The markup is from the server's renderer, which escapes any text.
    byId("new-board").innerHTML = svg;
  } catch (error) {
    if (options.spec !== game) return;
    complainInDialog(error);
    byId("new-board").replaceChildren();
  }
}

/** The field for the seed, if the game has no standard board and so leaves its board to chance. */
function seedField() {
  const hasNoDefault = options.game?.options.some(
    (option) => option.name === "seed" && !option.default,
  );
  return hasNoDefault && !options.control("size") ? options.control("seed") : null;
}

/** A board that is left to chance is drawn here, and stays until a new one is asked for. */
function offerNewBoards() {
  const seed = seedField();
  byId("new-boards").hidden = !seed;
  byId("new-board").replaceChildren();
  byId("options").oninput = null;
  if (!seed) return;
  const drawNewBoard = () => {
    for (const field of byId("options").querySelectorAll("input")) field.value = "";
    seed.value = String(Math.floor(Math.random() * SEEDS));
    preview();
  };
  byId("reroll").onclick = drawNewBoard;
  // A board that is typed in replaces the one from the seed.
  byId("options").oninput = ({ target }) => {
    if (target instanceof HTMLInputElement && target !== seed) seed.value = "";
  };
  drawNewBoard();
}

/**
 * Open the dialog for a game.
 * @param {GameInfo} info
 */
function offer(info) {
  const [firstColor, secondColor] = info.colors;
  byId("new-title").textContent = info.title;
  byId("new-summary").textContent = info.summary;
  byId("first").textContent = `${capitalized(firstColor)}, first`;
  byId("second").textContent = `${capitalized(secondColor)}, second`;
  options.offer(info);
  // A game's labels may name one option that is shown without being asked for.
  const featured = options.control(labels[info.name].featured)?.closest("label");
  byId("featured").replaceChildren();
  if (featured) byId("featured").append(featured);
  byId("featured").hidden = !featured;
  clearComplaint("new-problem");
  byId("new-rules").onclick = () => showRules(info.name).catch(complainInDialog);
  offerNewBoards();
  dialogById("new-game").showModal();
  byId("new-start").focus();
  // A first-time compile gets a head start while the player chooses.
  prepareEngine(info.name);
}

/** @param {GameInfo} info */
function pictureOf(info) {
  const route = "GET /api/app/catalog/{name}/sample.svg";
  const path = { name: info.name };
  const picture = make("img", { src: addressOf(route, { path }), alt: "" });
  picture.onclick = () => offer(info);
  // A designer's rules may fail. An image cannot say why, so the picture is asked for again.
  picture.onerror = () => {
    request(route, { path }).catch((error) => {
      picture.replaceWith(make("p", { className: "problem" }, sentenceOf(error)));
    });
  };
  return picture;
}

/** @param {GameInfo} info */
function cardOf(info) {
  const { name, title, summary, designer } = info;
  const play = make("button", { id: `game-${name}`, className: "primary" }, "Play");
  play.ariaLabel = `Play ${title}`;
  play.onclick = () => offer(info);
  const learn = make("a", { className: "button", href: `learn.html?game=${name}` }, "Learn");
  learn.hidden = !with_lesson.includes(name);
  learn.ariaLabel = `Learn ${title}`;
  const puzzles = make("a", { className: "button", href: `puzzles.html?game=${name}` }, "Puzzles");
  puzzles.hidden = !with_puzzles.includes(name);
  puzzles.ariaLabel = `${title} puzzles`;
  return make(
    "li",
    { className: "sheet card" },
    pictureOf(info),
    make("h2", {}, title),
    make("p", {}, summary),
    make("small", { className: "quiet" }, designer),
    make("div", { className: "buttons" }, play, learn, puzzles),
  );
}

function labyrinthCard() {
  const template = /** @type {HTMLTemplateElement} */ (byId("labyrinth-card"));
  const card = document.importNode(template.content, true);
  card.querySelector("img")?.addEventListener("click", () => location.assign("labyrinth.html"));
  return card;
}

/**
 * Show the fields that apply to the chosen opponent. The others keep their room, so nothing moves.
 */
function showFields() {
  const opponent = chosenOpponent();
  for (const field of form.querySelectorAll("[data-for]")) {
    const applies = field.getAttribute("data-for")?.includes(opponent);
    field.classList.toggle("absent", !applies);
  }
}

async function mentionWaitingGame() {
  const { entries } = await call("GET /api/app/library");
  const entry = entries.find(({ standing }) => standing === "Your turn");
  if (!entry) return;
  const link = make("a", { href: `play.html?game=${entry.id}` }, `a game of ${entry.game}`);
  byId("waiting").append("It is your turn in ", link, ".");
  byId("waiting").hidden = false;
}

byId("level").append(...levelChoices(levels));
inputById("level").value = String(recall("level", default_level));
inputById("name").value = recall("name", "");
byId("games").replaceChildren(...games.map(cardOf), labyrinthCard());
byId("new-print").onclick = () => offerBoard(options.spec).catch(complainInDialog);
byId("new-cancel").onclick = () => dialogById("new-game").close();
byId("options").onchange = preview;
byId("featured").onchange = preview;
form.onchange = showFields;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  begin();
});
showFields();
const asked = games.find((info) => `#${info.name}` === location.hash);
if (asked) offer(asked);
mentionWaitingGame().catch(complain);
