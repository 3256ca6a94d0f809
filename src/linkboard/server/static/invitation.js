/** Sitting down at a game, by a seat that we hold or by an invitation. */

import { insist } from "./api.js";
import { roleOf } from "./commentary.js";
import { answerTo, choose } from "./dialogs.js";
import { byId, dialog, input, make, sentenceOf } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @param {Page} page @param {number} player the one who is invited */
function isAccepted({ table, position }, player) {
  const host = table.names[1 - player].replace(/^Player \d$/, "A friend");
  const terms = [
    roleOf(position, player),
    player ? `${host} moves first.` : "You move first.",
    table.clock ? `The clock is ${table.time_control}.` : "There is no clock.",
    position.options.join(" · "),
  ];
  byId("join-title").textContent = `${host} invites you to play ${position.title}`;
  byId("terms").replaceChildren(...terms.filter(Boolean).map((term) => make("li", {}, term)));
  input("name").value = recall("name", "");
  return answerTo(dialog("join")).then((answer) => answer === "join");
}

/** @param {string} id @param {string} secret @param {Page} page @returns {Promise<Place | null>} */
async function join(id, secret, page) {
  const { is_waiting, invited } = page.table;
  if (is_waiting && invited !== null && !(await isAccepted(page, invited))) return null;
  if (is_waiting) remember("name", input("name").value);
  try {
    return await insist(`app/games/${id}/seat`, { secret, name: input("name").value });
  } catch (error) {
    const advice = "If the seat is yours, press Go on from another device where you took it.";
    await choose("You cannot join this game", [sentenceOf(error), is_waiting ? "" : advice], { "": "Close" });
    return null;
  }
}

/** Find our seats. With an invitation in the address, offer to take one.
 * @param {string} id @param {(page: Page) => void} show puts the game behind the invitation */
export async function sitDown(id, show) {
  const secret = /^#seat=(.*)$/.exec(location.hash)?.[1];
  /** @type {Place} */
  let place = await insist(`app/games/${id}/seat`, {});
  if (secret && !place.tokens.some(Boolean)) {
    const page = await insist(`app/games/${id}`);
    show(page);
    place = (await join(id, secret, page)) ?? place;
  } else if (secret && secret === place.invitation) {
    choose("This is your own invitation", ["You already have your seat. The other is for the friend whom you send it to."], { "": "Close" });
  }
  // Someone who only watches for now can still join by reloading.
  if (place.tokens.some(Boolean)) history.replaceState(null, "", location.pathname + location.search);
  return place;
}
