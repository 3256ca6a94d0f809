/** The parts of the game page that only display: status, players, clocks and moves. */

import { byId, capitalized, chip, make } from "./dom.js";

const LOW_SECONDS = 20;
let ticker = 0;

/** @param {number} seconds */
function clockText(seconds) {
  if (seconds < 10) return `0:0${Math.max(0, Math.floor(seconds * 10) / 10).toFixed(1)}`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** The server keeps the time. This only counts down from its latest word.
 * @param {Table} table @param {HTMLElement[]} faces */
function runClocks({ clock, is_ticking, mover }, faces) {
  clearInterval(ticker);
  const began = performance.now();
  const tick = () =>
    clock?.forEach((seconds, player) => {
      const left = seconds - (is_ticking && player === mover ? (performance.now() - began) / 1000 : 0);
      faces[player].textContent = clockText(left);
      faces[player].classList.toggle("low", left < LOW_SECONDS);
    });
  tick();
  if (is_ticking) ticker = setInterval(tick, 100);
}

/** @param {Table} table @param {number | null} own our player, if we are just one of them */
export function statusOf({ engine, is_waiting, mover, names, outcome, status }, own) {
  if (own === null) return status;
  if (outcome) return outcome.player === null ? status : `${outcome.player === own ? "You won!" : "You lost."} ${status}`;
  if (is_waiting) return "Send your friend this link.";
  if (mover === own) return `Your turn. ${status}`;
  return engine ? "Thinking…" : `Waiting for ${names[1 - own]}.`;
}

/** @param {Page} page @param {number | null} own */
export function showScoresheet({ table, position }, own) {
  document.title = `${table.mover === own && own !== null ? "Your turn · " : ""}${position.title} · Linkboard`;
  byId("title").textContent = position.title;
  byId("status").textContent = statusOf(table, own);
  const faces = [0, 1].map(() => make("span", { className: "clock", role: "timer", hidden: !table.clock }));
  const players = table.names.map((name, player) => {
    const color = position.player_colors?.[player];
    const side = make("span", { className: "quiet" }, color ? capitalized(color) : "No colour yet");
    const who = make("span", { className: "who" }, player === own ? "You" : name);
    return make("li", { ariaCurrent: player === table.mover ? "true" : null }, chip(color), who, side, faces[player]);
  });
  byId("players").replaceChildren(...players);
  runClocks(table, faces);
  const moves = byId("moves");
  moves.replaceChildren(...position.turns.map(([text, color]) => make("li", {}, chip(color), text)));
  moves.scrollTop = moves.scrollHeight;
}
