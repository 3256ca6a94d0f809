"""`linkboard study`."""

from typing import Annotated

import typer

from linkboard.cli.common import (
    AsJson,
    Index,
    Moves,
    Seed,
    check_index,
    names_a_file,
    position_from,
)
from linkboard.cli.long_runs import (
    Folder,
    Scheduler,
    Workers,
    default_folder,
    run_options,
    watching,
)
from linkboard.core.limits import flag
from linkboard.core.text import visible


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
    index: Index = None,
    moves: Moves = "",
    title: Annotated[str, typer.Option(help="The report's heading.")] = "",
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Folder = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Find out whether a game is fair, and write a report with the evidence."""
    from linkboard.lab.exports import summary_text
    from linkboard.lab.study.design import plan_study
    from linkboard.lab.study.run import REPORT, run_study

    check_index(index, *subjects)
    # A record may be compared with a spec, and then the index is for the record alone.
    starts = (
        position_from(subject, moves, seed, index=index if names_a_file(subject) else None)
        for subject in subjects
    )
    design = plan_study(starts, games, seed, player, top_level, title, flag)
    folder = out or default_folder(design.starts[0].spec, design.settings())
    total = design.total()
    options = run_options(workers, scheduler, folder, total)
    with watching(total, options) as listener:
        summary = run_study(design, options, listener)
    if as_json:
        print(summary_text(summary))
        return
    for subject in summary["subjects"]:
        grade, doubts = subject["evidence"].values()
        verdict = f"{subject['title']}. {subject['qualified_verdict']}."
        evidence = " ".join([f"{grade}.", *doubts])
        lines = [verdict, *subject["reasons"], evidence]
        print(visible("\n".join(lines)), end="\n\n")
    if summary["warning"]:
        print(summary["warning"])
    print(
        f"The report is {folder / REPORT}. For a forum, summary.md and summary.png are beside it."
    )
