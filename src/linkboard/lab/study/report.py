"""The report: one HTML file with its pictures inside it, and no script."""

import base64
import importlib.metadata
import itertools
from collections.abc import Callable

import jinja2

from linkboard.draw import svg
from linkboard.game.game import quiet_scene_of, ruleset_of
from linkboard.lab.statistics import Estimate, share_of
from linkboard.lab.study import charts, verdict
from linkboard.lab.study.design import Design
from linkboard.lab.study.evidence import Evidence
from linkboard.lab.study.move_map import draw_map
from linkboard.lab.tally import Tally

_MOST_SERIES = 4


def _data_url(picture: str) -> str:
    markup = picture[picture.index("<svg") :]
    return f"data:image/svg+xml;base64,{base64.b64encode(markup.encode()).decode()}"


def _by_pie(found: Evidence, figure: Callable[[Tally], Estimate]) -> charts.Series:
    return {
        f"Pie rule {pie}": {
            verdict.player_name(t.player): figure(t.tally) for t in found.trials if t.pie == pie
        }
        for pie in sorted({trial.pie for trial in found.trials})
    }


def _settling(tally: Tally) -> list[Estimate]:
    return [share_of(n, tally.settled.count) for n in itertools.accumulate(tally.settled_by_tenth)]


def _ending_label(found: Evidence, reason: str) -> str:
    labels = {known.name: known.label for known in ruleset_of(found.start).reasons}
    return labels.get(reason) or reason


def _course_charts(found: Evidence) -> dict[str, str]:
    tallies = {verdict.player_name(t.player): t.tally for t in found.as_given[-_MOST_SERIES:]}
    reasons = sorted({reason for tally in tallies.values() for reason in tally.endings})
    endings = {
        name: {_ending_label(found, reason): tally.ending(reason) for reason in reasons}
        for name, tally in tallies.items()
    }
    choices = {
        name: [e for mean in tally.branching_by_tenth if (e := mean.estimate())]
        for name, tally in tallies.items()
    }
    settling = {name: _settling(tally) for name, tally in tallies.items() if tally.settled.count}
    best = found.headline.tally
    numbers = {f"Number {number}": share for number, share in best.early_numbers.items()}
    return {
        "endings": charts.shares(endings, "Share of games"),
        "lengths": charts.lengths(best.lengths),
        "branching": charts.course(choices, "Legal steps"),
        "settling": charts.course(settling, "Games settled", as_shares=True) if settling else "",
        "numbers": charts.shares({"": numbers}, "Picked in the first half") if numbers else "",
    }


def _pictures(found: Evidence) -> dict[str, str]:
    color = f"{found.start.colors[0].title()}'s score"
    rungs = {f"{2 * r.nodes:,} v {r.nodes:,}": r.pairs.estimate() for r in found.rungs}
    offers = {move.step: score for move, score in found.offers}
    drawn = _course_charts(found) | {
        "board": svg.render(quiet_scene_of(found.start), "The board"),
        "players": charts.shares(_by_pie(found, lambda t: t.score), "First player's score", True),
        "colors": charts.shares(_by_pie(found, lambda t: t.by_color.estimate()), color, True),
        "map": draw_map(found.start, found.first_moves) if found.first_moves else "",
        "offers": charts.shares({"": offers}, "Score on fresh games", True) if offers else "",
        "ladder": charts.shares({"": rungs}, "Score of twice the nodes", True) if rungs else "",
    }
    return {name: _data_url(picture) for name, picture in drawn.items() if picture}


def write_report(
    design: Design, everything: list[Evidence], engines: list[str], warning: str
) -> str:
    """The whole page. `warning` is about the `engines` that played."""
    loader = jinja2.PackageLoader("linkboard.lab.study", ".")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    titles = verdict.titles(everything)
    scores = {t: found.headline.tally.score for t, found in zip(titles, everything, strict=True)}
    return pages.get_template("report.html").render(
        design=design,
        engines=engines,
        warning=warning,
        subjects=[
            (title, ruleset_of(found.start).info, found, _pictures(found))
            for title, found in zip(titles, everything, strict=True)
        ],
        comparison=_data_url(charts.shares({"": scores}, "First player's score", True)),
        verdict=verdict,
        ending_label=_ending_label,
        share_of=share_of,
        version=importlib.metadata.version("linkboard"),
    )
