"""`linkboard review`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.analyze import describe_value
from linkboard.cli.common import (
    AsJson,
    GameOfFile,
    Moves,
    Subject,
    check_not_read,
    names_a_file,
    position_from,
    record_in,
)
from linkboard.cli.progress import progress_bar
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.limits import flag
from linkboard.engine.levels import REVIEW_NODES

if TYPE_CHECKING:
    from linkboard.coach.review import Mistake, Reviewed, Standing
    from linkboard.game.game import Game
    from linkboard.records.record import Record, Turn

_BAR_WIDTH = 24
_SUFFIXES = (".lbr", ".sgf")
"""The formats that hold comments and variations."""
_REVIEW_PREFIX = "Review: "
"""It starts each line that a review adds to a comment, so that the next can replace them."""


def _record_from(subject: str, moves: str, spec: str | None) -> "Record":
    """A file's record with its notes, or a new one. `moves` are added to its main line."""
    from linkboard.records.record import follow, record_of
    from linkboard.records.subjects import play_moves

    if not names_a_file(subject):
        return record_of(position_from(subject, moves, spec=spec))
    record = record_in(subject, spec)
    if moves:
        game = record.game
        play_moves(game, moves)
        follow(record, game)
    return record


def _check_out(out: Path, subject: str, record: "Record") -> None:
    """Refuse now what could not be saved after the wait."""
    from linkboard.records.files import content_for

    if out.suffix.lower() not in _SUFFIXES:
        known = " or ".join(_SUFFIXES)
        raise LinkboardError(f"-o names a file that ends in {known}, not {quoted(out.name)}")
    check_not_read(out, subject)
    if not out.parent.is_dir():
        raise LinkboardError(f"-o names a file in {out.parent}, and there is no such folder")
    content_for([record], out)


def _reviewed(game: "Game", nodes: int) -> "Reviewed":
    from linkboard.coach.review import review_game

    count = len(game.turns) + 1
    with progress_bar("Reviewing", count + 1) as show:

        def tell(done: int) -> None:
            harder = "Looking harder where it turns"
            show(done, f"{done:,} of {count:,}" if done < count else harder)

        return review_game(game, nodes, flag, tell)


def _advice(mistake: "Mistake", standings: "list[Standing]") -> str:
    """A sentence on what was better."""
    from linkboard.records.lbr import turn_text

    before = standings[mistake.turn - 1]
    is_sure = mistake.proven or (before.proven and mistake.better_value == 1)
    better = describe_value(mistake.better_value, is_sure)
    doubt = " The scores are unsettled." if mistake.unsettled else ""
    return f"Better was {turn_text(mistake.better, is_open=False)} ({better}).{doubt}"


def _note(turn: "Turn", text: str) -> None:
    theirs = [line for line in turn.comment.splitlines() if not line.startswith(_REVIEW_PREFIX)]
    turn.comment = "\n".join([*theirs, _REVIEW_PREFIX + text])


def _annotate(record: "Record", standings: "list[Standing]", mistakes: "list[Mistake]") -> None:
    """Add each score as a comment, and each better turn as a variation. Earlier notes stay."""
    from linkboard.records.record import Turn

    line = [record.root, *record.main_line()]
    mistake_at = {mistake.turn: mistake for mistake in mistakes}
    for standing, turn in zip(standings, line, strict=False):
        verb = " has a proven" if standing.proven else "'s score is"
        doubt = ", unsettled" if standing.unsettled else ""
        text = f"player 1{verb} {describe_value(standing.value, standing.proven)}{doubt}."
        if mistake := mistake_at.get(standing.turns):
            turn.mark = turn.mark or "?"
            text += f" {_advice(mistake, standings)}"
            others = line[mistake.turn - 1].children
            if all(other.steps != mistake.better for other in others):
                others.append(Turn(mistake.better))
        _note(turn, text)


def _print(game: "Game", standings: "list[Standing]", mistakes: "list[Mistake]") -> None:
    from linkboard.coach.review import decisive_turn
    from linkboard.records.lbr import turn_text

    turns = ["start", *(turn_text(turn, is_open=False) for turn in game.turns)]
    print("Player 1's score after each turn. A word in place of a percentage is proven.")
    if any(standing.unsettled for standing in standings):
        print("A score with ~ is unsettled: it was still moving as the search went on.")
    print()
    for standing in standings:
        bar = ("#" * round(_BAR_WIDTH * standing.value)).ljust(_BAR_WIDTH, ".")
        mark = " ?" if any(mistake.turn == standing.turns for mistake in mistakes) else ""
        score = "~" * standing.unsettled + describe_value(standing.value, standing.proven)
        print(f"{standing.turns:>4}  {bar}  {score:>4}  {turns[standing.turns]}{mark}")
    print("" if mistakes else "\nNo turn stands out as a mistake.")
    for mistake in mistakes:
        score = describe_value(mistake.value, standings[mistake.turn].proven)
        played = f"Turn {mistake.turn}, player {mistake.player + 1}: {turns[mistake.turn]}"
        print(f"{played} ({score}). {_advice(mistake, standings)}")
    if len(mistakes) > 1:
        print(f"Turn {decisive_turn(mistakes)} cost the most.")


def review(
    game: Subject,
    moves: Moves = "",
    spec: GameOfFile = None,
    nodes: Annotated[int, typer.Option(help="How hard to search each position.")] = REVIEW_NODES,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="Save the record with the review: .lbr, or .sgf for Hex."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show how a game stood after each turn, and the mistakes that decided it."""
    from linkboard.records.files import write_record

    record = _record_from(game, moves, spec)
    position = record.game
    if out:
        _check_out(out, game, record)
    found = _reviewed(position, nodes)
    if as_json:
        print(json.dumps(found.summary()))
    else:
        _print(found.game, found.standings, found.mistakes)
    if out:
        _annotate(record, found.standings, found.mistakes)
        write_record(record, out)
