/** The board widget. It knows no rules: it shows a picture, and reports which spot was picked. */

import { shape } from "./dom.js";
import { Panning } from "./panning.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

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

export class Board {
  /** @type {Pick<Position, "svg" | "preview" | "spots" | "reach" | "periods"> | null} */
  #picture = null;
  /** @type {Spot | null} */
  #aim = null;
  /** @type {Spot | null} where the keyboard carries on from */
  #lastAim = null;
  #enabled = false;
  #touched = false;
  #ghost = shape("g", {});
  #marks = shape("g", { class: "marks" });
  #element;
  #listener;
  #panning;

  /**
   * @param {HTMLElement} element
   * @param {{pick(step: string): void, aim(step: string | null, byMouse: boolean): void, trustsTouch?: boolean}} listener
   */
  constructor(element, listener) {
    this.#element = Object.assign(element, { tabIndex: 0, role: "application", ariaLabel: "Board. The arrow keys move, and Enter plays." });
    this.#listener = listener;
    this.#panning = new Panning(element);
    element.addEventListener("pointerdown", (event) => {
      this.#touched = event.pointerType === "touch" && !listener.trustsTouch;
    });
    element.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") this.#aimAt(this.#spotUnder(event), true);
    });
    element.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.#aimAt(null, true);
    });
    // A click is no reason for the arrow keys to leave the list of moves.
    element.addEventListener("mousedown", (event) => event.preventDefault());
    // A scroll ends in no click, so it places nothing.
    element.addEventListener("click", (event) => this.#onClick(event));
    element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @param {Pick<Position, "svg" | "preview" | "spots" | "reach" | "periods">} picture
   * @param {boolean} enabled whether spots can be picked */
  show(picture, enabled) {
    const isSame = picture.svg === this.#picture?.svg && enabled === this.#enabled;
    this.#picture = picture;
    this.#enabled = enabled;
    // Both are markup from the server's renderer, which escapes any text.
    this.#ghost.innerHTML = picture.preview;
    if (isSame) return;
    this.#element.innerHTML = picture.svg;
    this.#panning.attach(this.#svg, picture.periods);
    this.mark([]);
    this.#aimAt(null, true);
  }

  /** Draw discs on some steps, each as strong as its weight, from 0 to 1. @param {Mark[]} marks */
  mark(marks) {
    const { spots = [], reach = 0 } = this.#picture ?? {};
    const radius = reach * 0.72;
    const discs = marks.flatMap(({ step, weight, label }) =>
      spots
        .filter(([name]) => name === step.split("+")[0])
        .map(([, x, y]) => {
          const disc = shape("circle", { r: radius * (0.35 + 0.65 * weight), "fill-opacity": 0.3 + 0.6 * weight });
          const text = shape("text", { y: radius * 0.28, "font-size": radius * 0.8 }, label ?? "");
          return shape("g", { transform: `translate(${x} ${y})`, "stroke-width": radius * 0.08 }, disc, text);
        }),
    );
    this.#marks.replaceChildren(...discs.reverse());
    this.#svg?.append(this.#marks);
  }

  get #svg() {
    return this.#element.querySelector("svg");
  }

  /** @param {MouseEvent} event */
  #spotUnder(event) {
    const toPicture = this.#svg?.getScreenCTM()?.inverse();
    if (!this.#picture || !this.#enabled || !toPicture || this.#panning.hasMoved) return null;
    const { spots, reach } = this.#picture;
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    return cheapest(spots, ([, x, y]) => {
      const distance = Math.hypot(x - at.x, y - at.y);
      return distance <= reach ? distance : Infinity;
    });
  }

  /** @param {Spot | null} spot @param {boolean} byMouse */
  #aimAt(spot, byMouse) {
    if (spot === this.#aim) return;
    this.#aim = spot;
    this.#lastAim = spot ?? this.#lastAim;
    this.#element.classList.toggle("aiming", Boolean(spot?.[3]));
    this.#ghost.remove();
    if (spot) {
      const [, x, y, legal] = spot;
      this.#ghost.setAttribute("transform", `translate(${x} ${y})`);
      this.#ghost.setAttribute("class", legal ? "preview" : "preview refused");
      this.#svg?.append(this.#ghost);
    }
    this.#listener.aim(spot?.[0] ?? null, byMouse);
  }

  /** A finger is too wide to trust, so its first tap only previews.
   * @param {MouseEvent} event */
  #onClick(event) {
    const spot = this.#spotUnder(event);
    if (this.#touched && spot?.[0] !== this.#aim?.[0]) this.#aimAt(spot, false);
    else if (spot) this.#listener.pick(spot[0]);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const arrow = ARROWS[event.key];
    if (!this.#enabled || !(arrow || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (arrow) this.#aimAt(this.#nextSpot(...arrow) ?? this.#aim, false);
    else if (this.#aim) this.#listener.pick(this.#aim[0]);
  }

  /** The nearest spot in a direction, or to begin with the nearest legal one.
   * @param {number} dx @param {number} dy */
  #nextSpot(dx, dy) {
    const box = this.#svg?.viewBox.baseVal;
    if (!this.#picture || !box) return null;
    const [, fromX, fromY] = this.#lastAim ?? ["", box.x + box.width / 2, box.y + box.height / 2];
    return cheapest(this.#picture.spots, ([, atX, atY, legal]) => {
      const [x, y] = [atX - fromX, atY - fromY];
      if (!this.#aim) return legal ? Math.hypot(x, y) : Infinity;
      const ahead = x * dx + y * dy;
      return ahead > 1 ? ahead + 1.5 * Math.abs(x * dy - y * dx) : Infinity;
    });
  }
}
