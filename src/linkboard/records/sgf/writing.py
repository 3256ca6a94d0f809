"""Writing a record of Hex as SGF."""

from collections.abc import Iterator
from typing import NamedTuple

from linkboard import catalog
from linkboard.core.errors import BadRecord
from linkboard.core.view import Outcome
from linkboard.game.game import Game, ruleset_of, setup_of
from linkboard.records.lbr import write_lbr
from linkboard.records.record import Record, Turn
from linkboard.records.sgf.syntax import COLOR_LETTERS, MARKS, REASONS, TAGS, bracketed
from linkboard.records.swapped_pieces import SWAP_SIDES


class _Branch(NamedTuple):
    """A turn whose children are still to be written, and the colour that plays them."""

    parent: Turn
    color: int


def _letter_of(color: str, game: Game) -> str:
    return COLOR_LETTERS[game.colors.index(color)]


def _result_text(result: Outcome, game: Game) -> str:
    if result.winner is None:
        return "0"
    return f"{_letter_of(result.winner, game)}+{REASONS.get(result.reason, '')}"


def _root_properties(record: Record) -> Iterator[str]:
    start = record.start
    ruleset = ruleset_of(start)
    number = catalog.sgf_number(ruleset.info.name)
    if number is None:
        raise BadRecord(f"SGF has no form for {ruleset.info.title}; write a .lbr file")
    yield f"FF[4]GM[{number}]CA[UTF-8]SZ[{ruleset.options['size']}]"
    for name, tag in TAGS.items():
        if tag in record.tags:
            yield name + bracketed(str(record.tags[tag]))
    if result := record.result:
        yield f"RE[{_result_text(result, start)}]"
    if setup := setup_of(start):
        for name, cells in zip(("AB", "AW"), setup.by_color(start.colors).values(), strict=True):
            if cells:
                yield name + "".join(map(bracketed, cells))
        yield f"PL[{_letter_of(setup.to_move, start)}]"


def _notes(turn: Turn) -> str:
    """The properties for a turn's mark and its comment."""
    text = ""
    if mark := MARKS.get(turn.mark):
        text += mark.name + bracketed(mark.value)
    if turn.comment:
        text += "C" + bracketed(turn.comment)
    return text


def _nodes(record: Record) -> Iterator[str]:
    """The text of every node after the root.

    A tree may be too deep for recursion, so this keeps a stack of the text and the branches that
    are still to be written.
    """
    start = record.start
    first_color = 1 if start.to_move == start.colors[1] else 0
    waiting: list[str | _Branch] = [_Branch(record.root, first_color)]
    while waiting:
        task = waiting.pop()
        if isinstance(task, str):
            yield task
            continue
        parent, color = task
        has_variations = len(parent.children) > 1
        opener = "(" if has_variations else ""
        closer = ")" if has_variations else ""
        for turn in reversed(parent.children):
            is_swap = turn.steps == ["swap"]
            move = SWAP_SIDES if is_swap else turn.steps[0]
            next_color = color if is_swap else 1 - color
            node = f"\n{opener};{COLOR_LETTERS[color]}[{move}]{_notes(turn)}"
            waiting += [closer, _Branch(turn, next_color), node]


def write_sgf(record: Record) -> str:
    """The text of one record. `PB` is whoever moved first, and `RE` names the winning colour."""
    write_lbr(record)  # This plays every line, and refuses an illegal one.
    return "".join(["(;", *_root_properties(record), _notes(record.root), *_nodes(record), ")\n"])
