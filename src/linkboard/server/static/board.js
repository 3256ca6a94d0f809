/** The board widget. It knows no rules: it shows a picture, and reports which spot was picked. */

import { clearComplaint, isRepeatedClick, shape, updateChildren } from "./dom.js";
import { Finger, magnify } from "./finger.js";
import { Lift } from "./lifting.js";
import { discsOf } from "./marks.js";
import { cellOf, endsOf } from "./specs.js";
import { Viewport } from "./viewport.js";

/** @import {Position} from "api/replies" */
/** @import {Mark} from "./marks.js" */

/** @typedef {"game" | "svg" | "preview" | "spots" | "stones" | "reach" | "periods"} PicturePart */
/** @typedef {Pick<Position, PicturePart | "moves">} Picture */

/**
 * A place in the picture, and the step that a click there plays, unless it only `lifts` a stone.
 * @typedef {{step: string, x: number, y: number, isLegal: boolean, lifts?: boolean}} Spot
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
/** @type {Partial<Record<string, number>>} */
const ZOOM_KEYS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
// A nudge prefers a spot straight ahead, so distance to the side counts for this much more.
const SIDEWAYS_COST = 1.5;
// This is in units of the picture's reach.
const CURSOR_RADIUS = 1.05;
/** @type {Picture} */
const NO_PICTURE = {
  game: "",
  svg: "",
  preview: "",
  spots: [],
  moves: {},
  stones: [],
  reach: 0,
  periods: [],
};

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

export class Board {
  #picture = NO_PICTURE;
  /** @type {Spot[]} */
  #cells = [];
  /**
   * These are the cells too, unless a stone can be moved.
   * @type {Spot[]}
   */
  #spots = [];
  #lift = new Lift();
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
  /** @type {Finger | null} */
  #finger = null;
  #sent = shape("g", { class: "preview sent" });
  #preview = shape("g");
  /** The cursor is a dark ring and a light one, so that it shows on any colour. */
  #cursor = shape("g", { class: "cursor" }, shape("circle"), shape("circle"));
  #marks = shape("g", { class: "marks" });
  #element;
  #listener;
  #lens;

  /**
   * @param {HTMLElement} element
   * @param {BoardListener} listener
   * @param {HTMLElement} [lens] The element for the magnifier, which a board for playing on has. On
   *   such a board a finger only aims, a double click is one move, and the view can be zoomed.
   */
  constructor(element, listener, lens) {
    this.#element = element;
    this.#listener = listener;
    this.#lens = lens;
    element.tabIndex = 0;
    element.role = "application";
    element.ariaLabel = "Board. The arrow keys move, Enter plays, and Escape leaves the board.";
    this.viewport = new Viewport(element);
    if (lens) {
      this.#finger = new Finger(element, lens, this.viewport, {
        preview: () => this.#previewOnScreen(),
        aim: (x, y) => this.#aimAt(this.#spotAt(x, y) ?? this.#aim, "finger"),
        lift: (x, y, isDrag) => this.#liftAt(x, y, isDrag),
        inPicture: (x, y) => this.#inPicture(x, y),
      });
    }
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
    this.#cells = spotsOf(picture.spots);
    this.#stones = spotsOf(picture.stones);
    const lifted = this.#lift.cell;
    this.#lift.moves = enabled ? picture.moves : {};
    this.#setLifted(isSame && lifted && Object.hasOwn(this.#lift.moves, lifted) ? lifted : null);
    this.#enabled = enabled;
    // The preview and the picture are markup from the server's renderer, which escapes any text.
    this.#preview.innerHTML = picture.preview;
    if (isSame) return;
    this.#element.innerHTML = picture.svg;
    if (this.#svg) this.viewport.attach(this.#svg, picture);
    // A move must not go unseen because the view is zoomed in elsewhere.
    this.viewport.reveal([...this.#element.querySelectorAll(".last")].at(-1));
    this.mark([]);
    this.#svg?.append(this.#marks, this.#lift.element);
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
    const discs = discsOf(marks, this.#picture.reach, (cell) => this.#placesOf(cell));
    // A new disc fades in, so one that is drawn again and again would flicker.
    const drawn = [...this.#marks.children];
    const kept = discs.map((disc) => drawn.find((old) => old.isEqualNode(disc)) ?? disc);
    updateChildren(this.#marks, kept);
  }

  /**
   * Put the preview on a step, or take it away.
   * @param {string | null} step
   * @param {Pointer} by
   */
  aim(step, by = "keys") {
    const move = step && endsOf(step);
    if (move && Object.hasOwn(this.#lift.moves, move.start)) this.#setLifted(move.start);
    this.#aimAt(this.#spots.find((spot) => spot.step === step) ?? null, by);
    if (this.#aim) this.viewport.reveal(this.#cursor);
  }

  /** Do what a click on the preview's spot would. */
  pickAimed() {
    if (this.#aim) this.#pick(this.#aim);
  }

  /** Take the preview away, and put back any stone that is lifted. */
  cancel() {
    this.#setLifted(null);
    this.aim(null);
  }

  /**
   * Show faint stones for the steps that the server has yet to answer.
   * @param {string[]} steps
   */
  showSent(steps) {
    const legal = this.#spots.filter(({ isLegal, lifts }) => isLegal && !lifts);
    const spots = legal.filter(({ step }) => steps.map(cellOf).includes(step));
    const stones = spots.map(({ x, y }) => {
      const stone = shape("g", { transform: `translate(${x} ${y})` });
      stone.innerHTML = this.#picture.preview;
      stone.append(shape("circle", { class: "ring", r: this.#picture.reach * CURSOR_RADIUS }));
      return stone;
    });
    this.#sent.replaceChildren(...stones);
    if (stones.length) this.#svg?.append(this.#sent);
    else this.#sent.remove();
  }

  /**
   * Move the preview to the next spot in a direction.
   * @param {Direction} direction
   * @param {Pointer} by
   */
  nudge(direction, by) {
    if (!this.#enabled) return;
    this.#aimAt(this.#nextSpot(direction) ?? this.#aim, by);
    if (this.#aim) this.viewport.reveal(this.#cursor);
  }

  get #svg() {
    return this.#element.querySelector("svg");
  }

  /**
   * Where a cell is in the picture. A tiled picture has it in several places.
   * @param {string} cell
   */
  #placesOf(cell) {
    const spots = this.#cells.filter(({ step }) => step === cell);
    return spots.length ? spots : this.#stones.filter(({ step }) => step === cell);
  }

  /**
   * @param {number} clientX
   * @param {number} clientY
   */
  #inPicture(clientX, clientY) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.#svg?.getScreenCTM()?.inverse());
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
    if (!this.#enabled) return null;
    const at = this.#inPicture(clientX, clientY);
    return cheapest(this.#spots, ({ x, y }) => {
      const distance = Math.hypot(x - at.x, y - at.y);
      return distance <= this.#picture.reach ? distance : Infinity;
    });
  }

  /** @param {string | null} cell */
  #setLifted(cell) {
    // Any refusal on the page was of another move.
    if (cell && cell !== this.#lift.cell) clearComplaint();
    if (cell !== this.#lift.cell) this.#lift.take(cell);
    this.#spots = this.#lift.spotsFor(this.#cells);
    this.#lift.draw(this.#cells, this.#stones, this.#picture.reach);
  }

  /**
   * Lift the stone at a point in the window, and say whether the mover has one there.
   * @param {number} clientX
   * @param {number} clientY
   * @param {boolean} isDrag A drag keeps hold of a stone that a tap would put back.
   */
  #liftAt(clientX, clientY, isDrag) {
    const spot = this.#spotAt(clientX, clientY);
    if (!spot?.lifts) return false;
    if (isDrag) this.#setLifted(spot.step);
    else this.#pick(spot);
    return true;
  }

  /** @param {Spot} spot */
  #pick(spot) {
    if (spot.lifts) {
      const putsBack = spot.step === this.#lift.cell && !this.#lift.isFresh;
      this.#setLifted(putsBack ? null : spot.step);
      this.#aimAt(null, this.#aimedBy);
      return;
    }
    this.#listener.pick(spot.step);
    // The player may have meant to place a stone there, so the next pick does that.
    const end = endsOf(spot.step)?.end;
    if (!spot.isLegal && this.#cells.some(({ step, isLegal }) => step === end && isLegal)) {
      this.cancel();
    }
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
    // Where stones are moved, there is none in hand until one has been lifted.
    const isHandEmpty = !this.#lift.cell && Object.keys(this.#lift.moves).length && !spot.isLegal;
    if (spot.lifts || isHandEmpty) parts.shift();
    svg.append(...parts);
    if (this.#lens && this.#finger?.isDragging) magnify(this.#lens, svg, spot, reach);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    if (this.#finger?.hasTakenPress) return;
    const spot = this.#spotAt(event.clientX, event.clientY);
    if (spot && !(this.#lens && isRepeatedClick(event))) this.#pick(spot);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = ARROW_KEYS[event.key];
    const factor = ZOOM_KEYS[event.key];
    if (direction) {
      this.nudge(direction, "keys");
    } else if (factor) {
      this.viewport.zoom(factor, this.#aim ?? undefined);
    } else if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) this.pickAimed();
    } else if (event.key === "Escape") {
      this.cancel();
      this.#element.blur();
    } else {
      return;
    }
    // This holds while the board takes no steps too, or an early arrow would step through the game.
    event.preventDefault();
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
      const isNextPick = spot.isLegal && !(spot.lifts && this.#lift.cell);
      if (!this.#aim) return isNextPick ? Math.hypot(x, y) : Infinity;
      const ahead = x * dx + y * dy;
      const sideways = Math.abs(x * dy - y * dx);
      // Places are rounded, so a spot in the same row may seem to be one unit ahead.
      return ahead > 1 ? ahead + SIDEWAYS_COST * sideways : Infinity;
    });
  }
}
