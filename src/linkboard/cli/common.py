"""Arguments and output that several commands share."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard import catalog
from linkboard.cli.plugins import names_a_plugin, spec_from
from linkboard.core.errors import LinkboardError
from linkboard.core.text import visible

if TYPE_CHECKING:
    from linkboard.game.game import Game
    from linkboard.records.record import Record

Subject = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="A game such as torus:size=3 or file.py, or a record file."
    ),
]
Moves = Annotated[str, typer.Option(help='Steps to play first, such as "e4 t5".')]
GameOfFile = Annotated[
    str | None, typer.Option("--game", help="The game, for a file that does not name its own.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Paper = Annotated[str, typer.Option(help="The size of a PDF's page: a4 or letter.")]
Seed = Annotated[int, typer.Option(help="Makes chance repeatable.")]

_QUIET_SECONDS = 2.0
_OMISSIONS_TOLD = 10


def names_a_game(subject: str) -> bool:
    """Whether an argument is a designer's file, or starts with the name of a game on offer."""
    return names_a_plugin(subject) or catalog.names_a_game(subject)


def names_a_file(subject: str) -> bool:
    """Whether an argument means a record."""
    return not names_a_plugin(subject) and catalog.names_a_file(subject)


def check_not_read(out: Path, subject: str) -> None:
    """Refuse to write over the file that a command reads."""
    with contextlib.suppress(OSError):
        if out.samefile(subject):
            raise LinkboardError("-o names the file that is being read; give another")


def records_in(subject: str, spec: str | None = None) -> "list[Record]":
    """The games in a file or a link. What had to be left out is said on standard error."""
    from linkboard.records.files import parse_records, read_records
    from linkboard.records.links import LINK
    from linkboard.records.record import OMITTED

    is_link, spec = LINK.fullmatch(subject), spec and spec_from(spec)
    records = list(parse_records(subject, spec)) if is_link else read_records(subject, spec)
    omissions = dict.fromkeys(record.tags[OMITTED] for record in records if OMITTED in record.tags)
    for omitted in list(omissions)[:_OMISSIONS_TOLD]:
        print(f"Left out: {visible(omitted)}.", file=sys.stderr)
    return records


def record_in(subject: str, spec: str | None = None) -> "Record":
    """The one game in a file or a link."""
    from linkboard.records.files import the_only

    return the_only(records_in(subject, spec), subject)


def position_from(
    subject: str, moves: str, seed: int | None = None, spec: str | None = None
) -> "Game":
    """The end of a record or the start of a game, with `moves` played on.

    If the spec leaves the board to chance, `seed` settles it. `spec` is for a bare list of moves.
    """
    from linkboard.records.subjects import play_moves, seeded_game

    is_a_file = names_a_file(subject)
    game = record_in(subject, spec).game if is_a_file else seeded_game(spec_from(subject), seed)
    play_moves(game, moves)
    return game


@contextlib.contextmanager
def compile_notice() -> Iterator[None]:
    """Tell someone at a terminal why the wait is long, if it is."""
    message = "Compiling this game for your computer. That happens once, in under a minute."
    timer = threading.Timer(_QUIET_SECONDS, print, [message], {"file": sys.stderr})
    if sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
