"""A study from its design to its folder."""

import importlib.metadata
from pathlib import Path
from typing import Any

from linkboard.core.files import write_atomically
from linkboard.game.game import ruleset_of
from linkboard.lab.exports import exports_in, write_summary
from linkboard.lab.game_runs import Engines, Listener, open_run
from linkboard.lab.study import naming, verdict
from linkboard.lab.study.design import Design
from linkboard.lab.study.evidence import Evidence, StudyRunner
from linkboard.lab.study.strength import strength_of
from linkboard.records.files import write_record
from linkboard.runs.options import RunOptions

REPORT, TYPICAL = "report.html", "typical.lbr"


def _warning(design: Design, engines: Engines) -> str:
    return engines.warning(
        len({ruleset_of(start).evaluation.weights_name for start in design.starts})
    )


def _summary(design: Design, everything: list[Evidence], engines: Engines) -> dict[str, object]:
    """The counts at the top are those of the first game's strongest self-play."""
    first = everything[0]
    return {
        "format": 1,
        "game": first.start.spec,
        "player": first.headline.player,
        **first.headline.tally.totals(),
        "seed": design.seed,
        "games_in_all": design.total(),
        "engines": engines.games,
        "warning": _warning(design, engines),
        "command": naming.command_for(design),
        "subjects": [
            {
                "title": title,
                "verdict": verdict.headline(found),
                "qualified_verdict": verdict.qualified(found),
                "reasons": verdict.sentences(found),
                "evidence": strength_of(found)._asdict(),
                **found.summary(),
            }
            for title, found in zip(naming.titles(design.starts), everything, strict=True)
        ],
    }


def _origin(design: Design, engines: Engines) -> str:
    played_by = f", played by {' and '.join(engines.games)}" * bool(engines.games)
    return (
        f"Made by Linkboard {importlib.metadata.version('linkboard')} from {design.total():,} games"
        f"{played_by}. These are engines' games: people, and stronger engines, may find otherwise."
    )


def _write_files(
    folder: Path, design: Design, everything: list[Evidence], engines: Engines
) -> None:
    """The report is written last, so a folder that has it is whole."""
    from linkboard.lab.study import forum
    from linkboard.lab.study.report import write_report

    remarks = _warning(design, engines), _origin(design, engines)
    for name, start in naming.start_files(design).items():
        write_record(start, folder / name)
    write_record([found.typical for found in everything], folder / TYPICAL)
    write_atomically(folder / forum.PICTURE, forum.draw_card(design, everything))
    for name, write in ((forum.TEXT, forum.write_markdown), (REPORT, write_report)):
        write_atomically(
            folder / name, write(design, everything, *remarks).encode(errors="replace")
        )


def run_study(design: Design, options: RunOptions, listener: Listener) -> dict[str, Any]:
    """Play what is still to be played, and write the files if the run has a folder."""
    with open_run(options, design.settings(), listener) as run:
        with exports_in(options.folder) as exports:
            everything = list(map(StudyRunner(design, run, exports).examine, design.starts))
        summary = _summary(design, everything, run.engines)
        if options.folder:
            write_summary(options.folder, summary)
            _write_files(options.folder, design, everything, run.engines)
    return summary
