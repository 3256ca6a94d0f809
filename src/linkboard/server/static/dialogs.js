/** Questions that wait for an answer. */

import { make, pause } from "./dom.js";

/**
 * A question that is answered with yes or no.
 * @typedef {object} Confirmation
 * @property {string} question
 * @property {string} consequence What agreeing does.
 * @property {string} yes The label of the button that agrees.
 */

// The second half of a double tap, or a tap that was already on its way, comes within this time.
const REACTION_MS = 500;

/**
 * Disable a button that has just appeared, since it may be under a finger that meant something
 * else.
 * @param {HTMLButtonElement} button
 */
export async function disableBriefly(button) {
  button.disabled = true;
  await pause(REACTION_MS);
  button.disabled = false;
}

/**
 * Show a dialog, and give the value of the button that closes it.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<string>}
 */
export function answerTo(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

/**
 * Ask a question, and give the value of the button that is pressed.
 * @param {string} title
 * @param {(Node | string)[]} parts Each text that is not empty becomes a paragraph.
 * @param {Record<string, string>} labels The buttons' labels, by their values. The button whose
 *   value is empty is the one that changes nothing.
 * @param {AbortSignal} [signal] Withdraws the question.
 */
export async function choose(title, parts, labels, signal) {
  const buttons = Object.entries(labels).map(([value, label]) =>
    make("button", { value, autofocus: !value }, label),
  );
  buttons.at(-1)?.classList.add("primary");
  for (const button of buttons) {
    if (button.value) disableBriefly(button);
  }
  const form = make("form", { method: "dialog", className: "stack" }, make("h2", {}, title));
  for (const part of parts) {
    if (part) form.append(typeof part === "string" ? make("p", {}, part) : part);
  }
  form.append(make("div", { className: "buttons" }, ...buttons));
  const dialog = make("dialog", { ariaLabel: title, className: "question" }, form);
  signal?.addEventListener("abort", () => dialog.close(""));
  document.body.append(dialog);
  const answer = await answerTo(dialog);
  dialog.remove();
  return answer;
}

/**
 * Say something in a dialog, and wait until it is closed.
 * @param {string} title
 * @param {(Node | string)[]} parts
 */
export async function inform(title, parts) {
  await choose(title, parts, { "": "Close" });
}

/**
 * @param {Confirmation} confirmation
 * @param {AbortSignal} [signal] Withdraws the question.
 */
export async function agreesTo({ question, consequence, yes }, signal) {
  const answer = await choose(question, [consequence], { "": "No, go back", yes }, signal);
  return answer === "yes";
}
