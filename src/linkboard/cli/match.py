"""`linkboard match`."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, Moves, Seed, Subject, compile_notice, position_from
from linkboard.cli.long_runs import Folder, Scheduler, Workers, run_options, watching
from linkboard.core.limits import flag
from linkboard.core.text import counted

if TYPE_CHECKING:
    from linkboard.lab.match import Crosstable, Match, Standing

_PLAYERS = (
    "Two or more of: random, uct:nodes=N, level=3, nodes=N, seconds=S, gtp:COMMAND, file.py:Class."
    " The engine takes trained weights as in seconds=S,weights=DIR, and a bot takes parameters as"
    " in file.py:Class,depth=3."
)


def _describe(standing: "Standing") -> str:
    score, results = standing.trials.estimate(), standing.results
    elo, low, high = (
        f"{round(value):+}" if math.isfinite(value) else f"{value:+}".replace("inf", "∞")
        for value in standing.trials.elo()
    )
    unfinished = f", {results[None]} unfinished" if results[None] else ""
    return (
        f"{score.value:.1%} ({score.low:.1%} to {score.high:.1%}), Elo {elo} ({low} to {high}). "
        f"{results[1.0]} won, {results[0.5]} drawn, {results[0.0]} lost{unfinished}"
    )


def _method(plan: "Match") -> str:
    book = f"The games start from the file's {counted(len(plan.openings), 'opening')}, in turn. "
    first = plan.start.player_colors[0].title()
    seats = f"Whoever is named first is player 1, who starts as {first}, in every game. "
    trial = "game" if plan.keep_seats else "pair of games"
    return (
        f"{book * bool(plan.openings)}{seats * plan.keep_seats}"
        f"Intervals are 95%, and count each {trial} as one trial."
    )


def _print(table: "Crosstable", sprt: tuple[float, float] | None, as_json: bool) -> None:
    if as_json:
        print(json.dumps(table.summary()))
        return
    names = table.match.players
    print(f"{table.match.start.spec}\n{table.games:,} games, {table.distinct_games:,} distinct\n")
    for (first, second), standing in table.by_pairing.items():
        print(f"{names[first]} against {names[second]}: {_describe(standing)}")
    if len(names) > 2:
        print("\nAgainst the field")
        ranked = sorted(enumerate(table.by_player), key=lambda row: -row[1].trials.estimate().value)
        for player, standing in ranked:
            print(f"{names[player]:<{max(map(len, names))}}  {_describe(standing)}")
    print(f"\n{_method(table.match)}")
    if sprt and table.verdict is None:
        print("The sequential test has no verdict yet.")
    elif sprt:
        likely, unlikely = sprt[:: -1 if table.verdict else 1]
        print(f"The sequential test stopped the match: Elo {likely:+g} fits, not {unlikely:+g}.")
    for remark in filter(None, [*table.faults, table.engines.warning()]):
        print(remark)


def match(
    game: Subject,
    players: Annotated[list[str] | None, typer.Argument(metavar="PLAYER...", help=_PLAYERS)] = None,
    player: Annotated[list[str] | None, typer.Option(help="Another way to name a player.")] = None,
    games: Annotated[
        int, typer.Option(help="Games for each pairing; even, unless seats are kept.")
    ] = 100,
    moves: Moves = "",
    opening: Annotated[
        int | None, typer.Option(help="Random turns that open each pair.  [default: by game]")
    ] = None,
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
    openings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Openings to play: a line or a record each.")
    ] = None,
    keep_seats: Annotated[
        bool,
        typer.Option("--keep-seats", help="Never exchange seats, so as to measure a handicap."),
    ] = False,
) -> None:
    """Play players against each other, and report scores and Elo with intervals."""
    from linkboard.lab.match import Crosstable, plan_match, run_match

    names = [*(players or ()), *(player or ())]
    with compile_notice():
        start = position_from(game, moves, seed)
        plan = plan_match(
            start, names, seed, opening, openings, keep_seats, answer_seconds, {}, flag
        )
    count, bounds = plan.count(games, flag), plan.elo_bounds(sprt, flag)
    table, options = Crosstable(plan, bounds), run_options(workers, scheduler, out, count)
    try:
        with watching(count, options) as listener:
            run_match(table, count, options, listener)
    except KeyboardInterrupt:
        _print(table, bounds, as_json)
        raise
    _print(table, bounds, as_json)
