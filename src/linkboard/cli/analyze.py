"""`linkboard analyze`."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

import typer

from linkboard.cli.common import (
    AsJson,
    GameOfFile,
    Index,
    Moves,
    Seed,
    Subject,
    position_from,
)
from linkboard.core.errors import LinkboardError
from linkboard.engine.findings import describe_value


def analyze(
    game: Subject,
    spec: GameOfFile = None,
    index: Index = None,
    moves: Moves = "",
    seconds: Annotated[float | None, typer.Option(help="Time to think.  [default: 1]")] = None,
    nodes: Annotated[int | None, typer.Option(help="Nodes to search, repeatably.")] = None,
    threads: Annotated[int, typer.Option(help="Threads to search on.")] = 1,
    weights: Annotated[Path | None, typer.Option(help="A folder from linkboard train.")] = None,
    book: Annotated[Path | None, typer.Option(help="A folder from linkboard book.")] = None,
    no_book: Annotated[bool, typer.Option("--no-book", help="Search even in the book.")] = False,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Print the engine's best lines for a position."""
    from linkboard.engine import analysis
    from linkboard.game.game import status_of
    from linkboard.game.navigation import turns_in

    position = position_from(game, moves, seed, spec, index=index)
    if book and no_book:
        raise LinkboardError("give --book or --no-book, but not both")
    found = analysis.analyze(
        position, seconds, threads, seed, nodes=nodes, weights=weights, book=book or not no_book
    )
    if as_json:
        about = {"game": position.spec, "steps": position.steps, "to_move": position.to_move}
        print(json.dumps(about | dataclasses.asdict(found)))
        return
    source = "from the book" if found.from_book else f"{found.nodes:,} nodes"
    print(f"{status_of(position)} Best: {found.best} ({source})\n")
    print("score  search  line")
    for line in found.lines:
        score = describe_value(line.value, line.proven)
        turns = (",".join(turn) for turn in turns_in(position, line.steps))
        print(f"{score:>5}  {line.share:>6.0%}  {' '.join(turns)}")
    print("\nScores are the mover's. A word in place of a percentage is proven.")
    if found.unsettled:
        print("The score is unsettled: it was still moving as the search went on.")
