/** Which of the game page's own buttons are on offer. Each keeps its place for the whole game. */

import { disableBriefly } from "./dialogs.js";
import { buttonById, byId } from "./dom.js";

/** @import {Page, Seating} from "api/replies" */

/**
 * @typedef {object} Visitor
 * @property {number | null} own Their player, or null if they hold both seats or neither.
 * @property {boolean} isSeated
 */

/**
 * The revision of the offer that the Accept button was last shown for.
 * @type {number | null}
 */
let lastOffer = null;

/**
 * @param {Page} page
 * @param {Visitor} visitor
 */
function showTools({ table, position }, { own, isSeated }) {
  const isOver = table.mover === null;
  const isUnderWay = !isOver && !table.is_waiting;
  const canAsk = isUnderWay && !table.offer;
  const hasMoved = position.turns.length > (own ?? 0);
  const canTakeBack = hasMoved && (table.opponent !== "friend" || canAsk);
  buttonById("undo").disabled = !canTakeBack;
  buttonById("hint").disabled = !isUnderWay || table.mover !== own;
  buttonById("draw").disabled = !canAsk;
  buttonById("resign").disabled = isOver;
  byId("resign").textContent = table.is_waiting ? "Cancel invitation" : "Resign";
  byId("tools").hidden = !isSeated;
  byId("elsewhere").hidden = !isSeated;
  byId("hint").hidden = !table.engine;
  byId("leave").hidden = own === null || table.invited !== own;
}

/**
 * Show the row under the status, which has the invitation, an offer, or what follows a game.
 * @param {Seating} table
 * @param {Visitor} visitor
 */
function showPrompts({ is_waiting, mover, offer, rematch }, { own, isSeated }) {
  const isOver = mover === null;
  const isInviting = isSeated && is_waiting && !isOver;
  const isShownById = {
    link: isInviting,
    copy: isInviting,
    "show-code": isInviting,
    accept: own !== null && offer?.player === 1 - own,
    decline: own !== null && offer !== null,
    review: isOver,
    rematch: isOver && isSeated && !rematch && !offer && !is_waiting,
    sequel: rematch !== null,
  };
  for (const [id, isShown] of Object.entries(isShownById)) byId(id).hidden = !isShown;
  byId("decline").textContent = offer?.player === own ? "Withdraw" : "Decline";
  byId("sequel").setAttribute("href", `play.html?game=${rematch}`);
  if (offer && offer.revision !== lastOffer) disableBriefly(buttonById("accept"));
  lastOffer = offer?.revision ?? null;
}

/**
 * @param {Page} page
 * @param {Visitor} visitor
 */
export function showControls(page, visitor) {
  showTools(page, visitor);
  showPrompts(page.table, visitor);
}
