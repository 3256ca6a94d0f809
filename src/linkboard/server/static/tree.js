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

/** A variation that repeats a turn, so that play can go on from it. @param {Turn} turn @param {Turn} parent */
function repeated(turn, parent) {
  const { steps, text, color, is_open } = turn;
  return parent.children.find((other) => other !== turn && String(other.steps) === String(steps)) ?? grow(parent, { steps, text, color, is_open });
}

export class Tree {
  /** @param {FlatTree} flat */
  constructor({ nodes, ...about }) {
    this.about = about;
    /** @type {Turn[]} */
    const turns = [];
    for (const { parent, ...data } of nodes) turns.push(grow(turns[parent] ?? null, data));
    this.root = turns[0];
  }

  /** A tree with no moves. @param {string} game @param {Start} start */
  static blank(game, start = {}) {
    return new Tree({ game, start, tags: {}, ending: null, result: "", nodes: [{ ...grow(null, {}), parent: 0 }] });
  }

  get names() {
    return [1, 2].map((number) => this.about.tags[`Player${number}`] || `Player ${number}`);
  }

  get title() {
    const { Title, Player1, Player2 } = this.about.tags;
    return (Title || (Player1 || Player2 ? this.names.join(" – ") : "Untitled")).slice(0, 200);
  }

  /** How the game ended off the board, if this is where. @param {Turn} turn */
  resultAt(turn) {
    return this.about.ending && turn === endOf(this.root) ? this.about.result : "";
  }

  dropResult() {
    Object.assign(this.about, { ending: null, result: "" });
  }

  /** The root and the turns that make these steps, as far as the tree has them. @param {string[]} steps */
  lineOf(steps) {
    /** @type {[Turn, number][]} */
    const reached = [[this.root, 0]];
    for (const [turn, count] of reached) {
      for (const child of turn.children) {
        if (child.steps.every((step, at) => step === steps[count + at])) reached.push([child, count + child.steps.length]);
      }
    }
    const [furthest] = reached.reduce((one, other) => (other[1] > one[1] ? other : one));
    return [this.root, ...pathTo(furthest)];
  }

  /** A game that ended before its first move has no turn for a variation to repeat. @param {Turn} from */
  canExtend(from) {
    return Boolean(from.parent) || !this.resultAt(from);
  }

  /** The turn that one more step leads to, added if it is new. The main line keeps its result.
   * @param {Turn} from @param {Position} position after the step @returns {[Turn, boolean]} and whether it is new */
  extend(from, position) {
    if (from.parent && this.resultAt(from)) from = repeated(from, from.parent);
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
    return { ...this.about, ending: !upTo || this.resultAt(upTo) ? this.about.ending : null, nodes };
  }
}
