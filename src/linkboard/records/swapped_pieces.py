"""The two forms of Hex's pie rule, and the translation between them.

We swap sides: the first stone stays as it is, and the players exchange colours. Some programs
swap pieces: the players keep their colours, and the first stone changes colour and is mirrored.
The two give the same game, once every later move is mirrored and recoloured too.
"""

from dataclasses import dataclass

from linkboard.game.game import Game, ruleset_of

SWAP_SIDES = "swap-sides"
SWAP_PIECES = "swap-pieces"


@dataclass
class Mirror:
    """Translates steps and colours between our game and another program's, in either direction.

    Set `on` once the other program has swapped pieces. Until then nothing needs translating.
    """

    game: Game
    on: bool = False

    @property
    def is_possible(self) -> bool:
        """Whether the game's board can be mirrored, so that pieces can be swapped."""
        return bool(ruleset_of(self.game).notation.mirrored_cells)

    @property
    def caution(self) -> str:
        """Words to add to a refusal, because a refusal names our cells and not the file's."""
        return " (the board is mirrored after swap-pieces)" if self.on else ""

    def step(self, step: str) -> str:
        """The same step, as the other side names it."""
        if not self.on:
            return step
        return ruleset_of(self.game).notation.mirrored_cells.get(step, step)

    def color(self, color: int) -> int:
        """The same colour, 0 for the starter's, as the other side numbers it."""
        return 1 - color if self.on else color
