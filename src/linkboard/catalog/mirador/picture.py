"""The picture of a Mirador position."""

from collections.abc import Mapping, Sequence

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
from linkboard.core.view import Link, View

_SYMBOLS = {"green": "G", "blue": "B"}


def _middle(square: Square) -> XY:
    """The centre of the mirador on a place."""
    return square[0] + 1, -square[1] - 1


def _tower(at: XY, color: str, opacity: float = 1.0) -> list[Shape]:
    """Green's turret is round and Blue's is a diamond, so that hue is not the only sign."""
    x, y = at
    body = Box(at, (1.94, 1.94), Style(color, f"{color}-edge", 0.07, opacity, role="stone"), 0.22)
    turret = Style(stroke="white", width=0.13, opacity=0.85 * opacity)
    if color == "green":
        return [body, Disc(at, 0.48, turret)]
    diamond = ((x, y - 0.58), (x + 0.58, y), (x, y + 0.58), (x - 0.58, y))
    return [body, Path(diamond, turret, closed=True)]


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


def _add_controls(scene: Scene, view: View) -> None:
    if view.phase == "challenge":
        scene.actions.append(Action("end", "End the challenge"))
    elif view.to_move:
        can_place = "pass" not in view.legal
        first = Action(DECLARING, "Place and declare") if can_place else Action("pass", "Pass")
        scene.actions += [first, Action("declare", "Declare without placing")]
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
    size: int, places: Mapping[str, Square], links: Mapping[str, Sequence[Link]], view: View
) -> Scene:
    """A link is dashed while it can be cut, and to a side it shows only once it cannot."""
    scene = Scene(
        reach=1.3, legend="G is Green and B is Blue. A mirador's name is its bottom-left square."
    )
    _add_grid(scene, size)
    for color, own in links.items():
        for link in own:
            if not link.cutters or not set(link.ends) & set(SIDE_NAMES):
                style = Style(None, color, 0.16, 0.6, dashed=bool(link.cutters), role="sight")
                scene.shapes.append(Path(_course(link, places, size), style))
    declarer = _declarer(view)
    chain = [link for link in links[declarer] if link.in_best_chain] if declarer else []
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
    scene.targets = [Target(cell, _middle(square)) for cell, square in places.items()]
    if declarer and view.to_move:
        state = (
            "A chain still stands: cut it" if chain else "No chain stands: end the challenge to win"
        )
        scene.note = f"{declarer.title()} has declared. Place as many as you like. {state}."
    _add_controls(scene, view)
    return scene
