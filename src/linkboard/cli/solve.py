"""`linkboard solve`."""

import dataclasses
import json
import signal
import time
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, GameOfFile, Moves, Subject, compile_notice, position_from
from linkboard.cli.progress import progress_bar
from linkboard.core.limits import duration, whole_number

if TYPE_CHECKING:
    from linkboard.engine.findings import Solution
    from linkboard.game.game import Game


def _describe(game: "Game", found: "Solution") -> str:
    from linkboard.game.game import phase_of

    phase = phase_of(game)
    if not found.proven:
        bound = f" Neither player can force a win within {found.horizon} steps."
        return f"Not proven.{bound if found.horizon else ''}"
    if found.winner is None:
        verdict = "a draw"
    elif "swap" in found.line or phase.is_bidding:
        verdict = f"player {(found.player or 0) + 1} wins, as {found.winner.title()}"
    else:
        verdict = f"{found.winner.title()} wins"
    if meaning := phase.if_won if found.status == "win" else phase.if_lost:
        verdict = f"{meaning.clause}, and {verdict}"
    line = f"\nLine: {' '.join(found.line)}" if found.line else ""
    return f"Proven: {verdict}.{line}"


def solve(
    game: Subject,
    moves: Moves = "",
    seconds: Annotated[float, typer.Option(help="When to give up.")] = 60,
    memory: Annotated[int, typer.Option(help="The most memory to search with, in MB.")] = 256,
    spec: GameOfFile = None,
    as_json: AsJson = False,
) -> None:
    """Prove who wins with perfect play."""
    from linkboard.engine.budget import MAX_SECONDS, MEMORY_MB_BOUNDS, Budget
    from linkboard.engine.prover import Prover
    from linkboard.engine.solving import solve_within
    from linkboard.game.game import ruleset_of, status_of

    duration("--seconds", seconds, MAX_SECONDS)
    whole_number("--memory", memory, *MEMORY_MB_BOUNDS)
    with compile_notice():
        position = position_from(game, moves, spec=spec)
        prover = Prover(ruleset_of(position), memory << 20)
    began = time.perf_counter()
    with progress_bar("Solving", seconds) as show:

        def on_progress(nodes: int) -> None:
            bound = f", no win within {prover.horizon} steps" if prover.horizon else ""
            show(time.perf_counter() - began, f"{nodes:,} nodes{bound}")

        budget = Budget(began + seconds, on_progress=on_progress)
        # Ctrl-C ends the search as the deadline would, so what has been proven is still told.
        signal.signal(signal.SIGINT, lambda *_: budget.cancel.set())
        found = solve_within(prover, position, budget)
    if as_json:
        about = {"game": position.spec, "steps": position.steps, "proven": found.proven}
        print(json.dumps(about | dataclasses.asdict(found)))
    else:
        print(f"{status_of(position)}\n{_describe(position, found)}")
        print(f"{found.nodes:,} nodes in {time.perf_counter() - began:.2f} s")
    if budget.cancel.is_set():
        raise KeyboardInterrupt
