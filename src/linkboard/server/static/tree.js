/** A record as a tree of turns. Trees can be very deep, so nothing here recurses. */

import { joined } from "./dom.js";
import { areSameSteps } from "./specs.js";

/** @import {FlatTree, FlatTurn, Position, Start, Where} from "api/replies" */

/** @typedef {Omit<FlatTurn, "parent">} TurnData */

/**
 * A turn in the tree. The first of its children is its own line, and the rest are variations.
 * @typedef {TurnData & {parent: Turn | null, children: Turn[]}} Turn
 */

/**
 * The start of a game that has no set-up position.
 * @type {Start}
 */
export const USUAL_START = { setup: null, to_move: null };

/** The server refuses a longer title. */
export const LONGEST_TITLE = 200;

/** @type {TurnData} */
const EMPTY_TURN = { steps: [], comment: "", mark: "", text: "", color: null, is_open: false };

/**
 * Add a turn as its parent's last child.
 * @param {Turn | null} parent
 * @param {Partial<TurnData>} data
 * @returns {Turn}
 */
function addTurn(parent, data) {
  const turn = { ...EMPTY_TURN, ...data, parent, children: [] };
  parent?.children.push(turn);
  return turn;
}

/**
 * The turns that lead to this one, itself included and the root left out.
 * @param {Turn} turn
 */
export function pathTo(turn) {
  const path = [];
  for (let at = turn; at.parent; at = at.parent) path.push(at);
  return path.reverse();
}

/**
 * The last turn of a turn's own line.
 * @param {Turn} turn
 */
export function endOf(turn) {
  while (turn.children.length) turn = turn.children[0];
  return turn;
}

/** @param {Turn} turn */
export function isOnMainLine(turn) {
  return pathTo(turn).every((at) => at.parent?.children[0] === at);
}

/**
 * Put a turn's line first at every fork.
 * @param {Turn} turn
 */
export function promote(turn) {
  for (const at of pathTo(turn)) {
    prune(at);
    at.parent?.children.unshift(at);
  }
}

/**
 * Take a turn out of the tree, with all that follows it.
 * @param {Turn} turn
 */
export function prune(turn) {
  if (turn.parent) turn.parent.children = turn.parent.children.filter((other) => other !== turn);
}

/**
 * A variation that repeats a turn, so that play can go on from it.
 * @param {Turn} turn
 * @param {Turn} parent
 */
function repeated(turn, parent) {
  const { steps, text, color, is_open } = turn;
  const known = parent.children.find((other) => other !== turn && areSameSteps(other.steps, steps));
  return known ?? addTurn(parent, { steps, text, color, is_open });
}

export class Tree {
  /** @param {FlatTree} flat */
  constructor({ nodes, ...about }) {
    /** All that the record says apart from its turns. */
    this.about = about;
    const [first, ...later] = nodes;
    this.root = addTurn(null, first);
    const turns = [this.root];
    for (const node of later) turns.push(addTurn(turns[node.parent], node));
  }

  /**
   * A tree with no moves.
   * @param {string} game
   * @param {Start} start
   */
  static blank(game, start = USUAL_START) {
    const nodes = [{ ...EMPTY_TURN, parent: 0 }];
    return new Tree({ game, start, tags: {}, ending: null, result: "", nodes });
  }

  /** Each player's name, which is empty if the record has none. */
  get names() {
    const { Player1, Player2 } = this.about.tags;
    return [Player1 ?? "", Player2 ?? ""];
  }

  /** What the library calls this analysis. */
  get title() {
    const title = this.about.tags.Title || this.names.filter(Boolean).join(" – ");
    return title.slice(0, LONGEST_TITLE) || "Untitled";
  }

  /**
   * How the game ended off the board, such as by resignation, if it did so after this turn.
   * @param {Turn} turn
   */
  resultAt(turn) {
    return this.about.ending && turn === endOf(this.root) ? this.about.result : "";
  }

  dropResult() {
    this.about.ending = null;
    this.about.result = "";
  }

  /**
   * The turn that gets furthest along these steps, as far as the tree has them.
   * @param {string[]} steps
   */
  furthestAlong(steps) {
    let furthest = { turn: this.root, stepCount: 0 };
    const queue = [furthest];
    // The loop also reaches the turns that are added to the queue on the way.
    for (const reached of queue) {
      if (reached.stepCount > furthest.stepCount) furthest = reached;
      for (const child of reached.turn.children) {
        const stepCount = reached.stepCount + child.steps.length;
        if (areSameSteps(child.steps, steps.slice(reached.stepCount, stepCount))) {
          queue.push({ turn: child, stepCount });
        }
      }
    }
    return furthest.turn;
  }

  /**
   * The root, and each turn along these steps, as far as the tree has them.
   * @param {string[]} steps
   */
  lineAlong(steps) {
    return [this.root, ...pathTo(this.furthestAlong(steps))];
  }

  /**
   * Whether a step can follow a turn while the result stays. It cannot if the game ended before its
   * first move, since there is then no turn for a variation to repeat.
   * @param {Turn} from
   */
  canExtend(from) {
    return Boolean(from.parent) || !this.resultAt(from);
  }

  /**
   * Find the turn that one more step leads to, and add it if it is new.
   * @param {Turn} from
   * @param {Position} position The position after the step.
   * @returns {{reached: Turn, hasChanged: boolean}}
   */
  extend(from, position) {
    // The main line keeps its result, so a step after the end goes in a variation.
    if (from.parent && this.resultAt(from)) from = repeated(from, from.parent);
    const lastStep = position.steps.slice(-1);
    // The step either goes on with an unfinished turn or begins a new one.
    const steps = from.is_open ? [...from.steps, ...lastStep] : lastStep;
    const parent = from.is_open && from.parent ? from.parent : from;
    const [text = "", color = null] = position.turns.at(-1) ?? [];
    const data = { steps, text, color, is_open: position.turn_is_open };
    const known = parent.children.find((turn) => areSameSteps(turn.steps, steps));

    if (!from.is_open) return { reached: known ?? addTurn(parent, data), hasChanged: !known };
    if (known) {
      // The unfinished turn has become one that the tree has already, so the two are merged.
      known.comment = joined(known.comment, from.comment);
      prune(from);
      return { reached: known, hasChanged: true };
    }
    Object.assign(from, data);
    return { reached: from, hasChanged: true };
  }

  /**
   * The position after a turn, as the server is asked for it.
   * @param {Turn} turn
   * @returns {Where}
   */
  where(turn) {
    const steps = pathTo(turn).flatMap((each) => each.steps);
    return { game: this.about.game, start: this.about.start, steps };
  }

  /**
   * The tree as the server takes it.
   * @param {Turn} [upTo] With this, only the line that leads to it is given.
   */
  flatten(upTo) {
    const line = upTo ? new Set(pathTo(upTo)) : null;
    const nodes = [];
    const queue = [{ turn: this.root, parent: 0 }];
    for (const { turn, parent } of queue) {
      const index = nodes.length;
      nodes.push({ parent, steps: turn.steps, comment: turn.comment, mark: turn.mark });
      for (const child of turn.children) {
        if (!line || line.has(child)) queue.push({ turn: child, parent: index });
      }
    }
    const reachesEnding = !upTo || this.resultAt(upTo);
    return { ...this.about, ending: reachesEnding ? this.about.ending : null, nodes };
  }
}
