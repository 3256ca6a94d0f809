"""`match`, `study` and `review` from Python. Each returns what its command's `--json` prints."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from linkboard.coach.review import review_game
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.limits import whole_number
from linkboard.engine.levels import REVIEW_NODES
from linkboard.engine.players import Bot
from linkboard.game.game import Game
from linkboard.lab.arena import DEFAULT_ANSWER_SECONDS
from linkboard.lab.entrants import named_players
from linkboard.lab.exports import summary_text
from linkboard.lab.match import Crosstable, plan_match, run_match
from linkboard.lab.study.design import plan_study
from linkboard.lab.study.run import run_study
from linkboard.records.random_turns import random_turns
from linkboard.records.record import Record
from linkboard.records.subjects import position_of, read_subject
from linkboard.runs.options import RunOptions
from linkboard.runs.workers import MAX_WORKERS

Place: TypeAlias = str | os.PathLike[str]
Subject: TypeAlias = Game | Record | Place


def _listed(first: Any, others: tuple[Any, ...]) -> list[Any]:
    """One list of arguments that a caller may give one by one, or as a list."""
    if isinstance(first, Iterable) and not isinstance(first, str):
        return [*first, *others]
    return [first, *others]


def _options(
    workers: int, scheduler: str | None, out: Place | None, bots: Mapping[str, Bot]
) -> RunOptions:
    if not isinstance(out, str | os.PathLike | None):
        raise LinkboardError(f"out is the path of a folder, not {quoted(out)}")
    whole_number("workers", workers, 1, MAX_WORKERS)
    uses_other_processes = workers > 1 or scheduler is not None
    if bots and uses_other_processes:
        first_bot = next(iter(bots))
        raise LinkboardError(
            f"{first_bot} is an object, so it plays in this process alone. "
            'For more workers, name its class, as in "my_bot.py:MyBot"'
        )
    return RunOptions(workers, scheduler, None if out is None else Path(out))


def _quietly(*_progress: object) -> None:
    """A listener that shows no progress."""


def _as_json(summary: Mapping[str, object]) -> dict[str, Any]:
    """The summary as it would be read back from `--json`: rounded, and all plain data."""
    return dict(json.loads(summary_text(summary)))


def match(
    game: Subject,
    players: str | Bot | Iterable[str | Bot],
    *others: str | Bot,
    games: int = 100,
    moves: str = "",
    opening: int | None = None,
    openings: Place | None = None,
    keep_seats: bool = False,
    gauntlet: bool = False,
    sprt: tuple[float, float] | str | None = None,
    answer_seconds: float = DEFAULT_ANSWER_SECONDS,
    workers: int = 1,
    scheduler: str | None = None,
    out: Place | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """Play players against each other, as `linkboard match` does. A player may also be a `Bot`."""
    names, bots = named_players(_listed(players, others))
    options = _options(workers, scheduler, out, bots)
    start = position_of(game, moves, seed)
    plan = plan_match(
        start,
        names,
        seed=seed,
        opening=opening,
        openings=openings,
        keep_seats=keep_seats,
        gauntlet=gauntlet,
        answer_seconds=answer_seconds,
        bots=bots,
        named=str,
    )
    table = Crosstable(plan, plan.elo_bounds(sprt, named=str))
    run_match(table, plan.count(games, named=str), options, _quietly)
    return _as_json(table.summary())


def study(
    game: Subject | Iterable[Subject],
    *others: Subject,
    player: str | None = None,
    games: int = 100,
    top_level: int = 4,
    moves: str = "",
    title: str = "",
    workers: int = 1,
    scheduler: str | None = None,
    out: Place | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """Find out whether games are fair, as `linkboard study` does. Only `out` gets a report."""
    options = _options(workers, scheduler, out, bots={})
    starts = (position_of(subject, moves, seed) for subject in _listed(game, others))
    design = plan_study(starts, games, seed, player, top_level, title, named=str)
    return _as_json(run_study(design, options, _quietly))


def review(game: Subject, *, moves: str = "", nodes: int = REVIEW_NODES) -> dict[str, Any]:
    """How a game stood after each turn, and its mistakes, as `linkboard review` finds them."""
    subject = read_subject(game)
    unchosen = random_turns(subject) if isinstance(subject, Record) else ()
    reviewed = review_game(position_of(subject, moves), nodes, str, _quietly, unchosen)
    return _as_json(reviewed.summary())
