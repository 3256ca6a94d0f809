/**
 * A field of hexagons that can be moved and zoomed. It draws tiles, and reports which place is
 * meant. Lengths are in cells, unless their names say that they are in pixels.
 */

import { patternOf, placeOf } from "./clashes.js";
import { clamped, shape } from "./dom.js";
import { Gestures } from "./gestures.js";

/** @import {TileSet} from "api/replies" */
/** @import {Axial, Tile} from "./clashes.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {"pointer" | "keys"} Device */

/**
 * @typedef {object} FieldListener
 * @property {(place: Axial, by: Device) => void} pick
 * @property {(place: Axial) => void} lift
 * @property {(place: Axial | null, by: Device) => void} aim
 * @property {(place: Axial) => boolean} drag Says whether a drag from this place carries a tile
 *   away. If not, the drag moves the view.
 */

const ROW_HEIGHT = Math.sqrt(3) / 2;
// These are widths of a cell: the limits of the zoom, what a finger needs, and the most that `fit`
// gives.
const LEAST_PIXELS = 12;
const MOST_PIXELS = 90;
const FINGER_PIXELS = 38;
const MOST_FITTED_PIXELS = 60;
const ZOOM_STEP = 1.25;
// The view follows the cursor once it is this near the edge.
const CURSOR_MARGIN = 1.6;
// The second half of a double tap would lift the tile that the first has laid.
const DOUBLE_TAP_MS = 350;

/**
 * @param {Axial} place
 * @returns {Point}
 */
function centerOf([q, r]) {
  return { x: q + r / 2, y: r * ROW_HEIGHT };
}

/**
 * How many steps a place is from the middle of the field.
 * @param {Axial} place
 */
function distanceOf([q, r]) {
  return Math.max(Math.abs(q), Math.abs(r), Math.abs(q + r));
}

/**
 * The place whose centre is nearest to a point. It is in the row above the point or the row below.
 * @param {Point} point
 */
function placeNear({ x, y }) {
  /**
   * @param {number} r
   * @returns {Axial}
   */
  const nearestInRow = (r) => [Math.round(x - r / 2), r];
  /** @param {Axial} place */
  const distanceTo = (place) => {
    const center = centerOf(place);
    return Math.hypot(center.x - x, center.y - y);
  };
  const above = nearestInRow(Math.floor(y / ROW_HEIGHT));
  const below = nearestInRow(Math.ceil(y / ROW_HEIGHT));
  return distanceTo(below) < distanceTo(above) ? below : above;
}

/**
 * The place that an arrow key leads to. Up and down keep to one column, zigzagging between the
 * rows.
 * @param {Axial} place
 * @param {string} key
 * @returns {Axial | null}
 */
function placeAfterKey([q, r], key) {
  const rowParity = r & 1;
  switch (key) {
    case "ArrowLeft":
      return [q - 1, r];
    case "ArrowRight":
      return [q + 1, r];
    case "ArrowUp":
      return [q + 1 - rowParity, r - 1];
    case "ArrowDown":
      return [q - rowParity, r + 1];
    default:
      return null;
  }
}

/**
 * The middle and the length of the range that some numbers cover.
 * @param {number[]} numbers
 */
function rangeOf(numbers) {
  const least = Math.min(...numbers);
  const most = Math.max(...numbers);
  return { middle: (least + most) / 2, length: most - least };
}

/**
 * The path of the grid. Each cell draws three of its sides, and its neighbours draw the others.
 * @param {TileSet} tileSet
 */
function gridLines({ radius, scale }) {
  const half = scale / 2;
  const side = scale / Math.sqrt(3);
  let path = "";
  for (let q = -radius; q <= radius; q++) {
    for (let r = -radius; r <= radius; r++) {
      if (distanceOf([q, r]) > radius) continue;
      const { x, y } = centerOf([q, r]);
      path += `M${x * scale - half} ${y * scale + side / 2}`;
      path += `v${-side}l${half} ${-side / 2} ${half} ${side / 2}`;
    }
  }
  return path;
}

function cross() {
  return [shape("circle", { r: 7.5 }), shape("path", { d: "M-3-3l6 6m0-6l-6 6" })];
}

export class TileField {
  /**
   * The keyboard's place.
   * @type {Axial}
   */
  cursor = [0, 0];
  /** The middle of the view, and the pixels across a cell. */
  #view = { x: 0, y: 0, pixels: FINGER_PIXELS };
  #lastTap = { place: "", time: 0 };
  #tiles = shape("g");
  #marks = shape("g");
  #preview = shape("g", { class: "preview" });
  #ring = shape("g", { class: "cursor" }, shape("circle", { r: 22 }), shape("circle", { r: 22 }));
  #svg = shape("svg", {
    "text-anchor": "middle",
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
    "aria-hidden": "true",
  });
  #tileSet;
  #listener;

  /**
   * @param {HTMLElement} element
   * @param {TileSet} tileSet
   * @param {FieldListener} listener
   */
  constructor(element, tileSet, listener) {
    this.#tileSet = tileSet;
    this.#listener = listener;
    const grid = shape("path", { class: "grid-lines", d: gridLines(tileSet) });
    this.#svg.append(grid, this.#tiles, this.#marks, this.#preview, this.#ring);
    element.tabIndex = 0;
    element.role = "application";
    element.ariaLabel = "The field. The arrow keys move, Enter lays a tile, and Delete lifts one.";
    element.append(this.#svg);
    new ResizeObserver(() => this.#setView({})).observe(element);
    new Gestures(element, {
      tap: (event) => this.#onTap(event),
      takesDrag: (start) => {
        const place = this.placeUnder(start);
        return place !== null && listener.drag(place);
      },
      point: (event) => listener.aim(this.placeUnder(event), "pointer"),
      pan: (dx, dy) => {
        const { x, y, pixels } = this.#view;
        this.#setView({ x: x - dx / pixels, y: y - dy / pixels });
      },
      zoom: (factor, still) => this.#zoom(factor, this.#pointUnder(still)),
    });
    element.addEventListener("pointerleave", () => listener.aim(null, "pointer"));
    element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /**
   * @param {Tile[]} fixed
   * @param {Tile[]} own
   * @param {Axial[]} clashes
   * @param {Axial[]} advised
   */
  show(fixed, own, clashes, advised) {
    this.#tiles.replaceChildren(
      ...fixed.map((tile) => this.#drawn(tile, "fixed")),
      ...own.map((tile) => this.#drawn(tile, "own")),
    );
    this.#marks.replaceChildren(
      ...advised.map((place) => this.#groupAt(place, "advised", shape("circle", { r: 21 }))),
      ...clashes.map((place) => this.#groupAt(place, "clash", ...cross())),
    );
  }

  /** @param {Tile | null} tile */
  preview(tile) {
    this.#preview.replaceChildren();
    if (tile) this.#preview.append(this.#drawn(tile, ""));
  }

  /**
   * The place under a pointer, if it is over the field.
   * @param {MouseEvent} event
   */
  placeUnder(event) {
    const place = placeNear(this.#pointUnder(event));
    const isOver = this.#svg.contains(document.elementFromPoint(event.clientX, event.clientY));
    return isOver && distanceOf(place) <= this.#tileSet.radius ? place : null;
  }

  /**
   * Show all of these places, with a margin round them.
   * @param {Axial[]} places
   * @param {number} margin
   */
  fit(places, margin) {
    const centers = places.map(centerOf);
    const across = rangeOf(centers.map(({ x }) => x));
    const down = rangeOf(centers.map(({ y }) => y));
    const pixels = Math.min(
      this.#svg.clientWidth / (across.length + 2 * margin),
      this.#svg.clientHeight / (down.length + 2 * margin),
      MOST_FITTED_PIXELS,
    );
    this.#setView({ x: across.middle, y: down.middle, pixels });
  }

  /**
   * If the cells are too small for a finger, close in on these places.
   * @param {Axial[]} places
   */
  closeInOn(places) {
    if (this.#view.pixels >= FINGER_PIXELS || !matchMedia("(any-pointer: coarse)").matches) return;
    this.fit(places, 1);
    this.#setView({ pixels: FINGER_PIXELS });
  }

  zoomIn() {
    this.#zoom(ZOOM_STEP, this.#view);
  }

  zoomOut() {
    this.#zoom(1 / ZOOM_STEP, this.#view);
  }

  /**
   * Put the cursor on a place, and move the view no further than it takes to show it.
   * @param {Axial} place
   */
  goTo(place) {
    this.cursor = place;
    this.#ring.setAttribute("transform", this.#translationTo(place));
    const { x, y } = centerOf(place);
    const { width, height } = this.#viewSize;
    const slackX = Math.max(0, width / 2 - CURSOR_MARGIN);
    const slackY = Math.max(0, height / 2 - CURSOR_MARGIN);
    this.#setView({
      x: clamped(this.#view.x, x - slackX, x + slackX),
      y: clamped(this.#view.y, y - slackY, y + slackY),
    });
  }

  get #viewSize() {
    const { pixels } = this.#view;
    return { width: this.#svg.clientWidth / pixels, height: this.#svg.clientHeight / pixels };
  }

  /**
   * @param {number} factor
   * @param {Point} still The point that stays where it is on the screen.
   */
  #zoom(factor, still) {
    const view = this.#view;
    const pixels = clamped(view.pixels * factor, LEAST_PIXELS, MOST_PIXELS);
    const ratio = view.pixels / pixels;
    this.#setView({
      x: still.x + (view.x - still.x) * ratio,
      y: still.y + (view.y - still.y) * ratio,
      pixels,
    });
  }

  /** @param {Axial} place */
  #translationTo(place) {
    const { x, y } = centerOf(place);
    const { scale } = this.#tileSet;
    return `translate(${x * scale} ${y * scale})`;
  }

  /**
   * @param {Axial} place
   * @param {string} className
   * @param {...Node} parts
   */
  #groupAt(place, className, ...parts) {
    return shape("g", { class: className, transform: this.#translationTo(place) }, ...parts);
  }

  /**
   * @param {Tile} tile
   * @param {string} className
   */
  #drawn(tile, className) {
    const group = this.#groupAt(placeOf(tile), className);
    // The markup is from the server's renderer.
    group.innerHTML = this.#tileSet.pictures[patternOf(tile)];
    return group;
  }

  /**
   * Change some of the view, and keep its middle over the field.
   * @param {{x?: number, y?: number, pixels?: number}} change
   */
  #setView({ x = this.#view.x, y = this.#view.y, pixels = this.#view.pixels }) {
    const { radius, scale } = this.#tileSet;
    this.#view = { x: clamped(x, -radius, radius), y: clamped(y, -radius, radius), pixels };
    const { width, height } = this.#viewSize;
    const box = [this.#view.x - width / 2, this.#view.y - height / 2, width, height];
    this.#svg.setAttribute("viewBox", box.map((length) => length * scale).join(" "));
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #pointUnder({ clientX, clientY }) {
    const { left, top, width, height } = this.#svg.getBoundingClientRect();
    const { x, y, pixels } = this.#view;
    return {
      x: x + (clientX - left - width / 2) / pixels,
      y: y + (clientY - top - height / 2) / pixels,
    };
  }

  /** @param {PointerEvent} event */
  #onTap(event) {
    const place = this.placeUnder(event);
    if (!place) return;
    const isSoon = event.timeStamp - this.#lastTap.time < DOUBLE_TAP_MS;
    const isDoubleTap = isSoon && String(place) === this.#lastTap.place;
    this.#lastTap = { place: String(place), time: event.timeStamp };
    if (!isDoubleTap) this.#listener.pick(place, "pointer");
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { key } = event;
    const next = placeAfterKey(this.cursor, key);
    if (next) {
      if (distanceOf(next) <= this.#tileSet.radius) this.goTo(next);
      this.#listener.aim(this.cursor, "keys");
    } else if (key === "Enter" || key === " ") {
      if (!event.repeat) this.#listener.pick(this.cursor, "keys");
    } else if (key === "Delete" || key === "Backspace") {
      this.#listener.lift(this.cursor);
    } else if (key === "+" || key === "=") {
      this.zoomIn();
    } else if (key === "-") {
      this.zoomOut();
    } else {
      return;
    }
    event.preventDefault();
  }
}
