/** The tiles that are to be laid. Each keeps its slot, so that none moves when another goes. */

import { beamsOf, hasPattern } from "./clashes.js";
import { clamped, isKeyboardClick, make, shape } from "./dom.js";
import { DRAG_PIXELS, preventFlings } from "./gestures.js";

/** @import {TileSet} from "api/replies" */
/** @import {Tile} from "./clashes.js" */
/** @import {Device} from "./tile-field.js" */

/**
 * @typedef {object} TrayListener
 * @property {(pattern: number, by: Device) => void} pick
 * @property {(pattern: number) => void} drag
 */

const SLOTS_IN_A_ROW = 8;
/**
 * How many slots each arrow key moves by.
 * @type {Partial<Record<string, number>>}
 */
const KEY_STEPS = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -SLOTS_IN_A_ROW,
  ArrowDown: SLOTS_IN_A_ROW,
};

/**
 * What a screen reader calls a tile.
 * @param {number} pattern
 */
export function nameOf(pattern) {
  if (pattern === 0) return "Tile 0, the blank";
  return `Tile ${pattern}, with beams ${beamsOf(pattern).join(", ")}`;
}

/**
 * Tiles are in the order of how many beams they have, and then of their numbers.
 * @param {number} one
 * @param {number} other
 */
function inTrayOrder(one, other) {
  const moreBeams = beamsOf(one).length - beamsOf(other).length;
  return moreBeams === 0 ? one - other : moreBeams;
}

export class Tray {
  /**
   * Each pattern's button, in the tray's order.
   * @type {Map<number, HTMLButtonElement>}
   */
  #slots = new Map();
  /**
   * A press on a tile that has not yet become a drag.
   * @type {{press: PointerEvent, pattern: number} | null}
   */
  #grip = null;
  #element;
  #listener;

  /**
   * @param {HTMLElement} element
   * @param {TileSet} tileSet
   * @param {number[]} patterns
   * @param {TrayListener} listener
   */
  constructor(element, { pictures }, patterns, listener) {
    this.#element = element;
    this.#listener = listener;
    for (const pattern of [...patterns].sort(inTrayOrder)) {
      this.#slots.set(pattern, this.#slotFor(pattern, pictures[pattern]));
    }
    element.replaceChildren(...this.#slots.values());
    // A finger that stays in the tray is scrolling it.
    preventFlings(element, ({ clientX, clientY }) => {
      return !element.contains(document.elementFromPoint(clientX, clientY));
    });
    element.addEventListener("keydown", (event) => this.#onKey(event));
    const release = () => {
      this.#grip = null;
    };
    addEventListener("pointerup", release);
    addEventListener("pointercancel", release);
    addEventListener("pointermove", (event) => this.#onMove(event));
  }

  /**
   * @param {Tile[]} laid
   * @param {number | null} held
   */
  show(laid, held) {
    for (const [pattern, slot] of this.#slots) {
      slot.disabled = hasPattern(laid, pattern);
      slot.ariaPressed = String(pattern === held);
    }
    const heldSlot = held === null ? undefined : this.#slots.get(held);
    this.#makeTabStop(heldSlot ?? this.#nextFreeSlot());
  }

  /**
   * Slide the tray, and never the page, to show a tile.
   * @param {number} pattern
   */
  reveal(pattern) {
    const slot = this.#slots.get(pattern)?.getBoundingClientRect();
    const tray = this.#element.getBoundingClientRect();
    if (slot && (slot.left < tray.left || slot.right > tray.right)) {
      this.#element.scrollLeft += slot.left - tray.left - tray.width / 2;
    }
  }

  focus() {
    const tabStop = [...this.#slots.values()].find((slot) => slot.tabIndex === 0);
    tabStop?.focus();
  }

  /**
   * @param {number} pattern
   * @param {string} markup This is from the server's renderer.
   */
  #slotFor(pattern, markup) {
    const picture = shape("svg", {
      viewBox: "-22 -24.5 44 49",
      "text-anchor": "middle",
      "stroke-linecap": "round",
    });
    picture.innerHTML = markup;
    const slot = make("button", { value: String(pattern), ariaLabel: nameOf(pattern) }, picture);
    slot.onclick = (event) =>
      this.#listener.pick(pattern, isKeyboardClick(event) ? "keys" : "pointer");
    slot.onpointerdown = (press) => {
      const isMainButton = press.button === 0;
      this.#grip = isMainButton && !slot.disabled ? { press, pattern } : null;
    };
    return slot;
  }

  /**
   * The first slot that still has its tile, looking from the tab stop onward and then from the
   * start.
   */
  #nextFreeSlot() {
    const slots = [...this.#slots.values()];
    const tabStop = slots.findIndex((slot) => slot.tabIndex === 0);
    return [...slots.slice(tabStop), ...slots].find((slot) => !slot.disabled);
  }

  /**
   * The Tab key stops at one tile only.
   * @param {HTMLButtonElement | undefined} stop
   */
  #makeTabStop(stop) {
    for (const slot of this.#slots.values()) slot.tabIndex = slot === stop ? 0 : -1;
  }

  /** @param {PointerEvent} event */
  #onMove({ clientX, clientY }) {
    if (!this.#grip) return;
    const { press, pattern } = this.#grip;
    if (Math.hypot(clientX - press.clientX, clientY - press.clientY) < DRAG_PIXELS) return;
    this.#grip = null;
    this.#listener.drag(pattern);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const step = KEY_STEPS[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const slots = [...this.#slots.values()];
    const from = slots.findIndex((slot) => slot === event.target);
    const to = clamped(from + step, 0, slots.length - 1);
    // If that slot is empty, the focus goes on in the same direction.
    const onward = step > 0 ? slots.slice(to) : slots.slice(0, to + 1).reverse();
    const next = onward.find((slot) => !slot.disabled);
    if (next) this.#makeTabStop(next);
    this.focus();
  }
}
