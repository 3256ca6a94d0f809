/** What the game page says of a game. `own` is our player, if we are just one of them. */

import { capitalized } from "./dom.js";

const ASKS = { draw: "offers a draw", takeback: "asks to take back a move", rematch: "wants a rematch" };
const OFFERS = { draw: "offer of a draw", takeback: "request to take back a move", rematch: "offer of a rematch" };

/** @param {Table} table @param {number | null} own */
export function statusOf({ engine, is_waiting, mover, names, outcome, status }, own) {
  if (own === null) return status;
  if (outcome) return outcome.player === null ? status : `${outcome.player === own ? "You won!" : "You lost."} ${status}`;
  if (is_waiting) return "Send your friend this link.";
  if (mover === own) return `Your turn. ${status}`;
  return engine ? "Thinking…" : `Waiting for ${names[1 - own]}.`;
}

/** A step such as a swap changes who is who and nothing on the board.
 * @param {Page} page @param {number | null} own */
function exchangeOf({ table: { names }, position: { exchange, player_colors, player_to_move } }, own) {
  if (!exchange || !player_colors || player_to_move === null) return "";
  const [maker, colors] = [1 - player_to_move, player_colors.map(capitalized)];
  if (own === null) return `${names[maker]} ${exchange}, and now plays ${colors[maker]}.`;
  return `${maker === own ? "You" : names[maker]} ${exchange}. You now play ${colors[own]}.`;
}

/** What has just happened that the board does not show. @param {Page} page @param {number | null} own */
export function newsOf(page, own) {
  const { offer, news, names, outcome } = page.table;
  if (offer) return offer.player === own ? `You have sent your ${OFFERS[offer.kind]}.` : `${names[offer.player]} ${ASKS[offer.kind]}.`;
  const exchange = outcome ? "" : exchangeOf(page, own);
  if (!news || (news.kind === "joined" && news.player === own)) return exchange;
  const whose = (news.kind === "withdrew") === (news.player === own) && own !== null ? "your" : "the";
  const what = news.offer ? `${news.kind} ${whose} ${OFFERS[news.offer]}` : news.kind === "joined" ? "has joined" : "took back a move";
  return `${news.player === own ? "You" : names[news.player]} ${what}. ${exchange}`.trim();
}

/** @param {Position} position @param {number} player */
export function roleOf({ colors, goals, player_colors }, player) {
  const color = player_colors?.[player];
  return color ? `You play ${capitalized(color)}, and must ${goals[colors.indexOf(color)]}.` : "The opening decides who plays which colour.";
}

/** The goal of each colour, or of both at once. @param {Position} position @returns {[string[], string][]} */
export function goalsOf({ colors, goals }) {
  if (goals[0] === goals[1]) return [[colors, `To win, ${goals[0]}.`]];
  return colors.map((color, at) => [[color], `${capitalized(color)} must ${goals[at]}.`]);
}
