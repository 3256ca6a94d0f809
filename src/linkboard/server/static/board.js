/** The board widget. It knows no rules: it shows a picture, and reports which spot was picked. */

import { shape } from "./dom.js";
import { Finger, isFinger, magnify } from "./finger.js";
import { Panning } from "./panning.js";

/** @type {Record<string, [number, number]>} */
const WAYS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };

/** @typedef {"mouse" | "keys" | "finger"} Pointer */

/** @param {Spot[]} spots @param {(spot: Spot) => number} cost Infinity rules a spot out */
function cheapest(spots, cost) {
  /** @type {Spot | null} */
  let best = null;
  let lowest = Infinity;
  for (const spot of spots) {
    const own = cost(spot);
    if (own < lowest) [best, lowest] = [spot, own];
  }
  return best;
}

/** @param {Spot} spot @param {Mark} mark @param {number} radius */
function disc([, x, y], { weight, label, isLoss }, radius) {
  const circle = shape("circle", { r: radius * (0.35 + 0.65 * weight), "fill-opacity": 0.3 + 0.6 * weight });
  const text = shape("text", { y: radius * 0.28, "font-size": radius * 0.8 }, label ?? "");
  return shape("g", { class: isLoss ? "loss" : "", transform: `translate(${x} ${y})`, "stroke-width": radius * 0.08 }, circle, text);
}

export class Board {
  /** @type {Picture} */
  #picture = { svg: "", preview: "", spots: [], stones: [], reach: 0, periods: [] };
  /** @type {Spot | null} */
  #aim = null;
  /** @type {Spot | null} where the keyboard carries on from */
  #lastAim = null;
  /** @type {Pointer} */
  #aimedBy = "mouse";
  #enabled = false;
  #ghost = shape("g", {});
  /** Two rings, dark and light, of which one shows on any colour. */
  #cursor = shape("g", { class: "cursor" }, shape("circle", {}), shape("circle", {}));
  #marks = shape("g", { class: "marks" });
  #element;
  #listener;
  #lens;
  #panning;

  /**
   * @param {HTMLElement} element
   * @param {{pick(step: string): void, aim(spot: Spot | null, by: Pointer): void}} listener
   * @param {HTMLElement} [lens] for the magnifier. With one, a finger aims and never picks
   */
  constructor(element, listener, lens) {
    this.#element = Object.assign(element, { tabIndex: 0, role: "application", ariaLabel: "Board. The arrow keys move, and Enter plays." });
    this.#listener = listener;
    this.#lens = lens;
    const aim = (/** @type {number} */ x, /** @type {number} */ y) => this.#aimAt(this.#spotAt(x, y) ?? this.#aim, "finger");
    const finger = lens && new Finger(element, { preview: () => this.#previewOnScreen(), aim });
    this.#panning = new Panning(element, () => Boolean(finger?.isDragging));
    let onlyAims = false;
    element.addEventListener("pointerdown", (event) => (onlyAims = Boolean(lens) && isFinger(event)));
    element.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse") this.#aimAt(this.#spotAt(event.clientX, event.clientY), "mouse");
    });
    element.addEventListener("pointerleave", () => this.#aimedBy === "mouse" && this.aim(null));
    // A click is no reason for the arrow keys to leave the list of moves.
    element.addEventListener("mousedown", (event) => event.preventDefault());
    // A scroll ends in no click, so it places nothing. In a game, a double click is one move.
    element.addEventListener("click", (event) => {
      const spot = this.#spotAt(event.clientX, event.clientY);
      if (spot && onlyAims) this.#aimAt(spot, "finger");
      else if (spot && (event.detail < 2 || !lens)) listener.pick(spot[0]);
    });
    element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @param {Picture} picture @param {boolean} enabled whether spots can be picked */
  show(picture, enabled) {
    const [isSame, aimed] = [picture.svg === this.#picture.svg && enabled === this.#enabled, this.#aim?.[0]];
    [this.#picture, this.#enabled] = [picture, enabled];
    // Both are markup from the server's renderer, which escapes any text.
    this.#ghost.innerHTML = picture.preview;
    if (isSame) return;
    this.#element.innerHTML = picture.svg;
    this.#panning.attach(this.#svg, picture.periods);
    this.mark([]);
    // The next stone of a turn may have been aimed while the last was on its way.
    const stays = enabled && this.#aimedBy !== "mouse" && picture.spots.find(([step, , , legal]) => legal && step === aimed);
    this.#aimAt(stays || null, this.#aimedBy);
  }

  /** Draw discs on some steps, each as strong as its weight, from 0 to 1. @param {Mark[]} marks */
  mark(marks) {
    const { spots, stones, reach } = this.#picture;
    const placesOf = (/** @type {string} */ cell) => [spots, stones].map((all) => all.filter(([own]) => own === cell)).find((found) => found.length) ?? [];
    const discs = marks.flatMap((mark) => placesOf(mark.step.split("+")[0]).map((spot) => disc(spot, mark, reach * 0.72)));
    this.#marks.replaceChildren(...discs.reverse());
    this.#svg?.append(this.#marks);
  }

  /** Put the preview on a step, or take it away. @param {string | null} step */
  aim(step) {
    this.#aimAt(this.#picture.spots.find(([own]) => own === step) ?? null, "keys");
  }

  /** @param {string} way such as `left` @param {Pointer} by */
  nudge(way, by) {
    if (this.#enabled) this.#aimAt(this.#nextSpot(...WAYS[way]) ?? this.#aim, by);
  }

  get #svg() {
    return this.#element.querySelector("svg");
  }

  #previewOnScreen() {
    const toScreen = this.#svg?.getScreenCTM();
    return this.#aim && toScreen ? new DOMPoint(this.#aim[1], this.#aim[2]).matrixTransform(toScreen) : null;
  }

  /** @param {number} clientX @param {number} clientY */
  #spotAt(clientX, clientY) {
    const toPicture = this.#svg?.getScreenCTM()?.inverse();
    if (!this.#enabled || !toPicture || this.#panning.hasMoved) return null;
    const { spots, reach } = this.#picture;
    const at = new DOMPoint(clientX, clientY).matrixTransform(toPicture);
    return cheapest(spots, ([, x, y]) => {
      const distance = Math.hypot(x - at.x, y - at.y);
      return distance <= reach ? distance : Infinity;
    });
  }

  /** @param {Spot | null} spot @param {Pointer} by */
  #aimAt(spot, by) {
    if (spot === this.#aim && by === this.#aimedBy) return;
    [this.#aim, this.#aimedBy, this.#lastAim] = [spot, by, spot ?? this.#lastAim];
    this.#element.classList.toggle("aiming", Boolean(spot?.[3]));
    this.#ghost.remove();
    this.#cursor.remove();
    if (this.#lens) this.#lens.hidden = true;
    if (spot && this.#svg) this.#drawAim(spot, this.#svg);
    this.#listener.aim(spot, by);
  }

  /** @param {Spot} spot @param {SVGSVGElement} svg */
  #drawAim(spot, svg) {
    const [, x, y, legal] = spot;
    const parts = this.#aimedBy === "mouse" ? [this.#ghost] : [this.#ghost, this.#cursor];
    for (const part of parts) part.setAttribute("transform", `translate(${x} ${y})`);
    for (const ring of this.#cursor.children) ring.setAttribute("r", String(this.#picture.reach * 1.05));
    this.#ghost.setAttribute("class", legal ? "preview" : "preview refused");
    svg.append(...parts);
    if (this.#lens && this.#aimedBy === "finger") magnify(this.#lens, svg, spot, this.#picture.reach);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const way = /^Arrow(\w+)/.exec(event.key)?.[1].toLowerCase();
    if (!this.#enabled || event.altKey || !(way || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (way) this.nudge(way, "keys");
    else if (this.#aim && !event.repeat) this.#listener.pick(this.#aim[0]);
  }

  /** The nearest spot in a direction, or to begin with the nearest legal one.
   * @param {number} dx @param {number} dy */
  #nextSpot(dx, dy) {
    const box = this.#svg?.viewBox.baseVal;
    if (!box) return null;
    const [, fromX, fromY] = this.#lastAim ?? ["", box.x + box.width / 2, box.y + box.height / 2];
    return cheapest(this.#picture.spots, ([, atX, atY, legal]) => {
      const [x, y] = [atX - fromX, atY - fromY];
      if (!this.#aim) return legal ? Math.hypot(x, y) : Infinity;
      const ahead = x * dx + y * dy;
      return ahead > 1 ? ahead + 1.5 * Math.abs(x * dy - y * dx) : Infinity;
    });
  }
}
