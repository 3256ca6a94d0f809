/** The analysis page: which turn of the tree is on the board, and what follows from that. */

import { insist, startGame } from "./api.js";
import { Coach } from "./coach.js";
import { CommentBox } from "./comment-box.js";
import { agreesTo, askForText } from "./dialogs.js";
import {
  byId,
  clearComplaint,
  complain,
  inputById,
  joined,
  parameter,
  pause,
  showHeading,
} from "./dom.js";
import { download } from "./download.js";
import { Editor, setupFrom } from "./editor.js";
import { about } from "./frame.js";
import { Keeper, sendUnsaved } from "./keeper.js";
import { Lines } from "./lines.js";
import { recall } from "./memory.js";
import { Notation } from "./notation.js";
import { Opener } from "./opener.js";
import { namesIn, showPlayers } from "./players.js";
import { onPress, setUsable } from "./presses.js";
import { offerBoard, printableRecord } from "./print.js";
import { Report } from "./report.js";
import { Stage } from "./stage.js";
import { listenForSteps } from "./steps.js";
import { LONGEST_TITLE, Tree, endOf, isOnMainLine, promote, prune } from "./tree.js";

/** @import {Opened, Position} from "api/replies" */
/** @import {Setup} from "./editor.js" */
/** @import {Upload} from "./opener.js" */
/** @import {Turn} from "./tree.js" */

/**
 * What the library holds of an analysis, apart from its tree.
 * @typedef {Pick<Opened, "id" | "revision" | "review" | "source">} Kept
 */

/**
 * What the page keeps with its place in the browser's history, for Back and reload.
 * @typedef {object} Bookmark
 * @property {string} [blank] The game of an empty board.
 * @property {string[]} [steps] The way to the turn that was on the board.
 * @property {Setup | null} [setup] The position that was being set up.
 */

const PLAY_OUT_MS = 550;
// Browsers limit how often the history may be written.
const BOOKMARK_DELAY_MS = 150;
/** @type {Kept} */
const NOT_KEPT = { id: null, revision: 0, review: null, source: null };

let tree = Tree.blank("mirador");
let turn = tree.root;
/**
 * This is null until a record, or an empty board, has been opened.
 * @type {Keeper | null}
 */
let keeper = null;
/**
 * This is null unless a position is being set up.
 * @type {Editor | null}
 */
let editor = null;
/** This counts the changes of turn, so that a late picture of an earlier turn is dropped. */
let visits = 0;
let bookmarkTimer = 0;

const stage = new Stage({
  play: (step) => (editor ? editor.paint(step) : play(step)),
  redraw: () => (editor ? editor.redraw() : goInTurn(() => turn)),
  playsBothSides: true,
});
const notation = new Notation((target) => goInTurn(() => target));
const comment = new CommentBox(treeChanged);
const coach = new Coach({
  where: (at) => tree.where(at),
  go: (target) => goInTurn(() => target),
  play: (step) => playOut([step]),
  draw: (marks) => stage.board.mark(marks),
});
const lines = new Lines({ heat: (marks) => coach.drawUnlessBusy(marks), playOut });
const report = new Report({
  go: (target) => goInTurn(() => target),
  explain: (topic) => coach.explain(topic),
  keep: async () => (await keeper?.savedId()) ?? "",
  mark: (mistakes) => notation.markMistakes(mistakes),
  changed: () => keeper?.changed(),
});

/**
 * An analysis that has a name of its own is headed by that, and otherwise by its game.
 * @param {Position} position
 */
function showName({ title, options }) {
  const name = tree.about.tags.Title;
  showHeading(name || title, (name ? [title, ...options] : options).join(" · "));
  document.title = `${name || "Analysis"} · Linkboard`;
}

/** @param {Position} position */
function show(position) {
  const result = tree.resultAt(turn);
  clearComplaint();
  stage.show(position, { enabled: !position.outcome });
  byId("status").textContent = result || position.status;
  document.body.classList.toggle("is-over", Boolean(result || position.outcome));
  showName(position);
  showPlayers(tree.names, position, result ? null : position.player_to_move);
  report.name(namesIn(tree.names, position));
  coach.follow(position);
  setUsable("try", !position.outcome);
  document.body.dataset.steps = position.steps.join(" ");
  if (position.outcome) byId("engine-about").textContent = "Step back for the engine's lines";
  else if (inputById("engine-on").checked) lines.follow(tree.where(turn), position);
  else byId("engine-about").textContent = "The engine is off. Its switch is in the menu.";
}

function bookmarkTurn() {
  history.replaceState({ ...history.state, steps: tree.where(turn).steps }, "");
}

/**
 * Make a turn the current one. All that needs no picture changes at once, however slow the server
 * is.
 * @param {Turn} target
 */
function select(target) {
  // What was said of how the record opened has been seen, and its room is needed.
  if (target !== turn) byId("stopped").textContent = "";
  turn = target;
  visits++;
  coach.stop();
  lines.stop();
  notation.select(turn);
  report.select(turn);
  setUsable("promote", !isOnMainLine(turn));
  setUsable("prune", turn.parent !== null);
  clearTimeout(bookmarkTimer);
  bookmarkTimer = setTimeout(bookmarkTurn, BOOKMARK_DELAY_MS);
}

/**
 * Ask for the position after the current turn and any further steps.
 * @param {...string} further
 */
function fetchPosition(...further) {
  const where = tree.where(turn);
  const steps = [...where.steps, ...further];
  return insist("POST /api/app/position", {
    body: { ...where, steps, overlays: stage.overlays.chosen },
  });
}

/** @param {Turn} target */
function go(target) {
  comment.settle(turn);
  select(target);
  comment.show(turn);
  const visit = visits;
  fetchPosition().then((position) => {
    if (visit === visits) show(position);
  }, complain);
}

/**
 * Go to a turn, once the moves that were clicked before have landed.
 * @param {() => Turn | null | undefined} target Gives the turn, or nothing to stay at the current
 *   one.
 */
function goInTurn(target) {
  return stage.sequence.add(() => {
    if (keeper && !editor) go(target() ?? turn);
  });
}

function treeChanged() {
  notation.show(tree);
  notation.select(turn);
  report.show();
  keeper?.changed();
}

/**
 * Play a step, as a variation if it is new.
 * @param {string} step
 */
async function play(step) {
  comment.expectMove();
  try {
    const position = await fetchPosition(step);
    if (!tree.canExtend(turn) && !(await givesUpResult())) return;
    const { reached, hasChanged } = tree.extend(turn, position);
    select(reached);
    if (hasChanged) treeChanged();
    show(position);
  } finally {
    const isLastWaiting = stage.sequence.length === 1;
    if (isLastWaiting) comment.settle(turn);
  }
}

/** Go on along the coach's line while one is being followed, and otherwise along the tree. */
async function stepForward() {
  if (!keeper || editor) return;
  const step = coach.nextStep;
  if (step) await play(step);
  else go(turn.children[0] ?? turn);
}

/**
 * Play steps one by one, until the user does something else.
 * @param {string[]} steps
 */
async function playOut(steps) {
  for (const step of steps) {
    if (stage.sequence.length) return;
    try {
      await stage.sequence.add(() => play(step));
    } catch (error) {
      complain(error);
      return;
    }
    const visit = visits;
    await pause(PLAY_OUT_MS);
    if (visit !== visits) return;
  }
}

/** Start a game against the engine from the turn on the board. */
async function playFromHere() {
  const { player_to_move } = await fetchPosition();
  const level = recall("level", (await about).default_level);
  await startGame({ ...tree.where(turn), opponent: "engine", player: player_to_move ?? 0, level });
}

/**
 * Ask whether the result may go, and drop it if so. A resignation belongs to the line that was
 * played, so another main line cannot have it.
 */
async function givesUpResult() {
  const { result } = tree.about;
  const agrees = await agreesTo({
    question: "Remove the result?",
    consequence: `This changes the game as it was played, so its result would go: ${result}`,
    yes: "Remove it",
  });
  if (agrees) tree.dropResult();
  return agrees;
}

async function promoteTurn() {
  if (isOnMainLine(turn)) return;
  if (tree.about.ending && !(await givesUpResult())) return;
  promote(turn);
  treeChanged();
  go(turn);
}

/** Ask before deleting the current turn, if more than the turn itself would be lost. */
async function mayPrune() {
  if (tree.about.ending && isOnMainLine(turn)) return givesUpResult();
  if (!turn.children.length && !turn.comment) return true;
  return agreesTo({
    question: "Delete this move?",
    consequence: "Its comment, and all that follows it, go too.",
    yes: "Delete",
  });
}

async function pruneTurn() {
  if (!turn.parent || !(await mayPrune())) return;
  prune(turn);
  go(turn.parent);
  treeChanged();
}

/**
 * Put another analysis on the page.
 * @param {Tree} opened
 * @param {Kept} kept
 * @param {Turn} first The turn to show.
 */
function begin(opened, kept = NOT_KEPT, first = endOf(opened.root)) {
  comment.settle(turn);
  keeper?.retire();
  stage.disable();
  tree = opened;
  keeper = new Keeper(kept, () => ({
    tree: opened.flatten(),
    title: opened.title,
    review: report.review,
    source: kept.source,
  }));
  byId("next-game").hidden = true;
  notation.show(tree);
  report.open(tree, kept.review);
  go(first);
  const omitted = opened.about.tags.Omitted;
  byId("stopped").textContent = omitted ? `Left out: ${omitted}.` : "";
}

/**
 * What to say of how a file was read.
 * @param {Upload} upload
 * @param {string} omissions What the page says already.
 */
function noticeOf({ opened, known, isTyped }, omissions) {
  const news = known ? ["This was in your library already, and opens as you left it."] : [];
  if (opened.problem) news.push("Opened up to a bad move.");
  if (opened.problem && isTyped) news.push("Press Open to correct your text.");
  news.push(omissions);
  for (const refusal of opened.passed_over) news.push(`Passed over ${refusal}.`);
  if (opened.unused_pick) news.push(`The file's own game is used, since ${opened.unused_pick}.`);
  if (opened.has_more) news.push("The file's next game is in the menu.");
  // A refusal may have ended in a full stop of its own.
  return joined(...news).replace(/\.\.(?= |$)/g, ".");
}

/** @param {Upload} upload */
function beginUpload(upload) {
  const { opened, known } = upload;
  begin(new Tree((known ?? opened).tree), known ?? opened);
  if (known) history.replaceState(history.state, "", `analysis.html?kept=${known.id}`);
  else keeper?.changed();
  const notice = byId("stopped");
  notice.textContent = noticeOf(upload, notice.textContent ?? "");
  byId("next-game").hidden = !upload.openNext;
  byId("next-game").onclick = upload.openNext;
}

/**
 * Open an empty board. It is not in the library until it has a move.
 * @param {string} game
 */
function beginBlank(game) {
  history.replaceState({ blank: game }, "", "analysis.html");
  begin(Tree.blank(game));
}

/** @param {Setup} setup */
function setUp(setup) {
  select(turn);
  editor = new Editor(stage, setup, (game, start) => {
    editor = null;
    if (start) {
      begin(Tree.blank(game, start));
      keeper?.changed();
    } else {
      go(turn);
    }
  });
}

async function setUpFromHere() {
  if (!editor) setUp(setupFrom(await fetchPosition()));
}

/**
 * What the address names: a game on this server, an analysis in the library, or an example.
 * @typedef {{game: string | null, kept: string | null, example: string | null}} Named
 */

/** @param {Named} named */
function fetchRecord({ game, kept, example }) {
  if (game) return insist("GET /api/app/records/of-game/{id}", { path: { id: game } });
  if (kept) return insist("GET /api/app/records/kept/{id}", { path: { id: kept } });
  if (example) return insist("GET /api/app/records/example/{name}", { path: { name: example } });
  return null;
}

/**
 * The record that the address names, or else an empty board.
 * @param {Named} named
 * @param {string} blank The game of the empty board.
 */
async function fetchAnalysis(named, blank) {
  const opened = await fetchRecord(named);
  if (opened) return { whole: new Tree(opened.tree), kept: opened };
  const { game } = await insist("POST /api/app/position", { body: { game: blank } });
  return { whole: Tree.blank(game), kept: NOT_KEPT };
}

/**
 * Open what the address names, as it was left, unless the visitor opens something else meanwhile.
 */
async function open() {
  const before = tree;
  /** @type {Bookmark} */
  const { blank, steps, setup } = history.state ?? {};
  const opener = new Opener(await about, {
    opened: (upload) => stage.sequence.add(() => beginUpload(upload)),
    blank: (game) => stage.sequence.add(() => beginBlank(game)),
  });
  const named = { game: parameter("game"), kept: parameter("kept"), example: parameter("example") };
  const hasRecord = named.game || named.kept || named.example;
  if (!hasRecord && !blank && !setup) opener.show();
  await sendUnsaved().catch(complain);
  const { whole, kept } = await fetchAnalysis(named, blank ?? tree.about.game);
  if (tree !== before) return;

  let first = named.example ? whole.root : endOf(whole.root);
  if (steps) first = whole.furthestAlong(steps);
  begin(whole, kept, first);
  // A game that was played here is reviewed unasked, and an unfinished review is made again.
  const isPlayedGame = named.game && whole.root.children.length > 0;
  const needsReview = report.review ? !report.review.is_done : isPlayedGame;
  if (needsReview) report.run();
  if (setup) setUp(setup);
}

/** The overlays that are switched on, of those that this game has. */
function shownOverlays() {
  return stage.overlays.chosen.filter((name) => stage.position?.overlays[name]);
}

/**
 * Another variation of the current turn. The last is followed by the first.
 * @param {number} offset
 */
function sibling(offset) {
  const others = turn.parent?.children ?? [turn];
  return others.at((others.indexOf(turn) + offset) % others.length);
}

async function rename() {
  const field = { value: tree.about.tags.Title ?? "", maxLength: LONGEST_TITLE };
  const name = await askForText("Name this analysis", "Its name in your library", field, "Save");
  if (name === null) return;
  if (name) tree.about.tags.Title = name;
  else delete tree.about.tags.Title;
  keeper?.changed();
  if (stage.position) showName(stage.position);
}

function print() {
  const others = [];
  if (tree.root.children.length || tree.about.start.setup) {
    others.push(printableRecord("The game, with its notes", tree, shownOverlays(), report.review));
  }
  offerBoard(tree.about.game, others).catch(complain);
}

listenForSteps({
  first: () => goInTurn(() => tree.root),
  back: () => goInTurn(() => turn.parent),
  forward: () => stage.sequence.add(stepForward).catch(complain),
  last: () => goInTurn(() => endOf(turn)),
  up: () => goInTurn(() => sibling(-1)),
  down: () => goInTurn(() => sibling(1)),
});
byId("promote").onclick = () => stage.sequence.add(promoteTurn);
onPress(byId("prune"), () => stage.sequence.add(pruneTurn));
onPress(byId("rename"), rename);
byId("set-up").onclick = () => stage.sequence.add(setUpFromHere).catch(complain);
byId("engine-on").onchange = () => goInTurn(() => turn);
byId("book-on").onchange = () => goInTurn(() => turn);
onPress(byId("try"), () => stage.sequence.add(playFromHere));
byId("export").onclick = () => download(tree, turn, shownOverlays(), report.review).catch(complain);
byId("print").onclick = print;
open().catch((error) => {
  byId("status").textContent = "This analysis cannot be opened.";
  complain(error);
});
