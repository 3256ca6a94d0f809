/** Handing a link to a friend, or to one's own other device. */

import { call, request } from "./api.js";
import { inform } from "./dialogs.js";
import { make } from "./dom.js";
import { about } from "./frame.js";

export const UNSHARED = "This server is not shared, so the link works on this computer only.";

/**
 * The address of a page, as other devices reach it.
 * @param {string} path
 */
export async function sharedAddress(path) {
  const { address } = await about;
  return new URL(path, address ?? location.href).href;
}

/**
 * Copy a field's text to the clipboard. This gives whether that worked.
 * @param {HTMLInputElement} field
 */
async function tryToCopy(field) {
  field.select();
  // Only a secure page has the newer clipboard, and a server on the home network is not one.
  if (!navigator.clipboard) return document.execCommand("copy");
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {HTMLInputElement} field
 * @param {HTMLElement} button
 */
export async function copyFrom(field, button) {
  if (await tryToCopy(field)) button.textContent = "Copied";
}

/**
 * Show a link, to copy or to scan.
 * @param {string} title
 * @param {string} advice
 * @param {string} link
 */
export async function showLink(title, advice, link) {
  const drawing = await request("POST /api/app/links/qr", { body: { link } });
  const code = make("div", { className: "code", role: "img", ariaLabel: "The link as a QR code" });
  // The markup is the server's drawing, and holds no text.
  code.innerHTML = await drawing.text();
  const field = make("input", { type: "text", readOnly: true, value: link, ariaLabel: "The link" });
  const copy = make("button", { type: "button", onclick: () => copyFrom(field, copy) }, "Copy");
  const copying = make("div", { className: "copying" }, field, copy);
  const { address } = await about;
  await inform(title, [advice, code, copying, address ? "" : UNSHARED]);
}

/** Show the link that opens this library, and this page, on another device. */
export async function showOwnLink() {
  const { link } = await call("GET /api/app/links/own");
  const pageName = location.pathname.split("/").at(-1);
  const address = await sharedAddress(`${pageName}${location.search}#${link}`);
  const advice =
    "Scan or open this there." +
    " It opens your whole library and plays your games, so keep it to yourself.";
  await showLink("Go on from another device", advice, address);
}
