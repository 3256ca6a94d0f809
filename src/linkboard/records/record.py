"""A record: one game's tags, and its tree of turns with their comments."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from linkboard.core.errors import BadRecord, quoted
from linkboard.core.view import Outcome
from linkboard.game.game import Game, start_of

MAX_TURNS = 100_000
RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}
NO_RESULT = "*"
EARLY_ENDINGS = ("resignation", "time", "forfeit", "agreement")
OMITTED = "Omitted"
"""The tag that says what a file held that its record cannot."""
_OMISSIONS_NAMED = 8


@dataclass(eq=False, repr=False)
class Turn:
    """One turn's steps, with `end` written out. The first of `children` is the main line."""

    steps: list[str] = field(default_factory=list)
    comment: str = ""
    mark: str = ""
    children: list["Turn"] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"Turn({self.steps}, {len(self.children)} children)"

    def __copy__(self) -> "Turn":
        return replace(self)

    def __getstate__(self) -> dict[str, Any]:
        """The tree level by level, as pickle and deepcopy would recurse down a long game."""
        turns = [self]
        for turn in turns:
            turns += turn.children
        rows = [(turn.steps, turn.comment, turn.mark, len(turn.children)) for turn in turns]
        return {"format": 2, "turns": rows}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "format" not in state:  # Format 1 was the fields as they are.
            vars(self).update(state)
            return
        turns = [self, *(Turn() for _ in state["turns"][1:])]
        taken = 1
        for turn, (steps, comment, mark, count) in zip(turns, state["turns"], strict=True):
            turn.steps, turn.comment, turn.mark = steps, comment, mark
            turn.children, taken = turns[taken : taken + count], taken + count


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


Pending: TypeAlias = Callable[[], Record]
"""One of a file's games, which is played out, or refused, only when it is called for.

So one game's fault hides no other game.
"""


def refusing(refusal: BadRecord) -> Pending:
    """A game that is already known to be bad."""

    def refuse() -> Record:
        raise refusal

    return refuse


def is_annotated(record: Record) -> bool:
    """Whether it has any comment, mark or variation."""
    turns = (record.root, *record.main_line())
    return any(turn.comment or turn.mark or turn.children[1:] for turn in turns)


def note_omissions(record: Record, omissions: list[str]) -> None:
    """Add to what the record's tags say was left out of it."""
    named = omissions[:_OMISSIONS_NAMED]
    if more := len(omissions) - len(named):
        named.append(f"and {more:,} more")
    if named:
        record.tags[OMITTED] = "; ".join(filter(None, [record.tags.get(OMITTED), *named]))


def record_of(game: Game, tags: Mapping[str, str] | None = None) -> Record:
    """A record of a game as it stands."""
    record = Record(start_of(game), tags=dict(tags or {}))
    parent = record.root
    for steps in game.turns:
        parent.children.append(Turn(steps))
        parent = parent.children[0]
    return record


def follow(record: Record, game: Game) -> None:
    """Make the main line the game's, which is a part of it or goes on from it. Its notes stay."""
    turn, record.ending = record.root, None
    for steps in game.turns:
        turn.children = turn.children or [Turn()]
        turn = turn.children[0]
        turn.steps = steps
    turn.children = []


def early_ending(game: Game, winner: int | None, reason: str) -> Outcome:
    """The outcome when a player wins, or both agree a draw, before the board has decided."""
    if reason not in EARLY_ENDINGS:
        raise BadRecord(
            f"an unfinished game ends by {', '.join(EARLY_ENDINGS)}, not {quoted(reason)}"
        )
    return Outcome(None if winner is None else game.player_colors[winner], winner, reason)


def set_result(record: Record, game: Game, winner: int | None, reason: str | None = None) -> None:
    """Note the result that a file gives for `game`, its main line. A finished board must agree."""
    if game.outcome is None:
        usual = "agreement" if winner is None else "resignation"
        record.ending = early_ending(game, winner, reason or usual)
    elif game.outcome.player != winner:
        given, found = RESULTS[winner], RESULTS[game.outcome.player]
        raise BadRecord(f"the result is given as {given}, but the moves end {found}")
