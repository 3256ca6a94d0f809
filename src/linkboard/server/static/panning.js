/** Dragging a picture that repeats. The view wraps round, so it never runs out. */

/** @import {Position} from "api/replies" */

/** @typedef {{x: number, y: number}} Point */

const DRAG_PIXELS = 6;

/**
 * The shortest offset that shows the same view, found by moving up to one period each way.
 * @param {Point} offset
 * @param {Position["periods"]} periods
 */
function wrapped(offset, periods) {
  const [[firstX, firstY], [secondX, secondY]] = periods;
  let shortest = offset;
  for (const firsts of [-1, 0, 1]) {
    for (const seconds of [-1, 0, 1]) {
      const x = offset.x + firsts * firstX + seconds * secondX;
      const y = offset.y + firsts * firstY + seconds * secondY;
      if (Math.hypot(x, y) < Math.hypot(shortest.x, shortest.y)) shortest = { x, y };
    }
  }
  return shortest;
}

export class Panning {
  /** Whether the latest press was a drag, and so is not a click. */
  hasMoved = false;
  /** @type {SVGSVGElement | null} */
  #svg = null;
  /** @type {Position["periods"]} */
  #periods = [];
  /**
   * Where the pointer that holds the picture last was.
   * @type {PointerEvent | null}
   */
  #grip = null;
  /**
   * The corner of the view as the server drew it.
   * @type {Point}
   */
  #home = { x: 0, y: 0 };
  /**
   * How far the view has been dragged from there.
   * @type {Point}
   */
  #offset = { x: 0, y: 0 };
  #element;

  /**
   * @param {HTMLElement} element
   * @param {() => boolean} isTaken Says whether the press drags something else.
   */
  constructor(element, isTaken) {
    this.#element = element;
    element.addEventListener("pointerdown", (event) => {
      this.#grip = this.#periods.length && !isTaken() ? event : null;
      this.hasMoved = false;
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", () => {
      this.#grip = null;
      // The click that follows this event must still see that it ends a drag.
      setTimeout(() => {
        this.hasMoved = false;
      });
    });
  }

  /**
   * Take up a new picture.
   * @param {SVGSVGElement | null} svg
   * @param {Position["periods"]} periods A picture that does not repeat has none.
   */
  attach(svg, periods) {
    this.#svg = svg;
    this.#periods = periods;
    this.#element.classList.toggle("tiled", periods.length > 0);
    if (!svg || !periods.length) return;
    svg.setAttribute("preserveAspectRatio", "xMidYMid slice");
    this.#home = { x: svg.viewBox.baseVal.x, y: svg.viewBox.baseVal.y };
    this.#move(0, 0);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const pixelsPerUnit = this.#svg?.getScreenCTM()?.a;
    if (!this.#grip || !pixelsPerUnit) return;
    const dx = this.#grip.clientX - event.clientX;
    const dy = this.#grip.clientY - event.clientY;
    if (!this.hasMoved && Math.hypot(dx, dy) < DRAG_PIXELS) return;
    this.hasMoved = true;
    this.#grip = event;
    this.#move(dx / pixelsPerUnit, dy / pixelsPerUnit);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  #move(dx, dy) {
    this.#offset = wrapped({ x: this.#offset.x + dx, y: this.#offset.y + dy }, this.#periods);
    const box = this.#svg?.viewBox.baseVal;
    if (!box) return;
    box.x = this.#home.x + this.#offset.x;
    box.y = this.#home.y + this.#offset.y;
  }
}
