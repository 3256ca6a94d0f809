/** Small helpers for building pages. Text is always set as text, never as markup. */

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/**
 * A field that has a value: an input, a menu or a text area.
 * @param {string} id
 */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} id */
export function buttonById(id) {
  return /** @type {HTMLButtonElement} */ (byId(id));
}

/** @param {string} id */
export function dialogById(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

/** @param {string} id */
export function formById(id) {
  return /** @type {HTMLFormElement} */ (byId(id));
}

/**
 * Make an HTML element.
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

/**
 * Make an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * A radio button with its label.
 * @param {{name: string, value: string, checked: boolean}} properties
 * @param {string} label
 */
export function radio(properties, label) {
  return make("label", {}, make("input", { type: "radio", ...properties }), label);
}

/**
 * A colour's sign, which differs in shape as well as in hue.
 * @param {string | null | undefined} color
 */
export function chip(color) {
  const element = make("span", { className: "chip" });
  if (color) element.dataset.color = color;
  return element;
}

/**
 * A turn's text, which may wrap between its steps but never inside one.
 * @param {string} text
 * @param {number} stepCount In a turn of one step, a comma is part of a name, such as `1,-2`.
 */
export function unbroken(text, stepCount) {
  const steps = stepCount > 1 ? text.replaceAll(",", ",\n").split("\n") : [text];
  return make("span", { className: "unbroken" }, ...steps.map((step) => make("span", {}, step)));
}

/**
 * Name what a page with a board shows, both on the page and in its menu.
 * @param {string} title
 * @param {string} setting
 */
export function showHeading(title, setting) {
  for (const part of document.querySelectorAll("[data-title]")) part.textContent = title;
  for (const part of document.querySelectorAll("[data-setting]")) part.textContent = setting;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Join the texts that are not empty, with spaces.
 * @param {...string} texts
 */
export function joined(...texts) {
  return texts.filter((text) => text).join(" ");
}

/**
 * A number with its noun, such as `2 games`.
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many) {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}

/**
 * What went wrong, as a sentence.
 * @param {unknown} error
 */
export function sentenceOf(error) {
  const message = error instanceof Error ? error.message : String(error ?? "");
  // A first word with a digit in it is a cell's name, which keeps its small letter.
  const begun = message.replace(/^[a-z']+(?= )/, capitalized);
  // A message of several sentences gets a last full stop.
  return begun.replace(/(\. .*\w)$/, "$1.");
}

/**
 * Show what went wrong.
 * @param {unknown} error
 * @param {string} id The element to show it in.
 */
export function complain(error, id = "problem") {
  byId(id).textContent = sentenceOf(error);
}

/**
 * Take away what `complain` has shown.
 * @param {string} id
 */
export function clearComplaint(id = "problem") {
  byId(id).textContent = "";
}

/**
 * Call this before a button goes, or someone who uses the keys would lose the focus along with it.
 * @param {HTMLElement} button
 */
export function passFocusToBoard(button) {
  if (button.matches(":focus-visible")) byId("board").focus();
}

/**
 * Whether a click is the second of a double click, or a later one.
 * @param {MouseEvent} event
 */
export function isRepeatedClick(event) {
  return event.detail > 1;
}

/**
 * Whether a button was pressed with the keyboard.
 * @param {MouseEvent} event
 */
export function isKeyboardClick(event) {
  return event.detail === 0;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamped(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Scroll a list, and never the page, just far enough to show an item. With no item, scroll to the
 * start.
 * @param {HTMLElement} list
 * @param {Element | null | undefined} item
 */
export function scrollWithin(list, item) {
  if (!item) {
    list.scrollTo(0, 0);
    return;
  }
  const outer = list.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  list.scrollBy(
    clamped(0, inner.right - outer.right, inner.left - outer.left),
    clamped(0, inner.bottom - outer.bottom, inner.top - outer.top),
  );
}

/**
 * Like `replaceChildren`, but a child that is in place stays there. So it keeps the focus, and a
 * press that has begun on it still ends in a click.
 * @param {Element} parent
 * @param {Element[]} wanted
 */
export function updateChildren(parent, wanted) {
  for (const child of [...parent.children]) {
    if (!wanted.includes(child)) child.remove();
  }
  for (const [at, child] of wanted.entries()) {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  }
}

/**
 * A list shrinks when the message below it grows. Keep its current item in view when it does.
 * @param {HTMLElement} list
 */
export function followCurrentItem(list) {
  const follow = () => scrollWithin(list, list.querySelector("[aria-current]"));
  new ResizeObserver(follow).observe(list);
}

/**
 * A value from the query string of the page's address.
 * @param {string} name
 */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name);
}
