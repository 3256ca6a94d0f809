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

/** What went wrong, as a sentence. A cell's name keeps its small letter. @param {unknown} error */
export function sentenceOf(error) {
  const message = error instanceof Error ? error.message : String(error ?? "");
  return message.replace(/^[a-z']+(?= )/, capitalized).replace(/(\. .*\w)$/, "$1.");
}

/** Show what went wrong; with null, clear it. @param {unknown} error @param {string} id */
export function complain(error, id = "problem") {
  byId(id).textContent = sentenceOf(error);
}

/** @param {number} count @param {string} one @param {string} many */
export function counted(count, one, many) {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}

/** Scroll a list, and never the page, just as far as it takes to show an item.
 * @param {HTMLElement} list @param {Element | null | undefined} item */
export function scrollWithin(list, item) {
  const [outer, inner] = [list.getBoundingClientRect(), item?.getBoundingClientRect()];
  if (!inner) list.scrollTop = 0;
  else if (inner.top < outer.top) list.scrollTop += inner.top - outer.top;
  else if (inner.bottom > outer.bottom) list.scrollTop += Math.min(inner.bottom - outer.bottom, inner.top - outer.top);
}

/** @param {string} name */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name);
}
