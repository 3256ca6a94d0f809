/** The dialog that starts a game. It opens as it was last used. */

import { call, startGame } from "./api.js";
import { prepareEngine } from "./compiling.js";
import {
  byId,
  capitalized,
  clearComplaint,
  complain,
  dialogById,
  formById,
  inputById,
} from "./dom.js";
import { recall, remember } from "./memory.js";
import { Options, levelChoices } from "./options.js";
import { offerBoard } from "./print.js";
import { holdBack, onPress } from "./presses.js";
import { showRules } from "./rules.js";

/** @import {About, GameInfo, NewTable} from "api/replies" */
/** @import {Body} from "./routes.js" */

/**
 * What the dialog remembers.
 * @typedef {object} Habits
 * @property {number} format
 * @property {Record<string, string>} fields The values of `REMEMBERED_FIELDS`, for all games.
 * @property {Record<string, Record<string, string> | undefined>} options Each game's, by its name.
 */

const SEEDS = 1e6;
// Posting an invitation is left out, so that nothing becomes public by habit.
const REMEMBERED_FIELDS = ["opponent", "seat", "clock", "first-name", "second-name"];

const dialog = dialogById("new-game");
const form = formById("new-form");
/** @type {About} */
let server;
/** @type {Options} */
let options;
/** Closing the dialog cancels a game that it has asked for. */
let starting = new AbortController();

/** @returns {Habits} */
function recallHabits() {
  return recall("new-game", { format: 1, fields: {}, options: {} });
}

/** @param {string} name */
function fieldNamed(name) {
  return /** @type {HTMLInputElement | RadioNodeList} */ (form.elements.namedItem(name));
}

function rememberChoices() {
  const habits = recallHabits();
  for (const name of REMEMBERED_FIELDS) habits.fields[name] = fieldNamed(name).value;
  const { game, settings } = options;
  if (seedField()) settings.seed = "";
  if (game) habits.options[game.name] = settings;
  remember("new-game", habits);
  remember("level", Number(inputById("level").value));
  remember("name", inputById("name").value);
}

/** @param {GameInfo} info */
function restoreChoices(info) {
  const habits = recallHabits();
  for (const [name, value] of Object.entries(habits.fields)) fieldNamed(name).value = value;
  inputById("level").value = String(recall("level", server.default_level));
  inputById("name").value = recall("name", "");
  inputById("posted").checked = false;
  options.offer(info);
  options.settings = habits.options[info.name] ?? {};
  // Nobody should start a game with options that they cannot see.
  byId("more").toggleAttribute("open", hasOwnOptions());
  showFields();
}

function hasOwnOptions() {
  return Object.values(options.settings).some((value) => value);
}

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

/** @returns {Omit<Body<"POST /api/app/games">, "id">} */
function chosenTable() {
  const game = options.spec;
  const opponent = chosenOpponent();
  if (opponent === "screen") {
    const name = inputById("first-name").value;
    return { game, opponent, name, other_name: inputById("second-name").value };
  }
  return {
    game,
    opponent,
    player: chosenPlayer(),
    level: Number(inputById("level").value),
    name: inputById("name").value,
    clock: chosenClock(),
    is_posted: inputById("posted").checked,
  };
}

/** Start the game. This ends if that fails, or as soon as the dialog is closed. */
async function begin() {
  rememberChoices();
  starting = new AbortController();
  const { signal } = starting;
  const cancelled = new Promise((resolve) => signal.addEventListener("abort", resolve));
  byId("new-start").textContent = "Wait…";
  await Promise.race([startGame(chosenTable(), signal), cancelled]).catch(complainInDialog);
  byId("new-start").textContent = "Play";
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
  const isTypedIn = [...byId("options").querySelectorAll("input")].some(({ value }) => value);
  if (isTypedIn) preview();
  else drawNewBoard();
}

/**
 * Open the dialog for a game.
 * @param {GameInfo} info
 */
export function offer(info) {
  const [firstColor, secondColor] = info.colors;
  byId("new-title").textContent = info.title;
  byId("new-summary").textContent = info.summary;
  byId("first").textContent = `${capitalized(firstColor)}, first`;
  byId("second").textContent = `${capitalized(secondColor)}, second`;
  byId("first-name-label").textContent = `${capitalized(firstColor)}'s name`;
  byId("second-name-label").textContent = `${capitalized(secondColor)}'s name`;
  restoreChoices(info);
  // A game's labels may name one option that is shown without being asked for.
  const featured = options.control(server.labels[info.name].featured)?.closest("label");
  byId("featured").replaceChildren();
  if (featured) byId("featured").append(featured);
  byId("featured").hidden = !featured;
  clearComplaint("new-problem");
  onPress(byId("new-rules"), () => showRules(info.name), complainInDialog);
  offerNewBoards();
  dialog.showModal();
  byId("new-start").focus();
  // A first-time compile gets a head start while the player chooses.
  prepareEngine(info.name);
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

/**
 * This comes before any `offer`.
 * @param {About} about
 */
export function prepareDialog(about) {
  server = about;
  options = new Options(byId("options"), about.labels);
  byId("level").append(...levelChoices(about.levels));
  byId("posting").hidden = !about.address;
}

byId("new-print").onclick = () => offerBoard(options.spec).catch(complainInDialog);
byId("new-cancel").onclick = () => dialog.close();
dialog.onclose = () => starting.abort();
// On a phone the options would open out of sight, below the dialog's edge.
byId("open-more").onclick = () => {
  requestAnimationFrame(() => byId("more").scrollIntoView({ block: "nearest" }));
};
byId("options").onchange = preview;
byId("featured").onchange = preview;
form.onchange = showFields;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  holdBack(byId("new-start"), begin());
});
