/** What every page does: a voice for screen readers, and finding out who is here. */

import { insist } from "./api.js";
import { byId } from "./dom.js";
import { followLibraryLink, keepKeys } from "./library-links.js";

/**
 * Say something to a screen reader.
 * @param {string} text
 */
export function announce(text) {
  if (byId("announcer").textContent !== text) byId("announcer").textContent = text;
}

async function arrive() {
  await followLibraryLink();
  // A page works without the cookie, and the next page asks for it again.
  const [facts] = await Promise.all([insist("GET /api/app/about"), keepKeys().catch(() => null)]);
  byId("to-lab").hidden = !facts.is_owner;
  return facts;
}

/**
 * The facts about this server. A page awaits them before it reads the library, because a link in
 * its address may first open another library.
 */
export const about = arrive();

// A link that is pasted over an open page may differ only after the #, and would then do nothing.
addEventListener("hashchange", () => location.reload());
// Back may bring a page out of the browser's cache, as it stood when it was left.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});
