"""`linkboard match`."""

import contextlib
import json
import math
from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, Moves, Seed, Subject, compile_notice, position_from
from linkboard.cli.long_runs import Folder, Scheduler, Workers, check_pairs, run_options, watching
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.limits import duration, whole_number

if TYPE_CHECKING:
    from linkboard.lab.match import Crosstable, Match, Standing
    from linkboard.lab.runs import RunOptions

_PLAYERS = (
    "Two or more of: random, uct:nodes=N, level=3, nodes=N, seconds=S, gtp:COMMAND, file.py:Class."
    " The engine takes trained weights as in seconds=S,weights=DIR."
)
_MAX_OPENING, _MAX_ANSWER_SECONDS, _MAX_ELO = 1000, 86400, 2000


def _elo_bounds(text: str, players: int) -> tuple[float, float]:
    if players != 2:
        raise LinkboardError("--sprt compares two players, and no more")
    with contextlib.suppress(ValueError):
        lower, upper = map(float, text.split(","))
        if -_MAX_ELO <= lower < upper <= _MAX_ELO:
            return lower, upper
    raise LinkboardError(f"--sprt is two Elo differences, such as 0,50, not {quoted(text)}")


def _describe(standing: "Standing") -> str:
    score, results = standing.pairs.estimate(), standing.results
    elo, low, high = (
        f"{round(value):+}" if math.isfinite(value) else f"{value:+}".replace("inf", "∞")
        for value in standing.pairs.elo()
    )
    unfinished = f", {results[None]} unfinished" if results[None] else ""
    return (
        f"{score.value:.1%} ({score.low:.1%} to {score.high:.1%}), Elo {elo} ({low} to {high}). "
        f"{results[1.0]} won, {results[0.5]} drawn, {results[0.0]} lost{unfinished}"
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
        ranked = sorted(enumerate(table.by_player), key=lambda row: -row[1].pairs.estimate().value)
        for player, standing in ranked:
            print(f"{names[player]:<{max(map(len, names))}}  {_describe(standing)}")
    print("\nIntervals are 95%, and count each pair of games as one trial.")
    if sprt and table.verdict is None:
        print("The sequential test has no verdict yet.")
    elif sprt:
        likely, unlikely = sprt[:: -1 if table.verdict else 1]
        print(f"The sequential test stopped the match: Elo {likely:+g} fits, not {unlikely:+g}.")
    for remark in filter(None, [*table.faults, table.engines.warning()]):
        print(remark)


def _run(table: "Crosstable", count: int, options: "RunOptions") -> None:
    from linkboard.lab.exports import exports_in, write_summary
    from linkboard.lab.runs import open_run

    match = table.match
    with watching(count, options) as listener, open_run(options, match.settings(), listener) as run:
        games = run.play("", match.fixture, count)
        if options.folder is None:
            table.count(games)
            return
        with exports_in(options.folder) as exports:
            table.count(exports.passing("Match", match.start, games))
        write_summary(options.folder, table.summary())


def _plan(
    game: str, moves: str, players: list[str], seed: int, opening: int | None, seconds: float
) -> "Match":
    from linkboard.game.game import ruleset_of, status_of
    from linkboard.lab.entrants import check_entrants
    from linkboard.lab.match import MAX_PLAYERS, Match

    if not 2 <= len(players) <= MAX_PLAYERS:
        raise LinkboardError(f"a match has 2 to {MAX_PLAYERS} players, such as: level=3 random")
    seconds = duration("--answer-seconds", seconds, _MAX_ANSWER_SECONDS)
    start = position_from(game, moves, seed)
    if start.outcome:
        raise LinkboardError(f"the game is already over. {status_of(start)}")
    opening = ruleset_of(start).tuning.opening_turns if opening is None else opening
    whole_number("--opening", opening, 0, _MAX_OPENING)
    check_entrants(players, start, seconds)
    return Match(start, players, seed, opening, seconds)


def match(
    game: Subject,
    players: Annotated[list[str] | None, typer.Argument(metavar="PLAYER...", help=_PLAYERS)] = None,
    player: Annotated[list[str] | None, typer.Option(help="Another way to name a player.")] = None,
    games: Annotated[int, typer.Option(help="Games for each pairing; an even number.")] = 100,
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
) -> None:
    """Play players against each other, and report scores and Elo with intervals."""
    from linkboard.lab.match import Crosstable
    from linkboard.lab.runs import MAX_GAMES

    names = [*(players or ()), *(player or ())]
    check_pairs(games, MAX_GAMES)
    count = games * math.comb(len(names), 2)
    options = run_options(workers, scheduler, out, count)
    bounds = None if sprt is None else _elo_bounds(sprt, len(names))
    with compile_notice():
        table = Crosstable(_plan(game, moves, names, seed, opening, answer_seconds), bounds)
    try:
        _run(table, count, options)
    except KeyboardInterrupt:
        _print(table, bounds, as_json)
        raise
    _print(table, bounds, as_json)
