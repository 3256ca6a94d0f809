"""The other pie rule, in which the first stone changes colour and is mirrored.

That is the same game as ours, once every later move is mirrored and recoloured too.
"""

from dataclasses import dataclass

from linkboard.game.game import Game, ruleset_of

SWAP_SIDES, SWAP_PIECES = "swap-sides", "swap-pieces"


@dataclass
class Mirror:
    """Translates between our game and another program's, in either direction."""

    game: Game
    on: bool = False

    @property
    def is_possible(self) -> bool:
        """Whether the game has such a mirror."""
        return bool(ruleset_of(self.game).notation.mirrored_cells)

    @property
    def caution(self) -> str:
        """For a refusal, which names our cells and colours."""
        return " (the board is mirrored after swap-pieces)" * self.on

    def step(self, step: str) -> str:
        """The same step, as the other side names it."""
        return ruleset_of(self.game).notation.mirrored_cells.get(step, step) if self.on else step

    def color(self, color: int) -> int:
        """The same colour, 0 for the starter's, as the other side numbers it."""
        return color ^ self.on
