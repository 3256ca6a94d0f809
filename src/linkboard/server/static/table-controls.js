/** Which of the game page's own controls are on offer. */

import { byId, inputById } from "./dom.js";
import { holdBack, setUsable } from "./presses.js";
import { finishedTurns } from "./stage.js";

/** @import {Page, Seating} from "api/replies" */

/**
 * @typedef {object} Visitor
 * @property {number | null} own Their player, or null if they hold both seats or neither.
 * @property {boolean} isSeated
 * @property {boolean} isShared Whether other computers can reach the server.
 */

/** What the choices were last shown for: the offer, and whether the game was over. */
let lastOccasion = "";

/**
 * How a player can get out of a running game.
 * @param {Page} page
 */
export function wayOut({ table, position }) {
  if (table.is_waiting) return "Cancel invitation";
  const hasBegun = finishedTurns(position) >= 2;
  return table.opponent === "friend" && !hasBegun ? "Call it off" : "Resign";
}

/** @param {Record<string, unknown>} isShownById */
function showOnly(isShownById) {
  for (const [id, isShown] of Object.entries(isShownById)) byId(id).hidden = !isShown;
}

/**
 * The bar's icons keep their places for the whole game, and are dimmed when they do not apply.
 * @param {Page} page
 * @param {Visitor} visitor
 */
function showBar({ table, position }, { own, isSeated }) {
  const isOver = table.mover === null;
  const isUnderWay = !isOver && !table.is_waiting;
  const canAsk = isUnderWay && !table.offer;
  const hasMoved = position.turns.length > (own ?? 0);
  setUsable("undo", hasMoved && (table.opponent !== "friend" || canAsk));
  setUsable("hint", isUnderWay && table.mover === own);
  setUsable("quick-draw", canAsk);
  setUsable("draw", canAsk);
  showOnly({
    undo: isSeated,
    hint: isSeated && table.engine,
    "quick-draw": isSeated && !table.engine,
    copy: isSeated && table.is_waiting && !isOver,
    review: isOver && position.turns.length,
    how: isSeated && isUnderWay && (own === null || table.mover === own),
  });
}

/**
 * @param {Page} page
 * @param {Visitor} visitor
 */
function showMenu(page, { own, isSeated, isShared }) {
  const { table } = page;
  const isPlaying = isSeated && table.mover !== null;
  showOnly({
    resign: isPlaying,
    draw: isPlaying,
    elsewhere: isSeated,
    withdraw: own !== null && table.offer?.player === own,
    leave: own !== null && table.invited === own,
    listing: isPlaying && isShared,
    notifying: isSeated && table.opponent === "friend",
  });
  byId("resign").textContent = wayOut(page);
  const isAsking = table.offer?.kind === "show" && table.offer.player === own;
  inputById("listed").checked = table.is_listed || isAsking;
  // A request to show the game would take the place of any other offer.
  setUsable("listed", inputById("listed").checked || !table.offer);
  byId("listed-words").textContent = table.is_waiting
    ? "Post for anyone"
    : "Show on the start page";
}

/**
 * What goes with the message: the invitation, the answers to an offer, or a rematch.
 * @param {Seating} table
 * @param {Visitor} visitor
 */
function showChoices({ is_waiting, mover, news, offer, rematch }, { own, isSeated }) {
  const isOver = mover === null;
  const hasOpponent = !is_waiting && news?.kind !== "deleted";
  const canRematch = isOver && isSeated && hasOpponent && !rematch && !offer;
  showOnly({
    invitation: isSeated && is_waiting && !isOver,
    answers: own !== null && offer?.player === 1 - own,
    afterwards: canRematch || rematch,
    rematch: canRematch,
    sequel: rematch,
  });
  byId("sequel").setAttribute("href", `play.html?game=${rematch}`);
  const occasion = `${offer?.revision} ${isOver}`;
  if (lastOccasion && occasion !== lastOccasion) {
    // One row of buttons has taken the place of another.
    for (const id of ["answers", "afterwards", "actions"]) holdBack(byId(id));
  }
  lastOccasion = occasion;
}

/**
 * @param {Page} page
 * @param {Visitor} visitor
 */
export function showControls(page, visitor) {
  showBar(page, visitor);
  showMenu(page, visitor);
  showChoices(page.table, visitor);
}
