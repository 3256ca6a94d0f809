"""`linkboard match`."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, Index, Moves, Seed, Subject, position_from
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


def _signed(elo: float) -> str:
    if math.isfinite(elo):
        return f"{round(elo):+}"
    return f"{elo:+}".replace("inf", "∞")


def _describe(standing: "Standing") -> str:
    score = standing.trials.estimate()
    elo, low, high = map(_signed, standing.trials.elo())
    results = standing.results
    unfinished = f", {results[None]} unfinished" if results[None] else ""
    return (
        f"{score.value:.1%} ({score.low:.1%} to {score.high:.1%}), Elo {elo} ({low} to {high}). "
        f"{results[1.0]} won, {results[0.5]} drawn, {results[0.0]} lost{unfinished}"
    )


def _method(plan: "Match") -> str:
    sentences = []
    if plan.openings:
        openings = counted(len(plan.openings), "opening")
        sentences.append(f"The games start from the file's {openings}, in turn.")
    if plan.keep_seats:
        color = plan.start.player_colors[0].title()
        sentences.append(
            f"Whoever is named first is player 1, who starts as {color}, in every game."
        )
    trial = "game" if plan.keep_seats else "pair of games"
    sentences.append(f"Intervals are 95%, and count each {trial} as one trial.")
    return " ".join(sentences)


def _print_ranking(table: "Crosstable") -> None:
    names = table.match.players
    scores = [standing.trials.estimate().value for standing in table.by_player]
    width = max(map(len, names))
    print("\nAgainst the field")
    for player in sorted(range(len(names)), key=lambda player: scores[player], reverse=True):
        print(f"{names[player]:<{width}}  {_describe(table.by_player[player])}")


def _sequential_verdict(table: "Crosstable", elo_bounds: tuple[float, float]) -> str:
    if table.verdict is None:
        return "The sequential test has no verdict yet."
    lower, upper = elo_bounds
    likely = upper if table.verdict else lower
    unlikely = lower if table.verdict else upper
    return f"The sequential test stopped the match: Elo {likely:+g} fits, not {unlikely:+g}."


def _print(table: "Crosstable", elo_bounds: tuple[float, float] | None, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(table.summary()))
        return
    names = table.match.players
    print(f"{table.match.start.spec}\n{table.games:,} games, {table.distinct_games:,} distinct\n")
    for (first, second), standing in table.by_pairing.items():
        print(f"{names[first]} against {names[second]}: {_describe(standing)}")
    if len(names) > 2:
        _print_ranking(table)
    print(f"\n{_method(table.match)}")
    if elo_bounds:
        print(_sequential_verdict(table, elo_bounds))
    for remark in [*table.faults, table.engines.warning()]:
        if remark:
            print(remark)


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
    from linkboard.lab.match import Crosstable, plan_match, run_match

    names = [*(players or ()), *(player or ())]
    start = position_from(game, moves, seed, index=index)
    plan = plan_match(start, names, seed, opening, openings, keep_seats, answer_seconds, {}, flag)
    count = plan.count(games, flag)
    bounds = plan.elo_bounds(sprt, flag)
    table = Crosstable(plan, bounds)
    options = run_options(workers, scheduler, out, count)
    try:
        with watching(count, options) as listener:
            run_match(table, count, options, listener)
    except KeyboardInterrupt:
        _print(table, bounds, as_json=as_json)
        raise
    _print(table, bounds, as_json=as_json)
