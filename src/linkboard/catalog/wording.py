"""The part of a ruleset that speaks to players: the goals, the refusals and the result."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from linkboard.core.errors import quoted
from linkboard.core.spec import GameInfo
from linkboard.core.view import View


class Wording(ABC):
    """What is said about one game with these options. A game must give `goals` and `brief_rules`.

    Nothing here decides anything. The compiled rules judge a step first, and are then explained.
    """

    late_swap = "swap is only allowed as the whole second turn"
    """Why `swap` is refused, in a game that has the pie rule."""
    board_name = ""
    """In a game with many boards, which board this is, to follow the word "on"."""
    board_credit = ""
    """In a game with many boards, a sentence on where this board comes from."""

    def __init__(self, info: GameInfo, options: Mapping[str, str], cells: Sequence[str]) -> None:
        self.info = info
        self.options = options
        self.cells = cells

    @property
    @abstractmethod
    def goals(self) -> tuple[str, str]:
        """What each colour must do to win, to follow the words "Black must"."""

    @property
    @abstractmethod
    def brief_rules(self) -> str:
        """Enough to play on paper with these options, in a few lines, without the pie rule."""

    def no_such_cell(self, text: str) -> str:
        """The message for a name that is neither a cell nor a word."""
        example = self.cells[len(self.cells) // 2]
        return f"{quoted(text)} is not a cell of this board; cells have names such as {example}"

    def why_illegal(self, view: View, step: str) -> str:
        """Why the rules refuse a step that has a code, in a game that is not over."""
        if step in view.stones:
            return f"{step} is already {view.stones[step].title()}'s"
        return f"{step} is not a move in {self.info.title} with these options"

    def why_illegal_at(self, position: Any, view: View, step: str) -> str:
        """The same, for a game that needs more of the position than its view shows."""
        return self.why_illegal(view, step)

    def explain_outcome(self, get_view: Callable[[], View]) -> str:
        """What decided a finished game, in sentences, or nothing if its `Reason` says enough.

        A view is slow to make, so it is made only for a game that calls `get_view`.
        """
        return ""

    def note_on(self, position: Any) -> str:
        """What the stones do not show, unless the game's picture works that out for itself."""
        return ""


def spoken_list(items: Sequence[str]) -> str:
    """Items as a sentence lists them: `a1, b2 and c3`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"
