/** Small helpers for building pages. Text is always set as text, never as markup. */

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @param {string} id */
export function input(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

/** Show a dialog, and give the value of the button that closes it.
 * @param {HTMLDialogElement} element @returns {Promise<string>} */
export function answerTo(element) {
  element.returnValue = "";
  element.showModal();
  return new Promise((resolve) => element.addEventListener("close", () => resolve(element.returnValue), { once: true }));
}

/** @param {string} question @param {string} yes the label of the button that agrees */
export async function agreesTo(question, yes) {
  const buttons = [make("button", {}, "Cancel"), make("button", { value: "yes", className: "primary" }, yes)];
  const parts = [make("p", {}, question), make("div", { className: "buttons" }, ...buttons)];
  const element = make("dialog", { ariaLabel: question }, make("form", { method: "dialog", className: "stack" }, ...parts));
  document.body.append(element);
  const answer = await answerTo(element);
  element.remove();
  return answer === "yes";
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** A colour's sign, which differs in shape as well as in hue. @param {string | null | undefined} color */
export function chip(color) {
  const element = make("span", { className: "chip" });
  if (color) element.dataset.color = color;
  return element;
}

/** Show what went wrong; with null, clear it. @param {unknown} error @param {string} id */
export function complain(error, id = "problem") {
  const message = error instanceof Error ? error.message : String(error ?? "");
  byId(id).textContent = message;
}

/** @param {string} name */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name);
}
