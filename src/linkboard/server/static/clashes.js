/** The China Labyrinth's one rule. The page needs it at once, however slow the server is. */

/** Clockwise from the north-west, as the bits of a pattern are from the highest. */
const WAYS = [[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]];
const NAMES = ["north-west", "north-east", "east", "south-east", "south-west", "west"];

/** @param {number} pattern @param {number} way */
function hasBeam(pattern, way) {
  return Boolean(pattern & (32 >> way % 6));
}

/** @param {number} pattern */
export function beamsOf(pattern) {
  return NAMES.filter((_, way) => hasBeam(pattern, way));
}

/** @param {Tile[]} tiles @param {number[]} place */
export function tileAt(tiles, [q, r]) {
  return tiles.find((tile) => tile[0] === q && tile[1] === r);
}

/** Each side of each tile, with whatever lies across it. @param {Tile[]} tiles */
function sidesOf(tiles) {
  return tiles.flatMap(([q, r, pattern]) =>
    WAYS.map(([dq, dr], way) => {
      const [beyond, middle] = [1, 0.5].map((share) => /** @type {Axial} */ ([q + share * dq, r + share * dr]));
      return { way, beyond, middle, isBeam: hasBeam(pattern, way), other: tileAt(tiles, beyond) };
    }),
  );
}

/** The empty places that a beam leads to. @param {Tile[]} tiles */
export function openPlaces(tiles) {
  return sidesOf(tiles).filter(({ isBeam, other }) => isBeam && !other).map(({ beyond }) => beyond);
}

/** The ways from which beams lead to a place. @param {Tile[]} tiles @param {Axial} place */
export function beamsTo(tiles, place) {
  return sidesOf(tiles).filter(({ isBeam, beyond }) => isBeam && String(beyond) === String(place)).map(({ way }) => NAMES[(way + 3) % 6]);
}

/** Where the rule is broken: between two tiles that touch with a blank edge; on an empty place that
 * one tile needs filled and another needs empty; and on a beam that no tile is left to meet.
 * @param {Tile[]} tiles @returns {Axial[]} */
export function clashesIn(tiles) {
  const sides = sidesOf(tiles);
  const shut = new Set(sides.filter(({ isBeam }) => !isBeam).map(({ beyond }) => String(beyond)));
  const found = sides.flatMap(({ beyond, middle, isBeam, other }) => {
    if (other) return isBeam ? [] : [middle];
    return !isBeam ? [] : shut.has(String(beyond)) ? [beyond] : tiles.length === 64 ? [middle] : [];
  });
  return [...new Map(found.map((place) => [String(place), place])).values()];
}
