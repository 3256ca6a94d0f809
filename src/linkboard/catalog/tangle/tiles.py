"""Pictures of the China Labyrinth's tiles: one, a whole solution, and a sheet to cut out."""

from collections.abc import Collection

from linkboard.boards import art
from linkboard.catalog.tangle.boards import BEAMS, PATTERNS, pattern_of
from linkboard.core.hexes import DIRECTIONS, Axial, center
from linkboard.core.scene import XY, Disc, Label, Path, Scene, Shape, Style

CREDIT = "A puzzle by Martin Medema."
RULE = (
    "Lay all 64 tiles, and never turn one. Every beam must meet another, and a blank edge must "
    "touch no tile at all. So the blank tile lies apart, and a solution has two groups or more."
)

_FACE = Style(fill="tone-3", stroke="outline", width=0.025, role="tile")
_BEAM = Style(stroke="cell-ink", width=0.13, role="beam")
_HUB = Style(fill="paper", stroke="cell-ink", width=0.035)
_INK = Style(fill="ink")
# With its round end, a beam of this length just reaches the tile's edge. So two beams meet, and
# none sticks out.
_BEAM_LENGTH = 0.44

_SHEET_COLUMNS = 8
_COLUMN_PITCH = 1.1
_ROW_PITCH = 1.26


def _beams(pattern: int, at: XY) -> list[Shape]:
    x, y = at
    beams: list[Shape] = []
    for beam, direction in zip(BEAMS, DIRECTIONS, strict=True):
        if pattern & beam:
            dx, dy = center(direction)
            end = art.between(at, (x + dx, y + dy), _BEAM_LENGTH)
            beams.append(Path((at, end), _BEAM))
    return beams


def tile(pattern: int, at: XY = (0, 0)) -> list[Shape]:
    """A tile, with its number on it."""
    number = Label(at, str(pattern), 0.25, _INK, bold=True)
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
    centers = []
    for pattern in PATTERNS:
        row, column = divmod(pattern, _SHEET_COLUMNS)
        x, y = column * _COLUMN_PITCH, row * _ROW_PITCH
        centers.append((x, y))
        scene.shapes += tile(pattern, (x, y))
        scene.shapes.append(Disc((x, y - 0.46), 0.035, _INK))
    scene.frame(centers, 0.6)
    return scene
