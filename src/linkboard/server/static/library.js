/** The library page. */

import { call, remove, request } from "./api.js";
import { agreesTo } from "./dialogs.js";
import { byId, capitalized, chip, complain, input, make, parameter, sentenceOf } from "./dom.js";
import { saveAs } from "./download.js";
import { about } from "./frame.js";
import { sendUnsaved } from "./keeper.js";
import { formerLinks } from "./library-links.js";
import { showOwnLink } from "./sharing.js";

const page = Math.max(1, Math.floor(Number(parameter("page"))) || 1);
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {Record<string, [string, string, string]>} */
const DELETING = {
  resign: ["Resign, and delete this game?", "Your opponent is still playing it. They win, and keep their copy.", "Resign and delete"],
  cancel: ["Cancel this invitation?", "Its link stops working, and the game is deleted.", "Cancel it"],
  game: ["Delete this game?", "It leaves your library for good.", "Delete"],
  analysis: ["Delete this analysis?", "Its variations, comments and review go for good.", "Delete"],
};

/** @param {Entry} entry */
async function deleteEntry({ kind, id, to_delete }) {
  if (!(await agreesTo(...DELETING[to_delete ?? kind]))) return;
  complain(null);
  await remove(`app/library/${kind}/${id}?resign=${to_delete === "resign"}`).catch(complain);
  await load();
}

/** A picture that fails leaves its place empty. @param {Entry} entry */
function thumbnail({ kind, id }) {
  const frame = make("span", { className: "thumbnail", ariaHidden: "true" });
  // The markup is from the server's renderer, which escapes any text.
  request(`app/library/${kind}/${id}/thumbnail`).then(async (response) => (frame.innerHTML = await response.text()), () => null);
  return frame;
}

/** @param {Entry} entry */
function row(entry) {
  const { kind, id, game, title, options, status, color, standing, updated } = entry;
  const href = kind === "game" ? `play.html?game=${id}` : `analysis.html?kept=${id}`;
  const badge = make("span", { className: standing === "Your turn" ? "badge urgent" : "badge", hidden: !standing }, standing ?? "");
  const facts = [
    make("span", {}, make("strong", {}, `${game} `), badge),
    make("span", {}, title),
    make("span", { className: "small" }, ...(color ? [chip(color), ` You are ${capitalized(color)}. `] : []), standing === "Unavailable" ? sentenceOf(status) : status),
    make("span", { className: "quiet small" }, [...options, dates.format(updated * 1000)].join(" · ")),
  ];
  const button = make("button", { ariaLabel: `Delete ${game}, ${title}`, onclick: () => deleteEntry(entry).catch(complain) }, "Delete");
  return make("li", { className: "sheet entry" }, make("a", { href }, thumbnail(entry), make("span", { className: "lines" }, ...facts)), button);
}

async function load() {
  /** @type {{entries: Entry[], pages: number}} */
  const { entries, pages } = await call(`app/library?page=${page}`);
  if (page > Math.max(1, pages)) return location.replace(`?page=${pages}`);
  const nothing = make("li", { className: "sheet" }, make("a", { href: "./" }, "Nothing here yet. Pick a game."));
  byId("entries").replaceChildren(...(entries.length ? entries.map(row) : [nothing]));
  byId("pages").replaceChildren(
    make("a", { href: `?page=${page - 1}`, hidden: page === 1 }, "Newer"),
    make("span", { className: "quiet", hidden: pages < 2 }, `Page ${page} of ${pages}`),
    make("a", { href: `?page=${page + 1}`, hidden: page >= pages }, "Older"),
  );
}

async function downloadAll() {
  complain(null);
  const response = await request("app/library/file");
  await saveAs(response.headers.get("Content-Disposition")?.split('"')[1] ?? "linkboard-library", response);
}

const { is_owner } = await about;
byId("download").onclick = async () => {
  input("download").disabled = true;
  await downloadAll().catch(complain);
  input("download").disabled = false;
};
byId("elsewhere").onclick = () => showOwnLink().catch(complain);
byId("devices").append(...formerLinks().map((link) => make("a", { href: `#${link}` }, "Open a library that you left")));
if (is_owner) byId("devices").append(make("a", { href: "storage.html" }, "What fills this server"));
sendUnsaved().catch(complain).then(load).catch(complain);
