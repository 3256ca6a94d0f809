/** What the game page's buttons do, apart from moving, and what is asked before each. */

import { addressOf, call, insist, request } from "./api.js";
import { agreesTo } from "./dialogs.js";
import { byId, capitalized, dialogById, inputById } from "./dom.js";
import { CANCELLING_INVITATION } from "./invitation.js";
import { onPress } from "./presses.js";
import { offerBoard } from "./print.js";
import { copyFrom, showLink, showOwnLink } from "./sharing.js";
import { wayOut } from "./table-controls.js";

/** @import {Offer, Page} from "api/replies" */
/** @import {Action} from "./opponent.js" */
/** @import {Printable} from "./print.js" */
/** @import {AddressParts} from "./routes.js" */

/** @typedef {AddressParts<"POST /api/app/games/{id}/say/{word}">["path"]["word"]} Word */

/**
 * The game as it stood when a button was pressed, and the ways to change it.
 * @typedef {object} Sitting
 * @property {string} id
 * @property {Page} page
 * @property {number | null} own
 * @property {Action} action
 * @property {(kind: Offer["kind"]) => Promise<void>} ask
 * @property {(word: Word) => Promise<void>} say
 */

/** @param {Sitting} sitting */
async function cancelInvitation({ id }) {
  if (!(await agreesTo(CANCELLING_INVITATION))) return;
  await call("DELETE /api/app/library/game/{id}", { path: { id } });
  location.assign("./");
}

/** @param {Sitting} sitting */
async function callOff({ say }) {
  const agrees = await agreesTo({
    question: "Call this game off?",
    consequence: "It has not begun, so it ends with no result.",
    yes: "Call it off",
  });
  if (agrees) await say("call-off");
}

/** @param {Sitting} sitting */
async function resign({ page, own, say }) {
  const color = page.position.player_colors?.[page.table.mover ?? 0];
  const agrees = await agreesTo({
    question: own === null && color ? `Resign for ${capitalized(color)}?` : "Resign this game?",
    consequence: "The game ends, and the other player wins.",
    yes: "Resign",
  });
  if (agrees) await say("resign");
}

/** @param {Sitting} sitting */
async function offerDraw({ page, ask }) {
  const consequence =
    page.table.opponent === "screen"
      ? "The game ends at once, as a draw."
      : "If your opponent accepts, the game ends as a draw.";
  if (await agreesTo({ question: "Offer a draw?", consequence, yes: "Offer it" })) {
    await ask("draw");
  }
}

/**
 * Post the invitation or show the game, or stop doing so. A friend must agree to be shown.
 * @param {Sitting} sitting
 */
async function changeListing({ page, ask, say }) {
  const { is_listed, is_waiting } = page.table;
  const toggle = inputById("listed");
  const isWanted = toggle.checked;
  // The switch follows the server. What comes of this is in the message, which the menu may cover.
  toggle.checked = !isWanted;
  dialogById("menu").close();
  if (!isWanted) await say(is_listed ? "hide" : "no");
  else if (is_waiting) await say("post");
  else await ask("show");
}

/** @param {Sitting} sitting */
async function leave({ id, action }) {
  const agrees = await agreesTo({
    question: "Give this seat back?",
    consequence: "The invitation then works again, for whoever opens it next.",
    yes: "Give it back",
  });
  if (!agrees) return;
  await insist("POST /api/app/games/{id}/say/{word}", {
    path: { id, word: "leave" },
    body: action,
  });
  location.reload();
}

/** @param {Sitting} sitting */
async function print({ id, page }) {
  /** @type {Printable} */
  const game = {
    label: "This game, with numbered moves",
    pdf: (paper) =>
      request("POST /api/app/records/of-game/{id}/pdf", { path: { id }, body: { paper } }),
  };
  const hasStones = page.position.steps.length > 0 || page.table.start.setup;
  await offerBoard(page.position.game, hasStones ? [game] : []);
}

async function showInvitationCode() {
  const advice = "Whoever opens this first can take the other seat.";
  await showLink("Invite a friend", advice, inputById("link").value);
}

const WAYS_OUT = { "Cancel invitation": cancelInvitation, "Call it off": callOff, Resign: resign };

/** @type {Record<string, (sitting: Sitting) => unknown>} */
const ACTS_BY_ID = {
  accept: ({ page, ask }) => page.table.offer && ask(page.table.offer.kind),
  decline: ({ say }) => say("no"),
  draw: offerDraw,
  elsewhere: showOwnLink,
  leave,
  print,
  "quick-draw": offerDraw,
  rematch: ({ ask }) => ask("rematch"),
  resign: (sitting) => WAYS_OUT[wayOut(sitting.page)](sitting),
  "show-code": showInvitationCode,
  undo: ({ ask }) => ask("takeback"),
  withdraw: ({ say }) => say("no"),
};

/**
 * @param {string} id
 * @param {() => Sitting} sitting
 */
export function listenForActions(id, sitting) {
  for (const [buttonId, act] of Object.entries(ACTS_BY_ID)) {
    onPress(byId(buttonId), () => act(sitting()));
  }
  byId("listed").onchange = () => changeListing(sitting());
  byId("copy").onclick = () => copyFrom(inputById("link"), byId("copy"));
  byId("review").setAttribute("href", `analysis.html?game=${encodeURIComponent(id)}`);
  const file = addressOf("GET /api/app/records/of-game/{id}/file", { path: { id } });
  byId("save").setAttribute("href", file);
}
