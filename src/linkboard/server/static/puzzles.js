/** A puzzle. The solver judges every step, so any proven win counts, and the engine defends. */

import { call, insist } from "./api.js";
import { waitForEngine } from "./compiling.js";
import { byId, capitalized, complain, counted } from "./dom.js";
import { Exercise, remark } from "./exercise.js";
import { gameName, shippedCourse } from "./shipped-course.js";
import { USUAL_START } from "./tree.js";

const WRONG = {
  lost: "your opponent wins, as the board shows.",
  drawn: "the game is a draw, as the board shows.",
};

const exercise = new Exercise(attempt);
/** @type {Promise<void>} */
let engineCompiled;
/** Whether the player has asked to be shown a step, and so earns no tick. */
let wasShown = false;
/** The number of the puzzle, from 0. */
let number = 0;

/** @param {number} grade */
function difficultyOf(grade) {
  if (grade <= 3) return "Easy";
  if (grade === 4) return "Medium";
  if (grade === 5) return "Hard";
  return "Very hard";
}

/**
 * Put a step on the board, and have it judged. If that fails, the board goes back.
 * @param {string[]} before
 * @param {string | null} step
 */
async function judge(before, step) {
  const path = { name: gameName, number };
  const body = { steps: exercise.played, step };
  if (step) await exercise.show([...before, step]);
  byId("note").textContent = "Checking…";
  await engineCompiled;
  try {
    return await call("POST /api/app/catalog/{name}/puzzles/{number}", { path, body });
  } catch (error) {
    await exercise.show(before);
    throw error;
  }
}

/**
 * Play the defence to a right step.
 * @param {string[]} steps
 */
async function defend(steps) {
  await exercise.reply(steps);
  // Even with no steps to play, this takes away the note that the step is being checked.
  await exercise.show(exercise.where.steps);
}

/** @param {string | null} step */
async function attempt(step) {
  const before = exercise.where.steps;
  const name = exercise.stage.named(step ?? "");
  if (step === null) wasShown = true;
  const { verdict, follows } = await judge(before, step);
  switch (verdict) {
    case "right":
      await defend(follows);
      byId("praise").textContent = "Right. Go on.";
      break;
    case "solved":
      await defend(follows);
      if (wasShown) exercise.finish("That wins.", { earnsTick: false });
      else exercise.finish("Solved! Nothing can stop the win now.", { earnsTick: true });
      break;
    case "undecided":
      await exercise.show(before);
      if (step) remark(`The solver cannot tell who wins after ${name}. Look for a quicker win.`);
      else remark("The solver cannot find the win from here. Press Restart.");
      break;
    case "stopped":
      remark(
        `After ${name} the solver finds no quick win, and cannot tell who wins in the end.` +
          " Look for a quicker win.",
      );
      await exercise.refute(before, follows);
      break;
    default:
      complain(`After ${name}, ${WRONG[verdict]}`);
      await exercise.refute(before, follows);
  }
}

async function open() {
  const puzzles = await insist("GET /api/app/catalog/{name}/puzzles", { path: { name: gameName } });
  const course = await shippedCourse(
    "puzzles",
    puzzles.map((_, at) => String(at + 1)),
  );
  exercise.list(course);
  number = course.number;
  const { game, steps, turns, grade } = puzzles[number];
  engineCompiled = waitForEngine(gameName);
  const position = await exercise.begin({ game, start: USUAL_START, steps });
  const { colors, goals, player_colors, player_to_move } = position;
  const color = player_colors?.[player_to_move ?? 0] ?? colors[0];
  const length = `It takes about ${counted(turns, "turn", "turns")} of yours.`;
  const goal = `${capitalized(color)} must ${goals[colors.indexOf(color)]}.`;
  byId("status").textContent = `${capitalized(color)} to play and win`;
  byId("text").textContent = `${difficultyOf(grade)}. ${length} ${goal}`;
}

open().catch(complain);
