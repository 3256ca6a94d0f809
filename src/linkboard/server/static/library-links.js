/** Opening a library by its link. Nothing changes until the server knows the link and the user agrees. */

import { call, insist, visitor } from "./api.js";
import { choose } from "./dialogs.js";
import { counted, sentenceOf } from "./dom.js";
import { recall, remember } from "./memory.js";

/** The links of libraries that this browser has left, so that none is out of reach. */
export function formerLinks() {
  return recall("former", /** @type {string[]} */ ([]));
}

/** Have the server keep our keys in its cookie, for another 400 days. */
export async function keepKeys() {
  const secret = await visitor();
  await insist("app/links/keep", { secret, former: formerLinks() });
}

/** @param {Contents} contents */
function described({ games, analyses }) {
  return `${counted(games, "game", "games")} and ${counted(analyses, "analysis", "analyses")}`;
}

/** @param {Destination} destination @returns {Promise<string>} `open`, `leave`, `bring`, or nothing */
async function wishFor({ is_owners, there, here, can_bring }) {
  const offer = `This link opens ${is_owners ? "the owner's" : "a"} library with ${described(there)}.`;
  const caution = "Go on only if the link is your own: whoever else has it can see and play everything there.";
  if (can_bring && !here.games && !here.analyses) {
    // Only the server's owner has its key, and this browser has nothing to lose.
    return is_owners ? "open" : choose("Open this library?", [offer, caution], { "": "No, go back", open: "Open it" });
  }
  const own = `This browser now has ${can_bring ? "another" : "the owner's"}, with ${described(here)}. If you leave it, the library page keeps a way back.`;
  const moving = can_bring ? "If you move it in, your other devices follow, and so does anyone who has its link." : "";
  const labels = { "": "Keep things as they are", leave: "Open it, and leave mine", ...(can_bring && { bring: "Open it, and move mine in" }) };
  return choose("Open another library?", [offer, own, moving, caution], labels);
}

/** @param {string} link */
async function open(link) {
  /** @type {Destination} */
  const destination = await insist("app/links/check", { link });
  const wish = !destination.is_same && (await wishFor(destination));
  if (!wish) return;
  if (wish === "bring") await insist("app/links/bring", { link });
  const left = wish === "leave" ? [(await call("app/links/own")).link] : [];
  remember("former", [...formerLinks().filter((other) => other !== link), ...left]);
  remember("visitor", destination.secret);
}

/** Act on a library's link, if the address ends in one. */
export async function followLibraryLink() {
  const link = location.hash.slice(1);
  if (!/^(owner|library)\b/.test(link)) return;
  history.replaceState(null, "", location.pathname + location.search);
  await open(link).catch((error) => choose("This link does not work", [sentenceOf(error), "Your library is as it was."], { "": "Close" }));
}
