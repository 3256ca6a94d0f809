"""The first stage of a hint: the idea behind the engine's step."""

from linkboard.coach.examiner import Score
from linkboard.coach.remarks import joined, remarks_on
from linkboard.coach.threats import chance_in
from linkboard.engine.findings import Analysis
from linkboard.game.game import Game, ruleset_of, scene_of
from linkboard.game.navigation import turns_in


def _whereabouts(game: Game, cell: str) -> str:
    """The ninth of the picture that a cell lies in, or nothing if the picture does not have it."""
    scene = scene_of(game)
    left, top, width, height = scene.bounds
    # A picture that repeats a cell has the cell itself last, on top of its copies.
    centers = {target.step: target.center for target in scene.targets}
    if cell not in centers:
        return ""
    x, y = centers[cell]
    row = ("top", "", "bottom")[int(3 * (y - top) / height)]
    column = ("left", "", "right")[int(3 * (x - left) / width)]
    return f"{row} {column}".strip() or "middle"


def idea_of(game: Game, found: Analysis) -> str:
    """A hint that stops short of the engine's best step."""
    chance = chance_in(game)
    if chance and chance.is_immediate:
        return "You can win at once."
    cell = ruleset_of(game).notation.cell_of(found.best)
    if cell is None:
        return ""
    lines = (line.steps for line in found.lines if line.steps[0] == found.best)
    turn = turns_in(game, next(lines, [found.best]))[0]
    is_won = Score(found.value, found.proven).is_win
    subject = "A winning move" if is_won else "The engine's choice"
    if remarks := joined(remarks_on(game, turn, names_step=False)):
        return f"{subject} {remarks}."
    part = _whereabouts(game, cell)
    return part and f"{subject} lies toward the {part} of the board."
