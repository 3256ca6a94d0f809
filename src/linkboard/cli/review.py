"""`linkboard review`."""

import dataclasses
import json
from typing import Annotated

import typer

from linkboard.cli.analyze import describe_value
from linkboard.cli.common import AsJson, GameOfFile, Moves, Subject, compile_notice, position_from
from linkboard.cli.progress import progress_bar
from linkboard.core.limits import whole_number
from linkboard.engine.levels import REVIEW_NODES

_BAR = 24


def review(
    game: Subject,
    moves: Moves = "",
    nodes: Annotated[int, typer.Option(help="How hard to search each position.")] = REVIEW_NODES,
    spec: GameOfFile = None,
    as_json: AsJson = False,
) -> None:
    """Show how a game stood after each turn, and the mistakes that decided it."""
    from linkboard.engine.analysis import compile_engine
    from linkboard.engine.budget import MAX_NODES, Budget
    from linkboard.engine.review import Mistake, Review, Standing
    from linkboard.records.lbr import turn_text

    budget = Budget(nodes=whole_number("--nodes", nodes, 1, MAX_NODES // 1000))
    with compile_notice():
        position = position_from(game, moves, spec=spec)
        compile_engine(position)
    turns = ["start", *(turn_text(turn, is_open=False) for turn in position.turns)]
    with progress_bar("Reviewing", len(turns)) as show:
        found = []
        for finding in Review(position, budget).findings():
            found.append(finding)
            show(len(found), f"{len(found):,} of {len(turns):,}")
    standings = [item for item in reversed(found) if isinstance(item, Standing)]
    mistakes = [item for item in found if isinstance(item, Mistake)]
    if as_json:
        parts = {"standings": standings, "mistakes": mistakes}
        print(
            json.dumps(
                {"game": position.spec, "steps": position.steps, **parts},
                default=dataclasses.asdict,
            )
        )
        return
    print("Player 1's score after each turn. A word in place of a percentage is proven.\n")
    for standing in standings:
        bar = ("#" * round(_BAR * standing.value)).ljust(_BAR, ".")
        mark = " ?" * any(slip.turn == standing.turns for slip in mistakes)
        score = describe_value(standing.value, standing.proven)
        print(f"{standing.turns:>4}  {bar}  {score:>4}  {turns[standing.turns]}{mark}")
    print("" if mistakes else "\nNo turn stands out as a mistake.")
    for slip in mistakes:
        better, worse = (
            describe_value(value, slip.proven) for value in (slip.better_value, slip.value)
        )
        print(
            f"Turn {slip.turn}, player {slip.player + 1}: {turns[slip.turn]} ({worse}). "
            f"Better was {turn_text(slip.better, is_open=False)} ({better})."
        )
