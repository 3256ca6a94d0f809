"""`linkboard analyze`."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

import typer

from linkboard.cli.common import (
    AsJson,
    GameOfFile,
    Moves,
    Seed,
    Subject,
    position_from,
)


def describe_value(value: float, proven: bool) -> str:
    """A proof reads as a word, and an estimate as a percentage that is never certain."""
    if proven:
        return {1.0: "win", 0.0: "loss"}.get(value, "draw")
    short_of_certain = min(max(value, 0.01), 0.99)
    return f"{short_of_certain:.0%}"


def analyze(
    game: Subject,
    spec: GameOfFile = None,
    moves: Moves = "",
    seconds: Annotated[float | None, typer.Option(help="Time to think.  [default: 1]")] = None,
    nodes: Annotated[int | None, typer.Option(help="Nodes to search, repeatably.")] = None,
    threads: Annotated[int, typer.Option(help="Threads to search on.")] = 1,
    weights: Annotated[Path | None, typer.Option(help="A folder from linkboard train.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Print the engine's best lines for a position."""
    from linkboard.engine import analysis
    from linkboard.game.game import status_of

    position = position_from(game, moves, spec=spec)
    found = analysis.analyze(position, seconds, threads, seed, nodes=nodes, weights=weights)
    if as_json:
        about = {"game": position.spec, "steps": position.steps, "to_move": position.to_move}
        print(json.dumps(about | dataclasses.asdict(found)))
        return
    print(f"{status_of(position)} Best: {found.best} ({found.nodes:,} nodes)\n")
    print("score  search  line")
    for line in found.lines:
        score = describe_value(line.value, line.proven)
        print(f"{score:>5}  {line.share:>6.0%}  {' '.join(line.steps)}")
    print("\nScores are the mover's. A word in place of a percentage is proven.")
