"""Flat boards of hexagons: the rhombus, the triangle, the hexagon and any other set."""

import functools
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from linkboard.boards import art
from linkboard.boards.geometry import (
    COLUMNS,
    Geometry,
    Permutation,
    check_count,
    four_sides,
    images_under,
    length_of,
)
from linkboard.core.errors import BadRules, quoted
from linkboard.core.hexes import Axial, around, center, centered_rows, rows_of
from linkboard.core.scene import Disc, Glyph, Label, Scene, Shape, Style, Target
from linkboard.core.view import View

PITCH = 4
"""How many characters wide a plain cell is on a terminal."""
NUMBERED_PITCH = 6
"""The same for a cell that shows a number as well as its name."""

_WIDEST = 52
# A sprawling board's cells are small on a phone. Names of two digits are short enough to be large.
_DIGITS_SIZE = 0.48
_MARGIN = 0.7
_GAP = Style(stroke="outline", width=0.025, dashed=True, role="gap")
_OPEN = Style(fill="open", stroke="open-ink", width=0.045, role="open")


def _turned(place: Axial, *, turns: int, mirrored: bool) -> Axial:
    q, r = place
    if mirrored:
        q, r = r, q
    for _ in range(turns):
        q, r = -r, q + r
    return q, r


_TURNS_OF_A_HEXAGON = [
    functools.partial(_turned, turns=turns, mirrored=mirrored)
    for turns in range(6)
    for mirrored in (False, True)
]


@art.remembered
def _number_and_name(cell: str, place: Axial, number: str, is_shut: bool) -> tuple[Label, Label]:
    x, y = center(place)
    number_style = Style(fill="cell-ink", opacity=0.4 if is_shut else 1)
    name_style = Style(fill="cell-ink", opacity=0.3 if is_shut else 0.85, role="name")
    name_size = _DIGITS_SIZE if cell.isdigit() else art.NAME_SIZE
    return (
        Label((x, y - 0.23), number, 0.44, number_style, bold=True),
        Label((x, y + 0.19), cell, name_size, name_style),
    )


@art.remembered
def _rhombus_borders(places: tuple[Axial, ...], colors: tuple[str, str]) -> tuple[Shape, ...]:
    """The first colour's border along the top and the bottom, and the other's at the two ends."""
    last_q, last_r = places[-1]
    first_color, second_color = colors
    borders = []
    for place in places:
        for direction, (q, r) in enumerate(around(place)):
            if not 0 <= r <= last_r:
                borders.append(art.Border(art.edge_facing(center(place), direction), first_color))
            elif not 0 <= q <= last_q:
                borders.append(art.Border(art.edge_facing(center(place), direction), second_color))
    return tuple(art.borders(borders, width=0.32))


class Hexagons(Geometry):
    """Any set of named hexagons.

    A board that `has_margins` is drawn with letters above it and numbers beside it. Any other has
    each cell's name inside the cell.
    """

    def __init__(
        self,
        places: Mapping[str, Axial],
        sides: Mapping[str, Sequence[str]] | None = None,
        has_margins: bool = False,
    ) -> None:
        check_count(len(places))
        self.places = places
        self.sides = sides or {}
        self.rows = rows_of(places) if sides else ()
        names = {place: name for name, place in places.items()}
        self.rays = {
            name: [names.get(near) for near in around(place)] for name, place in places.items()
        }
        self._has_margins = has_margins

    def images(self) -> Iterable[Permutation]:
        return images_under(self.places, _TURNS_OF_A_HEXAGON)

    def numbered_part(self) -> "Hexagons":
        """The board without its cells that are numbered 0. The others keep their names."""
        places = {cell: place for cell, place in self.places.items() if self.numbers[cell]}
        sides = {
            name: [cell for cell in side if cell in places] for name, side in self.sides.items()
        }
        part = Hexagons(places, sides)
        part.numbers = {cell: self.numbers[cell] for cell in places}
        return part

    def add_gaps(self, scene: Scene) -> None:
        """Outline each cell that is numbered 0, under all else, and let it be clicked."""
        gaps = {cell: center(at) for cell, at in self.places.items() if not self.numbers[cell]}
        scene.shapes[:0] = [art.hexagon(at, _GAP, scale=0.88) for at in gaps.values()]
        scene.targets += [Target(cell, at) for cell, at in gaps.items()]
        scene.frame(map(center, self.places.values()), _MARGIN)

    def add_numbered_cells(
        self, scene: Scene, view: View, is_limited: bool, letters: Mapping[str, str] | None = None
    ) -> None:
        """Draw the cells, shaded by number. A cell's number is followed by any of the `letters`.

        If the mover's choice `is_limited`, the open cells are ringed and the shut ones fade.
        """
        scene.legend += " An empty cell shows its number, in [ ] if it is open, over its name."
        for cell, place in self.places.items():
            at = center(place)
            number = self.numbers[cell]
            scene.shapes.append(art.hexagon(at, art.cell_style(number)))
            if cell in view.stones:
                continue
            is_legal = cell in view.legal
            is_shut = is_limited and not is_legal
            if is_shut:
                scene.shapes.append(art.hexagon(at, art.SHUT))
            elif is_limited:
                scene.shapes.append(Disc(at, 0.46, _OPEN))
            label = f"{number}{letters[cell]}" if letters else str(number)
            scene.shapes += _number_and_name(cell, place, label, is_shut)
            text = f"[{label}]" if is_legal else f" {label} "
            paint = "muted" if is_shut else "ink"
            scene.glyphs.append(art.glyph_at(place, text, paint, NUMBERED_PITCH, art.UPPER_LINE))
            scene.glyphs.append(art.glyph_at(place, cell, "muted", NUMBERED_PITCH, art.LOWER_LINE))

    def _add_plain_cells(self, scene: Scene, view: View) -> None:
        shut = art.shut_cells(self.places, view)
        scene.shapes += [art.hexagon(center(place), art.CELL) for place in self.places.values()]
        scene.shapes += [art.hexagon(center(self.places[cell]), art.SHUT) for cell in shut]
        for cell, place in self.places.items():
            if cell in view.stones:
                continue
            if self._has_margins:
                scene.glyphs.append(art.glyph_at(place, ".", "muted", PITCH))
            else:
                scene.shapes.append(art.cell_name(center(place), cell))
                scene.glyphs.append(art.glyph_at(place, cell, "muted", PITCH))
        if self._has_margins:
            self._add_margins(scene)

    def _add_margins(self, scene: Scene) -> None:
        width, height = len(self.rows[0]), len(self.rows)
        # The lettering grows with the board, so that it can be read on a phone.
        lettering = min(max(0.36, max(width, height) / 22), 0.55)

        def add_coordinate(place: Axial, text: str, rise: float) -> None:
            x, y = center(place)
            scene.shapes.append(Label((x - 0.15, y - rise), text, lettering, art.COORDINATE))
            scene.glyphs.append(art.glyph_at(place, text, "muted", PITCH))

        for index in range(max(width, height)):
            if index < width:
                add_coordinate((index, -1), COLUMNS[index], rise=0.15)
            if index < height:
                add_coordinate((-1, index), str(index + 1), rise=0)

    def glyph_on(self, cell: str, text: str) -> Glyph:
        pitch, line = (NUMBERED_PITCH, art.UPPER_LINE) if self.numbers else (PITCH, art.ONLY_LINE)
        return art.glyph_at(self.places[cell], text.center(3), "ink", pitch, line)

    def draw(self, view: View, colors: tuple[str, str]) -> Scene:
        scene = self.new_scene(colors)
        places = self.places
        if self.owned:
            scene.shapes += _rhombus_borders(tuple(places.values()), colors)
        if self.numbers:
            self.add_numbered_cells(scene, view, is_limited=bool(art.shut_cells(places, view)))
        else:
            self._add_plain_cells(scene, view)
        art.add_stones(scene, places, view)

        path = self.winning_path(view, colors)
        marked = path or view.winning
        art.add_win(scene, {cell: center(places[cell]) for cell in marked}, path)
        art.add_last_marks(scene, places, view)
        if self.numbers:
            scene.glyphs += art.stone_glyphs(places, view, marked, NUMBERED_PITCH, lines=2)
        else:
            scene.glyphs += art.stone_glyphs(places, view, marked, PITCH)

        centers = [center(place) for place in places.values()]
        if self._has_margins:
            room_for_coordinates = (-0.35, -0.25)
            scene.frame([room_for_coordinates, *centers], margin=1.1)
        else:
            scene.frame(centers, _MARGIN)
        return scene


def _by_column_and_row(places: Iterable[Axial]) -> dict[str, Axial]:
    """The places in reading order, each named by its column's letter and its row's number."""
    rows_first = sorted((r, q) for q, r in places)
    return {f"{COLUMNS[q]}{r + 1}": (q, r) for r, q in rows_first}


def rhombus(size: int, height: int | None = None, *, owned: bool = False) -> Hexagons:
    """The board of Hex, `size` cells wide. `a1` is at the top left, and letters are columns.

    Its sides are top, right, bottom and left. If they are `owned`, the first colour has the top
    and the bottom, and the picture shows it.
    """
    width = length_of("a rhombus's size", size, least=2, most=26)
    height = length_of("a rhombus's height", width if height is None else height, least=2, most=26)
    places = _by_column_and_row((q, r) for q in range(width) for r in range(height))
    board = Hexagons(places, four_sides(rows_of(places)), has_margins=True)
    board.owned = owned
    return board


def triangle(size: int) -> Hexagons:
    """The board of Y, point down, named as a rhombus is. Its sides are top, right and left."""
    size = length_of("a triangle's size", size, least=2, most=26)
    places = _by_column_and_row((q, r) for q in range(size) for r in range(size - q))
    sides = four_sides(rows_of(places))
    del sides["bottom"]
    return Hexagons(places, sides, has_margins=True)


def hexagon(size: int) -> Hexagons:
    """A hexagon with `size` cells a side. A cell is its row's letter, from below, and its place.

    Its sides are top, upper-right, lower-right, bottom, lower-left and upper-left.
    """
    size = length_of("a hexagon's size", size, least=2, most=13)
    widest = 2 * size - 1
    places = centered_rows([widest - abs(row) for row in range(1 - size, size)])
    outline = four_sides(rows_of(places))
    sides = {
        "top": outline["top"],
        "upper-right": outline["right"][:size],
        "lower-right": outline["right"][size - 1 :],
        "bottom": outline["bottom"],
        "lower-left": outline["left"][size - 1 :],
        "upper-left": outline["left"][:size],
    }
    return Hexagons(places, sides)


def _places_in(drawing: str) -> list[Axial]:
    for mark in drawing:
        if mark not in "o." and not mark.isspace():
            raise BadRules(f"a board is drawn with o for a cell and . for none, not {quoted(mark)}")
    lines = enumerate(textwrap.dedent(drawing).splitlines())
    cells = [(x, r) for r, line in lines for x, mark in enumerate(line) if mark == "o"]
    parities = {(x - r) % 2 for x, r in cells}
    if len(parities) > 1:
        raise BadRules(
            "in a drawing, cells are two characters apart, and each row is offset by one"
        )
    return [((x - r) // 2, r) for x, r in cells]


def hexagons(cells: str | Iterable[Axial]) -> Hexagons:
    """Any set of hexagons, named as a rhombus is. It has a rim, but no sides.

    Draw it, with `o` for a cell and each row offset by one character. Or list each cell's
    `(q, r)`, where q grows to the east and r to the south-east.
    """
    places = set(_places_in(cells) if isinstance(cells, str) else cells)
    check_count(len(places))
    qs, rs = zip(*places, strict=True)
    left, top = min(qs), min(rs)
    breadth = 1 + max(max(qs) - left, max(rs) - top)
    length_of("a board's breadth", breadth, least=1, most=_WIDEST)
    return Hexagons(_by_column_and_row((q - left, r - top) for q, r in places))
