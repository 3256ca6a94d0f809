/** A game's page of strategy. Its diagrams are the viewers of a published file, from viewer.js. */

import { insist } from "./api.js";
import { byId, complain, parameter } from "./dom.js";
import { about } from "./frame.js";

const name = parameter("game") || "mirador";

/**
 * @param {string} id
 * @param {string} address
 * @param {boolean} isOffered
 */
function link(id, address, isOffered) {
  byId(id).setAttribute("href", address);
  byId(id).hidden = !isOffered;
}

async function open() {
  const { games, with_lesson, with_puzzles } = await about;
  const info = games.find((game) => game.name === name);
  if (info) {
    byId("heading").textContent = `${info.title}: strategy`;
    document.title = `${info.title}: strategy · Linkboard`;
    link("play", `./#${name}`, true);
    link("learn", `learn.html?game=${name}`, with_lesson.includes(name));
    link("puzzles", `puzzles.html?game=${name}`, with_puzzles.includes(name));
  }
  try {
    const { html } = await insist("GET /api/app/catalog/{name}/strategy", { path: { name } });
    // The markup is the server's rendering of the game's records, in which all text is escaped.
    byId("sections").innerHTML = html;
    byId("lede").hidden = false;
  } finally {
    // The links wait for what goes above them, so that they never move.
    byId("onward").hidden = !info;
  }
}

open().catch(complain);
