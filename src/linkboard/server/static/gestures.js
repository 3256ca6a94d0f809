/** Telling a tap from a drag, a pinch and a turn of the wheel. Lengths are in pixels. */

import { clamped } from "./dom.js";

/**
 * @typedef {object} GestureListener
 * @property {(event: PointerEvent) => void} tap
 * @property {(start: PointerEvent) => boolean} takesDrag Says whether a drag from here carries
 *   something. Its moves are then told to `point`, and do not move the view.
 * @property {(event: PointerEvent) => void} point Is told of a move that leaves the view alone.
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, still: MouseEvent) => void} zoom `still` stays where it is.
 */

/** A press that moves this far is a drag. */
export const DRAG_PIXELS = 7;
// One event of the wheel counts for at most the first, and the second zooms by a factor of e.
const MOST_WHEEL_PIXELS = 60;
const WHEEL_PIXELS_PER_ZOOM = 300;

/**
 * @param {PointerEvent} one
 * @param {PointerEvent} other
 */
function pixelsBetween(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}

/**
 * Chromium takes a quick drag for a fling, even where nothing scrolls, and spends the next tap on
 * stopping it. It starts none if the drag's moves are cancelled.
 * @param {HTMLElement} element
 * @param {(touch: Touch) => boolean} isOurDrag
 */
export function preventFlings(element, isOurDrag) {
  /** @param {TouchEvent} event */
  const cancel = (event) => {
    if (event.cancelable && isOurDrag(event.touches[0])) event.preventDefault();
  };
  // The moves go to the shape that was touched, even once it has been taken off the page.
  /** @param {TouchEvent} event */
  const follow = ({ target }) => {
    const touched = /** @type {SVGElement} */ (target);
    touched.addEventListener("touchmove", cancel, { passive: false });
  };
  element.addEventListener("touchstart", follow, { passive: false });
}

export class Gestures {
  /** Whether the latest press has moved the view, and so is no click. */
  hasMovedView = false;
  /**
   * Where each pointer that is down last was, by its id.
   * @type {Map<number, PointerEvent>}
   */
  #pointers = new Map();
  #isCarrying = false;
  #listener;

  /**
   * @param {HTMLElement} element
   * @param {GestureListener} listener
   */
  constructor(element, listener) {
    this.#listener = listener;
    element.addEventListener("pointerdown", (event) => this.#onPress(event));
    addEventListener("pointermove", (event) => this.#onMove(event));
    addEventListener("pointerup", (event) => this.#onRelease(event));
    addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    element.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    preventFlings(element, () => this.hasMovedView || this.#isCarrying);
  }

  /** @param {PointerEvent} event */
  #onPress(event) {
    const isMainButton = event.button === 0;
    if (!isMainButton) return;
    // A second finger makes a pinch, whatever the first had begun.
    this.hasMovedView = this.#pointers.size > 0;
    this.#isCarrying = false;
    this.#pointers.set(event.pointerId, event);
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const last = this.#pointers.get(event.pointerId);
    if (last && !this.hasMovedView && !this.#isCarrying) {
      if (pixelsBetween(event, last) < DRAG_PIXELS) return;
      this.#isCarrying = this.#listener.takesDrag(last);
      this.hasMovedView = !this.#isCarrying;
    }
    if (last) this.#pointers.set(event.pointerId, event);
    if (!last || this.#isCarrying) {
      this.#listener.point(event);
      return;
    }
    const otherFinger = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (otherFinger) this.#pinch(last, event, otherFinger);
    else this.#listener.pan(event.clientX - last.clientX, event.clientY - last.clientY);
  }

  /**
   * @param {PointerEvent} from
   * @param {PointerEvent} to
   * @param {PointerEvent} otherFinger
   */
  #pinch(from, to, otherFinger) {
    // Fingers on one point count as a pixel apart, so that nothing is divided by zero.
    const before = pixelsBetween(from, otherFinger) || 1;
    const after = pixelsBetween(to, otherFinger) || 1;
    this.#listener.zoom(after / before, otherFinger);
  }

  /** @param {PointerEvent} event */
  #onRelease(event) {
    const wasDown = this.#pointers.delete(event.pointerId);
    if (wasDown && !this.hasMovedView && !this.#isCarrying) this.#listener.tap(event);
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const scrolled = clamped(event.deltaY, -MOST_WHEEL_PIXELS, MOST_WHEEL_PIXELS);
    this.#listener.zoom(Math.exp(-scrolled / WHEEL_PIXELS_PER_ZOOM), event);
  }
}
