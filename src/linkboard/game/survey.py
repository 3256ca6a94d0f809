"""`survey`: Mirador's lines of sight and reserves as data."""

from linkboard.core.errors import LinkboardError
from linkboard.core.view import Survey
from linkboard.game.game import Game, ruleset_of


def survey(game: Game) -> dict[str, Survey]:
    """Each colour's links, with the placements that can still cut them, and its reserves."""
    ruleset = ruleset_of(game)
    found = ruleset.survey(game.stones)
    if found is None:
        raise LinkboardError(f"{ruleset.info.title} has no lines of sight to survey")
    return found
