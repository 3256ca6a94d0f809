/**
 * The China Labyrinth's tiles and its one rule. The page checks the rule itself, so that a clash
 * shows at once however slow the server is.
 */

/** @import {Laid, TileHint} from "api/replies" */

/**
 * A place on the field, as the axial coordinates `[q, r]`.
 * @typedef {TileHint["lift"][number]} Axial
 */

/**
 * A tile on the field, as `[q, r, pattern]`. A pattern has a bit for each side with a beam.
 * @typedef {Laid["laid"][number]} Tile
 */

export const TILE_COUNT = 64;

/** The sides of a tile, clockwise, with each one's bit in a pattern and the way across it. */
const SIDES = [
  { name: "north-west", opposite: "south-east", bit: 32, dq: 0, dr: -1 },
  { name: "north-east", opposite: "south-west", bit: 16, dq: 1, dr: -1 },
  { name: "east", opposite: "west", bit: 8, dq: 1, dr: 0 },
  { name: "south-east", opposite: "north-west", bit: 4, dq: 0, dr: 1 },
  { name: "south-west", opposite: "north-east", bit: 2, dq: -1, dr: 1 },
  { name: "west", opposite: "east", bit: 1, dq: -1, dr: 0 },
];

/**
 * @param {Tile} tile
 * @returns {Axial}
 */
export function placeOf([q, r]) {
  return [q, r];
}

/** @param {Tile} tile */
export function patternOf([, , pattern]) {
  return pattern;
}

/**
 * The names of the sides on which a pattern has beams.
 * @param {number} pattern
 */
export function beamsOf(pattern) {
  return SIDES.filter(({ bit }) => pattern & bit).map(({ name }) => name);
}

/**
 * @param {Tile[]} tiles
 * @param {Axial} place
 */
export function tileAt(tiles, [q, r]) {
  return tiles.find(([tileQ, tileR]) => tileQ === q && tileR === r);
}

/**
 * Whether one of the tiles has this pattern.
 * @param {Tile[]} tiles
 * @param {number | null} pattern
 */
export function hasPattern(tiles, pattern) {
  return tiles.some((tile) => patternOf(tile) === pattern);
}

/**
 * Each edge of each tile: its `middle`, the place `beyond` it, and any tile that lies there.
 * @param {Tile[]} tiles
 */
function edgesOf(tiles) {
  return tiles.flatMap(([q, r, pattern]) =>
    SIDES.map((side) => {
      /** @type {Axial} */
      const beyond = [q + side.dq, r + side.dr];
      /** @type {Axial} */
      const middle = [q + side.dq / 2, r + side.dr / 2];
      const isBeam = Boolean(pattern & side.bit);
      return { side, beyond, middle, isBeam, neighbour: tileAt(tiles, beyond) };
    }),
  );
}

/**
 * The empty places that a beam leads to.
 * @param {Tile[]} tiles
 */
export function openPlaces(tiles) {
  const looseEnds = edgesOf(tiles).filter(({ isBeam, neighbour }) => isBeam && !neighbour);
  return looseEnds.map(({ beyond }) => beyond);
}

/**
 * The names of the sides from which beams lead to a place.
 * @param {Tile[]} tiles
 * @param {Axial} place
 */
export function beamsTo(tiles, place) {
  const beams = edgesOf(tiles).filter(
    ({ isBeam, beyond }) => isBeam && String(beyond) === String(place),
  );
  return beams.map(({ side }) => side.opposite);
}

/**
 * The places where the rule is broken.
 * @param {Tile[]} tiles
 */
export function clashesIn(tiles) {
  const edges = edgesOf(tiles);
  const blanks = edges.filter(({ isBeam }) => !isBeam);
  const mustStayEmpty = new Set(blanks.map(({ beyond }) => String(beyond)));
  /** @type {Map<string, Axial>} */
  const clashes = new Map();
  for (const { beyond, middle, isBeam, neighbour } of edges) {
    const isLooseEnd = isBeam && !neighbour;
    if (neighbour && !isBeam) {
      // Two tiles touch along a blank edge.
      clashes.set(String(middle), middle);
    } else if (isLooseEnd && mustStayEmpty.has(String(beyond))) {
      // One tile needs this place filled, and another needs it empty.
      clashes.set(String(beyond), beyond);
    } else if (isLooseEnd && tiles.length === TILE_COUNT) {
      // No tile is left to meet this beam.
      clashes.set(String(middle), middle);
    }
  }
  return [...clashes.values()];
}
