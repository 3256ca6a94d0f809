"""A record: one game's tags, and its tree of turns with their comments.

Pickles name this module, `Record` and `Turn`, so those keep their names and their fields.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from linkboard.core.errors import BadRecord, quoted
from linkboard.core.view import Outcome
from linkboard.game.game import Game, start_of

MAX_TURNS = 100_000
RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}
"""How files write a result, by the player who won."""
NO_RESULT = "*"
EARLY_ENDINGS = ("resignation", "time", "forfeit", "agreement")
"""The reasons for which a game can end before the board has decided it."""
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
        """The tree as a flat list, level by level.

        Otherwise pickle and deepcopy would recurse once for each turn, and fail on a long game.
        """
        turns = [self]
        for turn in turns:  # The list grows as it is read.
            turns += turn.children
        rows = [(turn.steps, turn.comment, turn.mark, len(turn.children)) for turn in turns]
        return {"format": 2, "turns": rows}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "format" not in state:
            # Stored pickles of format 1 hold the fields as they are, and must still open.
            vars(self).update(state)
            return
        turns = [self, *(Turn() for _ in state["turns"][1:])]
        first_child = 1
        for turn, row in zip(turns, state["turns"], strict=True):
            turn.steps, turn.comment, turn.mark, child_count = row
            turn.children = turns[first_child : first_child + child_count]
            first_child += child_count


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
"""One of a file's games. Calling it returns the game's record, or raises its refusal.

Readers yield these in place of records, so that a fault in one game hides no other game.
"""


def refusing(refusal: BadRecord) -> Pending:
    """The `Pending` for a game that is already known to be bad."""

    def refuse() -> Record:
        raise refusal

    return refuse


def is_annotated(record: Record) -> bool:
    """Whether the record has any comment, mark or variation."""
    turns = (record.root, *record.main_line())
    return any(turn.comment or turn.mark or len(turn.children) > 1 for turn in turns)


def note_omissions(record: Record, omissions: list[str]) -> None:
    """Add to the tag that says what was left out of the record."""
    if not omissions:
        return
    named = omissions[:_OMISSIONS_NAMED]
    if len(omissions) > len(named):
        named.append(f"and {len(omissions) - len(named):,} more")
    if earlier := record.tags.get(OMITTED):
        named.insert(0, earlier)
    record.tags[OMITTED] = "; ".join(named)


def record_of(game: Game, tags: Mapping[str, str] | None = None) -> Record:
    """A record of a game as it stands."""
    record = Record(start_of(game), tags=dict(tags or {}))
    parent = record.root
    for steps in game.turns:
        parent.children.append(Turn(steps))
        parent = parent.children[0]
    return record


def follow(record: Record, game: Game) -> None:
    """Cut or extend the record's main line so that it ends where `game` stands.

    The game must have been reached along that line. The turns that remain keep their notes.
    """
    record.ending = None
    turn = record.root
    for steps in game.turns:
        if not turn.children:
            turn.children = [Turn()]
        turn = turn.children[0]
        turn.steps = steps
    turn.children = []


def early_ending(game: Game, winner: int | None, reason: str) -> Outcome:
    """The outcome when a player wins, or both agree a draw, before the board has decided."""
    if reason not in EARLY_ENDINGS:
        raise BadRecord(
            f"an unfinished game ends by {', '.join(EARLY_ENDINGS)}, not {quoted(reason)}"
        )
    color = None if winner is None else game.player_colors[winner]
    return Outcome(color, winner, reason)


def set_result(record: Record, game: Game, winner: int | None, reason: str | None = None) -> None:
    """Note the result that a file gives. `game` is the record's main line, played out.

    `winner` is a player, or None for a draw. If the board has decided the game, it must agree.
    """
    if game.outcome is None:
        usual = "agreement" if winner is None else "resignation"
        record.ending = early_ending(game, winner, reason or usual)
    elif game.outcome.player != winner:
        given = RESULTS[winner]
        found = RESULTS[game.outcome.player]
        raise BadRecord(f"the result is given as {given}, but the moves end {found}")
