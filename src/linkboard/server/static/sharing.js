/** Handing a link to a friend, or to one's own other device. */

import { call, request } from "./api.js";
import { choose } from "./dialogs.js";
import { make } from "./dom.js";
import { about } from "./frame.js";

export const UNSHARED = "This server is not shared, so the link works on this computer only.";

/** An address as other devices reach it. @param {string} path */
export async function sharedAddress(path) {
  return new URL(path, (await about).address ?? location.href).href;
}

/** @param {HTMLInputElement} field @param {HTMLElement} button */
export async function copyFrom(field, button) {
  field.select();
  // Only a secure page has the newer clipboard, and a server on the home network is not one.
  const isCopied = await (navigator.clipboard?.writeText(field.value).then(() => true, () => false) ?? document.execCommand("copy"));
  if (isCopied) button.textContent = "Copied";
}

/** Show a link, to copy or to scan. @param {string} title @param {string} advice @param {string} link */
export async function showLink(title, advice, link) {
  // The markup is the server's drawing, and holds no text.
  const code = make("div", { className: "code", role: "img", ariaLabel: "The link as a QR code" });
  code.innerHTML = await (await request("app/links/qr", { link })).text();
  const field = make("input", { type: "text", readOnly: true, value: link, ariaLabel: "The link" });
  const copy = make("button", { type: "button", onclick: () => copyFrom(field, copy) }, "Copy");
  const warning = (await about).address ? "" : UNSHARED;
  await choose(title, [advice, code, make("div", { className: "copying" }, field, copy), warning], { "": "Close" });
}

/** Show the link that opens this library, and this page, on another device. */
export async function showOwnLink() {
  const { link } = await call("app/links/own");
  const page = `${location.pathname.split("/").at(-1)}${location.search}#${link}`;
  const advice = "Scan or open this there. It opens your whole library and plays your games, so keep it to yourself.";
  await showLink("Go on from another device", advice, await sharedAddress(page));
}
