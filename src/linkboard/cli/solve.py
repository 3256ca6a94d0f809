"""`linkboard solve`."""

import dataclasses
import json
import shlex
import signal
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from linkboard.cli.common import (
    SEAT_NAMES,
    AsJson,
    GameOfFile,
    Index,
    Moves,
    Subject,
    position_from,
)
from linkboard.cli.long_runs import Scheduler, run_options
from linkboard.cli.progress import progress_bar, spoken_seconds
from linkboard.core.errors import LinkboardError
from linkboard.core.limits import duration, whole_number

if TYPE_CHECKING:
    from linkboard.game.game import Game
    from linkboard.runs.options import RunOptions
    from linkboard.solver.long_proof import LongProof
    from linkboard.solver.result import Solution
    from linkboard.solver.run import Progress

_USUAL_SECONDS = 60
# Working out a long proof's progress takes a walk over its tree, so it is done only this often.
_SHOW_SECONDS = 1.0


class _Report(NamedTuple):
    """What a solve found, a sentence on the work that it took, and more fields for `--json`."""

    solution: "Solution"
    remark: str
    times: dict[str, float]


def _describe(game: "Game", found: "Solution") -> str:
    from linkboard.game.game import phase_of

    phase = phase_of(game)
    if not found.proven:
        bound = f" Neither player can force a win within {found.horizon} steps."
        return f"Not proven.{bound if found.horizon else ''}"
    if found.winner is None:
        verdict = "a draw"
    elif "swap" in found.line or phase.is_bidding:
        verdict = f"the {SEAT_NAMES[found.player or 0]} player wins, as {found.winner.title()}"
    else:
        verdict = f"{found.winner.title()} wins"
    meaning = phase.if_won if found.status == "win" else phase.if_lost
    if meaning:
        verdict = f"{meaning.clause}, and {verdict}"
    line = f"\nLine: {' '.join(found.line)}" if found.line else ""
    return f"Proven: {verdict}.{line}"


def _in_memory(
    game: "Game", seconds: float, memory: int, threads: int, cancel: threading.Event
) -> _Report:
    from linkboard.search.budget import Budget
    from linkboard.solver.solve import Solver

    solver = Solver(game, threads, memory)
    began = time.perf_counter()
    with progress_bar("Solving", seconds) as show:

        def on_progress(nodes: int) -> None:
            bound = f", no win within {solver.horizon} steps" if solver.horizon else ""
            show(time.perf_counter() - began, f"{nodes:,} nodes{bound}")

        signal.signal(signal.SIGINT, lambda *_: cancel.set())
        found = solver.solve(Budget(began + seconds, cancel=cancel, on_progress=on_progress))
    remark = f"{found.nodes:,} nodes in {time.perf_counter() - began:.2f} s"
    return _Report(found, remark, times={})


def _standing(progress: "Progress") -> str:
    if not progress.seconds_left:
        return f"{progress.nodes:,} nodes"
    left = spoken_seconds(progress.seconds_left)
    return f"{progress.nodes:,} nodes, about {progress.share:.0%}, with {left} of one core left"


def _in_folder(
    game: "Game",
    seconds: float | None,
    memory: int,
    options: "RunOptions",
    leaf_nodes: int | None,
    cancel: threading.Event,
) -> _Report:
    from linkboard.search.budget import Budget, budget_of
    from linkboard.solver.result import unsolved
    from linkboard.solver.run import Progress, progress_of, prove_in_folder, solution_in

    def budget() -> Budget:
        signal.signal(signal.SIGINT, lambda *_: cancel.set())
        return dataclasses.replace(budget_of(seconds), cancel=cancel)

    with progress_bar("Solving", 1, has_clock=False) as show:
        due = time.monotonic()

        def listener(proof: "LongProof") -> None:
            nonlocal due
            if time.monotonic() > due and sys.stderr.isatty():
                progress = progress_of(proof)
                show(progress.share, _standing(progress))
                due = time.monotonic() + _SHOW_SECONDS

        found = prove_in_folder(game, options, memory << 20, leaf_nodes, budget, listener)
    work = f"in {spoken_seconds(found.seconds)} of one core"
    if not isinstance(found, Progress):
        check = f"linkboard verify {shlex.quote(str(options.folder))}"
        remark = f"{found.nodes:,} nodes {work}. To check the proof: {check}"
        return _Report(solution_in(found), remark, {"seconds": found.seconds, "seconds_left": 0})
    way_on = "The same command goes on."
    if not found.is_open:
        way_on = "No more can be proven: best play may run to the limit on a game's length."
    times = {"seconds": round(found.seconds, 1), "seconds_left": round(found.seconds_left)}
    return _Report(unsolved(found.nodes), f"So far, {work}: {_standing(found)}. {way_on}", times)


def solve(
    game: Subject,
    moves: Moves = "",
    spec: GameOfFile = None,
    index: Index = None,
    seconds: Annotated[
        float | None, typer.Option(help="When to give up.  [default: 60, or with --out never]")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(help="Threads.  [default: 2, or with --out all cores]")
    ] = None,
    memory: Annotated[int, typer.Option(help="The most memory to search with, in MB.")] = 256,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the proof. The same command resumes there.")
    ] = None,
    leaf_nodes: Annotated[
        int | None,
        typer.Option(help="With --out, store each position whose proof is larger than this."),
    ] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Prove who wins with perfect play."""
    from linkboard.game.game import status_of
    from linkboard.runs.workers import MAX_WORKERS
    from linkboard.search.budget import MAX_NODES, MAX_SECONDS, MEMORY_MB_BOUNDS, all_cores
    from linkboard.solver.solve import DEFAULT_THREADS

    seconds = None if seconds is None else duration("--seconds", seconds, MAX_SECONDS)
    whole_number("--memory", memory, *MEMORY_MB_BOUNDS)
    if leaf_nodes is not None:
        whole_number("--leaf-nodes", leaf_nodes, 1, MAX_NODES)
    if out is None and (scheduler, leaf_nodes) != (None, None):
        raise LinkboardError("--scheduler and --leaf-nodes are for a long proof: give --out too")
    if workers is None and out is None:
        workers = DEFAULT_THREADS
    options = run_options(workers, scheduler, out, MAX_WORKERS)
    position = position_from(game, moves, spec=spec, index=index)
    # Ctrl-C ends the search as the deadline would, so what has been proven is still told.
    cancel = threading.Event()
    if out:
        report = _in_folder(position, seconds, memory, options, leaf_nodes, cancel)
    else:
        threads = min(options.workers, all_cores())
        report = _in_memory(position, seconds or _USUAL_SECONDS, memory, threads, cancel)
    found = report.solution
    if as_json:
        about = {"game": position.spec, "steps": position.steps, "proven": found.proven}
        print(json.dumps(about | dataclasses.asdict(found) | report.times))
    else:
        print(status_of(position))
        print(_describe(position, found))
        print(report.remark)
    if cancel.is_set():
        raise KeyboardInterrupt
