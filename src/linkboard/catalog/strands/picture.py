"""The picture of a Strands or Tangle position."""

from collections.abc import Mapping

from linkboard.boards import art
from linkboard.boards.hexagonal import NUMBERED_PITCH, Hexagons
from linkboard.catalog.strands.result import decider_of, groups_of
from linkboard.core.hexes import Axial, center
from linkboard.core.scene import Label, Path, Scene, Style
from linkboard.core.view import Board, View

_SIZES_SHOWN = 4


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
    """A result names the sizes that decided it, so it needs no note."""
    if view.open_turn or view.outcome or not view.stones:
        return ""
    sizes = (
        ", ".join(str(len(group)) for group in groups_of(board, view, color)[:_SIZES_SHOWN])
        for color in ("black", "white")
    )
    return "Largest groups: Black {}; White {}.".format(*(text or "none" for text in sizes))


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
        for group in groups_of(board, view, color):
            at = scene.spots[min(group, key=view.last.__contains__)]
            scene.shapes.append(Label(at, str(len(group)), 0.38, Style(ink, role="emblem"), True))


def draw(geometry: Hexagons, board: Board, view: View) -> Scene:
    """Cells are shaded by number. Within a turn, those that it cannot cover fade."""
    scene, places = Scene(note=_note(board, view), prompt=_prompt(board, view)), geometry.places
    number = Label((0, 0), "3", 0.6, Style("cell-ink"), True)
    meaning = "Bold: how many such cells a turn covers. Beneath: the cell's name"
    scene.explain(meaning, art.hexagon((0, 0), Style("tone-3"), 0.85), number)
    geometry.add_numbered_cells(scene, view, bool(view.open_turn) or view.phase == "opening")
    if "beams" in view.overlays:
        _add_beams(scene, places, board)
    if "groups" in view.overlays:
        _add_bonds(scene, places, board, view)
    art.add_stones(scene, places, view)
    decider = decider_of(board, view)
    group = decider.winners if decider else []
    art.add_win(scene, {cell: center(places[cell]) for cell in group})
    art.add_last_marks(scene, places, view)
    if "groups" in view.overlays:
        _add_sizes(scene, board, view)
    scene.frame(map(center, places.values()), 0.7)
    scene.glyphs += art.stone_glyphs(places, view, group, NUMBERED_PITCH, lines=2)
    return scene
