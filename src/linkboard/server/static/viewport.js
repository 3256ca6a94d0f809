/** Which part of a picture is in view. The view of one that repeats wraps round. */

import { clamped } from "./dom.js";

/** @import {Position} from "api/replies" */

/** @typedef {{x: number, y: number}} Point */

const MOST_ZOOM = 5;
// A zoomed view can go this far past the edge, so that no corner stays under its button. What it
// reveals gets this much room round it.
const EDGE_PIXELS = 44;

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

export class Viewport {
  /** At 1, the whole picture is in view. */
  #zoom = 1;
  /**
   * The middle of the view, in the picture's units.
   * @type {Point}
   */
  #middle = { x: 0, y: 0 };
  /** The view as the server drew it: its middle and its size. */
  #home = { x: 0, y: 0, width: 1, height: 1 };
  /** @type {SVGSVGElement | null} */
  #svg = null;
  /** @type {Position["periods"]} */
  #periods = [];
  #game = "";
  #element;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /** Whether there is more of the picture than is in view. */
  get canPan() {
    return this.#zoom > 1 || this.#isTiled;
  }

  /**
   * Take up a new picture. One of the same board keeps the view.
   * @param {SVGSVGElement} svg
   * @param {Pick<Position, "game" | "periods">} picture
   */
  attach(svg, { game, periods }) {
    const isSameBoard = game === this.#game && periods.length === this.#periods.length;
    const { x, y, width, height } = svg.viewBox.baseVal;
    this.#home = { x: x + width / 2, y: y + height / 2, width, height };
    this.#svg = svg;
    this.#game = game;
    this.#periods = periods;
    this.#element.classList.toggle("tiled", this.#isTiled);
    if (this.#isTiled) svg.setAttribute("preserveAspectRatio", "xMidYMid slice");
    if (isSameBoard) this.#moveTo(this.#middle);
    else this.reset();
  }

  reset() {
    this.#zoom = 1;
    this.#moveTo(this.#home);
  }

  /**
   * Move the picture by this many pixels.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    const { x, y } = this.#middle;
    this.#moveTo({ x: x - dx / this.#pixelsPerUnit, y: y - dy / this.#pixelsPerUnit });
  }

  /**
   * @param {number} factor
   * @param {Point} still The point of the picture that stays where it is on the screen.
   */
  zoom(factor, still = this.#middle) {
    const before = this.#zoom;
    this.#zoom = clamped(before * factor, 1, MOST_ZOOM);
    const ratio = before / this.#zoom;
    const { x, y } = this.#middle;
    this.#moveTo({ x: still.x + (x - still.x) * ratio, y: still.y + (y - still.y) * ratio });
  }

  /**
   * Move a zoomed view no further than it takes to show a part of the picture.
   * @param {Element | null | undefined} part
   */
  reveal(part) {
    if (!part || this.#zoom === 1) return;
    const frame = this.#element.getBoundingClientRect();
    const { left, right, top, bottom } = part.getBoundingClientRect();
    this.pan(
      clamped(0, frame.left - left + EDGE_PIXELS, frame.right - right - EDGE_PIXELS),
      clamped(0, frame.top - top + EDGE_PIXELS, frame.bottom - bottom - EDGE_PIXELS),
    );
  }

  get #isTiled() {
    return this.#periods.length > 0;
  }

  get #pixelsPerUnit() {
    const across = this.#element.clientWidth / this.#home.width;
    const down = this.#element.clientHeight / this.#home.height;
    return this.#zoom * (this.#isTiled ? Math.max(across, down) : Math.min(across, down));
  }

  /**
   * The nearest offset from the picture's middle at which the view is still on the picture.
   * @param {Point} offset
   */
  #allowed(offset) {
    if (this.#isTiled) return wrapped(offset, this.#periods);
    if (this.#zoom === 1) return { x: 0, y: 0 };
    /** @type {(wanted: number, length: number, pixels: number) => number} */
    const limited = (wanted, length, pixels) => {
      const halfInView = (pixels / 2 - EDGE_PIXELS) / this.#pixelsPerUnit;
      const slack = Math.max(0, length / 2 - halfInView);
      return clamped(wanted, -slack, slack);
    };
    return {
      x: limited(offset.x, this.#home.width, this.#element.clientWidth),
      y: limited(offset.y, this.#home.height, this.#element.clientHeight),
    };
  }

  /** @param {Point} wanted The new middle. */
  #moveTo(wanted) {
    const home = this.#home;
    const offset = this.#allowed({ x: wanted.x - home.x, y: wanted.y - home.y });
    this.#middle = { x: home.x + offset.x, y: home.y + offset.y };
    const width = home.width / this.#zoom;
    const height = home.height / this.#zoom;
    const box = [this.#middle.x - width / 2, this.#middle.y - height / 2, width, height];
    this.#svg?.setAttribute("viewBox", box.join(" "));
    this.#element.classList.toggle("zoomed", this.#zoom > 1);
  }
}
