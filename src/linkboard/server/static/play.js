/**
 * The game page, for playing the engine, a friend or someone at the same screen, and for watching.
 */

import { CONFLICT, INVALID, call, hasStatus, insist } from "./api.js";
import { goalsOf, newsOf, roleOf, statusOf } from "./commentary.js";
import {
  byId,
  chip,
  clearComplaint,
  complain,
  inputById,
  joined,
  make,
  parameter,
  showHeading,
} from "./dom.js";
import { about, announce } from "./frame.js";
import { History } from "./history.js";
import { hasSeat, sitDown } from "./invitation.js";
import { Live } from "./live.js";
import "./notifications.js";
import { Opponent } from "./opponent.js";
import { runClocks, showPlayers, showPresence } from "./players.js";
import { onPress } from "./presses.js";
import { UNSHARED, sharedAddress } from "./sharing.js";
import { sound } from "./sounds.js";
import { Stage } from "./stage.js";
import { listenForActions } from "./table-actions.js";
import { showControls } from "./table-controls.js";

/** @import {Hint, Offer, Page, Place} from "api/replies" */
/** @import {Action} from "./opponent.js" */
/** @import {Sitting, Word} from "./table-actions.js" */

const id = parameter("game") ?? "none";
const stage = new Stage({ play, redraw: follow });
const live = new Live(id, { page: show, present: notePresence, gone: showGone });
const moves = new History(stage, showBoard);
const opponent = new Opponent(id, live, action);

/**
 * The visitor's token for each player, or null for a seat that they do not hold.
 * @type {Place["tokens"]}
 */
let tokens = [null, null];
/** @type {Page | null} */
let page = null;
/** @type {(Hint & {revision: number | undefined}) | null} */
let lastHint = null;
/**
 * Whether each player has the page open, once the server has said.
 * @type {boolean[] | null}
 */
let present = null;
/** Whether other computers can reach this server. */
let isShared = true;

/** The visitor's player, or null if they hold both seats or neither. */
function own() {
  const [first, second] = tokens;
  if (first && !second) return 0;
  if (second && !first) return 1;
  return null;
}

/**
 * At one screen, a request is made for whoever is to move.
 * @returns {Action}
 */
function action() {
  const player = own() ?? page?.table.mover ?? 0;
  return { token: tokens[player] ?? "", revision: live.revision };
}

function follow() {
  const token = tokens.find((each) => each !== null);
  return live.follow(stage.overlays.chosen, token ?? "");
}

/**
 * Wait for a request that changes the game, and for the news of the change.
 * @param {Promise<unknown>} sent
 * @param {number} revision The revision at which it was made.
 */
async function awaitChange(sent, revision) {
  clearComplaint();
  let refusal = null;
  try {
    await sent;
  } catch (error) {
    refusal = error;
  }
  if (!hasStatus(refusal, INVALID)) await live.hearOf(revision);
  // If the game had moved on, the page now shows that, and there is nothing more to say.
  if (hasStatus(refusal, CONFLICT) && live.revision !== revision) return;
  if (refusal) complain(refusal);
  else clearComplaint();
}

/** @param {string} step */
function play(step) {
  const body = { ...action(), index: page?.position.steps.length ?? 0, step };
  return awaitChange(insist("POST /api/games/{id}/steps", { path: { id }, body }), body.revision);
}

/**
 * Ask for a draw, a takeback, a rematch or to show the game, or agree to one.
 * @param {Offer["kind"]} kind
 */
function ask(kind) {
  const body = action();
  const sent = insist("POST /api/app/games/{id}/ask/{kind}", { path: { id, kind }, body });
  return awaitChange(sent, body.revision);
}

/**
 * Do what needs nobody's consent, such as resigning.
 * @param {Word} word
 * @param {Action} body The game as it stood when the player decided.
 */
function say(word, body) {
  const sent = insist("POST /api/app/games/{id}/say/{word}", { path: { id, word }, body });
  return awaitChange(sent, body.revision);
}

/**
 * What someone who is new at this table needs to know.
 * @param {Page} current
 */
function guidance({ table, position }) {
  if (!hasSeat(tokens)) {
    if (!table.is_waiting) return "You are watching.";
    if (table.is_listed) return "You are watching. To take the free seat, reload the page.";
    return "You are watching. To play, ask your friend for the link beside their board.";
  }
  if (table.is_waiting && !isShared) return UNSHARED;
  const player = own();
  // The message has room for a player's role only when there is nothing more pressing to say.
  const hasNews = table.offer || (table.news && table.news.kind !== "joined");
  if (player === null || table.outcome || table.is_waiting || hasNews) return "";
  const hasMoved = position.turns.length > player;
  return hasMoved ? "" : roleOf(position, player);
}

/** @param {Page} current */
function showBoard(current) {
  const { table, position } = current;
  stage.show(position, { enabled: table.mover !== null && tokens[table.mover] !== null });
  byId("note").textContent = joined(guidance(current), byId("note").textContent ?? "");
}

/**
 * Show whether a friend has the page open. Nothing is said of the visitor, or of the engine.
 * @param {boolean[] | null} players
 */
function notePresence(players) {
  present = players;
  const isWithFriend = page?.table.opponent === "friend" && !page.table.is_waiting;
  for (const player of [0, 1]) {
    const isShown = players && isWithFriend && player !== own();
    showPresence(player, isShown ? players[player] : null);
  }
}

/** @param {Page} current */
function showFacts(current) {
  const { table, position } = current;
  const isOwnTurn = own() !== null && table.mover === own() && !table.is_waiting;
  document.title = `${isOwnTurn ? "Your turn · " : ""}${position.title} · Linkboard`;
  const setting = table.clock ? [...position.options, table.time_control] : position.options;
  showHeading(position.title, setting.join(" · "));
  const goals = goalsOf(position).map(({ colors, text }) =>
    make("li", {}, ...colors.map(chip), make("span", {}, text)),
  );
  byId("goals").replaceChildren(...goals);
  byId("status").textContent = statusOf(table, own());
  byId("news").textContent = newsOf(current, own());
  byId("again").setAttribute("href", `./#${position.name}`);
  const names = table.names.map((name, player) => (player === own() ? "You" : name));
  showPlayers(names, position, table.mover);
  runClocks(table);
  notePresence(present);
}

/**
 * Make a sound for what has changed, and follow the players to a rematch.
 * @param {Page} before
 * @param {Page} next
 */
function noteChange(before, next) {
  const { table, position } = next;
  if (table.rematch && !before.table.rematch && hasSeat(tokens)) {
    location.assign(`play.html?game=${table.rematch}`);
  }
  clearComplaint();
  const news = newsOf(next, own());
  if (table.outcome && !before.table.outcome) {
    sound("end");
    const [lastTurn = ""] = position.turns.at(-1) ?? [];
    announce(`${lastTurn}. ${statusOf(table, own())}`);
  } else if (news && news !== newsOf(before, own())) {
    sound("notice");
  } else if (position.steps.length !== before.position.steps.length) {
    sound("step");
  }
}

/**
 * When it is the friend's turn, offer another game that waits for the visitor.
 * @param {Page} current
 */
async function offerNextGame({ table }) {
  const link = byId("next-waiting");
  link.hidden = true;
  const player = own();
  const isFriendsTurn =
    table.opponent === "friend" && player !== null && table.mover === 1 - player;
  if (!isFriendsTurn || !table.is_slow) return;
  const query = { with_public: false };
  const lists = await call("GET /api/app/lobby", { query }).catch(() => null);
  const next = lists?.waiting.find((other) => other.is_with_friend && other.id !== id);
  if (!next || page?.revision !== table.revision) return;
  link.title = `${next.who} · ${next.game}`;
  link.setAttribute("href", `play.html?game=${next.id}`);
  link.hidden = false;
}

/** @param {Page} next */
function show(next) {
  const before = page;
  page = next;
  showFacts(next);
  moves.show(next);
  showControls(next, { own: own(), isSeated: hasSeat(tokens), isShared });
  offerNextGame(next);
  document.body.dataset.revision = String(next.revision);
  if (before?.revision === next.revision) return;
  if (before) noteChange(before, next);
  if (next.table.engine && own() !== null) opponent.follow(next);
}

/** @param {unknown} why */
function showGone(why) {
  document.body.classList.add("loading");
  byId("status").textContent = "This game cannot be opened.";
  byId("news").textContent = "";
  byId("note").textContent = "";
  complain(why);
}

/** The first press gives the idea, and the next gives the step. */
async function hint() {
  moves.goToPresent();
  const revision = page?.revision;
  const isRepeated = lastHint !== null && lastHint.revision === revision;
  const given = isRepeated ? lastHint : await opponent.hint();
  if (!given) return;
  lastHint = { ...given, revision };
  const showsStep = isRepeated || !given.idea;
  if (showsStep) stage.suggest(given.step);
  const note = showsStep
    ? `The engine's choice: ${stage.named(given.step)}.`
    : `${given.idea} Press again for the move.`;
  byId("note").textContent = note;
  announce(note);
}

/** @returns {Sitting} */
function sitting() {
  if (!page) throw new Error("The game has not opened yet.");
  // A question may be open for a while, and its answer is about the game as it was then.
  const seen = action();
  return { id, page, own: own(), action: seen, ask, say: (word) => say(word, seen) };
}

async function open() {
  const { address } = await about;
  isShared = Boolean(address);
  const place = await sitDown(id, show);
  tokens = place.tokens;
  inputById("link").value = await sharedAddress(`play.html?game=${id}#seat=${place.invitation}`);
  await follow();
}

listenForActions(id, sitting);
onPress(byId("hint"), hint);
open().catch(showGone);
