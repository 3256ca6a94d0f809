/** A field of hexagons that can be moved and zoomed. It draws tiles, and reports which place is meant. */

import { shape } from "./dom.js";

const ROW = Math.sqrt(3) / 2;
const DRAG_PIXELS = 7;
const [LEAST_PIXELS, FINGER_PIXELS, MOST_PIXELS] = [12, 38, 90];
// The second half of a double tap would lift the tile that the first has laid.
const DOUBLE_TAP_MS = 350;

/** @param {number[]} place */
function centerOf([q, r]) {
  return [q + r / 2, r * ROW];
}

/** @param {number[]} place */
function distanceOf([q, r]) {
  return Math.max(Math.abs(q), Math.abs(r), Math.abs(q + r));
}

/** @param {number} x @param {number} y @returns {Axial} */
function placeNear(x, y) {
  const rows = [Math.floor(y / ROW), Math.ceil(y / ROW)];
  const places = rows.map((r) => /** @type {Axial} */ ([Math.round(x - r / 2) || 0, r || 0]));
  const [one, other] = places.map(centerOf).map(([atX, atY]) => Math.hypot(atX - x, atY - y));
  return places[Number(other < one)];
}

/** Three sides of every cell, which between them make all six. @param {TileSet} set */
function gridLines({ radius, scale }) {
  const span = Array.from({ length: 2 * radius + 1 }, (_, at) => at - radius);
  const [half, side] = [scale / 2, scale / Math.sqrt(3)];
  const cells = span.flatMap((q) => span.map((r) => [q, r])).filter((place) => distanceOf(place) <= radius);
  return cells.map(centerOf).map(([x, y]) => `M${x * scale - half} ${y * scale + side / 2}v${-side}l${half} ${-side / 2} ${half} ${side / 2}`).join("");
}

export class TileField {
  /** @type {Axial} the keyboard's place */
  cursor = [0, 0];
  /** The middle of the view in cells, and the pixels across a cell. */
  #view = { x: 0, y: 0, pixels: FINGER_PIXELS };
  /** @type {Map<number, PointerEvent>} each pointer that is down, where it last was */
  #pointers = new Map();
  #hasMoved = false;
  #lastTap = { place: "", time: 0 };
  #layers = { tiles: shape("g", {}), marks: shape("g", {}), preview: shape("g", { class: "preview" }) };
  #ring = shape("g", { class: "cursor" }, shape("circle", { r: 22 }), shape("circle", { r: 22 }));
  #svg;
  #set;
  #listener;

  /** `drag` is asked whether a drag from a place carries a tile away. If not, it moves the view.
   * @param {HTMLElement} element @param {TileSet} set
   * @param {{pick(place: Axial, byKeys: boolean): void, lift(place: Axial): void, aim(place: Axial | null, byKeys: boolean): void, drag(place: Axial): boolean}} listener */
  constructor(element, set, listener) {
    this.#set = set;
    this.#listener = listener;
    const grid = shape("path", { class: "grid-lines", d: gridLines(set) });
    const look = { "text-anchor": "middle", "stroke-linecap": "round", "stroke-linejoin": "round", "aria-hidden": "true" };
    this.#svg = /** @type {SVGSVGElement} */ (shape("svg", look, grid, ...Object.values(this.#layers), this.#ring));
    Object.assign(element, { tabIndex: 0, role: "application", ariaLabel: "The field. The arrow keys move, Enter lays a tile, and Delete lifts one." });
    element.append(this.#svg);
    new ResizeObserver(() => this.#look({})).observe(element);
    element.addEventListener("pointerdown", (event) => this.#onPress(event));
    element.addEventListener("pointerleave", () => listener.aim(null, false));
    addEventListener("pointermove", (event) => this.#onMove(event));
    addEventListener("pointerup", (event) => this.#onRelease(event));
    addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    element.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @param {Tile[]} fixed @param {Tile[]} own @param {Axial[]} clashes @param {Axial[]} advised */
  show(fixed, own, clashes, advised) {
    const cross = () => [shape("circle", { r: 7.5 }), shape("path", { d: "M-3-3l6 6m0-6l-6 6" })];
    this.#layers.tiles.replaceChildren(...fixed.map((tile) => this.#drawn(tile, "fixed")), ...own.map((tile) => this.#drawn(tile, "own")));
    this.#layers.marks.replaceChildren(
      ...advised.map((place) => this.#at(place, "advised", shape("circle", { r: 21 }))),
      ...clashes.map((place) => this.#at(place, "clash", ...cross())),
    );
  }

  /** @param {Tile | null} tile */
  preview(tile) {
    this.#layers.preview.replaceChildren(...(tile ? [this.#drawn(tile, "")] : []));
  }

  /** The place under a pointer, if it is over the field. @param {MouseEvent} event */
  placeUnder({ clientX, clientY }) {
    const place = placeNear(...this.#pointAt(clientX, clientY));
    const isOver = this.#svg.contains(document.elementFromPoint(clientX, clientY));
    return isOver && distanceOf(place) <= this.#set.radius ? place : null;
  }

  /** Show all these places, with room round them. @param {number[][]} places @param {number} margin in cells */
  fit(places, margin) {
    const [xs, ys] = [0, 1].map((axis) => places.map((place) => centerOf(place)[axis]));
    const [[x, width], [y, height]] = [xs, ys].map((all) => [(Math.min(...all) + Math.max(...all)) / 2, Math.max(...all) - Math.min(...all) + 2 * margin]);
    this.#look({ x, y, pixels: Math.min(this.#svg.clientWidth / width, this.#svg.clientHeight / height, 60) });
  }

  /** If the cells are too small for a finger, close in on these places. @param {number[][]} places */
  closeInOn(places) {
    if (this.#view.pixels >= FINGER_PIXELS || !matchMedia("(any-pointer: coarse)").matches) return;
    this.fit(places, 1);
    this.#look({ pixels: FINGER_PIXELS });
  }

  /** @param {number} factor @param {number[]} [about] the point that stays still */
  zoom(factor, [x, y] = [this.#view.x, this.#view.y]) {
    const view = this.#view;
    const ratio = view.pixels / Math.min(Math.max(view.pixels * factor, LEAST_PIXELS), MOST_PIXELS);
    this.#look({ x: x + (view.x - x) * ratio, y: y + (view.y - y) * ratio, pixels: view.pixels / ratio });
  }

  /** Put the cursor on a place, and move the view no further than it takes to show it. @param {Axial} place */
  goTo(place) {
    const [view, [x, y]] = [this.#view, centerOf((this.cursor = place))];
    const [across, down] = [this.#svg.clientWidth, this.#svg.clientHeight].map((side) => Math.max(0, side / view.pixels / 2 - 1.6));
    this.#ring.setAttribute("transform", `translate(${x * this.#set.scale} ${y * this.#set.scale})`);
    this.#look({ x: Math.min(Math.max(view.x, x - across), x + across), y: Math.min(Math.max(view.y, y - down), y + down) });
  }

  /** @param {number[]} place @param {string} kind @param {...Node} parts */
  #at(place, kind, ...parts) {
    const [x, y] = centerOf(place).map((length) => length * this.#set.scale);
    return shape("g", { class: kind, transform: `translate(${x} ${y})` }, ...parts);
  }

  /** The markup is from the server's renderer. @param {Tile} tile @param {string} kind */
  #drawn(tile, kind) {
    return Object.assign(this.#at(tile, kind), { innerHTML: this.#set.pictures[tile[2]] });
  }

  /** @param {{x?: number, y?: number, pixels?: number}} change */
  #look(change) {
    const [view, { radius, scale }] = [Object.assign(this.#view, change), this.#set];
    [view.x, view.y] = [view.x, view.y].map((length) => Math.min(Math.max(length, -radius), radius));
    const [width, height] = [this.#svg.clientWidth, this.#svg.clientHeight].map((side) => side / view.pixels);
    this.#svg.setAttribute("viewBox", [view.x - width / 2, view.y - height / 2, width, height].map((length) => length * scale).join(" "));
  }

  /** In cells. @param {number} clientX @param {number} clientY @returns {[number, number]} */
  #pointAt(clientX, clientY) {
    const [{ left, top, width, height }, { x, y, pixels }] = [this.#svg.getBoundingClientRect(), this.#view];
    return [x + (clientX - left - width / 2) / pixels, y + (clientY - top - height / 2) / pixels];
  }

  /** @param {PointerEvent} event */
  #onPress(event) {
    if (event.button) return;
    this.#hasMoved = this.#pointers.size > 0;
    this.#pointers.set(event.pointerId, event);
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return this.#listener.aim(this.placeUnder(event), false);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    if (!this.#hasMoved && Math.hypot(dx, dy) < DRAG_PIXELS) return;
    const start = !this.#hasMoved && this.placeUnder(last);
    this.#hasMoved = true;
    if (start && this.#listener.drag(start)) return this.#pointers.clear();
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((own) => own !== event);
    if (other) {
      const [before, now] = [last, event].map((own) => Math.hypot(own.clientX - other.clientX, own.clientY - other.clientY) || 1);
      this.zoom(now / before, this.#pointAt(other.clientX, other.clientY));
    } else this.#look({ x: this.#view.x - dx / this.#view.pixels, y: this.#view.y - dy / this.#view.pixels });
  }

  /** @param {PointerEvent} event */
  #onRelease(event) {
    const place = this.#pointers.delete(event.pointerId) && !this.#hasMoved && this.placeUnder(event);
    if (!place) return;
    const isDouble = String(place) === this.#lastTap.place && event.timeStamp - this.#lastTap.time < DOUBLE_TAP_MS;
    this.#lastTap = { place: String(place), time: event.timeStamp };
    if (!isDouble) this.#listener.pick(place, false);
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    this.zoom(Math.exp(-Math.max(-60, Math.min(event.deltaY, 60)) / 300), this.#pointAt(event.clientX, event.clientY));
  }

  /** Up and down keep to one column, zigzagging between the rows. @param {KeyboardEvent} event */
  #onKey(event) {
    const [q, r] = this.cursor;
    /** @type {Record<string, Axial | undefined>} */
    const moves = { ArrowLeft: [q - 1, r], ArrowRight: [q + 1, r], ArrowUp: [q + 1 - (r & 1), r - 1], ArrowDown: [q - (r & 1), r + 1] };
    const to = moves[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (to) {
      if (distanceOf(to) <= this.#set.radius) this.goTo(to);
      this.#listener.aim(this.cursor, true);
    } else if (event.key === "Enter" || event.key === " ") event.repeat || this.#listener.pick(this.cursor, true);
    else if (event.key === "Delete" || event.key === "Backspace") this.#listener.lift(this.cursor);
    else if ("+=-".includes(event.key)) this.zoom(event.key === "-" ? 0.8 : 1.25);
    else return;
    event.preventDefault();
  }
}
