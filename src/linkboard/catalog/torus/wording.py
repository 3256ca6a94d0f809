"""What is said to the players of the torus game."""

from collections.abc import Callable, Mapping

from linkboard.boards.torus import Torus
from linkboard.catalog.torus import INFO
from linkboard.catalog.torus.result import result_of
from linkboard.catalog.wording import Wording
from linkboard.core.view import View

_BOARD = (
    "Each edge of the board is glued to the opposite one, and the grey rim repeats the "
    "cells across each seam. A loop is a chain that goes round the board and meets itself."
)


class TorusWording(Wording):
    """Each of the three forms of the rules has its own words."""

    def __init__(self, options: Mapping[str, str], board: Torus) -> None:
        super().__init__(INFO, options, tuple(board.places))
        self._board = board
        self._chicken = options["rules"] == "chicken"
        self._decisive = options["rules"] == "decisive"
        if self._decisive:
            self.board_credit = "The decisive rules are our variant, and not his."

    @property
    def goals(self) -> tuple[str, str]:
        if self._chicken:
            return "close an upright loop ↕", "close a loop on either slant, ⤡ or ⤢"
        if self._decisive:
            return (
                "close a loop ⤡, or a loop ↕ that crosses no slanted seam",
                "stop both of White's loops",
            )
        or_west = "or else the most westerly ↕ that crosses no slanted seam"
        return f"close a loop ⤡, {or_west}", f"close a loop ⤢, {or_west}"

    @property
    def brief_rules(self) -> str:
        if self._chicken:
            return (
                f"{_BOARD} The players in turn add a white stone, until one takes White instead. "
                "Black then moves, and they take turns to mark one cell. White wins with a loop "
                "from north to south, and Black with one on either slant. Otherwise it is a draw."
            )
        if self._decisive:
            return (
                f"{_BOARD} White starts, and the players take turns to mark one cell. White wins "
                "with a loop from north-west to south-east, or with a north–south loop that "
                "crosses only the top seam. Otherwise Black wins."
            )
        return (
            f"{_BOARD} White starts, and the players take turns to mark one cell. White wins with "
            "a loop from north-west to south-east. If White has none, Black wins with one from "
            "north-east to south-west. Failing both, the most westerly north–south loop that "
            "crosses only the top seam wins. Otherwise it is a draw."
        )

    def why_illegal(self, view: View, step: str) -> str:
        if step == "take" and self._chicken:
            return "the contract is over: White has been taken"
        return super().why_illegal(view, step)

    def explain_outcome(self, get_view: Callable[[], View]) -> str:
        return result_of(self._board, get_view(), self.options["rules"]).words
