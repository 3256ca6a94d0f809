"""`linkboard study`."""

from typing import TYPE_CHECKING, Annotated

import typer

from linkboard.cli.common import AsJson, Moves, Seed, compile_notice, position_from
from linkboard.cli.long_runs import (
    Folder,
    Scheduler,
    Workers,
    default_folder,
    run_options,
    watching,
)
from linkboard.core.errors import LinkboardError
from linkboard.core.limits import whole_number

if TYPE_CHECKING:
    from linkboard.game.game import Game


def _starts(subjects: list[str], moves: str, seed: int, player: str | None) -> "list[Game]":
    from linkboard.game.game import status_of
    from linkboard.lab.arena import DEFAULT_ANSWER_SECONDS
    from linkboard.lab.entrants import check_entrants
    from linkboard.lab.study.design import MAX_SUBJECTS

    if len(subjects) > MAX_SUBJECTS:
        raise LinkboardError(f"a study compares at most {MAX_SUBJECTS} games")
    starts = [position_from(subject, moves, seed) for subject in subjects]
    for start in starts:
        if start.outcome:
            raise LinkboardError(f"the game is already over. {status_of(start)}")
        check_entrants([] if player is None else [player], start, DEFAULT_ANSWER_SECONDS)
    return starts


def study(
    subjects: Annotated[
        list[str],
        typer.Argument(metavar="GAME...", help="A spec or a record, or several to compare."),
    ],
    player: Annotated[
        str | None, typer.Option(help="Study this player's self-play, and nothing else.")
    ] = None,
    games: Annotated[int, typer.Option(help="Games for each figure.")] = 100,
    top_level: Annotated[int, typer.Option(help="The strongest level to play.")] = 4,
    moves: Moves = "",
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Folder = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Find out whether a game is fair, and write a report with the evidence."""
    from linkboard.engine.levels import TOP_LEVEL
    from linkboard.lab.exports import summary_text
    from linkboard.lab.runs import MAX_GAMES
    from linkboard.lab.study.design import Design
    from linkboard.lab.study.run import REPORT, run_study

    whole_number("--games", games, 1, MAX_GAMES)
    whole_number("--top-level", top_level, 2, TOP_LEVEL)
    with compile_notice():
        design = Design(_starts(subjects, moves, seed, player), games, seed, player, top_level)
    folder, total = out or default_folder(design.starts[0].spec, design.settings()), design.total()
    options = run_options(workers, scheduler, folder, total)
    with watching(total, options) as listener:
        summary = run_study(design, options, listener)
    if as_json:
        print(summary_text(summary))
        return
    for subject in summary["subjects"]:
        print(f"{subject['title']}. {subject['verdict']}.", *subject["reasons"], "", sep="\n")
    if summary["warning"]:
        print(summary["warning"])
    print(f"The report is {folder / REPORT}")
