"""`linkboard show`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from linkboard.cli.common import (
    AsJson,
    GameOfFile,
    Index,
    Moves,
    Paper,
    check_not_read,
    names_a_game,
    records_in,
    spec_of,
)
from linkboard.cli.plugins import names_a_plugin
from linkboard.core.errors import BadRecord, LinkboardError, quoted
from linkboard.core.limits import whole_number

if TYPE_CHECKING:
    from linkboard.records.record import Record

_RECORD_SUFFIXES = (".lbr", ".sgf", ".json")
_REFUSALS_TOLD = 10
# A spec can be too long for a file name, and asking the system about one would then fail.
_SAFE_NAME_LENGTH = 200


def _records(
    subject: str, spec: str | None, index: int | None, refusals: list[BadRecord]
) -> "list[Record]":
    """A file's good games, or the first position of a game. Bad ones add to `refusals`."""
    from linkboard.game.game import Game
    from linkboard.records.record import record_of

    is_a_game = names_a_game(subject) and not Path(subject[:_SAFE_NAME_LENGTH]).exists()
    if is_a_game or names_a_plugin(subject):
        if index is not None:
            whole_number("--index", index, 1, 1)
        return [record_of(Game(spec_of(subject, spec)))]
    return records_in(subject, spec, index, refusals.append)


def _refusal_of(subject: str, refusals: list[BadRecord], good_games: int) -> BadRecord:
    lines = [f"{subject}: {refusal}" for refusal in refusals[:_REFUSALS_TOLD]]
    total = len(refusals) + good_games
    if total > 1:
        lines.append(f"{len(refusals):,} of its {total:,} games cannot be read. --index picks one")
    return BadRecord("\n".join(lines))


def _play_on(record: "Record", moves: str) -> None:
    from linkboard.records.record import follow
    from linkboard.records.subjects import play_moves

    game = record.game
    play_moves(game, moves)
    follow(record, game)


def _stop_after(record: "Record", turns: int) -> None:
    from linkboard.game.navigation import game_after
    from linkboard.records.record import follow

    line = list(record.main_line())
    kept = line[: whole_number("--turn", turns, 0, len(line))]
    steps = [step for turn in kept for step in turn.steps]
    follow(record, game_after(record.start, steps))


def _print(record: "Record") -> None:
    from linkboard.game.game import describe_outcome, ruleset_of
    from linkboard.records.lbr import write_lbr

    print(write_lbr(record), record.game, sep="\n")
    if record.ending:
        print(describe_outcome(record.ending, ruleset_of(record.start)))


def _write(records: "list[Record]", out: Path, **drawing: Any) -> None:
    from linkboard.records.files import save, write_record
    from linkboard.records.pictures import SUFFIXES, picture_of
    from linkboard.records.record import is_annotated

    suffix = out.suffix.lower()
    if suffix in _RECORD_SUFFIXES:
        write_record(records, out)
        if suffix == ".json" and any(map(is_annotated, records)):
            print("Left out: comments, marks and variations. A .lbr keeps them.", file=sys.stderr)
    elif suffix not in SUFFIXES:
        known = ", ".join([*SUFFIXES, *_RECORD_SUFFIXES])
        raise LinkboardError(f"-o names a file that ends in {known}, not {quoted(out.name)}")
    elif suffix == ".html":
        from linkboard.records.web.page import page_of

        save(out, page_of(records, numbers=drawing["numbers"], overlays=drawing["overlays"]))
    elif len(records) != 1:
        raise LinkboardError(f"the file holds {len(records)} games: pick one with --index")
    else:
        picture = picture_of(records[0], suffix, **drawing)
        save(out, picture.content)
        if picture.caution:
            print(picture.caution, file=sys.stderr)


def show(
    file: Annotated[
        str,
        typer.Argument(
            help="A .lbr, SGF or JSON record, a list of moves, a diagram, a link or a game."
        ),
    ],
    game: GameOfFile = None,
    index: Index = None,
    turn: Annotated[int | None, typer.Option(help="Stop after this many turns.")] = None,
    moves: Moves = "",
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", help="Write a .svg, .png, .gif, .pdf, .html, .lbr, .sgf or .json file."
        ),
    ] = None,
    numbers: Annotated[bool, typer.Option("--numbers", help="Number the stones by turn.")] = False,
    overlay: Annotated[
        list[str] | None, typer.Option(help="Draw an overlay, such as reserves.")
    ] = None,
    pixels: Annotated[int | None, typer.Option(help="A picture's longer side.")] = None,
    paper: Paper = "a4",
    as_json: AsJson = False,
) -> None:
    """Check, draw or convert a record, or print a board."""
    from linkboard.records.json_records import summary_of

    refusals: list[BadRecord] = []
    records = _records(file, game, index, refusals)
    for record in records:
        if turn is not None:
            _stop_after(record, turn)
        if moves:
            _play_on(record, moves)
    if out and not refusals:
        check_not_read(out, file)
        _write(records, out, numbers=numbers, overlays=overlay or [], pixels=pixels, paper=paper)
    for record in records:
        if as_json:
            print(json.dumps(summary_of(record)))
        elif not out:
            _print(record)
    if refusals:
        raise _refusal_of(file, refusals, len(records))
