/** The start page: its lists, and a card for each game. */

import { addressOf, request } from "./api.js";
import { byId, make, sentenceOf } from "./dom.js";
import { about } from "./frame.js";
import { watchLobby } from "./lobby.js";
import { offer, prepareDialog } from "./new-game.js";
import "./notifications.js";

/** @import {GameInfo} from "api/replies" */

const { games, with_lesson, with_puzzles, with_strategy } = await about;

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
  const strategy = make(
    "a",
    { className: "button", href: `strategy.html?game=${name}` },
    "Strategy",
  );
  strategy.hidden = !with_strategy.includes(name);
  strategy.ariaLabel = `${title} strategy`;
  return make(
    "li",
    { className: "sheet card" },
    pictureOf(info),
    make("h2", {}, title),
    make("p", {}, summary),
    make("small", { className: "quiet" }, designer),
    make("div", { className: "buttons" }, play, learn, puzzles, strategy),
  );
}

function labyrinthCard() {
  const template = /** @type {HTMLTemplateElement} */ (byId("labyrinth-card"));
  const card = document.importNode(template.content, true);
  card.querySelector("img")?.addEventListener("click", () => location.assign("labyrinth.html"));
  return card;
}

prepareDialog(await about);
const asked = games.find((info) => `#${info.name}` === location.hash);
if (asked) offer(asked);
// The lists lie above the cards, so they come first, and no card is pushed away as it appears.
await watchLobby();
byId("games").replaceChildren(...games.map(cardOf), labyrinthCard());
