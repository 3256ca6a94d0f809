/** Aiming by touch. A finger is too wide to trust, so it only ever moves the preview. */

import { make } from "./dom.js";

const GRIP_PIXELS = 48;
const DRAG_PIXELS = 6;
const ZOOM = 2.4;
// A cell that reaches further than this is not hidden by a finger.
const PLAIN_PIXELS = 22;

/** Where a touch has no button to confirm it, it counts as a click. @param {PointerEvent} event */
export function isFinger(event) {
  return event.pointerType !== "mouse" && matchMedia("(any-pointer: coarse)").matches;
}

/** A press near the preview drags it, from beside it if need be. Any other may scroll the page. */
export class Finger {
  /** @type {{press: PointerEvent, preview: DOMPoint, hasMoved: boolean} | null} */
  #drag = null;

  /** @param {HTMLElement} element
   * @param {{preview(): DOMPoint | null, aim(x: number, y: number): void}} board in the window's pixels */
  constructor(element, board) {
    element.addEventListener("pointerdown", (press) => {
      const preview = isFinger(press) && press.isPrimary && board.preview();
      const isNear = preview && Math.hypot(preview.x - press.clientX, preview.y - press.clientY) <= GRIP_PIXELS;
      this.#drag = isNear ? { press, preview, hasMoved: false } : null;
      if (isNear) element.setPointerCapture(press.pointerId);
    });
    element.addEventListener("touchstart", (event) => this.#drag && event.preventDefault(), { passive: false });
    element.addEventListener("pointermove", (event) => {
      if (!this.#drag) return;
      const { press, preview } = this.#drag;
      const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
      this.#drag.hasMoved ||= Math.hypot(dx, dy) >= DRAG_PIXELS;
      if (this.#drag.hasMoved) board.aim(preview.x + dx, preview.y + dy);
    });
    element.addEventListener("pointerup", (event) => {
      if (this.#drag && !this.#drag.hasMoved) board.aim(event.clientX, event.clientY);
      this.#drag = null;
    });
    element.addEventListener("pointercancel", () => (this.#drag = null));
  }

  get isDragging() {
    return this.#drag !== null;
  }
}

/** Show the board about a small spot, enlarged and named, in the corner that is furthest from it.
 * @param {HTMLElement} lens @param {SVGSVGElement} svg @param {Spot} spot @param {number} reach */
export function magnify(lens, svg, [name, x, y], reach) {
  const [toScreen, frame] = [svg.getScreenCTM(), svg.getBoundingClientRect()];
  if (!toScreen || reach * toScreen.a > PLAIN_PIXELS) return;
  const at = new DOMPoint(x, y).matrixTransform(toScreen);
  lens.hidden = false;
  lens.classList.toggle("right", at.x < frame.left + frame.width / 2);
  lens.classList.toggle("low", at.y < frame.top + lens.offsetHeight && Math.abs(at.x - frame.left - frame.width / 2) < frame.width / 4);
  const [copy, side] = [/** @type {SVGSVGElement} */ (svg.cloneNode(true)), lens.clientWidth / (toScreen.a * ZOOM)];
  copy.setAttribute("viewBox", `${x - side / 2} ${y - side / 2} ${side} ${side}`);
  lens.replaceChildren(copy, make("b", {}, name));
}
