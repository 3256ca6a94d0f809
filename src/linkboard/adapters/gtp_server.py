"""The Go Text Protocol, version 2: its lines, its answers and its commands about itself."""

import importlib.metadata
import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import TextIO, TypeAlias

from linkboard.core.errors import LinkboardError

Commands: TypeAlias = Mapping[str, Callable[..., str | None]]

_LONGEST_LINE = 65536


class Failure(Exception):
    """A command has failed. Controllers match the message, so the cause goes to standard error."""


def _lines(stream: TextIO) -> Iterator[str]:
    """Each line with no comment or control character. One that is too long keeps only its start."""
    while line := stream.readline(_LONGEST_LINE):
        rest = line
        while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
            rest = stream.readline(_LONGEST_LINE)
        yield re.sub(r"[\0-\x08\n-\x1f\x7f\ufeff]", "", line).partition("#")[0]


def _run(commands: Commands, name: str, arguments: list[str]) -> str:
    if name not in commands:
        raise Failure("unknown command")
    try:
        inspect.signature(commands[name]).bind(*arguments)
    except TypeError:
        raise Failure("syntax error") from None
    return commands[name](*arguments) or ""


def serve(own: Commands, requests: TextIO, answers: TextIO) -> None:
    """Answer commands until `quit`, or the end of the input."""
    commands: Commands = {
        "protocol_version": lambda: "2",
        "name": lambda: "Linkboard",
        "version": lambda: importlib.metadata.version("linkboard"),
        "known_command": lambda name: str(name in commands).lower(),
        "list_commands": lambda: "\n".join(commands),
        "quit": lambda *_: None,
        **own,
    }
    for words in filter(None, map(str.split, _lines(requests))):
        number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
        name, *arguments = words or [""]
        try:
            sign, text = "=", _run(commands, name, arguments)
        except (Failure, LinkboardError) as failure:
            sign, text = "?", str(failure)
            if failure.__cause__:
                print(failure.__cause__, file=sys.stderr)
        # An empty line ends an answer, so none may stand inside one.
        text = re.sub("\n+", "\n", text)
        print(f"{sign}{number} {text}\n", file=answers, flush=True)
        if name == "quit":
            return
