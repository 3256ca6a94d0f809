"""Writing a record as `.lbr` text."""

import enum
from collections.abc import Iterator
from typing import Literal, NamedTuple

from linkboard.core.errors import BadRecord, IllegalMove
from linkboard.game.game import Game, setup_of, turn_is_open
from linkboard.records.lbr.syntax import DERIVED_TAGS, FORMAT, check_tag_name, escape, turn_text
from linkboard.records.record import NO_RESULT, RESULTS, Record, Turn

_LINE_WIDTH = 96


class Item(NamedTuple):
    """One piece of a record's moves: a numbered turn, a comment, or a variation's bracket.

    `turn` is the turn that it belongs to. For a turn or a comment, `game` stands just after that
    turn. It is the walk's own game, so it moves on when the next item is taken.
    """

    kind: Literal["turn", "comment", "(", ")"]
    text: str
    turn: Turn
    game: Game


class _Action(enum.Enum):
    """What the walk through a record's tree can do with a turn."""

    PLAY = enum.auto()
    WRITE = enum.auto()
    TAKE_BACK = enum.auto()
    VISIT_CHILDREN = enum.auto()
    OPEN_VARIATION = enum.auto()
    CLOSE_VARIATION = enum.auto()


class _Task(NamedTuple):
    """`number` is the turn's number in its line. The root's is 0."""

    action: _Action
    turn: Turn
    number: int


def _tasks_for_children(parent: Turn, number: int) -> list[_Task]:
    """The main line's next turn is written first, then its variations, and then its sequel."""
    main, *variations = parent.children
    tasks = [
        _Task(_Action.PLAY, main, number),
        _Task(_Action.WRITE, main, number),
        _Task(_Action.TAKE_BACK, main, number),
    ]
    for variation in variations:
        tasks += [
            _Task(_Action.OPEN_VARIATION, variation, number),
            _Task(_Action.PLAY, variation, number),
            _Task(_Action.WRITE, variation, number),
            _Task(_Action.VISIT_CHILDREN, variation, number),
            _Task(_Action.TAKE_BACK, variation, number),
            _Task(_Action.CLOSE_VARIATION, variation, number),
        ]
    tasks += [
        _Task(_Action.PLAY, main, number),
        _Task(_Action.VISIT_CHILDREN, main, number),
        _Task(_Action.TAKE_BACK, main, number),
    ]
    return tasks


def _comment_on(turn: Turn, game: Game) -> list[Item]:
    return [Item("comment", turn.comment, turn, game)] if turn.comment else []


def in_reading_order(record: Record) -> Iterator[Item]:
    """The record's turns, comments and brackets, in the order that they are written.

    Every turn is played on the way, since only the game can tell whether a turn is still open.
    A tree may be too deep for recursion, so the walk keeps its own stack of tasks.
    """
    game = record.start.copy()
    yield from _comment_on(record.root, game)
    tasks = [_Task(_Action.VISIT_CHILDREN, record.root, 0)]
    while tasks:
        action, turn, number = tasks.pop()
        if action is _Action.PLAY:
            for step in turn.steps:
                game.play(step)
        elif action is _Action.WRITE:
            steps = turn_text(turn.steps, is_open=turn_is_open(game))
            yield Item("turn", f"{number}. {steps}{turn.mark}", turn, game)
            yield from _comment_on(turn, game)
        elif action is _Action.OPEN_VARIATION:
            yield Item("(", "(", turn, game)
        elif action is _Action.CLOSE_VARIATION:
            yield Item(")", ")", turn, game)
        elif action is _Action.TAKE_BACK:
            for _ in turn.steps:
                game.undo()
        elif turn.children:
            tasks += reversed(_tasks_for_children(turn, number + 1))


def _tags_of(record: Record) -> dict[str, str]:
    tags = {"Format": FORMAT, "Game": record.start.spec}
    if setup := setup_of(record.start):
        sides = setup.by_color(record.start.colors).items()
        tags["Setup"] = "; ".join(" ".join([color, *cells]) for color, cells in sides)
        tags["ToMove"] = setup.to_move
    for name, value in record.tags.items():
        check_tag_name(name)
        if name not in DERIVED_TAGS:
            tags[name] = str(value)
    if result := record.result:
        tags["Result"] = NO_RESULT if result.reason == "limit" else RESULTS[result.player]
        tags["Termination"] = result.reason
    return tags


def _tag_line(name: str, value: str) -> str:
    escaped = escape(value, closer='"')
    return f'[{name} "{escaped}"]\n'


def _words(record: Record) -> Iterator[str]:
    for item in in_reading_order(record):
        if item.kind == "comment":
            yield "{" + escape(item.text, closer="}") + "}"
        else:
            yield item.text


def _wrapped(words: Iterator[str]) -> str:
    """Join words into lines. A bracket stays against the word inside it."""
    lines = [""]
    for word in words:
        line = lines[-1]
        if not line or line.endswith("(") or word == ")":
            lines[-1] += word
        elif len(line) + len(word) >= _LINE_WIDTH:
            lines.append(word)
        else:
            lines[-1] += " " + word
    return "\n".join(lines)


def write_lbr(record: Record) -> str:
    """The text of one record."""
    try:
        tags = "".join(_tag_line(name, value) for name, value in _tags_of(record).items())
        return f"{tags}\n{_wrapped(_words(record))}\n"
    except IllegalMove as refusal:
        raise BadRecord(f"the record holds an illegal step: {refusal}") from None
