/** The owner's page of what fills the server. */

import { call } from "./api.js";
import { agreesTo } from "./dialogs.js";
import { byId, complain, counted, make } from "./dom.js";
import { about } from "./frame.js";

const WHO_ELSE_LOSES = {
  guests: "Guests who are waiting on an invitation lose it too.",
  address: "Everyone at that address loses them, and so do their opponents.",
  library: "Games that are in another library too are kept.",
  programs: "The programs can no longer read or play them.",
};

/** @param {Holding} holding */
function titleOf({ kind, key, name }) {
  if (kind === "guests") return "All guests";
  if (kind === "programs") return "Games started by programs";
  return kind === "address" ? `The address ${key}` : `Library ${key.slice(0, 6)}${name && `, of ${name}`}`;
}

/** @param {Holding} holding */
function analysesOf({ analyses, analysis_bytes }) {
  const size = analysis_bytes < 2 ** 20 ? `${Math.ceil(analysis_bytes / 2 ** 10)} kB` : `${Math.round(analysis_bytes / 2 ** 20).toLocaleString()} MB`;
  return counted(analyses, "analysis", "analyses") + (analyses ? ` (${size})` : "");
}

/** @param {Holding} holding @param {boolean} onlyUnplayed */
async function removeFrom(holding, onlyUnplayed) {
  const { kind, key, games, unplayed } = holding;
  const what = onlyUnplayed ? `${counted(unplayed, "game", "games")} with no moves` : `${counted(games, "game", "games")} and ${analysesOf(holding)}`;
  if (!(await agreesTo(`Remove ${what}?`, `${titleOf(holding)}: this cannot be undone. ${WHO_ELSE_LOSES[kind]}`, "Remove"))) return;
  complain(null);
  for (const button of byId("holdings").querySelectorAll("button")) button.disabled = true;
  await call("app/storage/remove", { kind, key, only_unplayed: onlyUnplayed }).catch(complain);
  await load();
}

/** @param {Holding} holding @param {number} pages how many game pages are open */
function row(holding, pages) {
  const { kind, games, unplayed } = holding;
  const facts = [`${counted(games, "game", "games")}, ${unplayed.toLocaleString()} with no moves`, analysesOf(holding)];
  if (kind === "guests") facts.push(`${counted(pages, "page", "pages")} open`);
  const buttons = [
    make("button", { disabled: !unplayed, onclick: () => removeFrom(holding, true).catch(complain) }, "Remove unplayed"),
    make("button", { hidden: kind === "guests", onclick: () => removeFrom(holding, false).catch(complain) }, "Remove all"),
  ];
  const words = make("span", { className: "lines" }, make("strong", {}, titleOf(holding)), ...facts.map((fact) => make("span", { className: "small" }, fact)));
  return make("li", { className: "sheet entry holding" }, words, make("span", { className: "removals" }, ...buttons));
}

async function load() {
  /** @type {{holdings: Holding[], pages: number}} */
  const { holdings, pages } = await call("app/storage");
  byId("holdings").replaceChildren(...holdings.map((holding) => row(holding, pages)));
}

await about;
load().catch((error) => {
  byId("holdings").replaceChildren();
  complain(error);
});
