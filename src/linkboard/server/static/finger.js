/** Touch on a board. A finger is too wide to trust, so it only moves the preview or the view. */

import { make } from "./dom.js";
import { Gestures } from "./gestures.js";

/** @import {Spot} from "./board.js" */
/** @import {Viewport} from "./viewport.js" */

/**
 * What a finger needs of the board. Places are in the window's pixels.
 * @typedef {object} Aiming
 * @property {() => DOMPoint | null} preview Where the preview is.
 * @property {(x: number, y: number) => void} aim Moves the preview.
 * @property {(x: number, y: number, isDrag: boolean) => boolean} lift Lifts any stone there that
 *   the mover may try to move, and says whether there was one.
 * @property {(x: number, y: number) => DOMPoint} inPicture Gives a place in the picture's units.
 */

// A press within this distance of the preview takes hold of it.
const GRIP_PIXELS = 48;
const ZOOM = 2.4;
// A cell that reaches further than this is not hidden by a finger.
const PLAIN_PIXELS = 22;

/** A tap aims. A drag moves the preview, or else the view. A mouse may pan and zoom as well. */
export class Finger {
  /** Whether the latest press was a finger's or a pen's. */
  #isTouch = false;
  /**
   * While the preview is being dragged, how far it is from the finger.
   * @type {{dx: number, dy: number} | null}
   */
  #grip = null;
  #gestures;
  #viewport;
  #board;

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} lens
   * @param {Viewport} viewport
   * @param {Aiming} board
   */
  constructor(element, lens, viewport, board) {
    this.#viewport = viewport;
    this.#board = board;
    this.#gestures = new Gestures(element, {
      tap: ({ clientX, clientY }) => {
        if (this.#isTouch && !board.lift(clientX, clientY, false)) board.aim(clientX, clientY);
      },
      takesDrag: (start) => this.#takesDrag(start),
      point: ({ clientX, clientY }) => {
        if (this.#grip) board.aim(clientX + this.#grip.dx, clientY + this.#grip.dy);
      },
      pan: (dx, dy) => viewport.pan(dx, dy),
      zoom: (factor, still) => viewport.zoom(factor, board.inPicture(still.clientX, still.clientY)),
    });
    const letGo = () => {
      this.#grip = null;
      lens.hidden = true;
    };
    addEventListener("pointerup", letGo);
    addEventListener("pointercancel", letGo);
    element.addEventListener("pointerdown", ({ pointerType, pointerId }) => {
      letGo();
      this.#isTouch = pointerType !== "mouse";
      // The shape that was touched is replaced when a move arrives, and the drag must go on.
      if (this.#isTouch) element.setPointerCapture(pointerId);
    });
  }

  get isDragging() {
    return this.#grip !== null;
  }

  /** Whether the latest press has aimed or moved the view, so that its click must play nothing. */
  get hasTakenPress() {
    return this.#isTouch || this.#gestures.hasMovedView;
  }

  /**
   * A finger drags the preview if it is near it, or if the view has nowhere to go. A mouse's drag of
   * a stone ends in a click, which sets the stone down.
   * @param {PointerEvent} start
   */
  #takesDrag({ clientX, clientY }) {
    if (this.#board.lift(clientX, clientY, true)) {
      if (this.#isTouch) this.#grip = { dx: 0, dy: 0 };
      return true;
    }
    if (!this.#isTouch) return !this.#viewport.canPan;
    const preview = this.#board.preview();
    const grip = preview && { dx: preview.x - clientX, dy: preview.y - clientY };
    if (grip && Math.hypot(grip.dx, grip.dy) <= GRIP_PIXELS) this.#grip = grip;
    else if (!this.#viewport.canPan) this.#grip = { dx: 0, dy: 0 };
    return this.isDragging;
  }
}

/**
 * Show the board about a small spot, enlarged and named, in a corner that is away from the spot.
 * @param {HTMLElement} lens
 * @param {SVGSVGElement} svg
 * @param {Spot} spot
 * @param {number} reach
 */
export function magnify(lens, svg, { step, x, y }, reach) {
  const toScreen = svg.getScreenCTM();
  if (!toScreen) return;
  const pixelsPerUnit = toScreen.a;
  if (reach * pixelsPerUnit > PLAIN_PIXELS) return;

  const frame = svg.getBoundingClientRect();
  const at = new DOMPoint(x, y).matrixTransform(toScreen);
  const rightOfMiddle = at.x - frame.left - frame.width / 2;
  // The lens has no size to measure until it is shown.
  lens.hidden = false;
  lens.classList.toggle("right", rightOfMiddle < 0);
  const isNearTop = at.y < frame.top + lens.offsetHeight;
  const isNearMiddle = Math.abs(rightOfMiddle) < frame.width / 4;
  lens.classList.toggle("low", isNearTop && isNearMiddle);

  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const side = lens.clientWidth / (pixelsPerUnit * ZOOM);
  copy.setAttribute("viewBox", `${x - side / 2} ${y - side / 2} ${side} ${side}`);
  lens.replaceChildren(copy, make("b", {}, step));
}
