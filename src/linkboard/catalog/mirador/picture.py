"""The picture of a Mirador position."""

from collections.abc import Mapping

from linkboard.catalog import art
from linkboard.catalog.mirador.names import COLUMNS, DECLARING, Square
from linkboard.catalog.mirador.survey import SIDE_NAMES
from linkboard.core.scene import (
    XY,
    Action,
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
from linkboard.core.view import Link, Survey, View

_SYMBOLS = {"green": "G", "blue": "B"}


def _middle(square: Square) -> XY:
    """The centre of the mirador on a place."""
    return square[0] + 1, -square[1] - 1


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


def _add_places(
    scene: Scene, places: Mapping[str, Square], color: str, survey: Survey, view: View
) -> None:
    """Mark a colour's reserves, and the places that would part two of its miradors."""
    for cell in survey.reserves if "reserves" in view.overlays else ():
        scene.shapes.append(
            _emblem(_middle(places[cell]), color, Style(color, role="reserve"), 0.3)
        )
    inner = (link for link in survey.links if not set(link.ends) & set(SIDE_NAMES))
    for cell in (
        sorted({cell for link in inner for cell in link.cutters}) if "cuts" in view.overlays else ()
    ):
        (x, y), style = _middle(places[cell]), Style(stroke="accent", width=0.1, role="cut")
        scene.shapes += [
            Path(((x - 0.22, y - up), (x + 0.22, y + up)), style) for up in (0.22, -0.22)
        ]


def _add_controls(scene: Scene, view: View) -> None:
    if view.phase == "challenge":
        scene.actions.append(Action("end", "End the challenge"))
    elif view.to_move:
        can_place = "pass" not in view.legal
        first = Action(DECLARING, "Place and declare") if can_place else Action("pass", "Pass")
        scene.actions += [first, Action("declare", "Declare now")]
    if view.to_move:
        ray = Style(stroke=view.to_move, width=0.09, opacity=0.45, dashed=True)
        for offset in (-0.5, 0.5):
            scene.preview += [
                Path(((-4, offset), (4, offset)), ray),
                Path(((offset, -4), (offset, 4)), ray),
            ]
        scene.preview += _tower((0, 0), view.to_move, 0.65)


def _declarer(view: View) -> str | None:
    if view.phase == "challenge":
        return "green" if view.to_move == "blue" else "blue"
    return view.winner if view.outcome and view.outcome.reason == "connection" else None


def draw(
    size: int, places: Mapping[str, Square], surveys: Mapping[str, Survey], view: View
) -> Scene:
    """A link is dashed while it can be cut, and to a side it shows only once it cannot."""
    scene = Scene(
        reach=1.3,
        numeral_size=1.1,
        legend="G is Green and B is Blue. A mirador's name is its bottom-left square.",
    )
    _add_grid(scene, size)
    for color, survey in surveys.items():
        _add_places(scene, places, color, survey, view)
    for color, survey in surveys.items():
        for link in survey.links:
            is_faint = bool(link.cutters and set(link.ends) & set(SIDE_NAMES))
            if not is_faint or "sight" in view.overlays:
                style = Style(
                    None, color, 0.16, 0.3 if is_faint else 0.6, bool(link.cutters), "sight"
                )
                scene.shapes.append(Path(_course(link, places, size), style))
    declarer = _declarer(view)
    chain = [link for link in surveys[declarer].links if link.in_best_chain] if declarer else []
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
    scene.targets = [Target(cell, _middle(square)) for cell, square in places.items()]
    if declarer and view.to_move:
        state = (
            "A chain still stands: cut it" if chain else "No chain stands: end the challenge to win"
        )
        scene.note = f"{declarer.title()} has declared. Place as many as you like. {state}."
    _add_controls(scene, view)
    return scene
