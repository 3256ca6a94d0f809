/** Dragging a picture that repeats. The view wraps round, so it never runs out. */

const DRAG_PIXELS = 6;

export class Panning {
  /** Whether the latest press was a drag, and so no click. */
  hasMoved = false;
  /** @type {SVGSVGElement | null} */
  #svg = null;
  /** @type {[number, number][]} */
  #periods = [];
  /** @type {PointerEvent | null} */
  #grip = null;
  #offset = [0, 0];
  #home = [0, 0];
  #element;

  /** @param {HTMLElement} element @param {() => boolean} isTaken whether the press drags something else */
  constructor(element, isTaken) {
    this.#element = element;
    element.addEventListener("pointerdown", (event) => {
      this.#grip = this.#periods.length && !isTaken() ? event : null;
      this.hasMoved = false;
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", () => {
      this.#grip = null;
      setTimeout(() => (this.hasMoved = false));
    });
  }

  /** @param {SVGSVGElement | null} svg @param {[number, number][]} periods none if it is fixed */
  attach(svg, periods) {
    [this.#svg, this.#periods] = [svg, periods];
    this.#element.classList.toggle("tiled", periods.length > 0);
    if (!svg || !periods.length) return;
    svg.setAttribute("preserveAspectRatio", "xMidYMid slice");
    this.#home = [svg.viewBox.baseVal.x, svg.viewBox.baseVal.y];
    this.#move(0, 0);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const scale = this.#svg?.getScreenCTM()?.a;
    if (!this.#grip || !scale) return;
    const [dx, dy] = [this.#grip.clientX - event.clientX, this.#grip.clientY - event.clientY];
    if (!this.hasMoved && Math.hypot(dx, dy) < DRAG_PIXELS) return;
    [this.hasMoved, this.#grip] = [true, event];
    this.#move(dx / scale, dy / scale);
  }

  /** @param {number} dx @param {number} dy */
  #move(dx, dy) {
    const [[ax, ay], [bx, by]] = this.#periods;
    const [x, y] = [this.#offset[0] + dx, this.#offset[1] + dy];
    const ways = [-1, 0, 1].flatMap((a) => [-1, 0, 1].map((b) => [x + a * ax + b * bx, y + a * ay + b * by]));
    this.#offset = ways.reduce((one, other) => (Math.hypot(...other) < Math.hypot(...one) ? other : one));
    const box = this.#svg?.viewBox.baseVal;
    if (box) [box.x, box.y] = [this.#home[0] + this.#offset[0], this.#home[1] + this.#offset[1]];
  }
}
