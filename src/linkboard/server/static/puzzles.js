/** A puzzle. The solver judges every step, so any proven win counts, and the engine defends. */

import { call, insist, waitForEngine } from "./api.js";
import { byId, capitalized, complain, counted } from "./dom.js";
import { Exercise, gameName, remark } from "./exercise.js";

const GRADES = ["Easy", "Easy", "Easy", "Easy", "Medium", "Hard"];
const WRONG = {
  lost: "your opponent wins, as the board shows.",
  drawn: "the game is a draw, as the board shows.",
};

const exercise = new Exercise("puzzles", attempt);
/** @type {Puzzle} */
let puzzle;
/** @type {Promise<void>} */
let engineReady;
let wasShown = false;

/** The board goes back if there is no answer. @param {string[]} before @param {string | null} step @returns {Promise<Judgement>} */
async function judge(before, step) {
  const body = { steps: exercise.played, step };
  if (step) await exercise.show([...before, step]);
  byId("note").textContent = "Checking…";
  await engineReady;
  return call(`app/catalog/${gameName}/puzzles/${exercise.number}`, body).catch(async (error) => {
    await exercise.show(before);
    throw error;
  });
}

/** @param {string | null} step */
async function attempt(step) {
  const [before, name] = [exercise.where.steps, exercise.stage.named(step ?? "")];
  wasShown ||= step === null;
  const { verdict, follows } = await judge(before, step);
  if (verdict === "undecided") {
    await exercise.show(before);
    remark(step ? `The solver cannot tell who wins after ${name}. Look for a quicker win.` : "The solver cannot find the win from here. Start again.");
  } else if (verdict === "stopped") {
    remark(`After ${name} the solver finds no quick win, and cannot tell who wins in the end. Look for a quicker win.`);
    await exercise.refute(before, follows);
  } else if (verdict === "right" || verdict === "solved") {
    await exercise.reply(follows);
    await exercise.show(exercise.where.steps);
    if (verdict === "solved") exercise.finish(wasShown ? "That wins." : "Solved! Nothing can stop the win now.", !wasShown);
    else byId("praise").textContent = "Right. Go on.";
  } else {
    complain(`After ${name}, ${WRONG[verdict]}`);
    await exercise.refute(before, follows);
  }
}

async function open() {
  /** @type {Puzzle[]} */
  const puzzles = await insist(`app/catalog/${gameName}/puzzles`);
  await exercise.list(puzzles.map((_, at) => String(at + 1)));
  puzzle = puzzles[exercise.number];
  engineReady = waitForEngine(gameName);
  const { colors, goals, player_colors, player_to_move } = await exercise.begin({ game: puzzle.game, start: {}, steps: puzzle.steps });
  const color = player_colors?.[player_to_move ?? 0] ?? colors[0];
  const goal = `${capitalized(color)} must ${goals[colors.indexOf(color)]}.`;
  byId("status").textContent = `${capitalized(color)} to play and win`;
  byId("text").textContent = `${GRADES[puzzle.grade] ?? "Very hard"}. It takes about ${counted(puzzle.turns, "turn", "turns")} of yours. ${goal}`;
}

open().catch(complain);
