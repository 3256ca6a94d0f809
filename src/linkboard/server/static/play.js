/** The game page: against the engine, a friend, or at one screen; or just watching. */

import { insist, remove } from "./api.js";
import { goalsOf, newsOf, roleOf, statusOf } from "./commentary.js";
import { agreesTo } from "./dialogs.js";
import { byId, capitalized, chip, complain, input, make, parameter } from "./dom.js";
import { about, announce } from "./frame.js";
import { History } from "./history.js";
import { sitDown } from "./invitation.js";
import { Live } from "./live.js";
import { Opponent } from "./opponent.js";
import { runClocks, showPlayers, showPresence } from "./players.js";
import { offerBoard } from "./print.js";
import { UNSHARED, copyFrom, sharedAddress, showLink, showOwnLink } from "./sharing.js";
import { sound } from "./sounds.js";
import { Stage } from "./stage.js";
import { showControls } from "./table-controls.js";

const id = encodeURIComponent(parameter("game") ?? "none");
const stage = new Stage({ play, redraw: follow });
const live = new Live(id, { page: show, present: notePresence, gone: showGone });
const moves = new History(stage, showBoard);
const opponent = new Opponent(id, live, action);

/** @type {(string | null)[]} */
let tokens = [null, null];
/** @type {Page | null} */
let page = null;
/** @type {boolean[] | null} */
let present = null;
let isShared = true;

/** Our player, if we hold just one seat. */
function own() {
  return tokens.filter(Boolean).length === 1 ? Number(!tokens[0]) : null;
}

function action() {
  return { token: tokens[own() ?? page?.table.mover ?? 0], revision: live.revision };
}

function follow() {
  return live.follow(stage.overlays.chosen, tokens.find(Boolean) ?? "");
}

/** Post a change, and wait for its news. If the game has moved on, that is the answer.
 * @param {string} path @param {{revision: number}} body */
async function send(path, body) {
  complain(null);
  const refusal = await insist(path, body).then(() => null, (error) => error);
  if (refusal?.status !== 422) await live.hearOf(body.revision);
  if (refusal?.status !== 409 || live.revision === body.revision) complain(refusal);
}

/** @param {string} step */
function play(step) {
  const body = { ...action(), index: page?.position.steps.length, step };
  return send(`games/${id}/steps`, body);
}

/** @param {string} what @param {ReturnType<action>} seen the game as it stood when this was wished for */
function tell(what, seen = action()) {
  return send(`app/games/${id}/${what}`, seen);
}

/** What someone who is new at this table needs to know. @param {Page} current */
function guidance({ table, position }) {
  const player = own();
  if (!tokens.some(Boolean)) return table.is_waiting ? "You are watching. To play, ask your friend for the link beside their board." : "You are watching.";
  if (table.is_waiting && !isShared) return UNSHARED;
  return player !== null && !table.outcome && position.turns.length <= player ? roleOf(position, player) : "";
}

/** @param {Page} current */
function showBoard(current) {
  const { table, position } = current;
  stage.show(position, table.mover !== null && Boolean(tokens[table.mover]));
  byId("note").textContent = `${guidance(current)} ${byId("note").textContent}`.trim();
}

/** @param {boolean[] | null} players */
function notePresence(players) {
  present = players;
  const isKnown = (/** @type {number} */ player) => page?.table.opponent === "friend" && player !== own();
  showPresence([0, 1].map((player) => (present && isKnown(player) ? present[player] : null)));
}

/** @param {Page} current */
function showFacts(current) {
  const { table, position } = current;
  const isOurTurn = own() !== null && table.mover === own() && !table.is_waiting;
  document.title = `${isOurTurn ? "Your turn · " : ""}${position.title} · Linkboard`;
  byId("title").textContent = position.title;
  byId("setting").textContent = [...position.options, ...(table.clock ? [table.time_control] : [])].join(" · ");
  byId("goals").replaceChildren(...goalsOf(position).map(([colors, goal]) => make("li", {}, ...colors.map(chip), make("span", {}, goal))));
  byId("status").textContent = statusOf(table, own());
  byId("news").textContent = newsOf(current, own());
  byId("again").setAttribute("href", `./#${position.name}`);
  byId("unshared").hidden = isShared || !table.is_waiting;
  showPlayers(table.names.map((name, player) => (player === own() ? "You" : name)), position, table.mover);
  runClocks(table);
  notePresence(present);
}

/** @param {Page} before @param {Page} next */
function noteChange(before, next) {
  const [{ table, position }, news] = [next, newsOf(next, own())];
  if (!before.table.rematch && table.rematch && tokens.some(Boolean)) location.assign(`play.html?game=${table.rematch}`);
  complain(null);
  if (table.outcome && !before.table.outcome) {
    sound("end");
    announce(`${position.turns.at(-1)?.[0] ?? ""}. ${statusOf(table, own())}`);
  } else if (news && news !== newsOf(before, own())) sound("notice");
  else if (position.steps.length !== before.position.steps.length) sound("step");
}

/** @param {Page} next */
function show(next) {
  const before = page;
  page = next;
  showFacts(next);
  moves.show(next);
  showControls(next, own(), tokens.some(Boolean));
  document.body.dataset.revision = String(next.revision);
  if (before?.revision === next.revision) return;
  if (before) noteChange(before, next);
  if (next.table.engine && own() !== null) opponent.follow(next);
}

/** @param {unknown} why */
function showGone(why) {
  document.body.classList.add("loading");
  byId("status").textContent = "This game cannot be opened.";
  byId("news").textContent = byId("note").textContent = "";
  complain(why);
}

async function hint() {
  moves.go(Infinity);
  input("hint").disabled = true;
  const step = await opponent.hint();
  if (page) showControls(page, own(), true);
  if (!step) return;
  stage.suggest(step);
  announce((byId("note").textContent = `The engine's choice: ${stage.named(step)}.`));
}

async function cancelInvitation() {
  if (!(await agreesTo("Cancel this invitation?", "Its link stops working, and the game is deleted.", "Cancel it"))) return;
  await remove(`app/library/game/${id}`).then(() => location.assign("./"), complain);
}

async function resign() {
  if (!page || page.table.is_waiting) return cancelInvitation();
  const [seen, color] = [action(), page.position.player_colors?.[page.table.mover ?? 0]];
  const question = own() === null && color ? `Resign for ${capitalized(color)}?` : "Resign this game?";
  if (await agreesTo(question, "The game ends, and the other player wins.", "Resign")) await tell("say/resign", seen);
}

async function offerDraw() {
  const consequence = page?.table.opponent === "screen" ? "The game ends at once, as a draw." : "If your opponent accepts, the game ends as a draw.";
  if (await agreesTo("Offer a draw?", consequence, "Offer it")) await tell("ask/draw");
}

async function leave() {
  if (!(await agreesTo("Give this seat back?", "The invitation then works again, for whoever opens it next.", "Give it back"))) return;
  await insist(`app/games/${id}/say/leave`, action()).then(() => location.reload(), complain);
}

function print() {
  if (!page) return;
  const game = { label: "This game, with numbered moves", path: `app/records/of-game/${id}/pdf`, body: {} };
  offerBoard(page.position.game, ...(page.position.steps.length || page.table.start.setup ? [game] : [])).catch(complain);
}

async function open() {
  isShared = Boolean((await about).address);
  const place = await sitDown(id, show);
  tokens = place.tokens;
  input("link").value = await sharedAddress(`play.html?game=${id}#seat=${place.invitation}`);
  await follow();
}

byId("copy").onclick = () => copyFrom(input("link"), byId("copy"));
byId("show-code").onclick = () => showLink("Invite a friend", "Whoever opens this first can take the other seat.", input("link").value).catch(complain);
byId("elsewhere").onclick = () => showOwnLink().catch(complain);
byId("undo").onclick = () => tell("ask/takeback");
byId("rematch").onclick = () => tell("ask/rematch");
byId("accept").onclick = () => tell(`ask/${page?.table.offer?.kind}`);
byId("decline").onclick = () => tell("say/no");
byId("draw").onclick = offerDraw;
byId("resign").onclick = resign;
byId("leave").onclick = leave;
byId("hint").onclick = hint;
byId("print").onclick = print;
byId("review").setAttribute("href", `analysis.html?game=${id}`);
byId("save").setAttribute("href", `api/app/records/of-game/${id}/file`);
open().catch(showGone);
