/** A lesson, played on the live board. The server judges each step by the page's goal. */

import { engineIsReady, insist, waitForEngine } from "./api.js";
import { byId, complain } from "./dom.js";
import { Exercise, gameName } from "./exercise.js";

const exercise = new Exercise("learn", attempt);
/** @type {Lesson} */
let lesson;

/** @param {string[]} steps */
function markToo(steps) {
  exercise.marks = [...lesson.marks, ...steps].map((step) => ({ step, weight: 0.4 }));
}

/** @param {string | null} step */
async function attempt(step) {
  if (lesson.needs_engine) await waitForEngine(gameName);
  /** @type {Feedback} */
  const { objection, example, follows, is_done } = await insist(`app/catalog/${gameName}/lessons/${exercise.number}`, { steps: exercise.played, step });
  markToo(example ? [example] : []);
  await exercise.show([...exercise.where.steps, ...follows.slice(0, 1)]);
  if (objection) throw new Error(`${objection} One way: ${exercise.stage.named(example ?? "")}.`);
  await exercise.reply(follows.slice(1));
  if (is_done) exercise.finish(lesson.then, true);
}

async function open() {
  /** @type {Lesson[]} */
  const lessons = await insist(`app/catalog/${gameName}/lessons`);
  await exercise.list(lessons.map(({ title }) => title));
  lesson = lessons[exercise.number];
  byId("status").textContent = lesson.title;
  byId("text").textContent = lesson.text;
  exercise.stage.overlays.chosen = lesson.overlays;
  markToo([]);
  const { game, steps, setup, to_move } = lesson;
  await exercise.begin({ game, steps, start: { setup, to_move } });
  // The engine gets ready meanwhile, for the game that follows the lesson.
  engineIsReady(gameName);
}

open().catch(complain);
