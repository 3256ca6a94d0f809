/** What every page does: the theme, a voice for screen readers, and finding out who is here. */

import { insist } from "./api.js";
import { byId } from "./dom.js";
import { followLibraryLink, keepKeys } from "./library-links.js";
import { recall, remember } from "./memory.js";

/** Say something to a screen reader. @param {string} text */
export function announce(text) {
  if (byId("announcer").textContent !== text) byId("announcer").textContent = text;
}

/** @returns {Promise<About>} */
async function arrive() {
  await followLibraryLink();
  // A page works without the cookie, and the next one asks for it again.
  const [facts] = await Promise.all([insist("app/about"), keepKeys().catch(() => null)]);
  byId("to-lab").hidden = !facts.is_owner;
  return facts;
}

/** Nothing may be read from the library before this is settled. */
export const about = arrive();

const root = document.documentElement;
root.dataset.theme = recall("theme", "");
byId("theme").onclick = () => {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  remember("theme", root.dataset.theme);
};

// A link that is pasted over an open page may differ only after the #, and would then do nothing.
addEventListener("hashchange", () => location.reload());
// Back may bring a page out of the browser's cache, as it stood when it was left.
addEventListener("pageshow", (event) => event.persisted && location.reload());
