/**
 * No press counts twice, and none lands on a control that has only just come under the finger.
 *
 * A control that is out of use has `aria-disabled`. Unlike `disabled`, that leaves it the focus.
 */

import { byId, complain, isKeyboardClick, isRepeatedClick, pause } from "./dom.js";

// The second half of a double tap, or a tap that was already on its way, comes within this time.
const REACTION_MS = 500;
const DOUBLE_TAP_PIXELS = 30;

/**
 * Why each control is out of use.
 * @type {WeakMap<HTMLElement, Set<unknown>>}
 */
const reasonsAgainst = new WeakMap();
/**
 * The latest click, if it was on a button or a link.
 * @type {{control: Element, event: MouseEvent} | null}
 */
let lastPress = null;
let isByMouse = true;

/**
 * @param {HTMLElement} control
 * @param {unknown} reason
 * @param {boolean} applies
 */
function note(control, reason, applies) {
  const reasons = reasonsAgainst.get(control) ?? new Set();
  reasonsAgainst.set(control, reasons);
  if (applies) reasons.add(reason);
  else reasons.delete(reason);
  control.ariaDisabled = reasons.size ? "true" : null;
}

/**
 * Say whether a control applies to the game as it stands.
 * @param {string} id
 * @param {boolean} isUsable
 */
export function setUsable(id, isUsable) {
  note(byId(id), "unusable", !isUsable);
}

/**
 * Keep a control, and all inside it, out of use for a moment, and until any work has ended.
 * @param {HTMLElement} control
 * @param {Promise<unknown>} [work]
 */
export async function holdBack(control, work) {
  const hold = {};
  note(control, hold, true);
  await Promise.allSettled([pause(REACTION_MS), work]);
  note(control, hold, false);
}

/**
 * Have a button act once, however often it is pressed meanwhile.
 * @param {HTMLElement} button
 * @param {() => unknown} act
 * @param {(error: unknown) => void} onFailure
 */
export function onPress(button, act, onFailure = complain) {
  const attempt = async () => act();
  button.onclick = () => holdBack(button, attempt().catch(onFailure));
}

/**
 * Whether a click is the second half of a double tap, whose first half has put something else under
 * the finger.
 * @param {MouseEvent} event
 */
function isStray(event) {
  if (!lastPress || isKeyboardClick(event)) return false;
  const { clientX, clientY, timeStamp } = lastPress.event;
  const isNear = Math.hypot(event.clientX - clientX, event.clientY - clientY) < DOUBLE_TAP_PIXELS;
  // Safari does not count a finger's taps.
  const isSoon = isByMouse ? isRepeatedClick(event) : event.timeStamp - timeStamp < REACTION_MS;
  const hasChanged = !lastPress.control.contains(document.elementFromPoint(clientX, clientY));
  return isNear && isSoon && hasChanged;
}

/** @param {MouseEvent} event */
function screenClick(event) {
  if (!(event.target instanceof Element)) return;
  if (isStray(event) || event.target.closest("[aria-disabled=true]")) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  const control = event.target.closest("button, a");
  lastPress = control && !isKeyboardClick(event) ? { control, event } : null;
}

addEventListener("click", screenClick, { capture: true });
addEventListener("pointerdown", ({ pointerType }) => {
  isByMouse = pointerType === "mouse";
});
