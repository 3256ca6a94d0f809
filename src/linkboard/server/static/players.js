/** The two players: names, colours, clocks, and whether they are there. */

import { byId, capitalized, chip, make } from "./dom.js";

const LOW_SECONDS = 20;
const [HOUR, DAY] = [3600, 86400];
let ticker = 0;

/** @param {number} seconds */
function clockText(seconds) {
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / HOUR)];
  if (seconds >= DAY) return `${Math.floor(seconds / DAY)} d ${hours % 24} h`;
  if (seconds >= HOUR) return `${hours} h ${minutes % 60} m`;
  if (seconds < 10) return `0:0${Math.max(0, Math.floor(seconds * 10) / 10).toFixed(1)}`;
  return `${minutes}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** @param {string[]} names @param {Position} position @param {number | null} mover */
export function showPlayers(names, { player_colors }, mover) {
  const rows = names.map((name, player) => {
    const color = player_colors?.[player];
    const facts = [make("span", { className: "color" }, color ? capitalized(color) : "No colour yet"), make("span", { className: "presence" })];
    const parts = [chip(color), make("span", { className: "who", title: name }, name), make("span", { className: "facts quiet" }, ...facts)];
    return make("li", { ariaCurrent: player === mover ? "true" : null }, ...parts, make("span", { className: "clock", role: "timer" }));
  });
  byId("players").replaceChildren(...rows);
}

/** @param {(boolean | null)[]} present by player; null says nothing */
export function showPresence(present) {
  byId("players").querySelectorAll(".presence").forEach((sign, player) => {
    sign.textContent = present[player] === null ? "" : present[player] ? "here" : "away";
    sign.classList.toggle("here", Boolean(present[player]));
  });
}

/** The server keeps the time. This only counts down from its latest word. @param {Table} table */
export function runClocks({ clock, is_ticking, mover }) {
  clearInterval(ticker);
  const [began, faces] = [performance.now(), byId("players").querySelectorAll(".clock")];
  const tick = () =>
    clock?.forEach((seconds, player) => {
      const left = seconds - (is_ticking && player === mover ? (performance.now() - began) / 1000 : 0);
      faces[player].textContent = clockText(left);
      faces[player].classList.toggle("low", left < LOW_SECONDS);
    });
  tick();
  if (is_ticking) ticker = setInterval(tick, 100);
}
