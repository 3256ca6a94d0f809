"""A study from its design to its folder."""

from typing import Any

from linkboard.core.files import write_atomically
from linkboard.game.game import ruleset_of
from linkboard.lab.exports import exports_in, write_summary
from linkboard.lab.runs import Engines, Listener, RunOptions, open_run
from linkboard.lab.study import verdict
from linkboard.lab.study.design import Design
from linkboard.lab.study.evidence import Evidence, StudyRunner
from linkboard.lab.study.report import write_report

REPORT = "report.html"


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
        "warning": engines.warning(
            len({ruleset_of(start).weights_name for start in design.starts})
        ),
        "subjects": [
            {"title": title, "verdict": verdict.headline(found)}
            | {"reasons": verdict.sentences(found), **found.summary()}
            for title, found in zip(verdict.titles(everything), everything, strict=True)
        ],
    }


def run_study(design: Design, options: RunOptions, listener: Listener) -> dict[str, Any]:
    """Play what is still to be played, and write the files. The report is written last."""
    assert options.folder
    with open_run(options, design.settings(), listener) as run:
        with exports_in(options.folder) as exports:
            everything = list(map(StudyRunner(design, run, exports).examine, design.starts))
        summary = _summary(design, everything, run.engines)
        write_summary(options.folder, summary)
        page = write_report(design, everything, list(run.engines.games), str(summary["warning"]))
        write_atomically(options.folder / REPORT, page.encode(errors="replace"))
    return summary
