"""The picture of a Mirador position."""

from collections.abc import Mapping

from linkboard.boards import art
from linkboard.boards.geometry import COLUMNS
from linkboard.catalog.mirador.controls import chain_of, declarer_in
from linkboard.catalog.mirador.names import Square
from linkboard.catalog.mirador.survey import SIDE_NAMES, Link, Survey
from linkboard.core.scene import (
    XY,
    Box,
    Disc,
    Glyph,
    Label,
    Path,
    Scene,
    Shape,
    Style,
    Target,
)
from linkboard.core.view import View

_SYMBOLS = {"green": "G", "blue": "B"}


def _middle(square: Square) -> XY:
    """The centre of the mirador on a place."""
    return square[0] + 1, -square[1] - 1


@art.remembered
def _target(cell: str, square: Square) -> Target:
    return Target(cell, _middle(square))


def _emblem(at: XY, color: str, style: Style, radius: float) -> Shape:
    """Green's is round and Blue's is a diamond, so that hue is not the only sign."""
    if color == "green":
        return Disc(at, radius, style)
    (x, y), reach = at, 1.2 * radius
    return Path(
        ((x, y - reach), (x + reach, y), (x, y + reach), (x - reach, y)), style, closed=True
    )


def _tower(at: XY, color: str, opacity: float = 1.0) -> list[Shape]:
    body = Box(at, (1.94, 1.94), Style(color, f"{color}-edge", 0.07, opacity, role="stone"), 0.22)
    turret = Style(stroke="white", width=0.13, opacity=0.85 * opacity, role="emblem")
    return [body, _emblem(at, color, turret, 0.48)]


def _add_grid(scene: Scene, size: int) -> None:
    scene.shapes.append(Box((size / 2, -size / 2), (size, size), Style("paper", "line", 0.1), 0.12))
    rule = Style(stroke="line", width=0.035, opacity=0.6)
    for index in range(1, size):
        scene.shapes.append(Path(((index, 0), (index, -size)), rule))
        scene.shapes.append(Path(((0, -index), (size, -index)), rule))
    for index in range(size - 1):
        scene.shapes.append(Label((index + 0.5, 0.6), COLUMNS[index], 0.58, art.COORDINATE))
        scene.shapes.append(Label((-0.65, -index - 0.5), str(index + 1), 0.55, art.COORDINATE))
        scene.glyphs.append(Glyph(1, 2 * index, COLUMNS[index], "muted"))
        scene.glyphs.append(Glyph(-index, -3, f"{index + 1:>2}", "muted"))
    scene.glyphs += [Glyph(-row, 0, " ".join("." * size), "muted") for row in range(size)]
    scene.frame([(-0.9, 0.8), (size, -size)], 0.35)


def _course(link: Link, places: Mapping[str, Square], size: int) -> tuple[XY, XY]:
    """Where a link is drawn: along its row or column, or across a corner."""
    sides = dict(zip(SIDE_NAMES, ((0, 0), (size, 0), (0, 0), (0, -size)), strict=True))
    first, second = (sides.get(end) or _middle(places[end]) for end in link.ends)
    if not link.squares and not sides.keys() & link.ends:
        return first, second
    if link.vertical:
        return (link.line + 0.5, first[1]), (link.line + 0.5, second[1])
    return (first[0], -link.line - 0.5), (second[0], -link.line - 0.5)


def _cross(at: XY, reach: float, style: Style) -> list[Shape]:
    x, y = at
    return [Path(((x - reach, y - up), (x + reach, y + up)), style) for up in (reach, -reach)]


def _add_reserves(
    scene: Scene, places: Mapping[str, Square], surveys: Mapping[str, Survey]
) -> None:
    for color, survey in surveys.items():
        style = Style(color, role="reserve")
        scene.explain(f"Only {color.title()} can build here", _emblem((0, 0), color, style, 0.3))
        scene.shapes += [_emblem(_middle(places[at]), color, style, 0.3) for at in survey.reserves]


def _add_cutters(scene: Scene, places: Mapping[str, Square], surveys: Mapping[str, Survey]) -> None:
    """Mark the places that would cut a line. Two miradors may see each other along two."""
    style = Style(stroke="accent", width=0.1, role="cut")
    scene.explain("An enemy here would cut a line between miradors", *_cross((0, 0), 0.25, style))
    links = (link for survey in surveys.values() for link in survey.links)
    inner = (link for link in links if not set(link.ends) & set(SIDE_NAMES))
    for cell in sorted({cell for link in inner for cell in link.cutters}):
        scene.shapes += _cross(_middle(places[cell]), 0.22, style)


def _sight(color: str, can_be_cut: bool, is_faint: bool = False) -> Style:
    return Style(None, color, 0.16, 0.3 if is_faint else 0.6, can_be_cut, "sight")


def _add_links(
    scene: Scene, size: int, places: Mapping[str, Square], surveys: Mapping[str, Survey], view: View
) -> None:
    """A link is dashed while it can be cut, and to a side it shows only once it cannot."""
    scene.explain("A secure link", art.dash(_sight("green", False)))
    scene.explain("A link that can still be cut", art.dash(_sight("green", True)))
    if "sight" in view.overlays:
        scene.explain("A view of a side that can be cut", art.dash(_sight("green", True, True)))
    for color, survey in surveys.items():
        for link in survey.links:
            is_faint = bool(link.cutters and set(link.ends) & set(SIDE_NAMES))
            if not is_faint or "sight" in view.overlays:
                style = _sight(color, bool(link.cutters), is_faint)
                scene.shapes.append(Path(_course(link, places, size), style))


def _add_broken_links(
    scene: Scene, size: int, places: Mapping[str, Square], cuts: Mapping[Link, str]
) -> None:
    """Each line that the challenge has cut runs on through the ringed mirador that cut it."""
    line = Style(stroke="accent", width=0.2, opacity=0.85, dashed=True, role="broken")
    ring = Style(stroke="accent", width=0.2, role="cutter")
    scene.explain("A line that the challenge cut, at the ringed mirador", art.dash(line))
    scene.shapes += [Path(_course(link, places, size), line) for link in cuts]
    cutters = sorted(set(cuts.values()))
    scene.shapes += [Box(_middle(places[cell]), (2.3, 2.3), ring, 0.4) for cell in cutters]


def _add_preview(scene: Scene, color: str) -> None:
    ray = Style(stroke=color, width=0.09, opacity=0.45, dashed=True)
    for offset in (-0.5, 0.5):
        scene.preview += [
            Path(((-4, offset), (4, offset)), ray),
            Path(((offset, -4), (offset, 4)), ray),
        ]
    scene.preview += _tower((0, 0), color, 0.65)


def draw(
    size: int,
    places: Mapping[str, Square],
    surveys: Mapping[str, Survey],
    cuts: Mapping[Link, str],
    view: View,
) -> Scene:
    """The board and its miradors, with a declared chain for as long as it stands."""
    scene = Scene(
        reach=1.3,
        numeral_size=1.1,
        legend="G is Green and B is Blue. A mirador's name is its bottom-left square.",
    )
    _add_grid(scene, size)
    if "reserves" in view.overlays:
        _add_reserves(scene, places, surveys)
    if "cuts" in view.overlays:
        _add_cutters(scene, places, surveys)
    _add_links(scene, size, places, surveys, view)
    declarer = declarer_in(view)
    chain = chain_of(surveys[declarer]) if declarer else []
    chained = {end for link in chain for end in link.ends}
    scene.shapes += [art.winning_line(_course(link, places, size), 0.4) for link in chain]
    for cell, color in view.stones.items():
        (x, y), at = places[cell], _middle(places[cell])
        if cell in chained:
            scene.shapes.append(Box(at, (2.4, 2.4), Style("win", role="win"), 0.4))
        scene.shapes += _tower(at, color)
        letter = _SYMBOLS[color]
        text = f"{letter}*{letter}" if cell in view.last else letter * 3
        scene.glyphs += [Glyph(-y - up, 2 * x, text, color, cell in chained) for up in (0, 1)]
    scene.shapes += [art.last_mark(_middle(places[cell]), 0.3) for cell in view.last]
    scene.spots = {cell: _middle(places[cell]) for cell in view.stones}
    scene.targets = [_target(cell, square) for cell, square in places.items()]
    if cuts:
        _add_broken_links(scene, size, places, cuts)
    if view.to_move:
        _add_preview(scene, view.to_move)
    return scene
