"""A record as the analysis board sends and receives it.

The turns are a flat list in which each names its parent, because a long game nested as JSON would
be too deep to parse.
"""

from typing import NamedTuple

from pydantic import BaseModel, Field

from linkboard.core.errors import BadRecord
from linkboard.core.text import well_formed
from linkboard.game.game import Game, setup_of, turn_is_open
from linkboard.records.record import Record, Turn, early_ending
from linkboard.server.bodies import Spec, Steps, Where
from linkboard.server.present import TurnLabel, label_of_turn
from linkboard.server.table import Ending, Start
from linkboard.server.wording import describe_result

MAX_NODES = 40_000


class FlatTurn(BaseModel):
    """A turn, and the index of the one before it. The first in a list is the start of the game.

    The server fills in `text`, `color` and `is_open` for the page, and never reads them back.
    """

    parent: int = Field(ge=0)
    steps: Steps
    comment: str = ""
    mark: str = Field("", pattern=r"^[!?]*$")
    text: str = ""
    color: str | None = None
    is_open: bool = False


class FlatTree(BaseModel):
    """A whole record. `result` says in words how the main line ended, if the board does not."""

    game: Spec
    start: Start = Start()
    tags: dict[str, str] = {}
    ending: Ending | None = None
    result: str = ""
    nodes: list[FlatTurn] = Field(min_length=1, max_length=MAX_NODES)

    def record(self) -> Record:
        """The record. Its variations are checked against the rules only when it is written."""
        first, *later = self.nodes
        root = Turn([], first.comment, first.mark)
        turns = [root]
        for flat in later:
            if flat.parent >= len(turns) or not flat.steps:
                raise BadRecord("each turn has steps, and comes after its parent")
            turn = Turn(list(flat.steps), flat.comment, flat.mark)
            turns[flat.parent].children.append(turn)
            turns.append(turn)
        start = Where(game=self.game, start=self.start).played()
        record = Record(start, root, self.tags)
        if self.ending and self.ending.player in (0, 1, None):
            game = record.game
            if not game.outcome:
                record.ending = early_ending(game, self.ending.player, self.ending.reason)
        return record


class _Unvisited(NamedTuple):
    """A turn that is still to be listed, its parent's index, and the number of steps before it."""

    turn: Turn
    parent: int
    depth: int


def _play_and_flatten(game: Game, turn: Turn, parent: int) -> FlatTurn:
    mover = game.to_move
    for step in turn.steps:
        game.play(step)
    is_open = turn_is_open(game)
    label = TurnLabel(text="", color=None)
    if turn.steps:
        label = label_of_turn(game, turn.steps, mover, is_open=is_open)
    # There can be tens of thousands of turns, so they are not validated.
    return FlatTurn.model_construct(
        parent=parent,
        steps=turn.steps,
        comment=well_formed(turn.comment),
        mark=turn.mark,
        text=label.text,
        color=label.color,
        is_open=is_open,
    )


def _flat_turns(record: Record, most_turns: int) -> list[FlatTurn]:
    """Every turn, depth first, so that the main line comes before its variations."""
    game = record.start.copy()
    flat: list[FlatTurn] = []
    stack = [_Unvisited(record.root, parent=0, depth=0)]
    while stack:
        turn, parent, depth = stack.pop()
        for _ in game.steps[depth:]:
            game.undo()
        index = len(flat)
        flat.append(_play_and_flatten(game, turn, parent))
        if index > most_turns:
            raise BadRecord(f"a record opened here has at most {most_turns:,} turns")
        for child in reversed(turn.children):
            stack.append(_Unvisited(child, parent=index, depth=depth + len(turn.steps)))
    return flat


def _start_of(game: Game) -> Start:
    setup = setup_of(game)
    if not setup:
        return Start()
    return Start(setup=setup.by_color(game.colors), to_move=setup.to_move)


def tree_of(record: Record, most_turns: int = MAX_NODES - 1) -> FlatTree:
    """The inverse of `FlatTree.record`, with each turn's text."""
    nodes = _flat_turns(record, most_turns)
    tags = {name: well_formed(text) for name, text in record.tags.items()}
    names = [tags.get(f"Player{number}", "") for number in (1, 2)]
    ending = record.ending
    return FlatTree(
        game=record.start.spec,
        start=_start_of(record.start),
        tags=tags,
        ending=Ending(player=ending.player, reason=ending.reason) if ending else None,
        result=describe_result(ending, record.game, names) if ending else "",
        nodes=nodes,
    )
