/** Aiming by touch. A finger is too wide to trust, so it only ever moves the preview. */

import { make } from "./dom.js";

/** @import {Spot} from "./board.js" */

/**
 * What a finger needs of the board. Places are in the window's pixels.
 * @typedef {object} Aiming
 * @property {() => DOMPoint | null} preview Where the preview is.
 * @property {(x: number, y: number) => void} aim Moves the preview.
 */

// A press within this distance of the preview takes hold of it.
const GRIP_PIXELS = 48;
const DRAG_PIXELS = 6;
const ZOOM = 2.4;
// A cell that reaches further than this is not hidden by a finger.
const PLAIN_PIXELS = 22;

/**
 * Whether a press is a finger's. Only a touch screen shows the button that confirms a step, so on
 * any other screen a touch counts as a click.
 * @param {PointerEvent} event
 */
export function isFinger(event) {
  return event.pointerType !== "mouse" && matchMedia("(any-pointer: coarse)").matches;
}

/**
 * A press near the preview drags it, from beside it if need be. Any other press may scroll the
 * page.
 */
export class Finger {
  /** @type {{press: PointerEvent, preview: DOMPoint, hasMoved: boolean} | null} */
  #drag = null;
  #element;
  #board;

  /**
   * @param {HTMLElement} element
   * @param {Aiming} board
   */
  constructor(element, board) {
    this.#element = element;
    this.#board = board;
    element.addEventListener("pointerdown", (event) => this.#onPress(event));
    element.addEventListener("touchstart", (event) => this.#stopScrolling(event), {
      passive: false,
    });
    element.addEventListener("pointermove", (event) => this.#onMove(event));
    element.addEventListener("pointerup", (event) => this.#onRelease(event));
    element.addEventListener("pointercancel", () => {
      this.#drag = null;
    });
  }

  get isDragging() {
    return this.#drag !== null;
  }

  /** @param {PointerEvent} press */
  #onPress(press) {
    this.#drag = null;
    if (!isFinger(press) || !press.isPrimary) return;
    const preview = this.#board.preview();
    if (!preview) return;
    if (Math.hypot(preview.x - press.clientX, preview.y - press.clientY) > GRIP_PIXELS) return;
    this.#drag = { press, preview, hasMoved: false };
    this.#element.setPointerCapture(press.pointerId);
  }

  /** @param {TouchEvent} event */
  #stopScrolling(event) {
    if (this.#drag) event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    if (!this.#drag) return;
    const { press, preview } = this.#drag;
    const dx = event.clientX - press.clientX;
    const dy = event.clientY - press.clientY;
    if (Math.hypot(dx, dy) >= DRAG_PIXELS) this.#drag.hasMoved = true;
    if (this.#drag.hasMoved) this.#board.aim(preview.x + dx, preview.y + dy);
  }

  /** @param {PointerEvent} event */
  #onRelease(event) {
    const wasATap = this.#drag && !this.#drag.hasMoved;
    if (wasATap) this.#board.aim(event.clientX, event.clientY);
    this.#drag = null;
  }
}

/**
 * Show the board about a small spot, enlarged and named, in a corner that is away from the spot.
 * @param {HTMLElement} lens
 * @param {SVGSVGElement} svg
 * @param {Spot} spot
 * @param {number} reach
 */
export function magnify(lens, svg, { step, x, y }, reach) {
  const toScreen = svg.getScreenCTM();
  if (!toScreen) return;
  const pixelsPerUnit = toScreen.a;
  if (reach * pixelsPerUnit > PLAIN_PIXELS) return;

  const frame = svg.getBoundingClientRect();
  const at = new DOMPoint(x, y).matrixTransform(toScreen);
  const rightOfMiddle = at.x - frame.left - frame.width / 2;
  // The lens has no size to measure until it is shown.
  lens.hidden = false;
  lens.classList.toggle("right", rightOfMiddle < 0);
  const isNearTop = at.y < frame.top + lens.offsetHeight;
  const isNearMiddle = Math.abs(rightOfMiddle) < frame.width / 4;
  lens.classList.toggle("low", isNearTop && isNearMiddle);

  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const side = lens.clientWidth / (pixelsPerUnit * ZOOM);
  copy.setAttribute("viewBox", `${x - side / 2} ${y - side / 2} ${side} ${side}`);
  lens.replaceChildren(copy, make("b", {}, step));
}
