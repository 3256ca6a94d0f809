/** The start page: a card for each game, and the dialog that starts one. */

import { call, engineIsReady, request, startGame } from "./api.js";
import { byId, capitalized, complain, dialog, input, make, sentenceOf } from "./dom.js";
import { about } from "./frame.js";
import { recall, remember } from "./memory.js";
import { Options } from "./options.js";
import { offerBoard } from "./print.js";
import { showRules } from "./rules.js";

const form = /** @type {HTMLFormElement} */ (byId("new-form"));
const { games, labels, with_lesson, with_puzzles, levels, default_level } = await about;
const options = new Options(byId("options"), labels);

/** The menu's values are seconds and an increment, or days. */
function chosenClock() {
  const [first, increment] = input("clock").value.split("+").map(Number);
  return !first ? null : increment === undefined ? { days: first } : { initial: first, increment };
}

async function begin() {
  const data = new FormData(form);
  const settings = {
    game: options.spec,
    opponent: data.get("opponent"),
    player: Number(data.get("seat") === "random" ? Math.random() < 0.5 : data.get("seat")),
    level: Number(input("level").value),
    name: input("name").value,
    clock: chosenClock(),
  };
  remember("level", settings.level);
  remember("name", settings.name);
  Object.assign(byId("new-start"), { disabled: true, textContent: "Preparing…" });
  await startGame(settings).catch((error) => {
    complain(error, "new-problem");
    Object.assign(byId("new-start"), { disabled: false, textContent: "Play" });
  });
}

/** Say at once if the options do not go together, and show the board that they give. */
async function preview() {
  const game = options.spec;
  const position = await call("app/position", { game }).catch((error) => error);
  if (options.spec !== game) return;
  complain(position instanceof Error ? position : null, "new-problem");
  // The markup is from the server's renderer, which escapes any text.
  byId("new-board").innerHTML = position.svg ?? "";
}

/** A board that is left to chance is fixed here, until a new one is asked for. */
function offerNewBoards() {
  const isLeftToChance = options.game?.options.some((option) => option.name === "seed" && !option.default) && !options.control("size");
  const seed = isLeftToChance ? options.control("seed") : null;
  byId("new-boards").hidden = !seed;
  byId("new-board").replaceChildren();
  byId("reroll").onclick = () => {
    for (const field of byId("options").querySelectorAll("input")) field.value = "";
    if (seed) seed.value = String(Math.floor(Math.random() * 1e6));
    preview();
  };
  // A board that is typed in replaces the one from the seed.
  byId("options").oninput = ({ target }) => {
    if (seed && target instanceof HTMLInputElement && target !== seed) seed.value = "";
  };
  if (seed) byId("reroll").click();
}

/** @param {GameInfo} info */
function offer(info) {
  byId("new-title").textContent = info.title;
  byId("new-summary").textContent = info.summary;
  byId("first").textContent = `${capitalized(info.colors[0])}, first`;
  byId("second").textContent = `${capitalized(info.colors[1])}, second`;
  options.offer(info);
  const featured = options.control(labels[info.name].featured)?.closest("label");
  byId("featured").replaceChildren(...(featured ? [featured] : []));
  byId("featured").hidden = !featured;
  complain(null, "new-problem");
  byId("new-rules").onclick = () => showRules(info.name).catch((error) => complain(error, "new-problem"));
  offerNewBoards();
  dialog("new-game").showModal();
  byId("new-start").focus();
  // A first-time compile gets a head start while the player chooses.
  engineIsReady(info.name);
}

/** @param {GameInfo} info */
function card(info) {
  const picture = make("img", { src: `api/app/catalog/${info.name}/sample.svg`, alt: "", onclick: () => offer(info) });
  // A designer's rules may fail, and then say why.
  picture.onerror = () => request(`app/catalog/${info.name}/sample.svg`).catch((error) => picture.replaceWith(make("p", { className: "problem" }, sentenceOf(error))));
  const actions = [
    make("button", { id: `game-${info.name}`, className: "primary", ariaLabel: `Play ${info.title}`, onclick: () => offer(info) }, "Play"),
    make("a", { className: "button", href: `learn.html?game=${info.name}`, hidden: !with_lesson.includes(info.name), ariaLabel: `Learn ${info.title}` }, "Learn"),
    make("a", { className: "button", href: `puzzles.html?game=${info.name}`, hidden: !with_puzzles.includes(info.name), ariaLabel: `${info.title} puzzles` }, "Puzzles"),
  ];
  const words = [make("h2", {}, info.title), make("p", {}, info.summary), make("small", { className: "quiet" }, info.designer)];
  return make("li", { className: "sheet card" }, picture, ...words, make("div", { className: "buttons" }, ...actions));
}

function labyrinthCard() {
  const card = document.importNode(/** @type {HTMLTemplateElement} */ (byId("labyrinth-card")).content, true);
  card.querySelector("img")?.addEventListener("click", () => location.assign("labyrinth.html"));
  return card;
}

/** A field that does not apply keeps its room, so that the others stay where they are. */
function showFields() {
  const opponent = String(new FormData(form).get("opponent"));
  for (const field of form.querySelectorAll("[data-for]")) field.classList.toggle("absent", !field.getAttribute("data-for")?.includes(opponent));
}

async function mentionWaitingGame() {
  /** @type {{entries: Entry[]}} */
  const { entries } = await call("app/library");
  const entry = entries.find(({ standing }) => standing === "Your turn");
  if (!entry) return;
  byId("waiting").append("It is your turn in ", make("a", { href: `play.html?game=${entry.id}` }, `a game of ${entry.game}`), ".");
  byId("waiting").hidden = false;
}

byId("level").append(...levels.map((name, at) => make("option", { value: String(at + 1) }, `${at + 1} · ${name}`)));
input("level").value = String(recall("level", default_level));
input("name").value = recall("name", "");
byId("games").replaceChildren(...games.map(card), labyrinthCard());
byId("new-print").onclick = () => offerBoard(options.spec ?? "").catch((error) => complain(error, "new-problem"));
byId("new-cancel").onclick = () => dialog("new-game").close();
byId("options").onchange = byId("featured").onchange = preview;
form.onchange = showFields;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  begin();
});
showFields();
const asked = games.find((info) => `#${info.name}` === location.hash);
if (asked) offer(asked);
mentionWaitingGame().catch(complain);
