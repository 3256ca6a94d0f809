"""A record as the analysis board holds it: a flat list of turns, since trees are deep."""

from typing import Any

from pydantic import BaseModel, Field

from linkboard.core.errors import BadRecord
from linkboard.core.text import well_formed
from linkboard.game.game import setup_of, turn_is_open
from linkboard.records.record import Record, Turn, early_ending
from linkboard.server.bodies import Spec, Steps, Where
from linkboard.server.present import shown_turn
from linkboard.server.table import Ending, Start
from linkboard.server.wording import describe_result

MAX_NODES = 40_000


class Node(BaseModel):
    """A turn, after its parent in the list. The first is the start, and has no steps."""

    parent: int = Field(ge=0)
    steps: Steps
    comment: str = ""
    mark: str = Field("", pattern=r"^[!?]*$")
    text: str = ""
    color: str | None = None
    is_open: bool = False


class Tree(BaseModel):
    """A whole record. `result` says in words how the main line ended, if the board does not."""

    game: Spec
    start: Start = Start()
    tags: dict[str, str] = {}
    ending: Ending | None = None
    result: str = ""
    nodes: list[Node] = Field(min_length=1, max_length=MAX_NODES)

    def record(self) -> Record:
        """The record. Writing it checks every line."""
        turns = [
            Turn(node.steps * bool(at), node.comment, node.mark)
            for at, node in enumerate(self.nodes)
        ]
        for at, node in enumerate(self.nodes[1:], 1):
            if node.parent >= at or not node.steps:
                raise BadRecord("each turn has steps, and comes after its parent")
            turns[node.parent].children.append(turns[at])
        record = Record(Where(game=self.game, start=self.start).played(), turns[0], self.tags)
        if self.ending and self.ending.player in (0, 1, None) and not (game := record.game).outcome:
            record.ending = early_ending(game, self.ending.player, self.ending.reason)
        return record


def tree_of(record: Record, most_turns: int = MAX_NODES - 1) -> Tree:
    """The inverse of `Tree.record`, with each turn's text."""
    game, nodes = record.start.copy(), list[Node]()
    tasks = [(record.root, 0, 0)]
    while tasks:
        turn, parent, depth = tasks.pop()
        for _ in game.steps[depth:]:
            game.undo()
        mover = game.to_move
        for step in turn.steps:
            game.play(step)
        is_open = turn_is_open(game)
        text, color = shown_turn(game, turn.steps, mover, is_open) if turn.steps else ("", None)
        about = {"comment": well_formed(turn.comment), "mark": turn.mark, "is_open": is_open}
        shown: dict[str, Any] = {"text": text, "color": color, **about}
        nodes.append(Node.model_construct(parent=parent, steps=turn.steps, **shown))
        if len(nodes) > most_turns + 1:
            raise BadRecord(f"a record opened here has at most {most_turns:,} turns")
        tasks += [
            (child, len(nodes) - 1, depth + len(turn.steps)) for child in reversed(turn.children)
        ]
    setup, ending = setup_of(game), record.ending
    tags = {name: well_formed(text) for name, text in record.tags.items()}
    names = [tags.get(f"Player{number}") or f"Player {number}" for number in (1, 2)]
    return Tree(
        game=game.spec,
        start=Start(setup=setup.by_color(game.colors), to_move=setup.to_move) if setup else Start(),
        tags=tags,
        ending=Ending(player=ending.player, reason=ending.reason) if ending else None,
        result=describe_result(ending, record.game, names) if ending else "",
        nodes=nodes,
    )
