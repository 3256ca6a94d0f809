"""`linkboard verify`."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, Moves, Seed, names_a_game, position_from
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
    if not (path := shipped_path(ruleset_of(game), game.steps)).is_file():
        raise LinkboardError("no proof of that position ships. Make one with linkboard solve --out")
    return path


def _describe(found: "Verification") -> str:
    start, player = found.proof.start, found.proof.winner
    place = f"{start.spec}{' after ' * bool(start.steps)}{' '.join(start.steps)}"
    color = "" if player is None else f", now {start.player_colors[player].title()},"
    claim = "it is a draw" if player is None else f"player {player + 1}{color} wins"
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
    options, began = run_options(workers, scheduler, None, MAX_WORKERS), time.perf_counter()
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
        about = position_as_json(found.proof.start) | {"player": found.proof.winner}
        counts = {name: count for name, count in vars(found).items() if name != "proof"}
        print(
            json.dumps(about | {"whole": found.is_whole} | counts | {"seconds": round(seconds, 1)})
        )
    else:
        print(_describe(found))
        positions = f"{found.stored:,} stored positions and {found.positions:,} more"
        print(f"{positions}, in {spoken_seconds(seconds)}")
