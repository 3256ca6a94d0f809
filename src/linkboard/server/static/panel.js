/** The parts of the board page that only display: status, players and moves. */

import { byId, capitalized, make } from "./dom.js";

/** @import {Page} from "./api.js" */

/** @param {string | null | undefined} color */
function chip(color) {
  const element = make("span", { className: "chip" });
  if (color) element.dataset.color = color;
  return element;
}

/** @param {Page} page @param {number} player @param {boolean} seated */
function nameOf({ engine }, player, seated) {
  if (engine?.player === player) return `Engine, level ${engine.level}`;
  return engine && seated ? "You" : `Player ${player + 1}`;
}

/** @param {Page} page @param {boolean} seated */
function statusOf({ engine, outcome, player_to_move, status }, seated) {
  if (!engine || !seated) return status;
  if (!outcome) return player_to_move === engine.player ? "Thinking…" : `Your turn. ${status}`;
  if (outcome.player === null) return status;
  return `${outcome.player === engine.player ? "You lost." : "You won!"} ${status}`;
}

/** @param {Page} page @param {boolean} seated whether this browser has a seat */
export function showPanel(page, seated) {
  document.title = `${page.title} · Linkboard`;
  byId("title").textContent = page.title;
  byId("status").textContent = statusOf(page, seated);
  byId("note").textContent = seated ? page.note : `You are watching. ${page.note}`;
  const players = [0, 1].map((player) => {
    const color = page.player_colors?.[player];
    const ariaCurrent = player === page.player_to_move ? "true" : null;
    const side = make("span", { className: "quiet" }, color ? capitalized(color) : "No colour yet");
    return make("li", { ariaCurrent }, chip(color), nameOf(page, player, seated), side);
  });
  byId("players").replaceChildren(...players);
  const moves = byId("moves");
  moves.replaceChildren(...page.turns.map(({ text, color }) => make("li", {}, chip(color), text)));
  moves.scrollTop = moves.scrollHeight;
  const last = page.turns.at(-1);
  announce(`${last ? `${last.color ?? ""} ${last.text}. ` : ""}${statusOf(page, seated)}`);
}

/** Say something to a screen reader. @param {string} text */
export function announce(text) {
  byId("announcer").textContent = text;
}
