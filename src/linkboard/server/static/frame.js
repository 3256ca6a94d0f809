/** What every page has: the masthead, the theme, and a voice for screen readers. */

import { call } from "./api.js";
import { make } from "./dom.js";
import { recall, remember, visitor } from "./memory.js";

const PLACES = { Play: "./", Library: "library.html", Analysis: "analysis.html", Lab: "lab.html" };
const announcer = make("p", { id: "announcer", className: "unseen", ariaLive: "polite" });

/** Say something to a screen reader. @param {string} text */
export function announce(text) {
  if (announcer.textContent !== text) announcer.textContent = text;
}

/** The owner's link makes this browser the owner's, and brings its library along. */
async function adoptOwnersLink() {
  const [key, former] = [/^#owner=([\w-]{16,})$/.exec(location.hash)?.[1], visitor()];
  if (!key) return;
  history.replaceState(null, "", location.pathname);
  const headers = { "Content-Type": "application/json", "X-Visitor": key };
  await call("app/library/merge", { former }, { headers });
  remember("visitor", key);
}

function themeButton() {
  const root = document.documentElement;
  root.dataset.theme = recall("theme", "");
  const button = make("button", { className: "theme", ariaLabel: "Switch between light and dark" });
  button.onclick = () => {
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = isDark ? "light" : "dark";
    remember("theme", root.dataset.theme);
  };
  return button;
}

/** @returns {Promise<About>} */
async function build() {
  const links = Object.entries(PLACES).map(([name, href]) => make("a", { href, id: `to-${name.toLowerCase()}` }, name));
  for (const link of links) link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  const brand = make("a", { className: "brand", href: "./", ariaLabel: "Linkboard" }, make("img", { src: "icon.svg", alt: "" }), make("span", {}, "Linkboard"));
  document.body.prepend(make("header", { className: "masthead" }, brand, make("nav", { ariaLabel: "Site" }, ...links), themeButton()));
  document.body.append(announcer);
  await adoptOwnersLink().catch(() => null);
  return call("app/about");
}

export const about = build();

// A link that is pasted over an open page may differ only after the #, and would then do nothing.
addEventListener("hashchange", () => location.reload());
