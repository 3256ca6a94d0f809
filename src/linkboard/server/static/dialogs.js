/** Questions that wait for an answer. */

import { make } from "./dom.js";
import { holdBack } from "./presses.js";

/**
 * A question that is answered with yes or no.
 * @typedef {object} Confirmation
 * @property {string} question
 * @property {string} consequence What agreeing does.
 * @property {string} yes The label of the button that agrees.
 */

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
    if (button.value) holdBack(button);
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
 * Ask for a line of text. This gives null if the question is cancelled.
 * @param {string} title
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties Those of the field, such as its first value.
 * @param {string} yes The label of the button that accepts the text.
 */
export async function askForText(title, label, properties, yes) {
  const input = make("input", { type: "text", autofocus: true, ...properties });
  // Enter would otherwise press the form's first button, which cancels.
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    input.closest("dialog")?.close("yes");
  };
  input.onfocus = () => input.select();
  const field = make("label", { className: "field" }, label, input);
  const answer = await choose(title, [field], { "": "Cancel", yes });
  return answer ? input.value.trim() : null;
}

/**
 * @param {Confirmation} confirmation
 * @param {AbortSignal} [signal] Withdraws the question.
 */
export async function agreesTo({ question, consequence, yes }, signal) {
  const answer = await choose(question, [consequence], { "": "No, go back", yes }, signal);
  return answer === "yes";
}
