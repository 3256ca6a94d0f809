/** The library page. */

import { call, request } from "./api.js";
import { agreesTo } from "./dialogs.js";
import {
  buttonById,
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
import { showOwnLink } from "./sharing.js";

/** @import {Entry} from "api/replies" */

/** What is asked before an entry is deleted, by its `to_delete` or else by its kind. */
const DELETING = {
  resign: {
    question: "Resign, and delete this game?",
    consequence: "Your opponent is still playing it. They win, and keep their copy.",
    yes: "Resign and delete",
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
  const resign = to_delete === "resign";
  return call("DELETE /api/app/library/game/{id}", { path: { id }, query: { resign } });
}

/** @param {Entry} entry */
async function deleteEntry(entry) {
  if (!(await agreesTo(DELETING[entry.to_delete ?? entry.kind]))) return;
  clearComplaint();
  await requestDeletion(entry).catch(complain);
  await load();
}

/** @param {Entry} entry */
function thumbnailOf({ kind, id }) {
  const frame = make("span", { className: "thumbnail", ariaHidden: "true" });
  const draw = async () => {
    const response = await request("GET /api/app/library/{kind}/{id}/thumbnail", {
      path: { kind, id },
    });
    // The markup is from the server's renderer, which escapes any text.
    frame.innerHTML = await response.text();
  };
  // A picture that fails leaves its place empty.
  draw().catch(() => null);
  return frame;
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
  const link = make("a", { href }, thumbnailOf(entry), factsOf(entry));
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
  const response = await request("GET /api/app/library/file");
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const name = /filename="(?<name>.*)"/.exec(disposition)?.groups?.name;
  await saveAs(name ?? "linkboard-library", response);
}

const { is_owner } = await about;
byId("download").onclick = async () => {
  buttonById("download").disabled = true;
  await downloadAll().catch(complain);
  buttonById("download").disabled = false;
};
byId("elsewhere").onclick = () => showOwnLink().catch(complain);
for (const link of formerLinks()) {
  byId("devices").append(make("a", { href: `#${link}` }, "Open a library that you left"));
}
if (is_owner) byId("devices").append(make("a", { href: "storage.html" }, "What fills this server"));
await sendUnsaved().catch(complain);
await load().catch(complain);
