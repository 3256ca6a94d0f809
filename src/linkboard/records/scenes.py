"""A position's scene as a file shows it: with the overlays asked for, and numbered stones."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from linkboard.core.errors import LinkboardError
from linkboard.core.scene import Disc, Label, Path, Scene, Style
from linkboard.core.spec import unknown
from linkboard.game.game import Game, ruleset_of, still_scene_of, view_of

# These two are shares of a scene's numeral size.
_BACKING_RADIUS = 0.72
_THREE_DIGIT_SIZE = 0.78


def checked_overlays(game: Game, overlays: Iterable[str]) -> list[str]:
    """The names as a list. One that the game does not have is refused."""
    ruleset = ruleset_of(game)
    chosen = [overlays] if isinstance(overlays, str) else list(overlays)
    for name in chosen:
        if name not in ruleset.picture.overlays:
            raise LinkboardError(
                unknown(f"an overlay of {ruleset.info.title}", str(name), ruleset.picture.overlays)
            )
    return chosen


def _turn_of_each_cell(game: Game) -> dict[str, int]:
    """After a capture a cell may be played again, and then the later turn counts."""
    notation = ruleset_of(game).notation
    turn_of_cell = {}
    for number, turn in enumerate(game.turns, 1):
        for step in turn:
            if cell := notation.cell_of(step):
                turn_of_cell[cell] = number
    return turn_of_cell


def _number_stones(scene: Scene, game: Game, *, in_grey: bool = False, first_turn: int = 1) -> None:
    """Write on each stone the turn that placed it, in place of the other marks on stones."""
    scene.shapes = [shape for shape in scene.shapes if shape.style.role not in ("last", "emblem")]
    on_result_lines = {
        point
        for shape in scene.shapes
        if isinstance(shape, Path) and shape.style.role in ("win", "other-loop")
        for point in shape.points
    }
    pale_colors = ("white", "green") if in_grey else ("white",)
    stones = game.stones
    for cell, number in _turn_of_each_cell(game).items():
        if number < first_turn or cell not in scene.spots:
            continue
        center = scene.spots[cell]
        color = stones[cell]
        size = scene.numeral_size
        if center in on_result_lines:
            # A disc of the stone's own colour keeps the line from running through the number.
            scene.shapes.append(Disc(center, _BACKING_RADIUS * size, Style(color)))
        if number >= 100:
            size *= _THREE_DIGIT_SIZE
        ink = Style("black" if color in pale_colors else "white", role="number")
        scene.shapes.append(Label(center, str(number), size, ink, bold=True))


def diagram_of(
    game: Game, overlays: Collection[str] = (), *, in_grey: bool = False, first_turn: int = 1
) -> Scene:
    """The whole game in one picture: every cell in sight, and each stone with its turn's number.

    Stones that were placed before `first_turn` have no number.
    """
    scene = ruleset_of(game).picture.draw_flat(replace(view_of(game), overlays=overlays))
    _number_stones(scene, game, in_grey=in_grey, first_turn=first_turn)
    return scene


def scene_for_screen(game: Game, overlays: Collection[str], *, numbers: bool) -> Scene:
    """The position as its players saw it, with no step on offer."""
    scene = still_scene_of(game, overlays)
    if numbers:
        _number_stones(scene, game)
    return scene
