/**
 * What the game page says of a game. Throughout, `own` is the visitor's player, or null if they
 * hold both seats or neither.
 */

import { capitalized, joined } from "./dom.js";
import { namesIn } from "./players.js";

/** @import {News, Offer, Page, Position, Seating} from "api/replies" */

/** @type {Record<Offer["kind"], string>} */
const OFFERS = {
  draw: "offer of a draw",
  takeback: "request to take back a move",
  rematch: "offer of a rematch",
  show: "request to show this game",
};
/** @type {Partial<Record<News["kind"], string>>} */
const DEEDS = {
  joined: "has joined",
  "took back": "took back a move",
  "called off": "called it off",
  deleted: "has deleted this game, so there can be no rematch",
};

/**
 * @param {Seating} table
 * @param {number | null} own
 */
export function statusOf(table, own) {
  const { engine, is_listed, is_waiting, mover, names, outcome, status } = table;
  if (own === null) return status;
  if (outcome) {
    if (outcome.player === null) return status;
    return outcome.player === own ? `You won! ${status}` : `You lost. ${status}`;
  }
  if (is_waiting && is_listed) return "Posted for anyone to take.";
  if (is_waiting) return "Send your friend this link.";
  if (mover === own) return `Your turn. ${status}`;
  return engine ? "Thinking…" : `Waiting for ${names[1 - own] || "your friend"}.`;
}

/**
 * The news of a step such as a swap, which changes who plays which colour and nothing on the board.
 * @param {Page} page
 * @param {number | null} own
 */
function exchangeOf({ table, position }, own) {
  const { exchange, player_colors, player_to_move } = position;
  if (!exchange || !player_colors || player_to_move === null) return "";
  const maker = 1 - player_to_move;
  const colors = player_colors.map(capitalized);
  // Here a colour would be no name, since that is what has changed.
  const who = maker === own ? "You" : namesIn(table.names, { player_colors: null })[maker];
  if (own === null) return `${who} ${exchange}, and now plays ${colors[maker]}.`;
  return `${who} ${exchange}. You now play ${colors[own]}.`;
}

/**
 * What a player did, such as `declined your offer of a draw`.
 * @param {News} news
 * @param {number | null} own
 */
function deedOf({ kind, player, offer }, own) {
  if (!offer) return DEEDS[kind];
  const offeredBy = kind === "withdrew" ? player : 1 - player;
  return `${kind} ${offeredBy === own ? "your" : "the"} ${OFFERS[offer]}`;
}

/**
 * What has just happened that the board does not show.
 * @param {Page} page
 * @param {number | null} own
 */
export function newsOf(page, own) {
  const { offer, news, outcome, request } = page.table;
  const names = namesIn(page.table.names, page.position);
  if (offer) {
    if (offer.player === own) return `You have sent your ${OFFERS[offer.kind]}.`;
    return `${names[offer.player]} ${request}.`;
  }
  const exchange = outcome ? "" : exchangeOf(page, own);
  if (!news || (news.kind === "joined" && news.player === own)) return exchange;
  const who = news.player === own ? "You" : names[news.player];
  return joined(`${who} ${deedOf(news, own)}.`, exchange);
}

/**
 * Which colour a player has, and its goal.
 * @param {Position} position
 * @param {number} player
 */
export function roleOf({ colors, goals, player_colors }, player) {
  const color = player_colors?.[player];
  if (!color) return "The opening decides who plays which colour.";
  return `You play ${capitalized(color)}, and must ${goals[colors.indexOf(color)]}.`;
}

/**
 * The goal of each colour, or one goal for both if they are the same.
 * @param {Position} position
 * @returns {{colors: string[], text: string}[]}
 */
export function goalsOf({ colors, goals }) {
  const [first, second] = goals;
  if (first === second) return [{ colors, text: `To win, ${first}.` }];
  return colors.map((color, at) => ({
    colors: [color],
    text: `${capitalized(color)} must ${goals[at]}.`,
  }));
}
