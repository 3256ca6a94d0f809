"""`linkboard review`."""

import contextlib
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from linkboard.cli.common import (
    AsJson,
    GameOfFile,
    Index,
    Moves,
    Paper,
    Subject,
    check_not_read,
    names_a_file,
    names_a_game,
    position_from,
    record_in,
    records_in,
)
from linkboard.cli.progress import progress_bar
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.limits import flag
from linkboard.core.spec import unknown
from linkboard.core.text import visible
from linkboard.engine.levels import REVIEW_NODES

if TYPE_CHECKING:
    from linkboard.coach.review import Reviewed
    from linkboard.records.record import Record

_RECORD_SUFFIXES = (".lbr", ".sgf")
"""The formats of records that hold comments and variations."""
_PAGE_SUFFIXES = (".html", ".pdf")
_GAMES_OF_A_RUN = "games.lbr"


class _Loss(NamedTuple):
    """A lost game, its place in its file from 1, and the seat of the player who lost it."""

    record: "Record"
    number: int
    loser: int


def _file_for(subject: str, *, must_be_a_file: bool) -> str:
    """A run's folder stands for its games. A game's name means the game, unless that cannot be."""
    games = Path(subject, _GAMES_OF_A_RUN)
    # A link can be too long for a file's name, and the system then refuses to look.
    with contextlib.suppress(OSError):
        if (must_be_a_file or not names_a_game(subject)) and games.is_file():
            return str(games)
    return subject


def _record_from(subject: str, moves: str, spec: str | None, index: int | None) -> "Record":
    """A file's record with its notes, or a new one. `moves` are added to its main line."""
    from linkboard.records.record import follow, record_of
    from linkboard.records.subjects import play_moves

    if not names_a_file(subject):
        return record_of(position_from(subject, moves, spec=spec, index=index))
    record = record_in(subject, spec, index=index)
    if moves:
        game = record.game
        play_moves(game, moves)
        follow(record, game)
    return record


def _losses_of(player: str, records: "list[Record]", first_number: int) -> list[_Loss]:
    names = [[record.tags.get(f"Player{seat + 1}") for seat in (0, 1)] for record in records]
    everyone = dict.fromkeys(name for pair in names for name in pair if name)
    if player not in everyone:
        raise LinkboardError(unknown("a player of these games", player, map(visible, everyone)))
    losses = []
    for number, (record, pair) in enumerate(zip(records, names, strict=True), first_number):
        result = record.result
        if result and result.player is not None and pair[1 - result.player] == player:
            losses.append(_Loss(record, number, loser=1 - result.player))
    return losses


def _check_out(out: Path, subject: str, records: "list[Record]", paper: str) -> None:
    """Refuse now what could not be saved after the wait."""
    from linkboard.records.files import content_for
    from linkboard.records.pictures import picture_of

    suffix = out.suffix.lower()
    if suffix not in _RECORD_SUFFIXES + _PAGE_SUFFIXES:
        known = ", ".join(_RECORD_SUFFIXES + _PAGE_SUFFIXES)
        raise LinkboardError(f"-o names a file that ends in {known}, not {quoted(out.name)}")
    check_not_read(out, subject)
    if not out.parent.is_dir():
        raise LinkboardError(f"-o names a file in {out.parent}, and there is no such folder")
    if suffix in _RECORD_SUFFIXES:
        content_for(records, out)
    elif len(records) > 1:
        raise LinkboardError(f"a {suffix} shows one review: pick a game with --index, or use .lbr")
    else:
        picture_of(records[0], suffix, paper=paper)


def _reviewed(record: "Record", nodes: int) -> "Reviewed":
    from linkboard.coach.review import review_game
    from linkboard.records.random_turns import random_turns

    game = record.game
    count = len(game.turns) + 1
    with progress_bar("Reviewing", count + 1) as show:

        def tell(done: int) -> None:
            harder = "Looking harder where it turns"
            show(done, f"{done:,} of {count:,}" if done < count else harder)

        return review_game(game, nodes, flag, tell, random_turns(record))


def _review_one(record: "Record", nodes: int, *, as_json: bool) -> "Reviewed":
    from linkboard.cli.review_report import print_mistakes, print_scores

    found = _reviewed(record, nodes)
    if as_json:
        print(json.dumps(found.summary()))
    else:
        print_scores(record, found)
        print_mistakes(record, found, found.mistakes)
    return found


def _review_loss(loss: _Loss, nodes: int, *, as_json: bool) -> "Reviewed":
    """Each game is printed as soon as it is reviewed."""
    from linkboard.cli.review_report import print_loss

    found = _reviewed(loss.record, nodes)
    if as_json:
        print(json.dumps({"index": loss.number, "loser": loss.loser, **found.summary()}))
    else:
        print_loss(loss.record, found, loss.number, loss.loser)
    sys.stdout.flush()
    return found


def _save(records: "list[Record]", reviews: "list[Reviewed]", out: Path, paper: str) -> None:
    from linkboard.coach.annotation import annotate
    from linkboard.records.files import save, write_record
    from linkboard.records.pictures import picture_of

    for record, found in zip(records, reviews, strict=True):
        annotate(record, found.standings, found.mistakes)
    suffix = out.suffix.lower()
    if suffix in _RECORD_SUFFIXES:
        write_record(records, out)
        return
    picture = picture_of(records[0], suffix, paper=paper, scores=reviews[0].standings)
    save(out, picture.content)
    if picture.caution:
        print(picture.caution, file=sys.stderr)


def review(
    game: Subject,
    moves: Moves = "",
    spec: GameOfFile = None,
    index: Index = None,
    losses: Annotated[
        str | None,
        typer.Option(
            metavar="PLAYER", help="Review each game that this player lost, in a file or a match."
        ),
    ] = None,
    nodes: Annotated[int, typer.Option(help="How hard to search each position.")] = REVIEW_NODES,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", help="Save the game with the review: .lbr, .html, .pdf, or .sgf for Hex."
        ),
    ] = None,
    paper: Paper = "a4",
    as_json: AsJson = False,
) -> None:
    """Show how a game stood after each turn, the mistakes that decided it, and why."""
    subject = _file_for(game, must_be_a_file=losses is not None)
    if losses is None:
        records = [_record_from(subject, moves, spec, index)]
    elif moves:
        raise LinkboardError("--losses reviews games as they were played, so it takes no --moves")
    else:
        lost = _losses_of(losses, records_in(subject, spec, index), first_number=index or 1)
        records = [loss.record for loss in lost]
    if not records:
        print(f"{visible(losses or '')} lost none of these games.", file=sys.stderr)
        return
    if out:
        _check_out(out, subject, records, paper)
    if losses is None:
        reviews = [_review_one(records[0], nodes, as_json=as_json)]
    else:
        reviews = [_review_loss(loss, nodes, as_json=as_json) for loss in lost]
    if out:
        _save(records, reviews, out, paper)
