"""`linkboard book`."""

import dataclasses
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, GameOfFile, Index, Moves, Seed, Subject, position_from
from linkboard.cli.long_runs import MOST_MINUTES, Scheduler, Workers, default_folder, run_options
from linkboard.cli.progress import progress_bar
from linkboard.core.errors import LinkboardError
from linkboard.core.limits import duration, whole_number
from linkboard.engine.findings import describe_value

if TYPE_CHECKING:
    from linkboard.book.advice import Advice, BookMove
    from linkboard.book.graph import Book
    from linkboard.game.game import Game
    from linkboard.lab.book_growth import Growth
    from linkboard.runs.options import RunOptions

_MOST_NODES = 10**9
_STEPS_SHOWN = 8


def _plan(game: "Game", minutes: float, nodes: int | None, weights: Path | None) -> "Growth":
    """Check what is asked for, and compile the engine, so that no worker has to."""
    from linkboard.book.file import advice_for
    from linkboard.engine.compiling import compile_engine
    from linkboard.engine.levels import TOP_LEVEL, level_for
    from linkboard.game.game import ruleset_of, setup_of
    from linkboard.lab.book_growth import Growth
    from linkboard.learning.weights import read_weights

    seconds = 60 * duration("--minutes", minutes, MOST_MINUTES)
    if setup_of(game):
        raise LinkboardError("a book begins at the game's own start, and this game was set up")
    if nodes is None:
        shipped = advice_for(game)
        top_level = level_for(TOP_LEVEL, ruleset_of(game).tuning)
        nodes = shipped.book.nodes if shipped else top_level.nodes
    nodes = whole_number("--nodes", nodes, 1, _MOST_NODES)
    own_weights = read_weights(weights) if weights else None
    compile_engine(game, own_weights)
    return Growth(game, nodes, own_weights, seconds)


def _grown(growth: "Growth", options: "RunOptions") -> "Book":
    from linkboard.lab.book_growth import grow

    try:
        with progress_bar("Searching", growth.seconds) as show:
            return grow(
                growth, options, lambda book: show(book.seconds, f"{len(book.entries):,} positions")
            )
    except KeyboardInterrupt:
        print("Stopped early. The same command goes on.", file=sys.stderr)
        raise


def _advice_in(out: Path | None, game: "Game") -> "Advice":
    from linkboard.book.file import advice_for

    advice = advice_for(game, out or True)
    if advice is None:
        raise LinkboardError(f"no book ships for {game.spec}. Grow one with --minutes")
    return advice


def _print_json(book: "Book", game: "Game", moves: "list[BookMove]") -> None:
    about = {"format": 1, "game": game.spec, "steps": game.steps, "to_move": game.to_move}
    size = {"positions": len(book.entries), "nodes": book.nodes, "engine": book.engine}
    print(json.dumps(about | size | {"moves": list(map(dataclasses.asdict, moves))}))


def _print_table(book: "Book", game: "Game", moves: "list[BookMove]") -> None:
    from linkboard.game.game import status_of

    size = f"{len(book.entries):,} positions, each searched with {book.nodes:,} nodes"
    print(f"{status_of(game)} The book has {size}.")
    if not moves:
        print("It has no steps for this position.")
        return
    print("\nscore  interval  positions  line")
    for move in moves:
        if move.image_of is None:
            score = describe_value(move.value, move.proven)
            interval = "" if move.proven else f"{100 * move.low:.0f}–{100 * move.high:.0f}"
            line = " ".join(move.line[:_STEPS_SHOWN])
            print(f"{score:>5}  {interval:>8}  {move.positions:>9,}  {line}")
    print("\nScores are the mover's, with no swap. Mirror images are left out.")


def book(
    game: Subject,
    spec: GameOfFile = None,
    index: Index = None,
    moves: Moves = "",
    minutes: Annotated[
        float | None, typer.Option(help="Grow a book for this long, earlier runs included.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The book's folder. The same command resumes there.")
    ] = None,
    nodes: Annotated[int | None, typer.Option(help="Nodes for each position's search.")] = None,
    weights: Annotated[Path | None, typer.Option(help="A folder from linkboard train.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Show the opening book's steps for a position, or with --minutes grow a book."""
    from linkboard.book.advice import Advice
    from linkboard.runs.workers import MAX_WORKERS

    position = position_from(game, moves, seed, spec, index=index)
    if minutes is None:
        if (nodes, weights, workers, scheduler) != (None,) * 4:
            raise LinkboardError("only growing a book takes that option: add --minutes")
        advice = _advice_in(out, position)
    else:
        growth = _plan(position, minutes, nodes, weights)
        settings = {"kind": "book", "game": position.spec, "nodes": growth.nodes}
        out = out or default_folder(position.spec, settings)
        advice = Advice(_grown(growth, run_options(workers, scheduler, out, MAX_WORKERS)))
        print(f"To play from this book, add book={out} to a player.", file=sys.stderr)
    show = _print_json if as_json else _print_table
    show(advice.book, position, advice.moves_in(position))
