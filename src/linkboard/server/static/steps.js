/** The buttons and keys that move through a game. */

/** @typedef {"first" | "back" | "forward" | "last" | "up" | "down"} Way */

/**
 * The ways that may have a button, whose id is the way's name.
 * @type {Way[]}
 */
const BUTTONS = ["first", "back", "forward", "last"];
/** @type {Record<string, Way>} */
const KEYS = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "forward",
  End: "last",
  ArrowUp: "up",
  ArrowDown: "down",
};

/**
 * Whether a key is meant for something else, such as the board, a dialog or a text field.
 * @param {KeyboardEvent} event
 */
function isTaken(event) {
  if (event.defaultPrevented || event.altKey) return true;
  return Boolean(document.activeElement?.matches("dialog, dialog *, textarea, [type=text]"));
}

/** @param {Partial<Record<Way, () => unknown>>} moves What to do for each way. */
export function listenForSteps(moves) {
  for (const way of BUTTONS) {
    document.getElementById(way)?.addEventListener("click", () => moves[way]?.());
  }
  addEventListener("keydown", (event) => {
    const move = moves[KEYS[event.key]];
    if (!move || isTaken(event)) return;
    event.preventDefault();
    move();
  });
}
