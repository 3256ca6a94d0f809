"""`linkboard match`."""

from pathlib import Path
from typing import Annotated

import typer

from linkboard.cli.common import AsJson, Index, Moves, Seed, Subject, position_from
from linkboard.cli.long_runs import Folder, Scheduler, Workers, run_options, watching
from linkboard.core.limits import flag

_PLAYERS = (
    "Two or more of: random, uct:nodes=N, level=3, nodes=N, seconds=S, gtp:COMMAND, file.py:Class."
    " The engine takes trained weights as in seconds=S,weights=DIR, and a bot takes parameters as"
    " in file.py:Class,depth=3."
)


def match(
    game: Subject,
    players: Annotated[list[str] | None, typer.Argument(metavar="PLAYER...", help=_PLAYERS)] = None,
    player: Annotated[list[str] | None, typer.Option(help="Another way to name a player.")] = None,
    games: Annotated[
        int, typer.Option(help="Games for each pairing; even, unless seats are kept.")
    ] = 100,
    index: Index = None,
    moves: Moves = "",
    opening: Annotated[
        int | None, typer.Option(help="Random turns that open each pair.  [default: by game]")
    ] = None,
    openings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Openings to play: a line or a record each.")
    ] = None,
    keep_seats: Annotated[
        bool,
        typer.Option("--keep-seats", help="Never exchange seats, so as to measure a handicap."),
    ] = False,
    gauntlet: Annotated[
        bool,
        typer.Option("--gauntlet", help="Play only the first player against each of the others."),
    ] = False,
    sprt: Annotated[
        str | None, typer.Option(help="Stop once one of two Elo differences fits, such as 0,50.")
    ] = None,
    answer_seconds: Annotated[
        float, typer.Option(help="An outside player that takes longer forfeits the game.")
    ] = 30,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Folder = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Play players against each other, and report scores and Elo with intervals."""
    from linkboard.cli.match_report import print_report, way_to_review
    from linkboard.lab.match import Crosstable, plan_match, run_match

    names = [*(players or ()), *(player or ())]
    start = position_from(game, moves, seed, index=index)
    plan = plan_match(
        start,
        names,
        seed=seed,
        opening=opening,
        openings=openings,
        keep_seats=keep_seats,
        gauntlet=gauntlet,
        answer_seconds=answer_seconds,
        bots={},
        named=flag,
    )
    count = plan.count(games, flag)
    bounds = plan.elo_bounds(sprt, flag)
    table = Crosstable(plan, bounds)
    options = run_options(workers, scheduler, out, count)
    try:
        with watching(count, options) as listener:
            run_match(table, count, options, listener)
    except KeyboardInterrupt:
        print_report(table, bounds, as_json=as_json)
        raise
    print_report(table, bounds, as_json=as_json)
    # A match that is interrupted has not written the records that a review reads.
    if not as_json and (advice := way_to_review(table, out)):
        print(f"\n{advice}")
