/** The board widget. It knows no rules: it shows a picture, and reports which spot was picked. */

/** @import {Picture, Spot} from "./api.js" */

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
  /** @type {Picture | null} */
  #picture = null;
  /** @type {Spot | null} */
  #aim = null;
  /** @type {{x: number, y: number} | null} where the keyboard carries on from */
  #lastAim = null;
  #enabled = false;
  #touched = false;
  #ghost = document.createElementNS("http://www.w3.org/2000/svg", "g");
  #element;
  #listener;

  /**
   * @param {HTMLElement} element
   * @param {{pick(step: string): void, aim(step: string | null, byMouse: boolean): void}} listener
   */
  constructor(element, listener) {
    this.#element = element;
    this.#listener = listener;
    element.addEventListener("pointerdown", (event) => {
      this.#touched = event.pointerType === "touch";
    });
    element.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") this.#aimAt(this.#spotUnder(event), true);
    });
    element.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.#aimAt(null, true);
    });
    // A scroll ends in no click, so it places nothing.
    element.addEventListener("click", (event) => this.#onClick(event));
    element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @param {Picture} picture @param {boolean} enabled whether spots can be picked */
  show(picture, enabled) {
    this.#picture = picture;
    this.#enabled = enabled;
    // Both are markup from the server's renderer, which escapes any text.
    this.#element.innerHTML = picture.svg;
    this.#ghost.innerHTML = picture.preview;
    this.#aimAt(null, true);
  }

  get #svg() {
    return this.#element.querySelector("svg");
  }

  /** @param {MouseEvent} event */
  #spotUnder(event) {
    const toPicture = this.#svg?.getScreenCTM()?.inverse();
    if (!this.#picture || !this.#enabled || !toPicture) return null;
    const { spots, reach } = this.#picture;
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    return cheapest(spots, (spot) => {
      const distance = Math.hypot(spot.x - at.x, spot.y - at.y);
      return distance <= reach ? distance : Infinity;
    });
  }

  /** @param {Spot | null} spot @param {boolean} byMouse */
  #aimAt(spot, byMouse) {
    if (spot === this.#aim) return;
    this.#aim = spot;
    this.#lastAim = spot ?? this.#lastAim;
    this.#element.classList.toggle("aiming", Boolean(spot?.legal));
    this.#ghost.remove();
    if (spot) {
      this.#ghost.setAttribute("transform", `translate(${spot.x} ${spot.y})`);
      this.#ghost.setAttribute("class", spot.legal ? "preview" : "preview refused");
      this.#svg?.append(this.#ghost);
    }
    this.#listener.aim(spot?.step ?? null, byMouse);
  }

  /** A finger is too wide to trust, so its first tap only previews.
   * @param {MouseEvent} event */
  #onClick(event) {
    const spot = this.#spotUnder(event);
    if (this.#touched && spot !== this.#aim) this.#aimAt(spot, false);
    else if (spot) this.#listener.pick(spot.step);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const arrow = ARROWS[event.key];
    if (!this.#enabled || !(arrow || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (arrow) this.#aimAt(this.#nextSpot(...arrow) ?? this.#aim, false);
    else if (this.#aim) this.#listener.pick(this.#aim.step);
  }

  /** The nearest spot in a direction, or to begin with the nearest legal one.
   * @param {number} dx @param {number} dy */
  #nextSpot(dx, dy) {
    const box = this.#svg?.viewBox.baseVal;
    if (!this.#picture || !box) return null;
    const from = this.#lastAim ?? { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    return cheapest(this.#picture.spots, (spot) => {
      const [x, y] = [spot.x - from.x, spot.y - from.y];
      if (!this.#aim) return spot.legal ? Math.hypot(x, y) : Infinity;
      const ahead = x * dx + y * dy;
      return ahead > 1 ? ahead + 1.5 * Math.abs(x * dy - y * dx) : Infinity;
    });
  }
}
