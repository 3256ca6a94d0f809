/** A lesson, played on the live board. The server judges each step by the page's goal. */

import { insist } from "./api.js";
import { prepareEngine, waitForEngine } from "./compiling.js";
import { byId, complain } from "./dom.js";
import { Exercise } from "./exercise.js";
import { gameName, shippedCourse } from "./shipped-course.js";

/** @import {Lesson} from "api/replies" */

const MARK_WEIGHT = 0.4;

const exercise = new Exercise(attempt);
/** @type {Lesson} */
let lesson;
/** The number of its page, from 0. */
let number = 0;

/**
 * Mark the cells that the lesson speaks of, and an example of a right step if there is one.
 * @param {string | null} example
 */
function mark(example) {
  const steps = example ? [...lesson.marks, example] : lesson.marks;
  exercise.marks = steps.map((step) => ({ step, weight: MARK_WEIGHT }));
}

/** @param {string | null} step */
async function attempt(step) {
  if (lesson.needs_engine) await waitForEngine(gameName);
  const feedback = await insist("POST /api/app/catalog/{name}/lessons/{number}", {
    path: { name: gameName, number },
    body: { steps: exercise.played, step },
  });
  mark(feedback.example);
  if (feedback.objection) {
    await exercise.show(exercise.where.steps);
    throw new Error(
      `${feedback.objection} One way: ${exercise.stage.named(feedback.example ?? "")}.`,
    );
  }
  const [own, ...replies] = feedback.follows;
  await exercise.show([...exercise.where.steps, own]);
  await exercise.reply(replies);
  if (feedback.is_done) exercise.finish(lesson.then, { earnsTick: true });
}

async function open() {
  const lessons = await insist("GET /api/app/catalog/{name}/lessons", { path: { name: gameName } });
  const course = await shippedCourse(
    "learn",
    lessons.map(({ title }) => title),
  );
  exercise.list(course);
  number = course.number;
  lesson = lessons[number];
  byId("status").textContent = lesson.title;
  byId("text").textContent = lesson.text;
  exercise.stage.overlays.chosen = lesson.overlays;
  mark(null);
  const { game, steps, setup, to_move } = lesson;
  await exercise.begin({ game, steps, start: { setup, to_move } });
  // The engine gets ready meanwhile, for the game that follows the lesson.
  prepareEngine(gameName);
}

open().catch(complain);
