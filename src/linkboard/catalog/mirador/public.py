"""The public function `linkboard.survey`.

It takes a `Game`, so it is the only module of the catalog that imports from a layer above.
"""

from linkboard.catalog.mirador.ruleset import Mirador
from linkboard.catalog.mirador.survey import Survey
from linkboard.core.errors import LinkboardError
from linkboard.game.game import Game, ruleset_of


def survey(game: Game) -> dict[str, Survey]:
    """Each colour's links, with the placements that can still cut them, and its reserves."""
    ruleset = ruleset_of(game)
    if not isinstance(ruleset, Mirador):
        raise LinkboardError(f"{ruleset.info.title} has no lines of sight to survey")
    return ruleset.survey(game.stones)
