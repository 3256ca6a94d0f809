/**
 * Opening a library by its link. Nothing changes until the server knows the link and the user
 * agrees.
 */

import { call, insist, visitor } from "./api.js";
import { choose, inform } from "./dialogs.js";
import { counted, sentenceOf } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @import {Contents, Destination} from "api/replies" */

/** The links of libraries that this browser has left, so that none is out of reach. */
export function formerLinks() {
  return recall("former", /** @type {string[]} */ ([]));
}

/** Have the server keep this browser's keys in its cookie, for another 400 days. */
export async function keepKeys() {
  const secret = await visitor();
  await insist("POST /api/app/links/keep", { body: { secret, former: formerLinks() } });
}

/** @param {Contents} contents */
function described({ games, analyses, ticks }) {
  const parts = [counted(games, "game", "games"), counted(analyses, "analysis", "analyses")];
  if (ticks) parts.push(counted(ticks, "finished exercise", "finished exercises"));
  return new Intl.ListFormat("en-GB").format(parts);
}

/**
 * Ask what to do. The answer is `open` if this browser has nothing to lose, `leave` or `bring` for
 * what becomes of its own library, or empty to change nothing.
 * @param {Destination} destination
 */
async function wishFor({ is_owners, there, here, can_bring }) {
  const whose = is_owners ? "the owner's" : "a";
  const offer = `This link opens ${whose} library with ${described(there)}.`;
  const caution =
    "Go on only if the link is your own: whoever else has it can see and play everything there.";
  if (can_bring && !here.games && !here.analyses && !here.ticks) {
    // Only the server's owner has the owner's link, so it needs no warning.
    if (is_owners) return "open";
    return choose("Open this library?", [offer, caution], { "": "No, go back", open: "Open it" });
  }
  const parts = [
    offer,
    `This browser now has ${can_bring ? "another" : "the owner's"}, with ${described(here)}.` +
      " If you leave it, the library page keeps a way back.",
  ];
  /** @type {Record<string, string>} */
  const labels = { "": "Keep things as they are", leave: "Open it, and leave mine" };
  if (can_bring) {
    parts.push(
      "If you move it in, your other devices follow, and so does anyone who has its link.",
    );
    labels.bring = "Open it, and move mine in";
  }
  return choose("Open another library?", [...parts, caution], labels);
}

/** @param {string} link */
async function open(link) {
  const destination = await insist("POST /api/app/links/check", { body: { link } });
  if (destination.is_same) return;
  const wish = await wishFor(destination);
  if (!wish) return;
  if (wish === "bring") await insist("POST /api/app/links/bring", { body: { link } });
  const left = wish === "leave" ? await call("GET /api/app/links/own") : null;
  const former = formerLinks().filter((other) => other !== link);
  if (left) former.push(left.link);
  remember("former", former);
  remember("visitor", destination.secret);
}

/** Act on a library's link, if the address ends in one. */
export async function followLibraryLink() {
  const link = location.hash.slice("#".length);
  if (!/^(owner|library)\b/.test(link)) return;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    await open(link);
  } catch (error) {
    await inform("This link does not work", [sentenceOf(error), "Your library is as it was."]);
  }
}
