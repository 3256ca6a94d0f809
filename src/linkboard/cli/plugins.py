"""A designer's files on the command line: `file.py:size=9`, `--plugin` and `--uncompiled`."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer

from linkboard import catalog
from linkboard.core.files import typed_path

Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin", metavar="FILE", help="Run a designer's file, and offer its game. Repeatable."
    ),
]
Uncompiled = Annotated[
    bool,
    typer.Option("--uncompiled", help="Run designers' files as Python, for print or a debugger."),
]

_FILE_AND_OPTIONS = re.compile(
    r"""
    (?!\s*\w+:\s*\w+\s*=)    # Not a spec such as name:option=x.py
    (?P<path>.+?\.py)        # This may hold the colon of a Windows drive
    (?P<options>:[^\\/]*)?
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass
class _Flags:
    files: list[Path] = field(default_factory=list)
    uncompiled: bool = False


_flags = _Flags()


def note_flags(files: list[Path] | None, uncompiled: bool) -> None:
    """Keep the flags that come before the command, until its own are known too."""
    _flags.files = files or []
    _flags.uncompiled = uncompiled


def with_plugins(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--plugin` and `--uncompiled` to a command, and load the files before it starts."""

    def run(plugin: Plugins = None, uncompiled: Uncompiled = False, **arguments: Any) -> None:
        note_flags([*_flags.files, *(plugin or ())], uncompiled or _flags.uncompiled)
        for file in _flags.files:
            catalog.load_game(file, compiled=not _flags.uncompiled)
        command(**arguments)

    # Typer reads a command's flags from its signature.
    *added, _arguments = inspect.signature(run).parameters.values()
    parameters = [*inspect.signature(command).parameters.values(), *added]
    functools.update_wrapper(run, command)
    vars(run)["__signature__"] = inspect.Signature(parameters)
    return run


def names_a_plugin(game: str) -> bool:
    """Whether an argument is `file.py`, with or without options."""
    return bool(_FILE_AND_OPTIONS.fullmatch(game))


def spec_from(game: str) -> str:
    """The spec of a game that the user has typed. If that is a designer's file, this runs it."""
    found = _FILE_AND_OPTIONS.fullmatch(game)
    if found is None:
        return game
    # A shell leaves the ~ alone in --game=~/y.py.
    path = typed_path(found["path"]) if found["path"].startswith("~/") else found["path"]
    name = catalog.load_game(path, compiled=not _flags.uncompiled)
    return name + (found["options"] or "")
