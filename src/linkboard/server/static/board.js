/** The board widget. It knows no rules: it shows a picture, and reports which spot was picked. */

import { isRepeatedClick, shape } from "./dom.js";
import { Finger, isFinger, magnify } from "./finger.js";
import { Panning } from "./panning.js";
import { cellOf } from "./specs.js";

/** @import {Position} from "api/replies" */

/**
 * @typedef {Pick<Position, "svg" | "preview" | "spots" | "stones" | "reach" | "periods">} Picture
 */

/**
 * A place in the picture, and the step that a click there plays.
 * @typedef {{step: string, x: number, y: number, isLegal: boolean}} Spot
 */

/**
 * A disc to draw on a step. Its weight, from 0 to 1, sets how large and solid it is. Its tone
 * is a class of the style sheet.
 * @typedef {{step: string, weight: number, label?: string, tone?: string}} Mark
 */

/** @typedef {"mouse" | "keys" | "finger"} Pointer */
/** @typedef {keyof typeof DIRECTIONS} Direction */

/**
 * @typedef {object} BoardListener
 * @property {(step: string) => void} pick
 * @property {(spot: Spot | null, by: Pointer) => void} aim
 */

const DIRECTIONS = {
  left: { dx: -1, dy: 0 },
  right: { dx: 1, dy: 0 },
  up: { dx: 0, dy: -1 },
  down: { dx: 0, dy: 1 },
};
/** @type {Partial<Record<string, Direction>>} */
const ARROW_KEYS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
// A nudge prefers a spot straight ahead, so distance to the side counts for this much more.
const SIDEWAYS_COST = 1.5;
// These radii are in units of the picture's reach.
const MARK_RADIUS = 0.72;
const CURSOR_RADIUS = 1.05;

/**
 * Name the parts of the spots, which the server sends as arrays.
 * @param {Position["spots"]} sent
 * @returns {Spot[]}
 */
export function spotsOf(sent) {
  return sent.map(([step, x, y, isLegal]) => ({ step, x, y, isLegal }));
}

/**
 * The spot with the lowest cost. A cost of Infinity rules a spot out.
 * @param {Spot[]} spots
 * @param {(spot: Spot) => number} costOf
 */
function cheapest(spots, costOf) {
  let best = null;
  let lowest = Infinity;
  for (const spot of spots) {
    const cost = costOf(spot);
    if (cost < lowest) {
      best = spot;
      lowest = cost;
    }
  }
  return best;
}

/**
 * The distance between the nearest two places. Two steps on one place do not count.
 * @param {Spot[]} spots
 */
function leastGap(spots) {
  let least = Infinity;
  for (const one of spots) {
    for (const other of spots) {
      least = Math.min(least, Math.hypot(one.x - other.x, one.y - other.y) || Infinity);
    }
  }
  return least;
}

/**
 * @param {Spot} spot
 * @param {Mark} mark
 * @param {number} radius
 */
function disc({ x, y }, { weight, label, tone }, radius) {
  const circle = shape("circle", {
    r: radius * (0.35 + 0.65 * weight),
    "fill-opacity": 0.3 + 0.6 * weight,
  });
  const text = shape("text", { y: radius * 0.33, "font-size": radius * 0.95 }, label ?? "");
  const attributes = {
    class: tone ?? "",
    transform: `translate(${x} ${y})`,
    "stroke-width": radius * 0.08,
  };
  return shape("g", attributes, circle, text);
}

export class Board {
  /** @type {Picture} */
  #picture = { svg: "", preview: "", spots: [], stones: [], reach: 0, periods: [] };
  /** @type {Spot[]} */
  #spots = [];
  /** @type {Spot[]} */
  #stones = [];
  /**
   * The spot that has the preview on it.
   * @type {Spot | null}
   */
  #aim = null;
  /**
   * The keyboard carries on from this spot.
   * @type {Spot | null}
   */
  #lastAim = null;
  /** @type {Pointer} */
  #aimedBy = "mouse";
  #enabled = false;
  /** Whether the latest press was a finger's, which aims and never picks. */
  #pressOnlyAims = false;
  #preview = shape("g");
  /** The cursor is a dark ring and a light one, so that it shows on any colour. */
  #cursor = shape("g", { class: "cursor" }, shape("circle"), shape("circle"));
  #marks = shape("g", { class: "marks" });
  #element;
  #listener;
  #lens;
  #panning;

  /**
   * @param {HTMLElement} element
   * @param {BoardListener} listener
   * @param {HTMLElement} [lens] The element for the magnifier, which a board for playing on has. On
   *   such a board a finger only aims, and a double click is one move.
   */
  constructor(element, listener, lens) {
    this.#element = element;
    this.#listener = listener;
    this.#lens = lens;
    element.tabIndex = 0;
    element.role = "application";
    element.ariaLabel = "Board. The arrow keys move, and Enter plays.";
    const finger = lens ? this.#followFinger() : null;
    this.#panning = new Panning(element, () => Boolean(finger?.isDragging));
    element.addEventListener("pointerdown", (event) => {
      this.#pressOnlyAims = Boolean(lens) && isFinger(event);
    });
    element.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse") {
        this.#aimAt(this.#spotAt(event.clientX, event.clientY), "mouse");
      }
    });
    element.addEventListener("pointerleave", () => {
      if (this.#aimedBy === "mouse") this.aim(null);
    });
    // A click does not take the focus, so the arrow keys go on moving through the list of moves.
    element.addEventListener("mousedown", (event) => event.preventDefault());
    // A scroll ends in no click, so it places nothing.
    element.addEventListener("click", (event) => this.#onClick(event));
    element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /**
   * @param {Picture} picture
   * @param {{enabled: boolean}} state Whether spots can be picked.
   */
  show(picture, { enabled }) {
    const isSame = picture.svg === this.#picture.svg && enabled === this.#enabled;
    const aimedStep = this.#aim?.step;
    this.#picture = picture;
    this.#spots = spotsOf(picture.spots);
    this.#stones = spotsOf(picture.stones);
    this.#enabled = enabled;
    // The preview and the picture are markup from the server's renderer, which escapes any text.
    this.#preview.innerHTML = picture.preview;
    if (isSame) return;
    this.#element.innerHTML = picture.svg;
    this.#panning.attach(this.#svg, picture.periods);
    this.mark([]);
    // The next stone of a turn may have been aimed while the last was on its way.
    const stillLegal = this.#spots.find(({ step, isLegal }) => isLegal && step === aimedStep);
    const keepsAim = stillLegal && enabled && this.#aimedBy !== "mouse";
    this.#aimAt(keepsAim ? stillLegal : null, this.#aimedBy);
  }

  /**
   * Draw these marks in place of any others. The first is drawn on top.
   * @param {Mark[]} marks
   */
  mark(marks) {
    const labelled = marks.flatMap((mark) => (mark.label ? this.#placesOf(cellOf(mark.step)) : []));
    // Mirador's places overlap, and no score may hide another.
    const radius = Math.min(this.#picture.reach * MARK_RADIUS, leastGap(labelled) / 2);
    const discs = marks.flatMap((mark) =>
      this.#placesOf(cellOf(mark.step)).map((spot) => disc(spot, mark, radius)),
    );
    this.#marks.replaceChildren(...discs.reverse());
    this.#svg?.append(this.#marks);
  }

  /**
   * Put the preview on a step, or take it away.
   * @param {string | null} step
   */
  aim(step) {
    this.#aimAt(this.#spots.find((spot) => spot.step === step) ?? null, "keys");
  }

  /**
   * Move the preview to the next spot in a direction.
   * @param {Direction} direction
   * @param {Pointer} by
   */
  nudge(direction, by) {
    if (this.#enabled) this.#aimAt(this.#nextSpot(direction) ?? this.#aim, by);
  }

  get #svg() {
    return this.#element.querySelector("svg");
  }

  /**
   * Where a cell is in the picture. A tiled picture has it in several places.
   * @param {string} cell
   */
  #placesOf(cell) {
    const spots = this.#spots.filter(({ step }) => step === cell);
    return spots.length ? spots : this.#stones.filter(({ step }) => step === cell);
  }

  #followFinger() {
    return new Finger(this.#element, {
      preview: () => this.#previewOnScreen(),
      aim: (x, y) => this.#aimAt(this.#spotAt(x, y) ?? this.#aim, "finger"),
    });
  }

  #previewOnScreen() {
    const toScreen = this.#svg?.getScreenCTM();
    if (!this.#aim || !toScreen) return null;
    return new DOMPoint(this.#aim.x, this.#aim.y).matrixTransform(toScreen);
  }

  /**
   * The nearest spot within reach of a point in the window.
   * @param {number} clientX
   * @param {number} clientY
   */
  #spotAt(clientX, clientY) {
    const toPicture = this.#svg?.getScreenCTM()?.inverse();
    if (!this.#enabled || !toPicture || this.#panning.hasMoved) return null;
    const at = new DOMPoint(clientX, clientY).matrixTransform(toPicture);
    return cheapest(this.#spots, ({ x, y }) => {
      const distance = Math.hypot(x - at.x, y - at.y);
      return distance <= this.#picture.reach ? distance : Infinity;
    });
  }

  /**
   * @param {Spot | null} spot
   * @param {Pointer} by
   */
  #aimAt(spot, by) {
    if (spot === this.#aim && by === this.#aimedBy) return;
    this.#aim = spot;
    this.#aimedBy = by;
    if (spot) this.#lastAim = spot;
    this.#element.classList.toggle("aiming", Boolean(spot?.isLegal));
    this.#preview.remove();
    this.#cursor.remove();
    if (this.#lens) this.#lens.hidden = true;
    if (spot && this.#svg) this.#drawAim(spot, this.#svg);
    this.#listener.aim(spot, by);
  }

  /**
   * @param {Spot} spot
   * @param {SVGSVGElement} svg
   */
  #drawAim(spot, svg) {
    const { reach } = this.#picture;
    const parts = this.#aimedBy === "mouse" ? [this.#preview] : [this.#preview, this.#cursor];
    for (const part of parts) part.setAttribute("transform", `translate(${spot.x} ${spot.y})`);
    for (const ring of this.#cursor.children) ring.setAttribute("r", String(reach * CURSOR_RADIUS));
    this.#preview.setAttribute("class", spot.isLegal ? "preview" : "preview refused");
    svg.append(...parts);
    if (this.#lens && this.#aimedBy === "finger") magnify(this.#lens, svg, spot, reach);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const spot = this.#spotAt(event.clientX, event.clientY);
    if (!spot) return;
    if (this.#pressOnlyAims) this.#aimAt(spot, "finger");
    else if (!this.#lens || !isRepeatedClick(event)) this.#listener.pick(spot.step);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#enabled || event.altKey) return;
    const direction = ARROW_KEYS[event.key];
    if (direction) {
      event.preventDefault();
      this.nudge(direction, "keys");
    } else if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      if (this.#aim && !event.repeat) this.#listener.pick(this.#aim.step);
    }
  }

  /**
   * The nearest spot in a direction. If nothing is aimed at yet, it is the nearest legal spot.
   * @param {Direction} direction
   */
  #nextSpot(direction) {
    const box = this.#svg?.viewBox.baseVal;
    if (!box) return null;
    const { dx, dy } = DIRECTIONS[direction];
    const from = this.#lastAim ?? { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    return cheapest(this.#spots, (spot) => {
      const x = spot.x - from.x;
      const y = spot.y - from.y;
      if (!this.#aim) return spot.isLegal ? Math.hypot(x, y) : Infinity;
      const ahead = x * dx + y * dy;
      const sideways = Math.abs(x * dy - y * dx);
      // Places are rounded, so a spot in the same row may seem to be one unit ahead.
      return ahead > 1 ? ahead + SIDEWAYS_COST * sideways : Infinity;
    });
  }
}
