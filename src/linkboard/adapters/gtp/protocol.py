"""The syntax of version 2 of the Go Text Protocol: requests, arguments and answers."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TextIO, TypeAlias

Commands: TypeAlias = Mapping[str, Callable[..., str | None]]
"""Each command's function takes its arguments as strings, and returns the answer's text if any."""

_LONGEST_LINE = 65536
# Every control character but the tab, and the byte-order mark.
_IGNORED_CHARACTERS = re.compile(r"[\0-\x08\n-\x1f\x7f\ufeff]")
_NUMBER = re.compile(r"[-+]?([0-9]{1,15}\.?[0-9]*|\.[0-9]+)")
_COLORS = {"b": 0, "black": 0, "w": 1, "white": 1}


class Failure(Exception):
    """A command has failed. Controllers match the message, so any detail goes in its cause."""


class Call(NamedTuple):
    """One request. Its `number`, which may be empty, is repeated in the answer."""

    number: str
    command: str
    arguments: list[str]


def _lines(stream: TextIO) -> Iterator[str]:
    """Each line, without its comment. Of a line that is too long, only the start is kept."""
    while line := stream.readline(_LONGEST_LINE):
        piece = line
        while len(piece) == _LONGEST_LINE and not piece.endswith("\n"):
            piece = stream.readline(_LONGEST_LINE)
        text, _, _comment = _IGNORED_CHARACTERS.sub("", line).partition("#")
        yield text


def calls_in(stream: TextIO) -> Iterator[Call]:
    """Each request, as it arrives."""
    for line in _lines(stream):
        words = line.split()
        if not words:
            continue
        number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
        command = words.pop(0) if words else ""
        yield Call(number, command, words)


def run(commands: Commands, call: Call) -> str:
    """Carry out a request, and return the text of its answer."""
    if call.command not in commands:
        raise Failure("unknown command")
    function = commands[call.command]
    try:
        inspect.signature(function).bind(*call.arguments)
    except TypeError:
        raise Failure("syntax error") from None
    return function(*call.arguments) or ""


def answer_to(call: Call, text: str, *, is_success: bool) -> str:
    """An answer as it is sent. An empty line ends it, so none may stand inside it."""
    sign = "=" if is_success else "?"
    text = re.sub("\n+", "\n", text)
    return f"{sign}{call.number} {text}\n\n"


def read_color(word: str) -> int:
    """0 for black, which always starts in this protocol, or 1 for white."""
    if word.lower() not in _COLORS:
        raise Failure("syntax error")
    return _COLORS[word.lower()]


def read_number(word: str) -> float:
    """A number that is written in plain digits, perhaps with a sign and a point."""
    if not _NUMBER.fullmatch(word):
        raise Failure("syntax error")
    return float(word)
