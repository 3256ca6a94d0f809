/** The analysis page: which turn of the tree is on the board, and what follows from that. */

import { call, insist, startGame } from "./api.js";
import { agreesTo, byId, complain, dialog, input, make, parameter, pause } from "./dom.js";
import { Editor } from "./editor.js";
import { download, listenForRecords } from "./files.js";
import { about } from "./frame.js";
import { Keeper } from "./keeper.js";
import { Lines } from "./lines.js";
import { recall } from "./memory.js";
import { Notation } from "./notation.js";
import { Report } from "./report.js";
import { Stage } from "./stage.js";
import { Tree, endOf, extend, pathTo, promote, prune } from "./tree.js";

/** @import {Turn} from "./tree.js" */

const PLAY_OUT_MS = 550;

let tree = Tree.blank("mirador");
let turn = tree.root;
let keeper = new Keeper(tree, "", null, 0);
/** @type {Turn | null} the end of the main line, as the review saw it */
let reviewed = null;
/** @type {Editor | null} */
let editor = null;
/** Counts what the user has asked for, so that a late reply to an earlier wish is dropped. */
let wishes = 0;

const stage = new Stage({
  play: (step) => (editor ? editor.paint(step) : playOut([step])),
  redraw: () => (editor ? editor.redraw() : go(turn)),
});
const notation = new Notation(go);
const lines = new Lines({ heat: (marks) => stage.board.mark(marks), playOut });
const report = new Report({
  go: (turns) => go(mainLine()[turns] ?? turn),
  showBetter: (slip) => go(mainLine()[slip.turn - 1]).then(() => playOut(slip.better)),
  retry: (slip) => playFrom(mainLine()[slip.turn - 1], slip.player),
});

function mainLine() {
  return [tree.root, ...pathTo(endOf(tree.root))];
}

function names() {
  return [1, 2].map((number) => tree.about.tags[`Player${number}`] || `Player ${number}`);
}

/** @param {Position} position */
function show(position) {
  complain(null);
  stage.show(position, !position.outcome);
  byId("status").textContent = position.status;
  byId("title").textContent = tree.about.tags.Player1 ? `${position.title} · ${names().join(" – ")}` : position.title;
  input("comment").value = turn.comment;
  input("promote").disabled = mainLine().includes(turn);
  input("prune").disabled = !turn.parent;
  input("try").disabled = Boolean(position.outcome);
  notation.select(turn);
  report.select(mainLine().indexOf(turn));
  document.body.dataset.steps = position.steps.join(" ");
  if (position.outcome) byId("engine-about").textContent = "Step back to see its lines";
  else if (input("engine-on").checked) lines.follow(tree.where(turn), position);
}

/** @param {string[]} more steps beyond the current turn @returns {Promise<Position | null>} */
async function look(more) {
  const [wish, where] = [++wishes, tree.where(turn)];
  const body = { ...where, steps: [...where.steps, ...more], overlays: stage.overlays };
  const position = await insist("app/position", body).catch(complain);
  return (wish === wishes && position) || null;
}

/** @param {Turn} target */
async function go(target) {
  turn = target;
  lines.stop();
  const position = await look([]);
  if (position) show(position);
}

function treeChanged() {
  notation.show(tree.root);
  if (reviewed !== endOf(tree.root)) report.clear();
  keeper.changed();
}

/** Play steps on, as a variation if they are new, until the user wishes otherwise.
 * @param {string[]} steps */
async function playOut(steps) {
  for (const step of steps) {
    const position = await look([step]);
    if (!position) return;
    const [wish, [next, isNew]] = [wishes, extend(turn, position)];
    turn = next;
    lines.stop();
    if (isNew) treeChanged();
    show(position);
    await pause(PLAY_OUT_MS);
    if (wish !== wishes) return;
  }
}

/** @param {Turn} from @param {number} player */
async function playFrom(from, player) {
  const level = recall("level", (await about).default_level);
  await startGame({ ...tree.where(from), opponent: "engine", player, level }).catch(complain);
}

function review() {
  reviewed = endOf(tree.root);
  report.run(tree.where(reviewed), names());
}

/** @param {Tree} opened @param {string | null} id @param {number} revision */
function begin(opened, id = null, revision = 0) {
  const { Title, Player1 } = (tree = opened).about.tags;
  keeper = new Keeper(tree, (Title || (Player1 ? names().join(" – ") : "Untitled")).slice(0, 200), id, revision);
  byId("stopped").textContent = "";
  report.clear();
  notation.show(tree.root);
  return go(parameter("example") ? tree.root : endOf(tree.root));
}

/** @param {Opened} opened @param {(() => void) | null} next opens the file's next game */
function beginUpload({ tree: flat, problem }, next) {
  begin(new Tree(flat));
  keeper.changed();
  if (problem) byId("stopped").append(`Opened up to a bad move. ${problem}`);
  if (next) byId("stopped").append(make("button", { onclick: next }, "Next game in this file"));
}

/** Open what the address names, unless the visitor opens something else while that loads. */
async function open() {
  const before = tree;
  await about;
  const [game, kept, example] = ["game", "kept", "example"].map((name) => encodeURIComponent(parameter(name) ?? ""));
  const source = game ? `of-game/${game}` : kept ? `kept/${kept}` : example && `example/${example}`;
  if (!source) {
    dialog("opener").showModal();
    const { game: spec } = await call("app/position", { game: tree.about.game });
    return tree === before ? begin(Tree.blank(spec)) : undefined;
  }
  /** @type {Opened} */
  const opened = await insist(`app/records/${source}`);
  if (tree !== before) return;
  await begin(new Tree(opened.tree), kept || null, opened.revision);
  if (game) review();
}

const MOVES = {
  first: () => go(tree.root),
  back: () => go(turn.parent ?? turn),
  forward: () => go(turn.children[0] ?? turn),
  last: () => go(endOf(turn)),
};
/** @param {number} by */
function sibling(by) {
  const others = turn.parent?.children ?? [turn];
  return go(others.at((others.indexOf(turn) + by) % others.length) ?? turn);
}
/** @type {Record<string, () => unknown>} */
const KEYS = { Home: MOVES.first, ArrowLeft: MOVES.back, ArrowRight: MOVES.forward, End: MOVES.last, ArrowUp: () => sibling(-1), ArrowDown: () => sibling(1) };

for (const [id, move] of Object.entries(MOVES)) byId(id).onclick = move;
addEventListener("keydown", (event) => {
  const isTaken = event.defaultPrevented || event.altKey || editor || document.activeElement?.matches("dialog *, textarea");
  if (isTaken || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});
byId("comment").oninput = () => {
  turn.comment = input("comment").value;
  treeChanged();
  notation.select(turn);
};
byId("promote").onclick = () => {
  promote(turn);
  treeChanged();
  go(turn);
};
byId("prune").onclick = async () => {
  if (turn.children.length && !(await agreesTo("Delete this move and all that follows it?", "Delete"))) return;
  prune(turn);
  treeChanged();
  go(turn.parent ?? turn);
};
byId("set-up").onclick = () => {
  if (!stage.position) return;
  wishes++;
  lines.stop();
  editor = new Editor(stage, stage.position, (start) => {
    editor = null;
    if (start) begin(Tree.blank(tree.about.game, start)).then(() => keeper.changed());
    else go(turn);
  });
};
byId("engine-on").onchange = () => go(turn);
byId("review").onclick = review;
byId("try").onclick = () => playFrom(turn, stage.position?.player_to_move ?? 0);
byId("export").onclick = () => {
  const overlays = stage.overlays.filter((name) => stage.position?.overlays[name]);
  download(tree, turn, overlays).catch(complain);
};
listenForRecords(beginUpload, begin);
open().catch(complain);
