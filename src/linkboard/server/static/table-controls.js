/** Which of the game page's own buttons are on offer. Each keeps its place for the whole game. */

import { disableBriefly } from "./dialogs.js";
import { byId, input } from "./dom.js";

/** The offer that the Accept button was last shown for. */
let offered = -1;

/** @param {Page} page @param {number | null} own @param {boolean} isSeated */
function showTools({ table, position }, own, isSeated) {
  const isOn = table.mover !== null && !table.is_waiting;
  const canAsk = isOn && !table.offer;
  const usable = {
    undo: position.turns.length > (own ?? 0) && (table.opponent !== "friend" || canAsk),
    hint: isOn && table.mover === own,
    draw: canAsk,
    resign: table.mover !== null,
  };
  for (const [name, isUsable] of Object.entries(usable)) input(name).disabled = !isUsable;
  byId("tools").hidden = byId("elsewhere").hidden = !isSeated;
  byId("hint").hidden = !table.engine;
  byId("resign").textContent = table.is_waiting ? "Cancel invitation" : "Resign";
  byId("leave").hidden = own === null || table.invited !== own;
}

/** The row under the status: the invitation, an offer, or what follows a game.
 * @param {Table} table @param {number | null} own @param {boolean} isSeated */
function showPrompts({ is_waiting, mover, offer, rematch }, own, isSeated) {
  const [isOver, isInviting] = [mover === null, isSeated && is_waiting && mover !== null];
  const shown = {
    link: isInviting,
    copy: isInviting,
    "show-code": isInviting,
    accept: own !== null && offer?.player === 1 - own,
    decline: own !== null && offer,
    review: isOver,
    rematch: isOver && isSeated && !(rematch || offer || is_waiting),
    sequel: rematch,
  };
  for (const [name, isShown] of Object.entries(shown)) byId(name).hidden = !isShown;
  byId("decline").textContent = offer?.player === own ? "Withdraw" : "Decline";
  byId("sequel").setAttribute("href", `play.html?game=${rematch}`);
  if (offer && offer.revision !== offered) disableBriefly(/** @type {HTMLButtonElement} */ (byId("accept")));
  offered = offer?.revision ?? -1;
}

/** @param {Page} page @param {number | null} own @param {boolean} isSeated */
export function showControls(page, own, isSeated) {
  showTools(page, own, isSeated);
  showPrompts(page.table, own, isSeated);
}
