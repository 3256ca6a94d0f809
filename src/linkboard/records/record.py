"""A record: one game's tags, and its tree of turns with their comments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from linkboard.core.errors import BadRecord, quoted
from linkboard.core.view import Outcome
from linkboard.game.game import Game
from linkboard.game.takeback import rewound
from linkboard.records.lbr_syntax import RESULTS

MAX_TURNS = 100_000
EARLY_ENDINGS = ("resignation", "time", "forfeit", "agreement")


@dataclass(eq=False, repr=False)
class Turn:
    """One turn's steps, with `end` written out. The first of `children` is the main line."""

    steps: list[str] = field(default_factory=list)
    comment: str = ""
    mark: str = ""
    children: list["Turn"] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"Turn({self.steps}, {len(self.children)} children)"


@dataclass(eq=False)
class Record:
    """`start` is the game before any step, and `root` a turn of no steps that holds the tree.

    `ending` is a result that the board does not show, such as a resignation.
    """

    start: Game
    root: Turn = field(default_factory=Turn)
    tags: dict[str, str] = field(default_factory=dict)
    ending: Outcome | None = None

    def main_line(self) -> Iterator[Turn]:
        """The turns that were played."""
        turn = self.root
        while turn.children:
            turn = turn.children[0]
            yield turn

    @property
    def game(self) -> Game:
        """A new game with the main line played out."""
        game = self.start.copy()
        for turn in self.main_line():
            for step in turn.steps:
                game.play(step)
        return game

    @property
    def result(self) -> Outcome | None:
        """How the game ended, on the board or off it."""
        return self.ending or self.game.outcome


class BadMove(BadRecord):
    """A refusal of one move. `record` is all that was read before it."""

    def __init__(self, message: str, record: Record | None = None) -> None:
        super().__init__(message)
        self.record = record


def is_annotated(record: Record) -> bool:
    """Whether it has any comment, mark or variation."""
    turns = (record.root, *record.main_line())
    return any(turn.comment or turn.mark or turn.children[1:] for turn in turns)


def record_of(game: Game, tags: Mapping[str, str] | None = None) -> Record:
    """A record of a game as it stands."""
    record = Record(rewound(game), tags=dict(tags or {}))
    parent = record.root
    for steps in game.turns:
        parent.children.append(Turn(steps))
        parent = parent.children[0]
    return record


def early_ending(game: Game, winner: int | None, reason: str) -> Outcome:
    """The outcome when a player wins, or both agree a draw, before the board has decided."""
    if reason not in EARLY_ENDINGS:
        raise BadRecord(
            f"an unfinished game ends by {', '.join(EARLY_ENDINGS)}, not {quoted(reason)}"
        )
    return Outcome(None if winner is None else game.player_colors[winner], winner, reason)


def declare_result(
    record: Record, game: Game, winner: int | None, reason: str | None = None
) -> None:
    """Note the result that a file gives for `game`, its main line. A finished board must agree."""
    if game.outcome is None:
        usual = "agreement" if winner is None else "resignation"
        record.ending = early_ending(game, winner, reason or usual)
    elif game.outcome.player != winner:
        given, found = RESULTS[winner], RESULTS[game.outcome.player]
        raise BadRecord(f"the result is given as {given}, but the moves end {found}")
