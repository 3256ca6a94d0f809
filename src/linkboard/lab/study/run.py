"""Running a study: playing its games, and then writing its summary and its files."""

import importlib.metadata
from pathlib import Path
from typing import Any

from linkboard.core.files import write_atomically
from linkboard.game.game import ruleset_of
from linkboard.lab.exports import exports_in, write_summary
from linkboard.lab.game_runs import Engines, Listener, open_run
from linkboard.lab.study import naming, verdict
from linkboard.lab.study.design import Design
from linkboard.lab.study.evidence import Evidence
from linkboard.lab.study.runner import StudyRunner
from linkboard.lab.study.strength import strength_of
from linkboard.records.files import write_record
from linkboard.runs.options import RunOptions

REPORT = "report.html"
TYPICAL = "typical.lbr"


def _warning(design: Design, engines: Engines) -> str:
    weights = {ruleset_of(start).evaluation.weights_name for start in design.starts}
    return engines.warning(expected=len(weights))


def _summary(design: Design, everything: list[Evidence], engines: Engines) -> dict[str, object]:
    """What `study --json` prints. The counts at the top are the first position's headline."""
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
                "verdict": verdict.headline(evidence),
                "qualified_verdict": verdict.qualified(evidence),
                "reasons": verdict.sentences(evidence),
                "evidence": strength_of(evidence)._asdict(),
                **evidence.summary(),
            }
            for title, evidence in zip(naming.titles(design.starts), everything, strict=True)
        ],
    }


def _origin(design: Design, engines: Engines) -> str:
    """The report's last sentences, which say what made it."""
    played_by = f", played by {' and '.join(engines.games)}" if engines.games else ""
    return (
        f"Made by Linkboard {importlib.metadata.version('linkboard')} from {design.total():,} games"
        f"{played_by}. These are engines' games: people, and stronger engines, may find otherwise."
    )


def _write_files(
    folder: Path, design: Design, everything: list[Evidence], engines: Engines
) -> None:
    """The report is written last, so a folder that has it is whole."""
    # These load Matplotlib, which is slow, and a study with no folder has no need of it.
    from linkboard.lab.study import forum
    from linkboard.lab.study.report import write_report

    warning = _warning(design, engines)
    origin = _origin(design, engines)
    for name, start in naming.start_files(design).items():
        write_record(start, folder / name)
    write_record([evidence.typical for evidence in everything], folder / TYPICAL)
    write_atomically(folder / forum.PICTURE, forum.draw_card(design, everything))
    markdown = forum.write_markdown(design, everything, warning, origin)
    write_atomically(folder / forum.TEXT, markdown.encode(errors="replace"))
    report = write_report(design, everything, warning, origin)
    write_atomically(folder / REPORT, report.encode(errors="replace"))


def run_study(design: Design, options: RunOptions, listener: Listener) -> dict[str, Any]:
    """Play what is still to be played, and write the files if the run has a folder."""
    with open_run(options, design.settings(), listener) as run:
        with exports_in(options.folder) as exports:
            runner = StudyRunner(design, run, exports)
            everything = [runner.examine(start) for start in design.starts]
        summary = _summary(design, everything, run.engines)
        if options.folder:
            write_summary(options.folder, summary)
            _write_files(options.folder, design, everything, run.engines)
    return summary
