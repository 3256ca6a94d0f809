/** The tiles that are to be laid. Each keeps its slot, so that none moves when another goes. */

import { beamsOf } from "./clashes.js";
import { make, shape } from "./dom.js";

const DRAG_PIXELS = 7;

/** @param {number} pattern */
export function nameOf(pattern) {
  return `Tile ${pattern}, ${pattern ? `with beams ${beamsOf(pattern).join(", ")}` : "the blank"}`;
}

export class Tray {
  /** @type {Map<number, HTMLButtonElement>} */
  #slots = new Map();
  /** @type {{press: PointerEvent, pattern: number} | null} */
  #grip = null;
  #element;

  /** @param {HTMLElement} element @param {TileSet} set @param {number[]} patterns
   * @param {{pick(pattern: number, byKeys: boolean): void, drag(pattern: number): void}} listener */
  constructor(element, { pictures }, patterns, listener) {
    this.#element = element;
    for (const pattern of patterns.toSorted((one, other) => beamsOf(one).length - beamsOf(other).length || one - other)) {
      // The markup is from the server's renderer.
      const picture = Object.assign(shape("svg", { viewBox: "-22 -24.5 44 49", "text-anchor": "middle", "stroke-linecap": "round" }), { innerHTML: pictures[pattern] });
      const slot = make("button", { value: String(pattern), ariaLabel: nameOf(pattern) }, picture);
      slot.onclick = ({ detail }) => listener.pick(pattern, detail === 0);
      slot.onpointerdown = (press) => (this.#grip = press.button || slot.disabled ? null : { press, pattern });
      this.#slots.set(pattern, slot);
    }
    element.replaceChildren(...this.#slots.values());
    element.addEventListener("keydown", (event) => this.#onKey(event));
    for (const ending of ["pointerup", "pointercancel"]) addEventListener(ending, () => (this.#grip = null));
    addEventListener("pointermove", ({ clientX, clientY }) => {
      const grip = this.#grip;
      if (!grip || Math.hypot(clientX - grip.press.clientX, clientY - grip.press.clientY) < DRAG_PIXELS) return;
      this.#grip = null;
      listener.drag(grip.pattern);
    });
  }

  /** @param {Tile[]} laid @param {number | null} held */
  show(laid, held) {
    for (const [pattern, slot] of this.#slots) {
      Object.assign(slot, { disabled: laid.some((tile) => tile[2] === pattern), ariaPressed: String(pattern === held) });
    }
    const slots = [...this.#slots.values()];
    const last = slots.findIndex((slot) => slot.tabIndex === 0);
    this.#makeStop(this.#slots.get(held ?? -1) ?? [...slots.slice(last), ...slots].find((slot) => !slot.disabled));
  }

  /** Slide the tray, and never the page, to show a tile. @param {number} pattern */
  reveal(pattern) {
    const [slot, tray] = [this.#slots.get(pattern)?.getBoundingClientRect(), this.#element.getBoundingClientRect()];
    if (slot && (slot.left < tray.left || slot.right > tray.right)) this.#element.scrollLeft += slot.left - tray.left - tray.width / 2;
  }

  focus() {
    [...this.#slots.values()].find((slot) => slot.tabIndex === 0)?.focus();
  }

  /** Tab stops at one tile only. @param {HTMLButtonElement | undefined} stop */
  #makeStop(stop) {
    for (const slot of this.#slots.values()) slot.tabIndex = slot === stop ? 0 : -1;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const slots = [...this.#slots.values()];
    const at = Math.min(Math.max(slots.findIndex((slot) => slot === event.target) + step, 0), slots.length - 1);
    const next = (step > 0 ? slots.slice(at) : slots.slice(0, at + 1).reverse()).find((slot) => !slot.disabled);
    if (next) this.#makeStop(next);
    this.focus();
  }
}
