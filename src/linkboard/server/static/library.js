/** The library page. */

import { call, request } from "./api.js";
import { agreesTo, askForText } from "./dialogs.js";
import {
  byId,
  capitalized,
  chip,
  clearComplaint,
  complain,
  make,
  parameter,
  sentenceOf,
} from "./dom.js";
import { saveAs } from "./download.js";
import { about } from "./frame.js";
import { CANCELLING_INVITATION } from "./invitation.js";
import { sendUnsaved } from "./keeper.js";
import { formerLinks } from "./library-links.js";
import { onPress } from "./presses.js";
import { showOwnLink } from "./sharing.js";
import { thumbnailOfAnalysis, thumbnailOfGame } from "./thumbnails.js";

/** @import {Entry} from "api/replies" */

/** What is asked before an entry is deleted, by its `to_delete` or else by its kind. */
const DELETING = {
  resign: {
    question: "Resign, and delete this game?",
    consequence: "Your opponent is still playing it. They win, and keep their copy.",
    yes: "Resign and delete",
  },
  "call off": {
    question: "Call this game off, and delete it?",
    consequence: "It has not begun, so it ends with no result.",
    yes: "Call it off",
  },
  cancel: CANCELLING_INVITATION,
  game: {
    question: "Delete this game?",
    consequence: "It leaves your library for good.",
    yes: "Delete",
  },
  analysis: {
    question: "Delete this analysis?",
    consequence: "Its variations, comments and review go for good.",
    yes: "Delete",
  },
};

const askedPage = Math.floor(Number(parameter("page")));
const page = askedPage >= 1 ? askedPage : 1;
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Entry} entry */
function requestDeletion({ kind, id, to_delete }) {
  if (kind === "analysis") return call("DELETE /api/app/library/analysis/{id}", { path: { id } });
  const query = { resign: to_delete === "resign", call_off: to_delete === "call off" };
  return call("DELETE /api/app/library/game/{id}", { path: { id }, query });
}

/** @param {Entry} entry */
async function deleteEntry(entry) {
  if (!(await agreesTo(DELETING[entry.to_delete ?? entry.kind]))) return;
  clearComplaint();
  await requestDeletion(entry).catch(complain);
  await load();
}

/** @param {Entry} entry */
function factsOf({ game, title, options, status, color, standing, updated }) {
  const badge = make("span", { className: "badge", hidden: !standing }, standing ?? "");
  badge.classList.toggle("urgent", standing === "Your turn");
  const state = make("span", { className: "small" });
  if (color) state.append(chip(color), ` You are ${capitalized(color)}. `);
  state.append(standing === "Unavailable" ? sentenceOf(status) : status);
  const date = dates.format(updated * 1000);
  return make(
    "span",
    { className: "lines" },
    make("span", {}, make("strong", {}, `${game} `), badge),
    make("span", {}, title),
    state,
    make("span", { className: "quiet small" }, [...options, date].join(" · ")),
  );
}

/** @param {Entry} entry */
function rowOf(entry) {
  const { kind, id, game, title } = entry;
  const href = kind === "game" ? `play.html?game=${id}` : `analysis.html?kept=${id}`;
  const thumbnail = kind === "game" ? thumbnailOfGame(id) : thumbnailOfAnalysis(id);
  const link = make("a", { href }, thumbnail, factsOf(entry));
  const button = make("button", { ariaLabel: `Delete ${game}, ${title}` }, "Delete");
  button.onclick = () => deleteEntry(entry).catch(complain);
  return make("li", { className: "sheet entry" }, link, button);
}

async function load() {
  const { entries, pages } = await call("GET /api/app/library", { query: { page } });
  if (page > Math.max(1, pages)) {
    location.replace(`?page=${pages}`);
    return;
  }
  const rows = entries.map(rowOf);
  if (!rows.length) {
    const link = make("a", { href: "./" }, "Nothing here yet. Pick a game.");
    rows.push(make("li", { className: "sheet" }, link));
  }
  byId("entries").replaceChildren(...rows);
  byId("pages").replaceChildren(
    make("a", { href: `?page=${page - 1}`, hidden: page === 1 }, "Newer"),
    make("span", { className: "quiet", hidden: pages < 2 }, `Page ${page} of ${pages}`),
    make("a", { href: `?page=${page + 1}`, hidden: page >= pages }, "Older"),
  );
}

async function downloadAll() {
  clearComplaint();
  await saveAs("linkboard-library", request("GET /api/app/library/file"));
}

/** An app on a home screen has no address bar, and on an iPhone it may start with a new library. */
async function openPastedLink() {
  const label = "Paste what Go on from another device showed you there";
  const link = await askForText("Open a library's link", label, { spellcheck: false }, "Open it");
  if (!link) return;
  const secretPart = /#(owner|library)=\S*/.exec(link);
  if (!secretPart) throw new Error("That is not a library's link, which has #library= in it.");
  location.hash = secretPart[0];
}

const { is_owner } = await about;
onPress(byId("download"), downloadAll);
onPress(byId("elsewhere"), showOwnLink);
onPress(byId("paste-link"), openPastedLink);
for (const link of formerLinks()) {
  byId("devices").append(make("a", { href: `#${link}` }, "Open a library that you left"));
}
if (is_owner) byId("devices").append(make("a", { href: "storage.html" }, "What fills this server"));
await sendUnsaved().catch(complain);
await load().catch(complain);
