/** Sitting down at a game, in a seat that the visitor holds or by an invitation. */

import { insist } from "./api.js";
import { roleOf } from "./commentary.js";
import { answerTo, inform } from "./dialogs.js";
import { byId, dialogById, inputById, make, sentenceOf } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @import {Page, Place} from "api/replies" */
/** @import {Confirmation} from "./dialogs.js" */

/** @type {Confirmation} */
export const CANCELLING_INVITATION = {
  question: "Cancel this invitation?",
  consequence: "Its link stops working, and the game is deleted.",
  yes: "Cancel it",
};

/**
 * Whether the visitor has the token of either seat.
 * @param {Place["tokens"]} tokens
 */
export function hasSeat(tokens) {
  return tokens.some((token) => token !== null);
}

/**
 * Show the game's terms, and ask whether to join.
 * @param {Page} page
 * @param {number} invited The player whose seat is free.
 */
async function acceptsTerms({ table, position }, invited) {
  const host = table.names[1 - invited] || "A friend";
  const terms = [
    roleOf(position, invited),
    invited === 0 ? "You move first." : "You move second.",
    table.clock ? `The clock is ${table.time_control}.` : "There is no clock.",
  ];
  if (position.options.length) terms.push(position.options.join(" · "));
  byId("join-title").textContent = `${host} invites you to play ${position.title}`;
  byId("terms").replaceChildren(...terms.map((term) => make("li", {}, term)));
  inputById("name").value = recall("name", "");
  const answer = await answerTo(dialogById("join"));
  return answer === "join";
}

/**
 * Take the seat that a secret opens, or with no secret a posted one. This gives null if the visitor
 * or the server declines.
 * @param {string} id
 * @param {string} secret
 * @param {Page} page
 */
async function join(id, secret, page) {
  const { is_waiting, invited } = page.table;
  if (is_waiting) {
    if (invited !== null && !(await acceptsTerms(page, invited))) return null;
    remember("name", inputById("name").value);
  }
  try {
    const body = { secret, takes_post: !secret, name: inputById("name").value };
    return await insist("POST /api/app/games/{id}/seat", { path: { id }, body });
  } catch (error) {
    const advice = "If the seat is yours, press Go on from another device where you took it.";
    await inform("You cannot join this game", [sentenceOf(error), is_waiting ? "" : advice]);
    return null;
  }
}

/**
 * Find the visitor's seats. Offer one that is posted, or whose invitation is in the address.
 * @param {string} id
 * @param {(page: Page) => void} show Puts the game on the board, behind the invitation.
 */
export async function sitDown(id, show) {
  const secret = /^#seat=(?<secret>.*)$/.exec(location.hash)?.groups?.secret ?? "";
  let place = await insist("POST /api/app/games/{id}/seat", { path: { id }, body: {} });
  if (!hasSeat(place.tokens)) {
    const page = await insist("GET /api/app/games/{id}", { path: { id } });
    const isPosted = page.table.is_waiting && page.table.is_listed;
    show(page);
    if (secret || isPosted) place = (await join(id, secret, page)) ?? place;
  } else if (secret && secret === place.invitation) {
    inform("This is your own invitation", [
      "You already have your seat. The other is for the friend whom you send it to.",
    ]);
  }
  // Someone who only watches for now keeps the secret in their address, and can join by reloading.
  if (hasSeat(place.tokens)) history.replaceState(null, "", location.pathname + location.search);
  return place;
}
