"""What `linkboard match` prints."""

import json
import math
import shlex
from collections.abc import Sequence
from pathlib import Path

from linkboard import catalog
from linkboard.core.text import counted
from linkboard.lab.match import Crosstable, Match
from linkboard.lab.standings import ByColor, Pace, Standing


def _signed(elo: float) -> str:
    if math.isfinite(elo):
        return f"{round(elo):+}"
    return f"{elo:+}".replace("inf", "∞")


def _describe(standing: Standing) -> str:
    score = standing.trials.estimate()
    elo, low, high = map(_signed, standing.trials.elo())
    results = standing.results
    unfinished = f", {results[None]} unfinished" if results[None] else ""
    return (
        f"{score.value:.1%} ({score.low:.1%} to {score.high:.1%}), Elo {elo} ({low} to {high}). "
        f"{results[1.0]} won, {results[0.5]} drawn, {results[0.0]} lost{unfinished}"
    )


def _method(plan: Match) -> str:
    sentences = []
    if plan.gauntlet:
        sentences.append(f"The others met only {plan.players[0]}.")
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


def _print_ranking(table: Crosstable) -> None:
    names = table.match.players
    scores = [standing.trials.estimate().value for standing in table.by_player]
    # In a gauntlet, only the first player has met the field.
    ranked = [0] if table.match.gauntlet else range(len(names))
    width = max(len(names[player]) for player in ranked)
    print("\nAgainst the field")
    for player in sorted(ranked, key=lambda player: scores[player], reverse=True):
        print(f"{names[player]:<{width}}  {_describe(table.by_player[player])}")


def _color_scores(by_color: ByColor) -> str:
    """Such as `60.0% of 10 as Black, 50.0% of 8 as White`."""
    return ", ".join(
        f"{score:.1%} of {by_color.finished(color):,} as {color.title()}"
        for color in by_color.results
        if (score := by_color.score(color)) is not None
    )


def _duration(seconds: float) -> str:
    """Such as `0.04 ms`, `125 ms` or `2.50 s`."""
    milliseconds = 1000 * seconds
    if milliseconds >= 1000:
        return f"{seconds:,.2f} s"
    return f"{milliseconds:.0f} ms" if milliseconds >= 10 else f"{milliseconds:.2f} ms"


def _times(pace: Pace) -> str:
    if pace.turns.count == 0:
        return ""
    mean = _duration(pace.turns.value)
    return f"mean {mean}, longest {_duration(pace.longest)}, in {counted(pace.turns.count, 'turn')}"


def _print_rows(heading: str, names: Sequence[str], rows: Sequence[str]) -> None:
    """A line for each player who has a row. With none, there is no heading either."""
    if any(rows):
        print(f"\n{heading}")
    width = max(map(len, names))
    for name, row in zip(names, rows, strict=True):
        if row:
            print(f"{name:<{width}}  {row}")


def _sequential_verdict(table: Crosstable, elo_bounds: tuple[float, float]) -> str:
    if table.verdict is None:
        return "The sequential test has no verdict yet."
    lower, upper = elo_bounds
    likely = upper if table.verdict else lower
    unlikely = lower if table.verdict else upper
    return f"The sequential test stopped the match: Elo {likely:+g} fits, not {unlikely:+g}."


def print_report(
    table: Crosstable, elo_bounds: tuple[float, float] | None, *, as_json: bool
) -> None:
    """The results so far, as text or as JSON."""
    if as_json:
        print(json.dumps(table.summary()))
        return
    names = table.match.players
    print(f"{table.match.start.spec}\n{table.games:,} games, {table.distinct_games:,} distinct\n")
    for (first, second), standing in table.by_pairing.items():
        print(f"{names[first]} against {names[second]}: {_describe(standing)}")
    if len(names) > 2:
        _print_ranking(table)
    _print_rows("Score by colour", names, [_color_scores(colors) for colors in table.colors])
    _print_rows("Time a move", names, [_times(pace) for pace in table.paces])
    print(f"\n{_method(table.match)}")
    if elo_bounds:
        print(_sequential_verdict(table, elo_bounds))
    for remark in [*table.faults, table.engines.warning()]:
        if remark:
            print(remark)


def _folder_argument(folder: Path) -> str:
    """The folder, written so that a command cannot take it for an option or for a game."""
    is_ambiguous = str(folder).startswith("-") or catalog.names_a_game(str(folder))
    return f"./{folder}" if is_ambiguous else str(folder)


def way_to_review(table: Crosstable, folder: Path | None) -> str:
    """The command that reviews the losses of the first player who has any, or else nothing."""
    if folder is None:
        return "With --out FOLDER, the games are kept for review."
    standings = zip(table.match.players, table.by_player, strict=True)
    losers = [name for name, standing in standings if standing.results[0.0]]
    if not losers:
        return ""
    words = ["linkboard", "review", _folder_argument(folder), "--losses", losers[0]]
    if catalog.file_name_of(table.match.start.spec):
        for file in catalog.loaded_files():
            words += ["--plugin", file.path]
    return f"To review the games that {losers[0]} lost:\n{shlex.join(words)}"
