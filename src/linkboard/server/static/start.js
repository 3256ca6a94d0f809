/** The start page: a card for each game, and the dialog that starts one. */

import { call, engineIsReady, messageOf, rememberSeats } from "./api.js";
import { byId, capitalized, make } from "./dom.js";
import { showRules } from "./rules.js";

/** @import {GameInfo, Option} from "./api.js" */

const LONGEST_MENU = 40;
const dialog = /** @type {HTMLDialogElement} */ (byId("new-game"));
const form = /** @type {HTMLFormElement} */ (byId("new-form"));
const start = /** @type {HTMLButtonElement} */ (byId("new-start"));

/** @param {Option} option @returns {string[]} the values for a menu; none if it must be typed */
function valuesOf({ bounds, choices }) {
  if (!bounds || bounds[1] - bounds[0] > LONGEST_MENU) return choices;
  return Array.from({ length: bounds[1] - bounds[0] + 1 }, (_, at) => String(bounds[0] + at));
}

/** An option left at its default sends nothing, so that it cannot contradict another.
 * @param {Option} option */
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
function requestFor(info) {
  const data = new FormData(form);
  const options = info.options
    .map(({ name }) => [name, String(data.get(`option:${name}`)).trim()])
    .filter(([, value]) => value)
    .map((pair) => pair.join("="));
  const engine = { player: 1 - Number(data.get("seat")), level: Number(data.get("level")) };
  const game = `${info.name}:${options.join(",")}`;
  return data.get("opponent") === "engine" ? { game, engine } : { game };
}

/** @param {GameInfo} info */
async function begin(info) {
  start.disabled = true;
  start.textContent = "Preparing…";
  try {
    const { id, tokens } = await call("games", requestFor(info));
    rememberSeats(id, tokens);
    location.assign(`play.html?game=${id}`);
  } catch (error) {
    complain(error);
  }
  start.disabled = false;
  start.textContent = "Play";
}

/** @param {unknown} error */
function complain(error) {
  byId(dialog.open ? "new-problem" : "problem").textContent = messageOf(error);
}

/** @param {GameInfo} info */
function offer(info) {
  byId("new-title").textContent = info.title;
  byId("new-summary").textContent = info.summary;
  byId("first").textContent = `${capitalized(info.colors[0])}, first`;
  byId("second").textContent = `${capitalized(info.colors[1])}, second`;
  byId("options").replaceChildren(...info.options.map(optionField));
  byId("new-problem").textContent = "";
  byId("new-rules").onclick = () => showRules(info.name).catch(complain);
  form.onsubmit = (event) => {
    event.preventDefault();
    begin(info);
  };
  dialog.showModal();
  // A first-time compile gets a head start while the player chooses.
  engineIsReady(info.name).catch(complain);
}

/** @param {GameInfo} info */
function card(info) {
  const button = make(
    "button",
    { className: "card", id: `game-${info.name}`, onclick: () => offer(info) },
    make("img", { src: `api/app/catalog/${info.name}/sample.svg`, alt: "" }),
    make("strong", {}, info.title),
    make("span", {}, info.summary),
    make("small", {}, info.designer),
  );
  return make("li", {}, button);
}

async function load() {
  /** @type {[GameInfo[], {names: string[], default: number}]} */
  const [games, levels] = await Promise.all([call("app/catalog"), call("app/levels")]);
  levels.names.forEach((name, index) => {
    const level = index + 1;
    const properties = { value: String(level), selected: level === levels.default };
    byId("level").append(make("option", properties, `${level} · ${name}`));
  });
  byId("games").replaceChildren(...games.map(card));
  const asked = games.find((info) => `#${info.name}` === location.hash);
  if (asked) offer(asked);
}

byId("new-cancel").onclick = () => dialog.close();
form.onchange = () => {
  byId("engine-settings").hidden = new FormData(form).get("opponent") !== "engine";
};
load().catch(complain);
