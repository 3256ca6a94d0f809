"""Arguments and output that several commands share."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard import catalog
from linkboard.cli.plugins import names_a_plugin, spec_from
from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.core.text import visible

if TYPE_CHECKING:
    from linkboard.game.game import Game
    from linkboard.records.record import Pending, Record
    from linkboard.records.request import Request

Subject = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="A game such as torus:size=3 or file.py, or a record file."
    ),
]
Moves = Annotated[str, typer.Option(help='Steps to play first, such as "e4 t5".')]
GameOfFile = Annotated[
    str | None, typer.Option("--game", help="The game, or any options that the file leaves out.")
]
Index = Annotated[
    int | None, typer.Option("--index", help="Which game of a file of several, from 1.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Paper = Annotated[str, typer.Option(help="The size of a PDF's page: a4 or letter.")]
Seed = Annotated[int, typer.Option(help="Makes chance repeatable.")]

SEAT_NAMES = ("first", "second")
"""Words for players 0 and 1, since "player 1" could mean either."""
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


def _request_for(spec: str | None) -> "Request":
    """What `--game` asks for."""
    from linkboard.records.request import Request

    return Request(spec_from(spec) if spec else spec)


def spec_of(subject: str, spec: str | None) -> str:
    """The spec of a subject that is a game. `--game` adds to it, as it does to a file's."""
    return _request_for(spec).spec_for(spec_from(subject))


def check_index(index: int | None, *subjects: str) -> None:
    """Refuse an `--index` if none of the subjects is a record, so that it has nothing to pick."""
    if index is not None and not any(map(names_a_file, subjects)):
        raise LinkboardError(
            f"--index picks one game of a file, and {quoted(subjects[0])} is not a record"
        )


def _game_at(games: "Iterable[Pending]", index: int) -> "Pending":
    count = 0
    for count, game in enumerate(games, 1):
        if count == index:
            return game
    raise LinkboardError(f"--index is a whole number from 1 to {count:,}, not {index}")


@contextlib.contextmanager
def _games_of(subject: str, spec: str | None) -> "Iterator[Iterator[Pending]]":
    """The games in a file or a link, not yet played out. A refusal in the block names the file."""
    from linkboard.records.files import games_in, text_of
    from linkboard.records.links import LINK

    request = _request_for(spec)
    is_a_link = LINK.fullmatch(subject)
    source = contextlib.nullcontext(subject) if is_a_link else text_of(subject)
    with source as text:
        yield games_in(text, request)


def _tell_omissions(records: "list[Record]") -> None:
    from linkboard.records.record import OMITTED

    omissions = dict.fromkeys(record.tags[OMITTED] for record in records if OMITTED in record.tags)
    for omitted in list(omissions)[:_OMISSIONS_TOLD]:
        print(f"Left out: {visible(omitted)}.", file=sys.stderr)


def records_in(
    subject: str,
    spec: str | None = None,
    index: int | None = None,
    on_error: Callable[[BadRecord], object] | None = None,
) -> "list[Record]":
    """The games in a file or a link, or the one at `index`. Prints what they leave out."""
    from linkboard.records.files import records_of

    with _games_of(subject, spec) as games:
        wanted = games if index is None else [_game_at(games, index)]
        records = records_of(wanted, on_error)
    _tell_omissions(records)
    return records


def record_in(subject: str, spec: str | None = None, *, index: int | None = None) -> "Record":
    """The one game in a file or a link, or the one at `index`. Prints what it leaves out."""
    with _games_of(subject, spec) as games:
        wanted = list(games) if index is None else [_game_at(games, index)]
        if not wanted:
            raise BadRecord("it holds no games")
        if len(wanted) > 1:
            raise BadRecord(f"it holds {len(wanted):,} games. --index picks one, from 1")
        record = wanted[0]()
    _tell_omissions([record])
    return record


def position_from(
    subject: str,
    moves: str,
    seed: int | None = None,
    spec: str | None = None,
    *,
    index: int | None = None,
) -> "Game":
    """The end of a record or the start of a game, with `moves` played on.

    If the spec leaves the board to chance, `seed` settles it. `spec` is `--game`.
    """
    from linkboard.records.subjects import play_moves, seeded_game

    check_index(index, subject)
    if names_a_file(subject):
        game = record_in(subject, spec, index=index).game
    else:
        game = seeded_game(spec_of(subject, spec), seed)
    play_moves(game, moves)
    return game
