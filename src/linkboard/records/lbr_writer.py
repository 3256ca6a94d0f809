"""Writing a record as `.lbr` text."""

import re
from collections.abc import Iterator

from linkboard.core.errors import BadRecord, IllegalMove, quoted
from linkboard.game.game import Game, setup_of, turn_is_open
from linkboard.records.lbr_syntax import (
    DERIVED_TAGS,
    FORMAT,
    NO_RESULT,
    OPEN_TURN,
    RESULTS,
    TAG_NAME,
    escape,
)
from linkboard.records.record import Record, Turn

_LINE_WIDTH = 96


def _tags(record: Record) -> dict[str, str]:
    tags = {"Format": FORMAT, "Game": record.start.spec}
    if setup := setup_of(record.start):
        sides = setup.by_color(record.start.colors).items()
        tags["Setup"] = "; ".join(" ".join([color, *cells]) for color, cells in sides)
        tags["ToMove"] = setup.to_move
    for name, value in record.tags.items():
        if not re.fullmatch(TAG_NAME, name):
            raise BadRecord(f"a tag's name is letters and digits, not {quoted(name)}")
        if name not in DERIVED_TAGS:
            tags[name] = str(value)
    if result := record.result:
        tags["Result"] = NO_RESULT if result.reason == "limit" else RESULTS[result.player]
        tags["Termination"] = result.reason
    return tags


def turn_text(steps: list[str], is_open: bool) -> str:
    """A turn as records write it: `end` is implied unless it is all that there is."""
    written = [step for step in steps if step != "end"] or steps
    return ",".join(written) + (OPEN_TURN if is_open else "")


def _comment(turn: Turn) -> list[str]:
    return ["{" + escape(turn.comment, "}") + "}"] if turn.comment else []


def _play(game: Game, turn: Turn) -> None:
    for step in turn.steps:
        game.play(step)


def _words(record: Record) -> Iterator[str]:
    """The tree in reading order. A stack of tasks stands in for recursion, as trees are deep."""
    game = record.start.copy()
    yield from _comment(record.root)
    tasks: list[tuple[str, Turn, int]] = [("children", record.root, 1)]
    while tasks:
        task, turn, number = tasks.pop()
        if task == "write":
            _play(game, turn)
            yield f"{number}. {turn_text(turn.steps, turn_is_open(game))}{turn.mark}"
            yield from _comment(turn)
        elif task == "enter":
            _play(game, turn)
        elif task == "leave":
            for _ in turn.steps:
                game.undo()
        elif task in "()":
            yield task
        elif turn.children:
            main, *others = turn.children
            plan = [("write", main, number), ("leave", main, 0)]
            for other in others:
                plan += [("(", other, 0), ("write", other, number), ("children", other, number + 1)]
                plan += [("leave", other, 0), (")", other, 0)]
            plan += [("enter", main, 0), ("children", main, number + 1), ("leave", main, 0)]
            tasks += reversed(plan)


def _wrapped(words: Iterator[str]) -> str:
    lines = [""]
    for word in words:
        joint = "" if not lines[-1] or lines[-1].endswith("(") or word == ")" else " "
        if joint and len(lines[-1]) + len(word) >= _LINE_WIDTH:
            lines.append(word)
        else:
            lines[-1] += joint + word
    return "\n".join(lines)


def write_lbr(record: Record) -> str:
    """The text of one record."""
    try:
        tags = "".join(
            f'[{name} "{escape(text, chr(34))}"]\n' for name, text in _tags(record).items()
        )
        return f"{tags}\n{_wrapped(_words(record))}\n"
    except IllegalMove as refusal:
        raise BadRecord(f"the record holds an illegal step: {refusal}") from None
