"""Pictures of the China Labyrinth's tiles: one, a whole solution, and a sheet to cut out."""

from collections.abc import Collection

from linkboard.boards import art
from linkboard.catalog.tangle.boards import PATTERNS, pattern_of
from linkboard.core.hexes import DIRECTIONS, Axial, center
from linkboard.core.scene import XY, Disc, Label, Path, Scene, Shape, Style

CREDIT = "A puzzle by Martin Medema."
RULE = (
    "Lay all 64 tiles, and never turn one. Every beam must meet another, and a blank edge must "
    "touch no tile at all. So the blank tile lies apart, and a solution has two groups or more."
)

_FACE = Style("tone-3", "outline", 0.025, role="tile")
_BEAM = Style(stroke="cell-ink", width=0.13, role="beam")
_HUB = Style("paper", "cell-ink", 0.035)
_COLUMNS, _PITCH = 8, (1.1, 1.26)


def _beams(pattern: int, at: XY) -> list[Shape]:
    """Their round ends just reach the edge, so that two beams meet, and none sticks out."""
    ways = (center(way) for bit, way in enumerate(DIRECTIONS) if pattern & 32 >> bit)
    return [Path((at, art.between(at, (at[0] + x, at[1] + y), 0.44)), _BEAM) for x, y in ways]


def tile(pattern: int, at: XY = (0, 0)) -> list[Shape]:
    """A tile, with its number on it."""
    number = Label(at, str(pattern), 0.25, Style("ink"), True)
    return [art.hexagon(at, _FACE), *_beams(pattern, at), Disc(at, 0.22, _HUB), number]


def draw_solution(cells: Collection[Axial]) -> Scene:
    """Every tile in its place."""
    scene = Scene()
    for place in sorted(cells):
        scene.shapes += tile(pattern_of(place, cells), center(place))
    scene.frame(map(center, cells), 0.7)
    return scene


def draw_sheet() -> Scene:
    """The 64 tiles, apart. Each has a dot at its top, since none may be turned."""
    scene = Scene()
    centers = [(n % _COLUMNS * _PITCH[0], n // _COLUMNS * _PITCH[1]) for n in PATTERNS]
    for pattern, (x, y) in enumerate(centers):
        scene.shapes += [*tile(pattern, (x, y)), Disc((x, y - 0.46), 0.035, Style("ink"))]
    scene.frame(centers, 0.6)
    return scene
