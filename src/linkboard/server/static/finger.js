/** Help for a finger, which hides what it points at. */

import { make } from "./dom.js";

/** @import {Spot} from "./board.js" */

// A press within this distance of the preview takes hold of it.
const GRIP_PIXELS = 48;
const ZOOM = 2.4;
// A cell that reaches further than this is not hidden by a finger.
const PLAIN_PIXELS = 22;

/**
 * How far the preview is from a finger, if that is near enough to drag it from beside it.
 * @param {PointerEvent} press
 * @param {DOMPoint | null} preview Its place in the window.
 */
export function gripOn(press, preview) {
  if (!preview) return null;
  const grip = { dx: preview.x - press.clientX, dy: preview.y - press.clientY };
  return Math.hypot(grip.dx, grip.dy) <= GRIP_PIXELS ? grip : null;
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
