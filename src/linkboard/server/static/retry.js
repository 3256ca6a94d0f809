/** One player's mistakes in a reviewed game, as puzzles. Any good turn solves one. */

import { call, insist } from "./api.js";
import { waitForEngine } from "./compiling.js";
import { byId, capitalized, complain, parameter } from "./dom.js";
import { Exercise } from "./exercise.js";
import { tabMemory } from "./memory.js";
import { namesIn } from "./players.js";
import { gameNameOf, turnText } from "./specs.js";
import { Tree } from "./tree.js";

/** @import {Mistake, Where} from "api/replies" */
/** @import {Course} from "./exercise.js" */

const id = parameter("kept") ?? "";
const idInAddress = encodeURIComponent(id);
const exercise = new Exercise(attempt);
/** @type {Mistake} */
let mistake;
/**
 * The position before it.
 * @type {Where}
 */
let start;

/** Have the turn on the board judged. If that fails, the board goes back. */
async function judge() {
  byId("note").textContent = "Checking…";
  try {
    await waitForEngine(gameNameOf(start.game));
    const body = { ...start, mistake, turn: exercise.played };
    return await call("POST /api/app/retry", { body });
  } catch (error) {
    await exercise.show(start.steps);
    throw error;
  } finally {
    byId("note").textContent = "";
  }
}

/**
 * @param {string | null} step With null, the review's own choice is shown.
 * @returns {Promise<void>}
 */
async function attempt(step) {
  const isShown = step === null;
  const steps = isShown ? [...start.steps, ...mistake.better] : [...exercise.where.steps, step];
  exercise.marks = [];
  const { turn_is_open } = await exercise.show(steps);
  if (turn_is_open) return;
  const { is_good, words, punishment } = await judge();
  if (is_good) return exercise.finish(words, { earnsTick: !isShown });
  complain(words);
  await exercise.refute(start.steps, punishment);
}

/**
 * The ticks last as long as the tab, since another review may find other mistakes.
 * @param {string} title
 * @param {Mistake[]} own
 * @returns {Course}
 */
function courseOf(title, own) {
  const key = `retried:${id}`;
  const done = tabMemory.recall(key, /** @type {number[]} */ ([]));
  const pages = own.map(({ turn }) => ({
    label: `Move ${turn}`,
    href: `retry.html?kept=${idInAddress}&turn=${turn}`,
    isDone: done.includes(turn),
  }));
  return {
    title,
    noun: "Mistake",
    pages,
    number: own.indexOf(mistake),
    tick: () => tabMemory.remember(key, [...done, mistake.turn]),
    other: { label: "Play a game", href: `./#${gameNameOf(start.game)}` },
    ending: { label: "Analysis", href: `analysis.html?kept=${idInAddress}` },
  };
}

async function open() {
  const opened = await insist("GET /api/app/records/kept/{id}", { path: { id } });
  const tree = new Tree(opened.tree);
  const line = tree.lineAlong(opened.review?.steps ?? []);
  const mistakes = opened.review?.mistakes.filter(({ turn }) => turn < line.length) ?? [];
  const asked = mistakes.find(({ turn }) => turn === Number(parameter("turn")));
  if (!asked) throw new Error("The review of this analysis has no mistake at that move.");
  mistake = asked;
  start = tree.where(line[mistake.turn - 1]);

  exercise.marks = mistake.played.map((step) => ({ step, weight: 0.6, tone: "loss", label: "?" }));
  const position = await exercise.begin({ ...start });
  const own = mistakes.filter(({ player }) => player === mistake.player);
  exercise.list(courseOf(position.title, own));
  const name = namesIn(tree.names, position)[mistake.player];
  const color = position.player_colors?.[mistake.player];
  byId("status").textContent = `Find a better move for ${capitalized(color ?? name)}`;
  byId("text").textContent = `At move ${mistake.turn}, ${name} played ${turnText(mistake.played)}.`;
}

open().catch((error) => {
  byId("status").textContent = "These mistakes cannot be opened.";
  complain(error);
});
