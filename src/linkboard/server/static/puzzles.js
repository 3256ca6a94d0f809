/** A puzzle. The solver judges every step, so any proven win counts, and the engine defends. */

import { call, insist, waitForEngine } from "./api.js";
import { byId, capitalized, complain } from "./dom.js";
import { Exercise, gameName } from "./exercise.js";

const GRADES = ["Easy", "Easy", "Easy", "Easy", "Medium", "Hard"];

const exercise = new Exercise("puzzles", attempt);
/** @type {Puzzle} */
let puzzle;
/** @type {Promise<void>} */
let engineReady;
let wasShown = false;

/** @param {string | null} step */
async function attempt(step) {
  const before = exercise.where.steps;
  wasShown ||= step === null;
  if (step) await exercise.show([...before, step]);
  byId("note").textContent = "Checking…";
  await engineReady;
  const body = { steps: exercise.where.steps.slice(puzzle.steps.length), reveal: step === null };
  const verdict = await call(`app/catalog/${gameName}/puzzles/${exercise.number}`, body).catch((error) => error);
  if (!verdict.is_right) {
    await exercise.show(before);
    throw verdict instanceof Error ? verdict : new Error(`The solver finds no win after ${step}. Try another.`);
  }
  for (const next of verdict.follows) await exercise.reply(next);
  byId("note").textContent = verdict.is_solved ? "" : `Right. ${exercise.stage.position?.note}`;
  if (verdict.is_solved) exercise.finish(wasShown ? "That wins." : "Solved! Nothing can stop the win now.", !wasShown);
}

async function open() {
  /** @type {Puzzle[]} */
  const puzzles = await insist(`app/catalog/${gameName}/puzzles`);
  await exercise.list(puzzles.map((_, at) => String(at + 1)));
  puzzle = puzzles[exercise.number];
  engineReady = waitForEngine(gameName);
  const { player_colors, player_to_move } = await exercise.begin({ game: puzzle.game, start: {}, steps: puzzle.steps });
  byId("status").textContent = `${capitalized(player_colors?.[player_to_move ?? 0] ?? "")} to play and win`;
  byId("text").textContent = `${GRADES[puzzle.grade] ?? "Very hard"}. It takes about ${puzzle.turns} turns of yours.`;
}

open().catch(complain);
