"""The picture of a Strands or Tangle position."""

import itertools
from collections.abc import Mapping

from linkboard.catalog import art
from linkboard.core.graphs import groups
from linkboard.core.hexes import Axial, center
from linkboard.core.scene import Disc, Label, Path, Scene, Style
from linkboard.core.view import Board, View

_PITCH = 6
_SIZES_SHOWN = 4
# Tangle's board sprawls, so on a phone its cells are small. Its names are short enough to be large.
_TANGLE_NAME_SIZE = 0.48


def _groups_of(board: Board, view: View, color: str) -> list[list[str]]:
    return groups(view.cells_of(color), board.neighbours.__getitem__)


def _deciding_group(board: Board, view: View) -> list[str]:
    """The winner's first group, by size, that the loser cannot match."""
    if view.winner is None:
        return []
    loser = "white" if view.winner == "black" else "black"
    ranked = (_groups_of(board, view, color) for color in (view.winner, loser))
    pairs = itertools.zip_longest(*ranked, fillvalue=list[str]())
    return next(won for won, lost in pairs if len(won) != len(lost))


def _prompt(board: Board, view: View) -> str:
    if view.phase == "opening":
        return "Open with one stone on a 2."
    if view.open_turn:
        number = board.numbers[view.open_turn[0]]
        left = min(number - len(view.open_turn), sum(step != "end" for step in view.legal))
        stones = "stone" if left == 1 else "stones"
        return f"{left} more {stones} this turn, on cells numbered {number}."
    if not view.stones:
        return "A turn's first stone picks a number: cover that many cells with that number."
    return ""


def _note(board: Board, view: View) -> str:
    if view.open_turn or not view.stones:
        return ""
    sizes = (
        ", ".join(str(len(group)) for group in _groups_of(board, view, color)[:_SIZES_SHOWN])
        for color in ("black", "white")
    )
    return "Largest groups: Black {}; White {}.".format(*(text or "none" for text in sizes))


@art.remembered
def _lettering(cell: str, place: Axial, number: int, shut: bool) -> tuple[Label, Label]:
    (x, y), ink = center(place), Style("cell-ink", opacity=0.4 if shut else 1)
    name = Style("cell-ink", opacity=0.3 if shut else 0.85, role="name")
    size = _TANGLE_NAME_SIZE if cell.isdigit() else art.NAME_SIZE
    return Label((x, y - 0.23), str(number), 0.44, ink, True), Label(
        (x, y + 0.19), cell, size, name
    )


def _add_cell(scene: Scene, cell: str, place: Axial, number: int, view: View) -> None:
    x, y = center(place)
    limited = bool(view.open_turn) or view.phase == "opening"
    empty = cell not in view.stones
    shut = limited and empty and cell not in view.legal
    scene.shapes.append(art.hexagon((x, y), Style(f"tone-{number}", "line", 0.035)))
    if shut:
        scene.shapes.append(art.hexagon((x, y), Style("paper", opacity=0.5)))
    if limited and empty and not shut:
        scene.shapes.append(Disc((x, y), 0.46, Style("open", "open-ink", 0.045, role="open")))
    if empty:
        scene.shapes += _lettering(cell, place, number, shut)
        mark = f"[{number}]" if cell in view.legal else f" {number} "
        scene.glyphs.append(art.glyph_at(place, mark, "muted" if shut else "ink", _PITCH, (0, 2)))
        scene.glyphs.append(art.glyph_at(place, cell, "muted", _PITCH, (1, 2)))


def _add_beams(scene: Scene, places: Mapping[str, Axial], board: Board) -> None:
    """The China Labyrinth's beams cross from each cell to its neighbours."""
    style = Style(stroke="cell-ink", width=0.09, opacity=0.55, role="beam")
    scene.explain("A beam: these two cells touch", art.dash(style))
    for one, other in art.touching_pairs(board, places):
        ends = center(places[one]), center(places[other])
        scene.shapes.append(Path((art.between(*ends, 0.36), art.between(*ends, 0.64)), style))


def _add_bonds(scene: Scene, places: Mapping[str, Axial], board: Board, view: View) -> None:
    """Join touching stones of one colour, so that each group reads as one shape."""
    for color in ("black", "white"):
        pairs = [
            (center(places[a]), center(places[b]))
            for a, b in art.touching_pairs(board, view.cells_of(color))
        ]
        for paint, width in ((f"{color}-edge", 0.5), (color, 0.44)):
            scene.shapes += [
                Path(pair, Style(stroke=paint, width=width, role="bond")) for pair in pairs
            ]


def _add_sizes(scene: Scene, board: Board, view: View) -> None:
    sample = Label((0, 0), "5", 0.55, Style("white"), True)
    scene.explain("The stones in a group", art.stone((0, 0), "black"), sample)
    for color, ink in (("black", "white"), ("white", "black")):
        for group in _groups_of(board, view, color):
            at = scene.spots[min(group, key=view.last.__contains__)]
            scene.shapes.append(Label(at, str(len(group)), 0.38, Style(ink, role="emblem"), True))


def draw(places: Mapping[str, Axial], board: Board, view: View) -> Scene:
    """Cells are shaded by number. Within a turn, those that it cannot cover fade."""
    scene = Scene(note=_note(board, view), prompt=_prompt(board, view))
    scene.legend += " An empty cell shows its number, in [ ] if it is open, over its name."
    number = Label((0, 0), "3", 0.6, Style("cell-ink"), True)
    meaning = "Bold: how many such cells a turn covers. Beneath: the cell's name"
    scene.explain(meaning, art.hexagon((0, 0), Style("tone-3"), 0.85), number)
    for cell, place in places.items():
        _add_cell(scene, cell, place, board.numbers[cell], view)
    if "beams" in view.overlays:
        _add_beams(scene, places, board)
    if "groups" in view.overlays:
        _add_bonds(scene, places, board, view)
    art.add_stones(scene, places, view)
    group = _deciding_group(board, view)
    ring = Style(stroke="win", width=0.1, role="win")
    scene.shapes += [Disc(center(places[cell]), 0.41, ring) for cell in group]
    art.add_last_marks(scene, places, view)
    if "groups" in view.overlays:
        _add_sizes(scene, board, view)
    scene.frame(map(center, places.values()), 0.7)
    scene.glyphs += art.stone_glyphs(places, view, group, _PITCH, lines=2)
    return scene
