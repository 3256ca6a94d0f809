/** The two players: their names, colours and clocks, and whether they are there. */

import { byId, capitalized, chip, make } from "./dom.js";

/** @import {Position, Seating} from "api/replies" */

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
// A clock is marked as low under the first of these, and shows tenths under the second.
const LOW_SECONDS = 20;
const TENTHS_SECONDS = 10;
const TICK_MS = 100;

let ticker = 0;

/** @param {number} seconds */
function clockText(seconds) {
  const days = Math.floor(seconds / DAY);
  const hours = Math.floor((seconds % DAY) / HOUR);
  const minutes = Math.floor((seconds % HOUR) / MINUTE);
  if (seconds >= DAY) return `${days} d ${hours} h`;
  if (seconds >= HOUR) return `${hours} h ${minutes} m`;
  if (seconds < TENTHS_SECONDS) {
    const roundedDown = Math.max(0, Math.floor(seconds * 10) / 10);
    return `0:0${roundedDown.toFixed(1)}`;
  }
  return `${minutes}:${String(Math.floor(seconds % MINUTE)).padStart(2, "0")}`;
}

/**
 * What to call each player: their name, or if that is empty their colour, or else their seat.
 * @param {string[]} names
 * @param {Pick<Position, "player_colors">} position
 */
export function namesIn(names, { player_colors }) {
  const unnamed = player_colors?.map(capitalized) ?? ["First player", "Second player"];
  return names.map((name, player) => name || unnamed[player]);
}

/**
 * @param {string[]} names
 * @param {Position} position
 * @param {number | null} mover
 */
export function showPlayers(names, position, mover) {
  const rows = namesIn(names, position).map((name, player) => {
    const color = position.player_colors?.[player];
    const colorName = color ? capitalized(color) : "No colour yet";
    const facts = make(
      "span",
      { className: "facts quiet" },
      make("span", { className: "color" }, colorName === name ? "" : colorName),
      make("span", { className: "presence" }),
    );
    return make(
      "li",
      { ariaCurrent: player === mover ? "true" : null },
      chip(color),
      make("span", { className: "who", title: name }, name),
      facts,
      make("span", { className: "clock", role: "timer" }),
    );
  });
  byId("players").replaceChildren(...rows);
}

/**
 * @param {number} player
 * @param {boolean | null} isPresent With null, nothing is said.
 */
export function showPresence(player, isPresent) {
  const sign = byId("players").querySelectorAll(".presence")[player];
  // The server may say who is present before it has sent a page.
  if (!sign) return;
  if (isPresent === null) sign.textContent = "";
  else sign.textContent = isPresent ? "here" : "away";
  sign.classList.toggle("here", isPresent === true);
}

/**
 * Count down from the times that the server last sent. It is the server that keeps the time.
 * @param {Seating} table
 */
export function runClocks({ clock, is_ticking, mover }) {
  clearInterval(ticker);
  byId("clock-runs").hidden = !is_ticking;
  if (!clock) return;
  const began = performance.now();
  const faces = byId("players").querySelectorAll(".clock");
  const tick = () => {
    const elapsed = (performance.now() - began) / 1000;
    for (const [player, seconds] of clock.entries()) {
      const left = is_ticking && player === mover ? seconds - elapsed : seconds;
      faces[player].textContent = clockText(left);
      faces[player].classList.toggle("low", left < LOW_SECONDS);
    }
  };
  tick();
  if (is_ticking) ticker = setInterval(tick, TICK_MS);
}
