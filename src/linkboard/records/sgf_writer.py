"""Writing a Hex record as SGF, FF[4]."""

from collections.abc import Iterator

from linkboard import catalog
from linkboard.core.errors import BadRecord
from linkboard.game.game import ruleset_of, setup_of
from linkboard.records.lbr_writer import write_lbr
from linkboard.records.record import Record, Turn
from linkboard.records.sgf_syntax import MARKS, REASONS, TAGS, escape
from linkboard.records.swapped_pieces import SWAP_SIDES


def _root(record: Record) -> Iterator[str]:
    start, ruleset = record.start, ruleset_of(record.start)
    number = catalog.sgf_number(ruleset.info.name)
    if number is None:
        raise BadRecord(f"SGF has no form for {ruleset.info.title}; write a .lbr file")
    yield f";FF[4]GM[{number}]CA[UTF-8]SZ[{ruleset.options['size']}]"
    for key, name in TAGS.items():
        yield key + escape(str(record.tags[name])) if name in record.tags else ""
    if result := record.result:
        side = result.winner and "BW"[start.colors.index(result.winner)]
        yield f"RE[{side}+{REASONS.get(result.reason, '')}]" if side else "RE[0]"
    if setup := setup_of(start):
        for key, cells in zip(("AB", "AW"), setup.by_color(start.colors).values(), strict=True):
            yield key + "".join(map(escape, cells)) if cells else ""
        yield f"PL[{'BW'[start.colors.index(setup.to_move)]}]"


def _notes(turn: Turn) -> str:
    return MARKS.get(turn.mark, "") + (f"C{escape(turn.comment)}" if turn.comment else "")


def _tree(record: Record) -> Iterator[str]:
    """A stack of tasks stands in for recursion, as trees are deep."""
    start = record.start
    tasks: list[str | tuple[Turn, int]] = [(record.root, int(start.to_move == start.colors[1]))]
    while tasks:
        task = tasks.pop()
        if isinstance(task, str):
            yield task
            continue
        parent, color = task
        opener, closer = "()" if parent.children[1:] else ("", "")
        for turn in reversed(parent.children):
            swaps = turn.steps == ["swap"]
            node = (
                f"\n{opener};{'BW'[color]}[{SWAP_SIDES if swaps else turn.steps[0]}]{_notes(turn)}"
            )
            tasks += [closer, (turn, color if swaps else 1 - color), node]


def write_sgf(record: Record) -> str:
    """The text of one record. `PB` is whoever moved first, and `RE` names the winning colour."""
    write_lbr(record)  # This plays every line, and refuses an illegal one.
    return "".join(["(", *_root(record), _notes(record.root), *_tree(record), ")\n"])
