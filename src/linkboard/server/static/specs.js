/** How the server spells a game with its options, such as `hex:size=5`, and a step. */

/**
 * The spec of a game. An option with an empty value is left at its default.
 * @param {string} name
 * @param {Record<string, string>} settings
 */
export function specOf(name, settings) {
  const given = Object.entries(settings).filter(([, value]) => value);
  const options = given.map(([option, value]) => `${option}=${value}`);
  return `${name}:${options.join(",")}`;
}

/**
 * The name of the game in a spec.
 * @param {string} spec
 */
export function gameNameOf(spec) {
  const [name] = spec.split(":");
  return name;
}

/**
 * A step without any suffix, such as `m5` for `m5+declare`.
 * @param {string} step
 */
export function cellOf(step) {
  const [cell] = step.split("+");
  return cell;
}

/**
 * The two cells of a move such as `b1-b3`. Any other step has none.
 * @param {string} step
 */
export function endsOf(step) {
  const [, start, end] = /^(\w+)-(\w+)$/.exec(step) ?? [];
  return start ? { start, end } : null;
}

/**
 * Whether two lists have the same steps.
 * @param {string[]} one
 * @param {string[]} other
 */
export function areSameSteps(one, other) {
  return one.length === other.length && one.every((step, at) => step === other[at]);
}

/**
 * A turn's steps as text. The step `end` is written only if it is the whole turn.
 * @param {string[]} steps
 */
export function turnText(steps) {
  const written = steps.length === 1 ? steps : steps.filter((step) => step !== "end");
  return written.join(",");
}
