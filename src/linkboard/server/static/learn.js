/** A lesson, played on the live board. */

import { engineIsReady, insist } from "./api.js";
import { byId, complain } from "./dom.js";
import { Exercise, gameName } from "./exercise.js";

const exercise = new Exercise("learn", attempt);
/** @type {Lesson} */
let lesson;
/** @type {number | null} */
let learner = null;

/** What the script allows next, less what has been played. None, once it is over. */
function expected() {
  const played = exercise.where.steps.slice(lesson.steps.length);
  return lesson.play[played.length]?.split("|").filter((step) => step === "end" || !played.includes(step)) ?? [];
}

function pointTheWay() {
  exercise.stage.board.mark(expected().map((step) => ({ step, weight: 0.3 })));
}

function anyLegal() {
  const legal = exercise.stage.position?.spots.filter((spot) => spot[3]) ?? [];
  return legal[Math.floor(legal.length / 2)][0];
}

/** @param {string | null} given */
async function attempt(given) {
  const allowed = expected();
  const step = given ?? (allowed[0] === "*" ? anyLegal() : allowed[0]);
  await exercise.look([...exercise.where.steps, step]);
  if (allowed[0] !== "*" && !allowed.includes(step)) {
    const declares = allowed.includes(`${step}+declare`);
    throw new Error(declares ? "The right place. Press Place and declare first." : `Not ${step} this time. Try ${allowed[0]}.`);
  }
  let position = await exercise.show([...exercise.where.steps, step]);
  while (expected().length && position.player_to_move !== learner) position = await exercise.reply(expected()[0]);
  if (expected().length) pointTheWay();
  else exercise.finish(lesson.then, true);
}

async function open() {
  /** @type {Lesson[]} */
  const lessons = await insist(`app/catalog/${gameName}/lessons`);
  await exercise.list(lessons.map(({ title }) => title));
  lesson = lessons[exercise.number];
  byId("status").textContent = lesson.title;
  byId("text").textContent = lesson.text;
  exercise.stage.overlays = lesson.overlays;
  exercise.needsButton = (word) => lesson.play.some((step) => step === word || (word[0] === "+" && step.endsWith(word)));
  const { game, steps, setup, to_move } = lesson;
  learner = (await exercise.begin({ game, steps, start: { setup, to_move } })).player_to_move;
  pointTheWay();
  // The engine gets ready meanwhile, for the game that follows the lesson.
  engineIsReady(gameName);
}

open().catch(complain);
