/** A game's rules, in a dialog. */

import { call } from "./api.js";
import { make } from "./dom.js";

/** @param {string} name */
export async function showRules(name) {
  const { html } = await call("GET /api/app/catalog/{name}/rules", { path: { name } });
  const close = make("form", { method: "dialog" }, make("button", {}, "Close"));
  // The markup is the server's rendering of the game's page, in which any HTML is escaped.
  const article = make("article", { innerHTML: html });
  const dialog = make("dialog", { className: "rules", ariaLabel: "Rules" }, close, article);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
