/** The board page: sends the player's steps, and asks the engine for its own. */

import { Refusal, call, engineIsReady, messageOf, seatsIn } from "./api.js";
import { Board } from "./board.js";
import { byId, make, pause } from "./dom.js";
import { announce, showPanel } from "./panel.js";
import { showRules } from "./rules.js";

/** @import {Page} from "./api.js" */

const POLL_MS = 400;
const RETRY_MS = 2000;
// Loading a compiled engine from the cache takes about this many polls, and needs no notice.
const QUIET_POLLS = 4;
// An instant reply is hard to follow.
const ENGINE_PACE_MS = 250;

const id = encodeURIComponent(new URLSearchParams(location.search).get("game") ?? "none");
const tokens = seatsIn(id);
const undo = /** @type {HTMLButtonElement} */ (byId("undo"));
const confirm = make("button", { className: "primary", id: "confirm", hidden: true });

/** @type {Page | null} */
let page = null;
/** @type {Promise<void> | null} */
let engineReady = null;
/** What a pressed button, such as "Place and declare", adds to the next click. */
let suffix = "";
let sending = false;

const board = new Board(byId("board"), {
  pick: (step) => play(step + suffix),
  aim(step, byMouse) {
    confirm.hidden = !step || byMouse;
    confirm.textContent = `Play ${step}`;
    confirm.onclick = () => play(step + suffix);
    if (step && !byMouse) announce(step);
  },
});

/** @param {{step: string, label: string}} action */
function buttonFor({ step, label }) {
  const button = make("button", { value: step, onclick: () => play(step) }, label);
  if (step.startsWith("+")) {
    button.ariaPressed = "false";
    button.onclick = () => {
      suffix = suffix ? "" : step;
      button.ariaPressed = String(Boolean(suffix));
      byId("note").textContent = suffix ? `${label}: now pick the place.` : (page?.note ?? "");
    };
  }
  return button;
}

/** @param {Page} next */
function show(next) {
  page = next;
  suffix = "";
  const seated = tokens.length > 0;
  const enginesTurn = next.engine?.player === next.player_to_move;
  const ourTurn = seated && !next.outcome && !enginesTurn;
  board.show(next, ourTurn);
  showPanel(next, seated);
  byId("actions").replaceChildren(confirm, ...(ourTurn ? next.buttons.map(buttonFor) : []));
  undo.disabled = !seated || next.turns.length <= (next.engine?.player === 0 ? 1 : 0);
  byId("again").setAttribute("href", `./#${next.name}`);
  document.body.dataset.revision = String(next.revision);
  if (seated && next.engine) engineReady ??= waitForEngine(next.name);
  if (seated && enginesTurn) askEngine(next.revision);
}

/** Fetch the game, and show it unless it is no newer than what is on screen. */
async function refresh() {
  /** @type {Page} */
  const next = await call(`app/games/${id}`);
  if (!page || next.revision > page.revision) show(next);
}

/** @param {unknown} error */
function complain(error) {
  byId("problem").textContent = error ? messageOf(error) : "";
}

/** Post a change and show its result. If another tab got there first, show that instead.
 * @param {string} path @param {object} body */
async function change(path, body) {
  await call(path, body).catch((error) => {
    if (!(error instanceof Refusal && error.status === 409)) throw error;
  });
  await refresh();
  complain(null);
}

/** @param {string} path @param {object} body */
async function send(path, body) {
  if (sending) return;
  sending = true;
  await change(path, body).catch(complain);
  sending = false;
}

/** @param {string} step */
function play(step) {
  if (!page || page.player_to_move === null) return;
  const { steps, revision, player_to_move } = page;
  send(`games/${id}/steps`, { token: tokens[player_to_move], index: steps.length, step, revision });
}

/** @param {string} name */
async function waitForEngine(name) {
  for (let polls = 0; !(await engineIsReady(name).catch(() => false)); polls++) {
    byId("compiling").hidden = polls < QUIET_POLLS;
    await pause(POLL_MS);
  }
  byId("compiling").hidden = true;
}

/** Keep asking until the game has left this revision, so that a restarted server carries on.
 * @param {number} revision */
async function askEngine(revision) {
  await Promise.all([engineReady, pause(ENGINE_PACE_MS)]);
  while (page?.revision === revision) {
    await change(`app/games/${id}/engine`, { tokens, revision }).catch((error) => {
      complain(error);
      return pause(RETRY_MS);
    });
  }
}

undo.onclick = () => send(`app/games/${id}/undo`, { tokens, revision: page?.revision });
byId("rules").onclick = () => page && showRules(page.name).catch(complain);
byId("save").setAttribute("href", `api/app/games/${id}/record`);
addEventListener("focus", () => refresh().catch(complain));
refresh().catch((error) => {
  byId("status").textContent = "This game could not be opened.";
  complain(error);
});
