/** The start page's lists, kept current: what waits for the visitor, posts, and games to watch. */

import { call } from "./api.js";
import { agreesTo } from "./dialogs.js";
import { byId, make, pause, updateChildren } from "./dom.js";
import { about } from "./frame.js";
import { holdBack, onPress } from "./presses.js";
import { thumbnailOfGame } from "./thumbnails.js";

/** @import {Notice} from "api/replies" */

/** @typedef {"waiting" | "posts" | "shown"} ListName */
/** @typedef {Notice & {is_own?: boolean}} Item */

const POLL_MS = 3000;
const PATIENCE_MS = 15_000;

/**
 * What each row shows. A row is made anew only when that changes, so that it keeps the focus.
 * @type {WeakMap<Element, string>}
 */
const contents = new WeakMap();
/** This counts the requests, so that a late answer to an earlier one is dropped. */
let requests = 0;

/** @param {Item} item */
async function removeListing({ id, who }) {
  const agrees = await agreesTo({
    question: `Take ${who} off the start page?`,
    consequence: "Its players keep the game, and cannot list it again.",
    yes: "Remove",
  });
  if (!agrees) return;
  await call("DELETE /api/app/lobby/{id}", { path: { id } });
  await refresh();
}

/**
 * @param {Item} item
 * @param {boolean} isRemovable
 */
function rowOf(item, isRemovable) {
  const { id, revision, game, who, facts, is_own } = item;
  const heading = make("span", {}, make("strong", {}, who), ` · ${game}`);
  if (is_own) heading.append(make("span", { className: "badge" }, "Yours"));
  // A line may break between two facts, but not inside one such as "6 d 23 h left".
  const wholeFacts = facts.map((fact) => fact.replaceAll(" ", "\u00a0"));
  const details = make("span", { className: "small quiet" }, wholeFacts.join(" · "));
  const lines = make("span", { className: "lines" }, heading, details);
  const link = make("a", { href: `play.html?game=${id}` }, thumbnailOfGame(id, revision), lines);
  const row = make("li", { className: "sheet entry" }, link);
  if (isRemovable) {
    const remove = make("button", { ariaLabel: `Remove ${who}, ${game}` }, "Remove");
    onPress(remove, () => removeListing(item));
    row.append(remove);
  }
  contents.set(row, JSON.stringify(item));
  return row;
}

/**
 * @param {ListName} name
 * @param {Item[]} items
 * @param {boolean} isRemovable
 */
function showList(name, items, isRemovable) {
  const list = byId(name);
  const ids = items.map(({ id }) => id).join();
  // A row that comes or goes moves all that is below it.
  if (list.dataset.ids !== undefined && list.dataset.ids !== ids) holdBack(byId("page"));
  list.dataset.ids = ids;
  const shown = new Map([...list.children].map((row) => [contents.get(row), row]));
  const rows = items.map((item) => shown.get(JSON.stringify(item)) ?? rowOf(item, isRemovable));
  updateChildren(list, rows);
  list.parentElement?.toggleAttribute("hidden", !items.length);
}

async function refresh() {
  const { is_owner } = await about;
  const request = ++requests;
  // If the server is away, the page says so, and the lists stay as they were.
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const lists = await call("GET /api/app/lobby", { signal }).catch(() => null);
  if (!lists || request !== requests) return;
  showList("waiting", lists.waiting, false);
  showList("posts", lists.posts, is_owner);
  showList("shown", lists.shown, is_owner);
  const count = lists.waiting.filter(({ is_with_friend }) => is_with_friend).length;
  document.title = count ? `(${count}) Linkboard` : "Linkboard";
}

async function keepCurrent() {
  while (true) {
    await pause(POLL_MS);
    if (!document.hidden) await refresh();
  }
}

/** Show the lists, and go on refreshing them. */
export async function watchLobby() {
  await refresh();
  keepCurrent();
  document.addEventListener("visibilitychange", refresh);
}
