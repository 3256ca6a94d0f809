/** A record as a tree of turns. Trees can be very deep, so nothing here recurses. */

/** @typedef {TurnData & {parent: Turn | null, children: Turn[]}} Turn */

/** @param {Turn | null} parent @param {Partial<TurnData>} data @returns {Turn} */
function grow(parent, data) {
  const turn = { steps: [], comment: "", mark: "", text: "", color: null, is_open: false, ...data, parent, children: [] };
  parent?.children.push(turn);
  return turn;
}

/** The turns from the first to this one. @param {Turn} turn */
export function pathTo(turn) {
  const path = [];
  for (let at = turn; at.parent; at = at.parent) path.push(at);
  return path.reverse();
}

/** Where a turn's own line ends. @param {Turn} turn */
export function endOf(turn) {
  while (turn.children.length) turn = turn.children[0];
  return turn;
}

/** Put a turn's line first at every fork. @param {Turn} turn */
export function promote(turn) {
  for (const at of pathTo(turn)) {
    if (at.parent) at.parent.children = [at, ...at.parent.children.filter((other) => other !== at)];
  }
}

/** @param {Turn} turn */
export function prune(turn) {
  if (turn.parent) turn.parent.children = turn.parent.children.filter((other) => other !== turn);
}

/** The turn that one more step leads to, added if it is new.
 * @param {Turn} from @param {Position} position after the step @returns {[Turn, boolean]} and whether it is new */
export function extend(from, position) {
  const parent = from.is_open && from.parent ? from.parent : from;
  const steps = [...(from.is_open ? from.steps : []), ...position.steps.slice(-1)];
  const [text, color] = position.turns.at(-1) ?? ["", null];
  const data = { steps, text, color, is_open: position.turn_is_open };
  const known = parent.children.find((turn) => String(turn.steps) === String(steps));
  if (known && from.is_open) {
    known.comment = [known.comment, from.comment].filter(Boolean).join(" ");
    prune(from);
  }
  return known ? [known, from.is_open] : [from.is_open ? Object.assign(from, data) : grow(parent, data), true];
}

export class Tree {
  /** @param {FlatTree} flat */
  constructor({ nodes, ...about }) {
    this.about = about;
    /** @type {Turn[]} */
    const turns = [];
    for (const { parent, ...data } of nodes) turns.push(grow(turns[parent] ?? null, data));
    this.root = turns[0];
    this.firstEnd = endOf(this.root);
  }

  /** A tree with no moves. @param {string} game @param {Start} start */
  static blank(game, start = {}) {
    return new Tree({ game, start, tags: {}, ending: null, nodes: [{ ...grow(null, {}), parent: 0 }] });
  }

  /** @param {Turn} turn @returns {Where} */
  where(turn) {
    return { game: this.about.game, start: this.about.start, steps: pathTo(turn).flatMap(({ steps }) => steps) };
  }

  /** The tree for the server; or just the line that leads to one turn. @param {Turn} [upTo] */
  flatten(upTo) {
    const line = upTo && new Set(pathTo(upTo));
    const nodes = [];
    /** @type {[Turn, number][]} */
    const waiting = [[this.root, 0]];
    for (const [{ steps, comment, mark, children }, parent] of waiting) {
      for (const child of children) if (!line || line.has(child)) waiting.push([child, nodes.length]);
      nodes.push({ parent, steps, comment, mark });
    }
    // A resignation belongs to the line that was played.
    const ending = (upTo ?? endOf(this.root)) === this.firstEnd ? this.about.ending : null;
    return { ...this.about, ending, nodes };
  }
}
