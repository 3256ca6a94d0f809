/** Questions that wait for an answer. */

import { make, pause } from "./dom.js";

// The second half of a double tap, or a tap that was already on its way, comes within this time.
const REACTION_MS = 500;

/** A button that has just appeared may be under a finger that meant something else.
 * @param {HTMLButtonElement} button */
export async function disableBriefly(button) {
  button.disabled = true;
  await pause(REACTION_MS);
  button.disabled = false;
}

/** Show a dialog, and give the value of the button that closes it.
 * @param {HTMLDialogElement} element @returns {Promise<string>} */
export function answerTo(element) {
  element.returnValue = "";
  element.showModal();
  return new Promise((resolve) => element.addEventListener("close", () => resolve(element.returnValue), { once: true }));
}

/** Give the value of the button that is pressed. The one whose value is empty changes nothing.
 * @param {string} title @param {(Node | string)[]} parts @param {Record<string, string>} labels by value
 * @param {AbortSignal} [signal] withdraws the question */
export async function choose(title, parts, labels, signal) {
  const buttons = Object.entries(labels).map(([value, label]) => make("button", { value, autofocus: !value }, label));
  const paragraphs = parts.filter(Boolean).map((part) => (typeof part === "string" ? make("p", {}, part) : part));
  const form = make("form", { method: "dialog", className: "stack" }, make("h2", {}, title), ...paragraphs);
  const element = make("dialog", { ariaLabel: title, className: "question" }, form);
  form.append(make("div", { className: "buttons" }, ...buttons));
  buttons.at(-1)?.classList.add("primary");
  buttons.filter(({ value }) => value).forEach(disableBriefly);
  signal?.addEventListener("abort", () => element.close(""));
  document.body.append(element);
  const answer = await answerTo(element);
  element.remove();
  return answer;
}

/** @param {string} question @param {string} consequence what agreeing does @param {string} yes the label of the button that agrees
 * @param {AbortSignal} [signal] */
export async function agreesTo(question, consequence, yes, signal) {
  return Boolean(await choose(question, [consequence], { "": "No, go back", yes }, signal));
}
