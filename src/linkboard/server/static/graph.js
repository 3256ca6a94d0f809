/** The graph of how a game stood after each turn. */

import { shape } from "./dom.js";

const [WIDTH, HEIGHT, EDGE] = [300, 72, 6];

/** @param {Review} review @param {number} length the game's turns @param {number} selected @param {string[]} names */
export function graphOf({ standings, mistakes }, length, selected, names) {
  /** @param {Standing} standing */
  const place = ({ turns, value }) => [EDGE + (turns / Math.max(1, length)) * (WIDTH - 2 * EDGE), EDGE + (1 - value) * (HEIGHT - 2 * EDGE)];
  const points = standings.map(place);
  const area = [...points.slice(0, 1).map(([x]) => [x, HEIGHT / 2]), ...points, ...points.slice(-1).map(([x]) => [x, HEIGHT / 2])];
  const marks = standings.flatMap((standing) => {
    const [x, y] = place(standing);
    return [
      standing.turns === selected && shape("line", { class: "cursor", x1: x, x2: x, y1: 0, y2: HEIGHT }),
      standing.proven && shape("rect", { class: "proof", x: x - 2, y: y - 2, width: 4, height: 4 }),
      mistakes.some(({ turn }) => turn === standing.turns) && shape("circle", { class: "slip", cx: x, cy: y, r: 4.5 }),
    ].filter((mark) => mark !== false);
  });
  const parts = [
    shape("title", {}, `${names[0]}'s chances after each turn. Squares are proven, and rings are mistakes.`),
    shape("line", { class: "even", x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
    shape("polygon", { points: area.join(" ") }),
    shape("polyline", { points: points.join(" ") }),
    ...names.map((name, player) => shape("text", { x: EDGE, y: player ? HEIGHT - 5 : 12 }, name)),
  ];
  return shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" }, ...parts, ...marks);
}
