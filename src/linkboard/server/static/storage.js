/** The owner's page of what fills the server. */

import { call } from "./api.js";
import { agreesTo } from "./dialogs.js";
import { byId, clearComplaint, complain, counted, make } from "./dom.js";
import { about } from "./frame.js";

/** @import {Holding} from "api/replies" */

const KILOBYTE = 2 ** 10;
const MEGABYTE = 2 ** 20;
const KEY_DIGITS_SHOWN = 6;

/** @type {Record<Holding["kind"], string>} */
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
  if (kind === "address") return `The address ${key}`;
  const library = `Library ${key.slice(0, KEY_DIGITS_SHOWN)}`;
  return name ? `${library}, of ${name}` : library;
}

/** @param {number} bytes */
function sizeText(bytes) {
  if (bytes < MEGABYTE) return `${Math.ceil(bytes / KILOBYTE)} kB`;
  return `${Math.round(bytes / MEGABYTE).toLocaleString()} MB`;
}

/** @param {Holding} holding */
function analysesOf({ analyses, analysis_bytes }) {
  const count = counted(analyses, "analysis", "analyses");
  return analyses ? `${count} (${sizeText(analysis_bytes)})` : count;
}

/**
 * @param {Holding} holding
 * @param {{onlyUnplayed: boolean}} scope
 */
async function removeFrom(holding, { onlyUnplayed }) {
  const { kind, key, games, unplayed } = holding;
  const what = onlyUnplayed
    ? `${counted(unplayed, "game", "games")} with no moves`
    : `${counted(games, "game", "games")} and ${analysesOf(holding)}`;
  const agrees = await agreesTo({
    question: `Remove ${what}?`,
    consequence: `${titleOf(holding)}: this cannot be undone. ${WHO_ELSE_LOSES[kind]}`,
    yes: "Remove",
  });
  if (!agrees) return;
  clearComplaint();
  for (const button of byId("holdings").querySelectorAll("button")) button.disabled = true;
  const body = { kind, key, only_unplayed: onlyUnplayed };
  await call("POST /api/app/storage/remove", { body }).catch(complain);
  await load();
}

/**
 * @param {Holding} holding
 * @param {number} pages How many game pages are open.
 */
function rowOf(holding, pages) {
  const { kind, games, unplayed } = holding;
  const facts = [
    `${counted(games, "game", "games")}, ${unplayed.toLocaleString()} with no moves`,
    analysesOf(holding),
  ];
  if (kind === "guests") facts.push(`${counted(pages, "page", "pages")} open`);
  const words = make("span", { className: "lines" }, make("strong", {}, titleOf(holding)));
  for (const fact of facts) words.append(make("span", { className: "small" }, fact));

  const removeUnplayed = make("button", { disabled: !unplayed }, "Remove unplayed");
  removeUnplayed.onclick = () => removeFrom(holding, { onlyUnplayed: true }).catch(complain);
  const removeAll = make("button", { hidden: kind === "guests" }, "Remove all");
  removeAll.onclick = () => removeFrom(holding, { onlyUnplayed: false }).catch(complain);
  const buttons = make("span", { className: "removals" }, removeUnplayed, removeAll);
  return make("li", { className: "sheet entry holding" }, words, buttons);
}

async function load() {
  const { holdings, pages } = await call("GET /api/app/storage");
  byId("holdings").replaceChildren(...holdings.map((holding) => rowOf(holding, pages)));
}

await about;
load().catch((error) => {
  byId("holdings").replaceChildren();
  complain(error);
});
