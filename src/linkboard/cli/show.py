"""`linkboard show`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import (
    AsJson,
    GameOfFile,
    Moves,
    check_not_read,
    compile_notice,
    names_a_game,
    play_moves,
    records_in,
)
from linkboard.cli.plugins import names_a_plugin, spec_from
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.limits import whole_number

if TYPE_CHECKING:
    from linkboard.records.record import Record

_RECORD_SUFFIXES = (".lbr", ".sgf", ".json")


def _records(subject: str, spec: str | None) -> "list[Record]":
    """A file's games, or the first position of a game."""
    from linkboard.game.game import Game
    from linkboard.records.record import record_of

    if names_a_plugin(subject) or (names_a_game(subject) and not Path(subject[:200]).exists()):
        return [record_of(Game(spec_from(subject)))]
    return records_in(subject, spec)


def _played_on(record: "Record", moves: str) -> "Record":
    from linkboard.records.record import record_of

    play_moves(game := record.game, moves)
    return record_of(game, record.tags)


def _up_to(record: "Record", turns: int) -> "Record":
    from linkboard.records.record import record_of

    game, line = record.start.copy(), list(record.main_line())
    for turn in line[: whole_number("--turn", turns, 0, len(line))]:
        for step in turn.steps:
            game.play(step)
    return record_of(game, record.tags)


def _print(record: "Record") -> None:
    from linkboard.game.game import describe_outcome, ruleset_of
    from linkboard.records.lbr import write_lbr

    print(write_lbr(record), record.game, sep="\n")
    if record.ending:
        print(describe_outcome(record.ending, ruleset_of(record.start)))


def _write(
    records: "list[Record]", out: Path, numbers: bool, overlays: list[str], pixels: int | None
) -> None:
    from linkboard.records.files import write_record
    from linkboard.records.pictures import SUFFIXES, write_picture

    if out.suffix.lower() in _RECORD_SUFFIXES:
        write_record(records, out)
    elif out.suffix.lower() not in SUFFIXES:
        known = ", ".join([*SUFFIXES, *_RECORD_SUFFIXES])
        raise LinkboardError(f"-o names a file that ends in {known}, not {quoted(out.name)}")
    elif len(records) != 1:
        raise LinkboardError(f"the file holds {len(records)} games: pick one with --index")
    else:
        write_picture(records[0], out, numbers=numbers, overlays=overlays, pixels=pixels)


def show(
    file: Annotated[
        str,
        typer.Argument(
            help="A .lbr, SGF or JSON record, a list of moves, a diagram, a link or a game."
        ),
    ],
    game: GameOfFile = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="Write a .svg, .png, .gif, .lbr, .sgf or .json file."),
    ] = None,
    index: Annotated[int | None, typer.Option(help="Only this game of the file, from 1.")] = None,
    turn: Annotated[int | None, typer.Option(help="Stop after this many turns.")] = None,
    numbers: Annotated[bool, typer.Option("--numbers", help="Number the stones by turn.")] = False,
    overlay: Annotated[
        list[str] | None, typer.Option(help="Draw an overlay, such as reserves.")
    ] = None,
    pixels: Annotated[int | None, typer.Option(help="A picture's longer side.")] = None,
    as_json: AsJson = False,
    moves: Moves = "",
) -> None:
    """Check, draw or convert a record."""
    from linkboard.records.json_records import summary_of

    with compile_notice():
        records = _records(file, game)
    if index is not None:
        records = [records[whole_number("--index", index, 1, len(records)) - 1]]
    if turn is not None:
        records = [_up_to(record, turn) for record in records]
    if moves:
        records = [_played_on(record, moves) for record in records]
    if out:
        check_not_read(out, file)
        _write(records, out, numbers, overlay or [], pixels)
    for record in records:
        if as_json:
            print(json.dumps(summary_of(record)))
        elif not out:
            _print(record)
