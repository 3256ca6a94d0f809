"""The picture of a Mirador position. A square is one unit wide, and the origin is bottom left."""

from collections.abc import Callable, Collection, Mapping
from typing import ClassVar

from linkboard.boards import art
from linkboard.boards.geometry import COLUMNS
from linkboard.catalog.mirador.controls import add_controls, chain_of, declarer_in
from linkboard.catalog.mirador.names import Square
from linkboard.catalog.mirador.survey import SIDE_NAMES, Link, Survey
from linkboard.catalog.notation import Notation
from linkboard.catalog.picture import Picture, Sample
from linkboard.core.scene import XY, Box, Disc, Glyph, Label, Path, Scene, Shape, Style, Target
from linkboard.core.view import View

_LETTERS = {"green": "G", "blue": "B"}
_PAPER = Style("paper", stroke="line", width=0.1)
_GRID_LINE = Style(stroke="line", width=0.035, opacity=0.6)
_CUT_MARK = Style(stroke="accent", width=0.1, role="cut")
_BROKEN_LINK = Style(stroke="accent", width=0.2, opacity=0.85, dashed=True, role="broken")
_CUTTER_RING = Style(stroke="accent", width=0.2, role="cutter")
_CHAIN_HALO = Style("win", role="win")


class MiradorPicture(Picture):
    """The board and its miradors, with a declared chain for as long as it stands.

    `survey` gives each colour's lines of sight among some stones.
    """

    overlays: ClassVar = {
        "sight": "All sight lines",
        "cuts": "Cuts",
        "reserves": "Reserves",
    }
    sample = Sample(
        "mirador", "e4 t5 v22 s22 s17 v17 x20 u12 u25 z16 z22 p16 o21 j15 f16 c16 m15 k19"
    )

    def __init__(
        self,
        size: int,
        places: Mapping[str, Square],
        notation: Notation,
        survey: Callable[[Mapping[str, str]], Mapping[str, Survey]],
    ) -> None:
        self._size = size
        self._places = places
        self._notation = notation
        self._survey = survey
        # A mirador's middle is the top-right corner of the square that names it.
        self._middles: dict[str, XY] = {cell: (x + 1, -y - 1) for cell, (x, y) in places.items()}
        self._targets = [Target(cell, middle) for cell, middle in self._middles.items()]

    def draw(self, view: View) -> Scene:
        surveys = self._survey(view.stones)
        cuts = self._cuts(view)
        declarer = declarer_in(view)
        chain = chain_of(surveys[declarer]) if declarer else []
        scene = Scene(
            targets=list(self._targets),
            reach=1.3,
            numeral_size=1.1,
            legend="G is Green and B is Blue. A mirador's name is its bottom-left square.",
        )
        _add_grid(scene, self._size)
        if "reserves" in view.overlays:
            self._add_reserves(scene, surveys)
        if "cuts" in view.overlays:
            self._add_cutters(scene, surveys)
        self._add_links(scene, surveys, show_all="sight" in view.overlays)
        scene.shapes += [art.winning_line(self._ends_of(link), width=0.4) for link in chain]
        self._add_miradors(scene, view, chained={end for link in chain for end in link.ends})
        if cuts:
            self._add_broken_links(scene, cuts)
        if view.to_move:
            _add_preview(scene, view.to_move)
        add_controls(scene, surveys, cuts, view)
        return scene

    def draw_still(self, view: View) -> Scene:
        """The usual picture marks no legal step, and it needs the mover to show a challenge."""
        return self.draw(view)

    def _cuts(self, view: View) -> dict[Link, str]:
        """Each link that a challenge has broken, and the first placement that broke it."""
        declarer = declarer_in(view)
        challenge = view.last_turn if view.outcome else view.open_turn
        placed = self._notation.cells_of(challenge)
        if declarer is None or not placed:
            return {}
        declared = {cell: color for cell, color in view.stones.items() if cell not in placed}
        links = self._survey(declared)[declarer].links
        return {link: cell for cell in reversed(placed) for link in links if cell in link.cutters}

    def _ends_of(self, link: Link) -> tuple[XY, XY]:
        """The two ends of a link as it is drawn: along its row or column, or across a corner."""
        # For a side, only the coordinate along the link matters.
        size = self._size
        sides = {"left": (0, 0), "right": (size, 0), "bottom": (0, 0), "top": (0, -size)}
        first, second = (sides[end] if end in sides else self._middles[end] for end in link.ends)
        if not link.squares and not _reaches_a_side(link):
            return first, second
        first_x, first_y = first
        second_x, second_y = second
        if link.vertical:
            x = link.line + 0.5
            return (x, first_y), (x, second_y)
        y = -link.line - 0.5
        return (first_x, y), (second_x, y)

    def _add_reserves(self, scene: Scene, surveys: Mapping[str, Survey]) -> None:
        for color, survey in surveys.items():
            style = Style(color, role="reserve")
            sample = _emblem((0, 0), color, style, radius=0.3)
            scene.explain(f"Only {color.title()} can build here", sample)
            for cell in survey.reserves:
                scene.shapes.append(_emblem(self._middles[cell], color, style, radius=0.3))

    def _add_cutters(self, scene: Scene, surveys: Mapping[str, Survey]) -> None:
        """Mark the places that would cut a line between two miradors, though they may have two."""
        sample = _cross((0, 0), reach=0.25)
        scene.explain("An enemy here would cut a line between miradors", *sample)
        cutters: set[str] = set()
        for survey in surveys.values():
            for link in survey.links:
                if not _reaches_a_side(link):
                    cutters.update(link.cutters)
        for cell in sorted(cutters):
            scene.shapes += _cross(self._middles[cell], reach=0.22)

    def _add_links(self, scene: Scene, surveys: Mapping[str, Survey], *, show_all: bool) -> None:
        """A link is dashed while it can be cut.

        Nearly every mirador sees some side, so such a link is hidden until it is secure. With
        `show_all` it is faint instead.
        """
        scene.explain("A secure link", art.dash(_link_style("green", can_be_cut=False)))
        insecure = _link_style("green", can_be_cut=True)
        scene.explain("A link that can still be cut", art.dash(insecure))
        if show_all:
            faint = _link_style("green", can_be_cut=True, is_faint=True)
            scene.explain("A view of a side that can be cut", art.dash(faint))
        for color, survey in surveys.items():
            for link in survey.links:
                can_be_cut = bool(link.cutters)
                is_faint = can_be_cut and _reaches_a_side(link)
                if show_all or not is_faint:
                    style = _link_style(color, can_be_cut=can_be_cut, is_faint=is_faint)
                    scene.shapes.append(Path(self._ends_of(link), style))

    def _add_miradors(self, scene: Scene, view: View, chained: Collection[str]) -> None:
        """Draw every mirador. Those that are `chained` in a declared chain have a halo."""
        for cell, color in view.stones.items():
            middle = self._middles[cell]
            scene.spots[cell] = middle
            if cell in chained:
                scene.shapes.append(Box(middle, (2.4, 2.4), _CHAIN_HALO, rounding=0.4))
            scene.shapes += _tower(middle, color)
            letter = _LETTERS[color]
            text = f"{letter}*{letter}" if cell in view.last else letter * 3
            x, y = self._places[cell]
            for row in (y, y + 1):
                scene.glyphs.append(Glyph(-row, 2 * x, text, color, marked=cell in chained))
        scene.shapes += [art.last_mark(self._middles[cell], radius=0.3) for cell in view.last]

    def _add_broken_links(self, scene: Scene, cuts: Mapping[Link, str]) -> None:
        """Each line that the challenge has cut runs on through the ringed mirador that cut it."""
        meaning = "A line that the challenge cut, at the ringed mirador"
        scene.explain(meaning, art.dash(_BROKEN_LINK))
        scene.shapes += [Path(self._ends_of(link), _BROKEN_LINK) for link in cuts]
        for cell in sorted(set(cuts.values())):
            scene.shapes.append(Box(self._middles[cell], (2.3, 2.3), _CUTTER_RING, rounding=0.4))


def _reaches_a_side(link: Link) -> bool:
    return any(end in SIDE_NAMES for end in link.ends)


def _link_style(color: str, *, can_be_cut: bool, is_faint: bool = False) -> Style:
    opacity = 0.3 if is_faint else 0.6
    return Style(stroke=color, width=0.16, opacity=opacity, dashed=can_be_cut, role="sight")


def _emblem(at: XY, color: str, style: Style, radius: float) -> Shape:
    """Green's emblem is round and Blue's is a diamond, so that hue is not the only sign."""
    if color == "green":
        return Disc(at, radius, style)
    x, y = at
    reach = 1.2 * radius
    corners = ((x, y - reach), (x + reach, y), (x, y + reach), (x - reach, y))
    return Path(corners, style, closed=True)


def _tower(at: XY, color: str, opacity: float = 1.0) -> list[Shape]:
    walls = Style(color, stroke=f"{color}-edge", width=0.07, opacity=opacity, role="stone")
    turret = Style(stroke="white", width=0.13, opacity=0.85 * opacity, role="emblem")
    return [Box(at, (1.94, 1.94), walls, rounding=0.22), _emblem(at, color, turret, radius=0.48)]


def _cross(at: XY, reach: float) -> list[Shape]:
    x, y = at
    return [
        Path(((x - reach, y - reach), (x + reach, y + reach)), _CUT_MARK),
        Path(((x - reach, y + reach), (x + reach, y - reach)), _CUT_MARK),
    ]


def _add_grid(scene: Scene, size: int) -> None:
    """Draw the squares, and label each row and column in which a mirador's name can lie.

    On the terminal a square is two characters wide.
    """
    scene.shapes.append(Box((size / 2, -size / 2), (size, size), _PAPER, rounding=0.12))
    for index in range(1, size):
        scene.shapes.append(Path(((index, 0), (index, -size)), _GRID_LINE))
        scene.shapes.append(Path(((0, -index), (size, -index)), _GRID_LINE))
    # The lettering grows with the board, so that it can be read on a phone.
    lettering = min(max(0.58, size / 32), 0.85)
    for index in range(size - 1):
        letter = COLUMNS[index]
        number = str(index + 1)
        scene.shapes.append(Label((index + 0.5, 0.55), letter, lettering, style=art.COORDINATE))
        scene.shapes.append(
            Label((-0.66, -index - 0.5), number, 0.95 * lettering, style=art.COORDINATE)
        )
        scene.glyphs.append(Glyph(row=1, column=2 * index, text=letter, paint="muted"))
        scene.glyphs.append(Glyph(row=-index, column=-3, text=number.rjust(2), paint="muted"))
    dots = " ".join("." * size)
    scene.glyphs += [Glyph(row=-row, column=0, text=dots, paint="muted") for row in range(size)]
    scene.frame([(-1.1, 0.95), (size, -size)], margin=0.2)


def _add_preview(scene: Scene, color: str) -> None:
    """The mirador under the pointer shows the start of its four lines of sight."""
    ray = Style(stroke=color, width=0.09, opacity=0.45, dashed=True)
    for offset in (-0.5, 0.5):
        scene.preview.append(Path(((-4, offset), (4, offset)), ray))
        scene.preview.append(Path(((offset, -4), (offset, 4)), ray))
    scene.preview += _tower((0, 0), color, opacity=0.65)
