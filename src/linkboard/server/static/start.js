/** The start page: a card for each game, and the dialog that starts one. */

import { call, engineIsReady, startGame } from "./api.js";
import { byId, capitalized, complain, dialog, input, make } from "./dom.js";
import { about } from "./frame.js";
import { recall, remember } from "./memory.js";
import { showRules } from "./rules.js";

const LONGEST_MENU = 40;
const form = /** @type {HTMLFormElement} */ (byId("new-form"));

/** @param {GameOption} option @returns {string[]} the values for a menu; none if it must be typed */
function valuesOf({ bounds, choices }) {
  if (!bounds || bounds[1] - bounds[0] > LONGEST_MENU) return choices;
  return Array.from({ length: bounds[1] - bounds[0] + 1 }, (_, at) => String(bounds[0] + at));
}

/** An option left at its default sends nothing, so that it cannot contradict another.
 * @param {GameOption} option */
function optionField(option) {
  const name = `option:${option.name}`;
  const items = valuesOf(option).map((value) => {
    const selected = value === option.default;
    return make("option", { value: selected ? "" : value, selected }, value);
  });
  if (items.length && !option.default) items.unshift(make("option", { value: "" }, "none"));
  const control = items.length
    ? make("select", { name }, ...items)
    : make("input", { name, type: "text", placeholder: option.name, spellcheck: false });
  return make("label", { className: "field" }, option.help, control);
}

/** @param {GameInfo} info */
function settingsFor(info) {
  const data = new FormData(form);
  const options = info.options
    .map(({ name }) => [name, String(data.get(`option:${name}`)).trim()])
    .filter(([, value]) => value)
    .map((pair) => pair.join("="));
  const [initial, increment] = input("clock").value.split("+").map(Number);
  return {
    game: `${info.name}:${options.join(",")}`,
    opponent: data.get("opponent"),
    player: Number(data.get("seat") === "random" ? Math.random() < 0.5 : data.get("seat")),
    level: Number(input("level").value),
    name: input("name").value,
    clock: initial ? { initial, increment } : null,
  };
}

/** @param {GameInfo} info */
async function begin(info) {
  const settings = settingsFor(info);
  remember("level", settings.level);
  remember("name", settings.name);
  Object.assign(byId("new-start"), { disabled: true, textContent: "Preparing…" });
  await startGame(settings).catch((error) => complain(error, "new-problem"));
  Object.assign(byId("new-start"), { disabled: false, textContent: "Play" });
}

/** Show the board that the options give. A board left to chance is fixed, until a new one is asked for.
 * @param {GameInfo} info */
async function previewBoard(info) {
  const { game } = settingsFor(info);
  const position = await call("app/position", { game }).catch((error) => complain(error, "new-problem"));
  if (!position || settingsFor(info).game !== game) return;
  complain(null, "new-problem");
  // The markup is from the server's renderer, which escapes any text.
  byId("new-board").innerHTML = position.svg;
}

/** @param {GameInfo} info */
function offerNewBoards(info) {
  const seed = /** @type {HTMLInputElement | null} */ (form.elements.namedItem("option:seed"));
  const isByChance = seed && !info.options.some(({ name }) => name === "size");
  byId("new-boards").hidden = !isByChance;
  byId("new-board").replaceChildren();
  byId("reroll").onclick = () => {
    for (const field of byId("options").querySelectorAll("input")) field.value = "";
    if (seed) seed.value = String(Math.floor(Math.random() * 1e6));
    previewBoard(info);
  };
  // A board that is typed in replaces the one from the seed.
  byId("options").oninput = ({ target }) => {
    if (isByChance && target instanceof HTMLInputElement && target !== seed) seed.value = "";
  };
  byId("options").onchange = () => isByChance && previewBoard(info);
  if (isByChance) byId("reroll").click();
}

/** @param {GameInfo} info */
function offer(info) {
  byId("new-title").textContent = info.title;
  byId("new-summary").textContent = info.summary;
  byId("first").textContent = `${capitalized(info.colors[0])}, first`;
  byId("second").textContent = `${capitalized(info.colors[1])}, second`;
  byId("options").replaceChildren(...info.options.map(optionField));
  complain(null, "new-problem");
  byId("new-rules").onclick = () => showRules(info.name).catch((error) => complain(error, "new-problem"));
  form.onsubmit = (event) => {
    event.preventDefault();
    begin(info);
  };
  offerNewBoards(info);
  dialog("new-game").showModal();
  byId("new-start").focus();
  // A first-time compile gets a head start while the player chooses.
  engineIsReady(info.name);
}

/** @param {GameInfo} info */
function card(info) {
  const picture = make("img", { src: `api/app/catalog/${info.name}/sample.svg`, alt: "", onclick: () => offer(info) });
  const actions = [
    make("button", { id: `game-${info.name}`, className: "primary", ariaLabel: `Play ${info.title}`, onclick: () => offer(info) }, "Play"),
    make("a", { className: "button", href: `learn.html?game=${info.name}`, ariaLabel: `Learn ${info.title}` }, "Learn"),
    make("a", { className: "button", href: `puzzles.html?game=${info.name}`, ariaLabel: `${info.title} puzzles` }, "Puzzles"),
  ];
  const words = [make("h2", {}, info.title), make("p", {}, info.summary), make("small", { className: "quiet" }, info.designer)];
  return make("li", { className: "sheet card" }, picture, ...words, make("div", { className: "buttons" }, ...actions));
}

function showFields() {
  const opponent = String(new FormData(form).get("opponent"));
  for (const field of form.querySelectorAll("[data-for]")) field.toggleAttribute("hidden", !field.getAttribute("data-for")?.includes(opponent));
}

async function mentionWaitingGame() {
  /** @type {{entries: Entry[]}} */
  const { entries } = await call("app/library");
  if (!entries[0]?.your_turn) return;
  byId("waiting").append("It is your turn in ", make("a", { href: `play.html?game=${entries[0].id}` }, `a game of ${entries[0].game}`), ".");
  byId("waiting").hidden = false;
}

async function load() {
  const { games, levels, default_level } = await about;
  byId("level").append(...levels.map((name, at) => make("option", { value: String(at + 1) }, `${at + 1} · ${name}`)));
  input("level").value = String(recall("level", default_level));
  input("name").value = recall("name", "");
  byId("games").replaceChildren(...games.map(card));
  const asked = games.find((info) => `#${info.name}` === location.hash);
  if (asked) offer(asked);
  await mentionWaitingGame();
}

byId("new-cancel").onclick = () => dialog("new-game").close();
form.onchange = showFields;
showFields();
load().catch(complain);
