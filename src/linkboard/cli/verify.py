"""`linkboard verify`."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import SEAT_NAMES, AsJson, Moves, Seed, names_a_game, position_from
from linkboard.cli.long_runs import Scheduler, Workers, run_options
from linkboard.cli.progress import progress_bar, spoken_seconds
from linkboard.core.errors import LinkboardError
from linkboard.core.limits import whole_number

if TYPE_CHECKING:
    from linkboard.solver.verification import Verification


def _path_of(subject: str, moves: str) -> Path:
    """A folder or file comes before a game of the same name."""
    from linkboard.checker.proof_file import proof_path
    from linkboard.game.game import ruleset_of
    from linkboard.solver.stored import shipped_path

    if Path(subject[:200]).exists() or not names_a_game(subject):
        if moves:
            raise LinkboardError("--moves is for a proof that ships: a folder has its own position")
        return proof_path(Path(subject))
    game = position_from(subject, moves)
    path = shipped_path(ruleset_of(game), game.steps)
    if not path.is_file():
        raise LinkboardError(
            "no proof of that position ships. docs/proofs.md lists those that do, "
            "and linkboard solve --out makes one"
        )
    return path


def _describe(found: "Verification") -> str:
    start = found.proof.start
    winner = found.proof.winner
    place = f"{start.spec} after {' '.join(start.steps)}" if start.steps else start.spec
    if winner is None:
        claim = "it is a draw"
    else:
        claim = f"the {SEAT_NAMES[winner]} player, now {start.player_colors[winner].title()}, wins"
    if found.is_whole:
        return f"The proof holds: in {place}, {claim}."
    return (
        f"A sample holds, of {found.parts_checked:,} of the {found.left_out:,} parts left out. "
        f"Only a full check proves that in {place}, {claim}."
    )


def verify(
    proof: Annotated[
        str, typer.Argument(metavar="DIR", help="A folder from solve --out, or a solved game.")
    ],
    moves: Moves = "",
    sample: Annotated[
        int | None, typer.Option(help="Search only this many of the parts that it leaves out.")
    ] = None,
    seed: Seed = 0,
    memory: Annotated[int, typer.Option(help="The most memory to check with, in MB.")] = 512,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Check a proof against the rules."""
    from linkboard.checker.proof_file import position_as_json
    from linkboard.runs.workers import MAX_WORKERS
    from linkboard.search.budget import MAX_NODES, MEMORY_MB_BOUNDS
    from linkboard.solver import verification

    whole_number("--memory", memory, *MEMORY_MB_BOUNDS)
    if sample is not None:
        whole_number("--sample", sample, 1, MAX_NODES)
    options = run_options(workers, scheduler, None, MAX_WORKERS)
    began = time.perf_counter()
    try:
        with progress_bar("Checking", 1) as show:

            def listener(done: int, parts: int) -> None:
                show(done / max(parts, 1), f"{done:,} of {parts:,} parts")

            found = verification.verify(
                _path_of(proof, moves), options, memory << 20, sample, seed, listener
            )
    except KeyboardInterrupt:
        print(f"Stopped early.{'' if sample else ' The same command goes on.'}", file=sys.stderr)
        raise
    seconds = time.perf_counter() - began
    if as_json:
        fields = {
            **position_as_json(found.proof.start),
            "player": found.proof.winner,
            "whole": found.is_whole,
            "stored": found.stored,
            "left_out": found.left_out,
            "parts_checked": found.parts_checked,
            "positions": found.positions,
            "seconds": round(seconds, 1),
        }
        print(json.dumps(fields))
    else:
        print(_describe(found))
        positions = f"{found.stored:,} stored positions and {found.positions:,} more"
        print(f"{positions}, in {spoken_seconds(seconds)}")
