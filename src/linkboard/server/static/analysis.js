/** The analysis page: which turn of the tree is on the board, and what follows from that. */

import { insist, startGame } from "./api.js";
import { CommentBox } from "./comment-box.js";
import { agreesTo } from "./dialogs.js";
import { byId, complain, input, parameter, pause } from "./dom.js";
import { download } from "./download.js";
import { Editor, setupFrom } from "./editor.js";
import { about } from "./frame.js";
import { Keeper, sendUnsaved } from "./keeper.js";
import { Lines } from "./lines.js";
import { recall } from "./memory.js";
import { Notation } from "./notation.js";
import { Opener } from "./opener.js";
import { showPlayers } from "./players.js";
import { offerBoard } from "./print.js";
import { Report } from "./report.js";
import { Stage } from "./stage.js";
import { listenForSteps } from "./steps.js";
import { Tree, endOf, pathTo, promote, prune } from "./tree.js";

/** @import {Setup} from "./editor.js" */
/** @import {Turn} from "./tree.js" */

const PLAY_OUT_MS = 550;
const NOTING_MS = 150;
/** @type {Kept} */
const NOT_KEPT = { id: null, title: "", revision: 0, review: null, source: null };

let tree = Tree.blank("mirador");
let turn = tree.root;
/** @type {Keeper | null} null until a record, or an empty board, has been opened */
let keeper = null;
/** @type {Editor | null} */
let editor = null;
/** Counts the changes of turn, so that a late picture of an earlier one is dropped. */
let visits = 0;
let noting = 0;

const stage = new Stage({
  play: (step) => (editor ? editor.paint(step) : play(step)),
  redraw: () => (editor ? editor.redraw() : goInTurn(() => turn)),
  playsBothSides: true,
});
const notation = new Notation((target) => goInTurn(() => target));
const comment = new CommentBox(treeChanged);
const lines = new Lines({ heat: (marks) => stage.board.mark(marks), playOut });
const report = new Report({
  go: (target) => goInTurn(() => target),
  showBetter: (from, steps) => goInTurn(() => from).then(() => playOut(steps)),
  retry: playFrom,
  mark: (mistakes) => notation.markMistakes(mistakes),
  changed: () => keeper?.changed(),
});

/** @param {Position} position */
function show(position) {
  complain(null);
  stage.show(position, !position.outcome);
  byId("status").textContent = tree.resultAt(turn) || position.status;
  byId("title").textContent = position.title;
  byId("setting").textContent = position.options.join(" · ");
  showPlayers(tree.names, position, tree.resultAt(turn) ? null : position.player_to_move);
  input("try").disabled = Boolean(position.outcome);
  document.body.dataset.steps = position.steps.join(" ");
  if (position.outcome) byId("engine-about").textContent = "Step back to see its lines";
  else if (input("engine-on").checked) lines.follow(tree.where(turn), position);
}

/** All that needs no picture changes at once, however slow the server is. @param {Turn} target */
function select(target) {
  [turn, visits] = [target, visits + 1];
  lines.stop();
  notation.select(turn);
  report.select(turn);
  input("promote").disabled = pathTo(turn).every((at) => at.parent?.children[0] === at);
  input("prune").disabled = !turn.parent;
  // Back and reload return to this turn. Browsers limit how often the history may be written.
  clearTimeout(noting);
  noting = setTimeout(() => history.replaceState({ ...history.state, steps: tree.where(turn).steps }, ""), NOTING_MS);
}

/** @param {string[]} more steps beyond the current turn @returns {Promise<Position>} */
function look(more) {
  const where = tree.where(turn);
  return insist("app/position", { ...where, steps: [...where.steps, ...more], overlays: stage.overlays.chosen });
}

/** @param {Turn} target */
function go(target) {
  comment.settle(turn);
  select(target);
  comment.show(turn);
  const visit = visits;
  look([]).then((position) => visit === visits && show(position), complain);
}

/** Go somewhere once the moves that were clicked before have landed. @param {() => Turn | null | undefined} target */
function goInTurn(target) {
  return stage.sequence.add(() => keeper && !editor && go(target() ?? turn));
}

function treeChanged() {
  notation.show(tree);
  notation.select(turn);
  report.show();
  keeper?.changed();
}

/** Play a step, as a variation if it is new. @param {string} step */
async function play(step) {
  comment.expectMove();
  try {
    const position = await look([step]);
    if (!tree.canExtend(turn) && !(await givesUpResult())) return;
    const [next, isNew] = tree.extend(turn, position);
    select(next);
    if (isNew) treeChanged();
    show(position);
  } finally {
    if (stage.sequence.length === 1) comment.settle(turn);
  }
}

/** Play steps on, until the user does something else. @param {string[]} steps */
async function playOut(steps) {
  for (const step of steps) {
    if (stage.sequence.length) return;
    const visit = await stage.sequence.add(() => play(step)).then(() => visits, complain);
    await pause(PLAY_OUT_MS);
    if (visit !== visits) return;
  }
}

/** @param {Turn} from @param {number} player */
async function playFrom(from, player) {
  const level = recall("level", (await about).default_level);
  await startGame({ ...tree.where(from), opponent: "engine", player, level }).catch(complain);
}

/** A resignation belongs to the line that was played, so another main line cannot have it. */
async function givesUpResult() {
  const agrees = await agreesTo("Remove the result?", `This changes the game as it was played, so its result would go: ${tree.about.result}`, "Remove it");
  if (agrees) tree.dropResult();
  return agrees;
}

async function promoteTurn() {
  if (input("promote").disabled || (tree.about.ending && !(await givesUpResult()))) return;
  promote(turn);
  treeChanged();
  go(turn);
}

async function pruneTurn() {
  const isPlayed = tree.about.ending && input("promote").disabled;
  const needsAsking = turn.children.length || turn.comment;
  if (!turn.parent || (isPlayed && !(await givesUpResult()))) return;
  if (!isPlayed && needsAsking && !(await agreesTo("Delete this move?", "Its comment, and all that follows it, go too.", "Delete"))) return;
  prune(turn);
  go(turn.parent);
  treeChanged();
}

/** @param {Tree} opened @param {Kept} kept @param {Turn} first */
function begin(opened, kept = NOT_KEPT, first = endOf(opened.root)) {
  comment.settle(turn);
  keeper?.retire();
  stage.disable();
  tree = opened;
  keeper = new Keeper(kept, () => ({ tree: opened.flatten(), title: opened.title, review: report.review, source: kept.source }));
  byId("stopped").textContent = opened.about.tags.Omitted ? `Left out: ${opened.about.tags.Omitted}.` : "";
  byId("next-game").hidden = true;
  notation.show(tree);
  report.open(tree, kept.review);
  go(first);
}

/** @param {Opened} opened @param {(() => void) | null} next opens the file's next game @param {boolean} isTyped */
function beginUpload(opened, next, isTyped) {
  begin(new Tree(opened.tree));
  keeper?.changed();
  const news = [
    opened.problem && `Opened up to a bad move.${isTyped ? " Press Open to correct your text." : ""}`,
    byId("stopped").textContent,
    ...opened.passed_over.map((refusal) => `Passed over ${refusal}.`),
    opened.unused_pick && `The file's own game is used, since ${opened.unused_pick}.`,
  ];
  byId("stopped").textContent = news.filter(Boolean).join(" ").replace(/\.\.(?= |$)/g, ".");
  // On a phone this lies below the board, and a game that was cut short must not pass for whole.
  if (news.some(Boolean)) byId("stopped").scrollIntoView({ block: "nearest" });
  Object.assign(byId("next-game"), { hidden: !next, onclick: next });
}

/** An empty board is not in the library until it has a move. @param {string} game */
function beginBlank(game) {
  history.replaceState({ blank: game }, "", "analysis.html");
  begin(Tree.blank(game));
}

/** @param {Setup} setup */
function setUp(setup) {
  select(turn);
  editor = new Editor(stage, setup, (game, start) => {
    editor = null;
    if (!start) return go(turn);
    begin(Tree.blank(game, start));
    keeper?.changed();
  });
}

/** Open what the address names, as it was left, unless the visitor opens something else meanwhile. */
async function open() {
  const [before, { blank, steps, setup }] = [tree, history.state ?? {}];
  const opener = new Opener(await about, {
    opened: (...upload) => stage.sequence.add(() => beginUpload(...upload)),
    blank: (game) => stage.sequence.add(() => beginBlank(game)),
  });
  const [game, kept, example] = ["game", "kept", "example"].map((name) => encodeURIComponent(parameter(name) ?? ""));
  const source = game ? `of-game/${game}` : kept ? `kept/${kept}` : example && `example/${example}`;
  if (!source && !blank && !setup) opener.show();
  await sendUnsaved().catch(complain);
  const opened = source ? await insist(`app/records/${source}`) : await insist("app/position", { game: blank ?? tree.about.game });
  if (tree !== before) return;
  const whole = source ? new Tree(opened.tree) : Tree.blank(opened.game);
  begin(whole, source ? opened : NOT_KEPT, steps ? whole.lineOf(steps).at(-1) : example ? whole.root : undefined);
  if (report.review ? !report.review.is_done : game && whole.root.children.length) report.run();
  if (setup) setUp(setup);
}

function shownOverlays() {
  return stage.overlays.chosen.filter((name) => stage.position?.overlays[name]);
}

/** @param {number} by */
function sibling(by) {
  const others = turn.parent?.children ?? [turn];
  return others.at((others.indexOf(turn) + by) % others.length);
}

listenForSteps({
  first: () => goInTurn(() => tree.root),
  back: () => goInTurn(() => turn.parent),
  forward: () => goInTurn(() => turn.children[0]),
  last: () => goInTurn(() => endOf(turn)),
  up: () => goInTurn(() => sibling(-1)),
  down: () => goInTurn(() => sibling(1)),
});
byId("promote").onclick = () => stage.sequence.add(promoteTurn);
byId("prune").onclick = ({ detail }) => detail > 1 || stage.sequence.add(pruneTurn);
byId("set-up").onclick = () => stage.sequence.add(async () => editor || setUp(setupFrom(await look([])))).catch(complain);
byId("engine-on").onchange = () => goInTurn(() => turn);
byId("try").onclick = () => stage.sequence.add(async () => playFrom(turn, (await look([])).player_to_move ?? 0)).catch(complain);
byId("export").onclick = () => download(tree, turn, shownOverlays()).catch(complain);
byId("print").onclick = () => {
  const record = { label: "The game, with its notes", path: "app/records/file/pdf", body: { tree: tree.flatten(), overlays: shownOverlays() } };
  const isBare = !tree.root.children.length && !tree.about.start.setup;
  offerBoard(tree.about.game, ...(isBare ? [] : [record])).catch(complain);
};
open().catch((error) => {
  byId("status").textContent = "This analysis cannot be opened.";
  complain(error);
});
