/** A game's lesson or its puzzles, as a course whose ticks the library keeps. */

import { insist } from "./api.js";
import { complain, parameter } from "./dom.js";
import { about } from "./frame.js";
import { recall, remember } from "./memory.js";

/** @import {Course} from "./exercise.js" */

/** @typedef {"learn" | "puzzles"} Kind */

export const gameName = parameter("game") ?? "mirador";
const nameInAddress = encodeURIComponent(gameName);

const WORDS = {
  learn: { noun: "Lesson, page", otherKind: "puzzles", otherLabel: "Puzzles" },
  puzzles: { noun: "Puzzle", otherKind: "learn", otherLabel: "Lesson" },
};

/**
 * Add ticks to the library, and give all that it has. The browser keeps each until the server has
 * it, so none is lost with the connection.
 * @param {Kind} kind
 * @param {number[]} earned
 */
async function addTicks(kind, earned) {
  const key = `${kind}:${gameName}`;
  const unsent = () => recall(key, /** @type {number[]} */ ([]));
  const numbers = [...unsent(), ...earned];
  remember(key, numbers);
  const parts = { path: { name: gameName, kind }, body: { numbers } };
  const kept = await insist("POST /api/app/catalog/{name}/ticks/{kind}", parts).catch(complain);
  if (!kept) return numbers;
  const stillUnsent = unsent().filter((number) => !numbers.includes(number));
  remember(key, stillUnsent);
  return kept.numbers;
}

/**
 * The course opens at the page in the address, or else at the first that is not done.
 * @param {Kind} kind
 * @param {string[]} labels
 * @returns {Promise<Course>}
 */
export async function shippedCourse(kind, labels) {
  const { games } = await about;
  const title = games.find(({ name }) => name === gameName)?.title ?? gameName;
  if (!labels.length) throw new Error(`${title} has none of these yet.`);
  const done = await addTicks(kind, []);
  const pages = labels.map((label, at) => ({
    label,
    href: `${kind}.html?game=${nameInAddress}&page=${at + 1}`,
    isDone: done.includes(at),
  }));
  const asked = Number(parameter("page")) - 1;
  const firstNotDone = pages.findIndex(({ isDone }) => !isDone);
  const number = pages[asked] ? asked : Math.max(0, firstNotDone);
  const { noun, otherKind, otherLabel } = WORDS[kind];
  return {
    title,
    noun,
    pages,
    number,
    tick: () => addTicks(kind, [number]),
    other: { label: otherLabel, href: `${otherKind}.html?game=${nameInAddress}` },
    ending: { label: "Play a game", href: `./#${nameInAddress}` },
  };
}
