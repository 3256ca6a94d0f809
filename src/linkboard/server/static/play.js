/** The game page: against the engine, a friend, or at one screen; or just watching. */

import { Refusal, call, insist, waitForEngine } from "./api.js";
import { agreesTo, answerTo, byId, complain, dialog, input, make, parameter, pause } from "./dom.js";
import { about, announce } from "./frame.js";
import { Live } from "./live.js";
import { recall, remember } from "./memory.js";
import { showScoresheet, statusOf } from "./scoresheet.js";
import { Stage } from "./stage.js";

const RETRY_MS = 1500;
// An instant reply is hard to follow.
const ENGINE_PACE_MS = 300;
// The socket has this long to bring the news of our own request, before we ask for it.
const SOCKET_GRACE_MS = 150;
const ASKS = { draw: "offers a draw", takeback: "asks to take back a move", rematch: "wants a rematch" };

const id = encodeURIComponent(parameter("game") ?? "none");
const stage = new Stage({ play, redraw: () => live.follow(stage.overlays) });
const live = new Live(id, show);

/** @type {(string | null)[]} */
let tokens = [null, null];
/** @type {Page | null} */
let page = null;
/** @type {Promise<void> | null} */
let engineReady = null;
/** Ends the engine's work for a position that is no longer on the board. */
let thinking = new AbortController();
/** The revision from which a step is on its way. */
let sentFrom = -1;

/** Our player, if we hold just one seat. */
function own() {
  return tokens.filter(Boolean).length === 1 ? Number(!tokens[0]) : null;
}

function action() {
  return { token: tokens[own() ?? page?.table.mover ?? 0], revision: live.revision };
}

/** Post a change. If the game has moved on, the news of that is the answer.
 * @param {string} path @param {object} body */
async function send(path, body) {
  const before = live.revision;
  complain(null);
  await insist(path, body).catch((error) => error.status === 409 || complain(error));
  setTimeout(() => live.revision === before && live.refresh(), SOCKET_GRACE_MS);
}

/** @param {string} step */
async function play(step) {
  if (!page || sentFrom === live.revision) return;
  const revision = (sentFrom = live.revision);
  await send(`games/${id}/steps`, { ...action(), index: page.position.steps.length, step });
  if (sentFrom === revision) sentFrom = -1;
}

/** @param {string} what */
function tell(what) {
  return send(`app/games/${id}/${what}`, action());
}

/** @param {Table} table */
function showOffer({ offer, names }) {
  const box = byId("offer");
  box.hidden = !offer || own() === null;
  if (!offer) return;
  const isOurs = offer.player === own();
  const accept = make("button", { className: "primary", hidden: isOurs, onclick: () => tell(`ask/${offer.kind}`) }, "Accept");
  const decline = make("button", { onclick: () => tell("say/no") }, isOurs ? "Withdraw" : "Decline");
  const text = isOurs ? `You have asked for a ${offer.kind}.` : `${names[offer.player]} ${ASKS[offer.kind]}.`;
  box.replaceChildren(make("p", {}, text), make("div", { className: "buttons" }, accept, decline));
}

/** @param {Page} next */
function showControls({ table, position }) {
  const [seated, isOver] = [tokens.some(Boolean), table.mover === null];
  const hasPlayed = position.turns.length > (own() ?? 0);
  const usable = {
    undo: hasPlayed && !(isOver && table.opponent === "friend"),
    hint: !isOver && table.mover === own(),
    draw: !isOver && !table.is_waiting,
    resign: !isOver,
  };
  for (const [name, isUsable] of Object.entries(usable)) Object.assign(byId(name), { hidden: !seated, disabled: !isUsable });
  byId("hint").hidden = !seated || !table.engine;
  byId("after").hidden = !isOver;
  byId("rematch").hidden = !seated || Boolean(table.rematch || table.offer || table.is_waiting);
  Object.assign(byId("sequel"), { hidden: !table.rematch, href: `play.html?game=${table.rematch}` });
  byId("invite").hidden = !(seated && table.is_waiting && !isOver);
  byId("again").setAttribute("href", `./#${position.name}`);
  if (!seated) byId("note").prepend("You are watching. ", table.is_waiting && !isOver ? "To play, ask your friend for the link beside their board. " : "");
  showOffer(table);
}

/** @param {Page} next */
function show(next) {
  const [{ table, position }, before] = [next, page];
  if (before && !before.table.rematch && table.rematch && tokens.some(Boolean)) location.assign(`play.html?game=${table.rematch}`);
  page = next;
  stage.show(position, table.mover !== null && Boolean(tokens[table.mover]));
  showScoresheet(next, own());
  showControls(next);
  if (table.outcome) announce(`${position.turns.at(-1)?.[0] ?? ""}. ${statusOf(table, own())}`);
  document.body.dataset.revision = String(next.revision);
  if (before?.revision === next.revision || !table.engine || own() === null) return;
  thinking.abort();
  thinking = new AbortController();
  engineReady ??= waitForEngine(position.name);
  if (table.mover === table.engine.player) askEngine(thinking.signal);
}

/** Keep asking until the game moves on, so that a restarted server carries on too.
 * @param {AbortSignal} signal */
async function askEngine(signal) {
  await Promise.all([engineReady, pause(ENGINE_PACE_MS)]);
  while (!signal.aborted) {
    await call(`app/games/${id}/engine`, action(), { signal }).catch((error) => {
      if (error instanceof Refusal && ![0, 409].includes(error.status)) complain(error);
      return pause(RETRY_MS);
    });
    if (!signal.aborted) await live.refresh();
  }
}

async function hint() {
  const { signal } = thinking;
  input("hint").disabled = true;
  try {
    const { step } = await call(`app/games/${id}/hint`, action(), { signal });
    if (signal.aborted) return;
    stage.board.mark([{ step, weight: 1 }]);
    announce((byId("note").textContent = `The engine would play ${step}.`));
  } catch (error) {
    if (!signal.aborted) complain(error);
  }
  if (!signal.aborted) input("hint").disabled = false;
}

/** Find our seats. With an invitation in the address, offer to take one. */
async function sitDown() {
  const secret = /^#seat=(.+)$/.exec(location.hash)?.[1];
  let place = await insist(`app/games/${id}/seat`, {});
  if (secret && !place.tokens.some(Boolean)) {
    input("name").value = recall("name", "");
    await live.refresh();
    byId("join-title").append(` ${page?.position.title ?? ""}`);
    if ((await answerTo(dialog("join"))) === "join") {
      remember("name", input("name").value);
      place = (await insist(`app/games/${id}/seat`, { secret, name: input("name").value }).catch(complain)) ?? place;
    }
  }
  history.replaceState(null, "", location.pathname + location.search);
  return place;
}

async function open() {
  const { address } = await about;
  const place = await sitDown();
  tokens = place.tokens;
  input("link").value = new URL(`play.html?game=${id}#seat=${place.invitation}`, address ?? location.href).href;
  byId("unshared").hidden = Boolean(address);
  await live.follow(stage.overlays);
}

byId("copy").onclick = async () => {
  input("link").select();
  // Only a secure page has a clipboard. Elsewhere the link is left selected.
  await navigator.clipboard?.writeText(input("link").value).then(() => (byId("copy").textContent = "Copied"), complain);
};
byId("undo").onclick = () => tell("ask/takeback");
byId("draw").onclick = () => tell("ask/draw");
byId("rematch").onclick = () => tell("ask/rematch");
byId("resign").onclick = async () => (await agreesTo("Resign this game?", "Resign")) && tell("say/resign");
byId("hint").onclick = hint;
byId("review").setAttribute("href", `analysis.html?game=${id}`);
byId("save").setAttribute("href", `api/app/records/of-game/${id}/file`);
open().catch((error) => {
  byId("status").textContent = "This game could not be opened.";
  complain(error);
});
