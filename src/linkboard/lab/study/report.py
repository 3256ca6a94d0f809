"""The report: one HTML file with its pictures inside it, and no script.

A chart that would say nothing is left out. Its figures stay in the tables.
"""

import base64
import itertools
from collections.abc import Callable, Sequence

import jinja2

from linkboard.catalog.descriptions import credit_for
from linkboard.draw import svg
from linkboard.game.game import ruleset_of, status_of, still_scene_of
from linkboard.lab.statistics import Estimate, share_of
from linkboard.lab.study import charts, naming, verdict
from linkboard.lab.study.design import Design
from linkboard.lab.study.evidence import Evidence
from linkboard.lab.study.move_map import draw_map, is_worth_drawing
from linkboard.lab.study.strength import strength_of
from linkboard.lab.tally import Tally
from linkboard.records.lbr import in_reading_order, write_lbr
from linkboard.records.pictures import diagram_of
from linkboard.records.record import Record, record_of

_FEWEST_GAMES = 20
"""For a chart of how games go."""
_LEAST_GAP = 0.05
"""Between the scores by player and by colour, for the second to have a chart."""


def _data_url(picture: str) -> str:
    markup = picture[picture.index("<svg") :] if picture else ""
    return markup and f"data:image/svg+xml;base64,{base64.b64encode(markup.encode()).decode()}"


def _by_pie(found: Evidence, figure: Callable[[Tally], Estimate]) -> charts.Series:
    return {
        f"Pie rule {pie}": {
            naming.player_name(t.player): figure(t.tally) for t in found.trials if t.pie == pie
        }
        for pie in sorted({trial.pie for trial in found.trials})
    }


def _settling(tally: Tally) -> list[Estimate]:
    return [share_of(n, tally.settled.count) for n in itertools.accumulate(tally.settled_by_tenth)]


def _ending_label(found: Evidence, reason: str) -> str:
    labels = {known.name: known.label for known in ruleset_of(found.start).reasons}
    return labels.get(reason) or reason


def _just_fills_up(choices: Sequence[Estimate]) -> bool:
    """Whether there is never clearly more to choose from than before."""
    return all(later.low <= earlier.high for earlier, later in itertools.pairwise(choices))


def _course_charts(found: Evidence) -> dict[str, str]:
    best, shown = found.headline.tally, found.as_given[-charts.MOST_SERIES :]
    if best.games < _FEWEST_GAMES:
        return {}
    tallies = {naming.player_name(trial.player): trial.tally for trial in shown}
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
    numbers = {f"Number {number}": share for number, share in best.early_numbers.items()}
    is_dull = all(map(_just_fills_up, choices.values()))
    return {
        "endings": charts.shares(endings, "Share of games") if len(reasons) > 1 else "",
        "lengths": charts.lengths(best.lengths)
        if max(best.lengths) > min(best.lengths) + 1
        else "",
        "branching": "" if is_dull else charts.course(choices, "Legal steps"),
        "settling": charts.course(settling, "Games settled", as_shares=True) if settling else "",
        "numbers": charts.shares({"": numbers}, "Picked in the first half"),
    }


def _advantage_charts(found: Evidence) -> dict[str, str]:
    players = _by_pie(found, lambda tally: tally.score)
    colors = _by_pie(found, lambda tally: tally.by_color.estimate())
    color = f"{found.start.colors[0].title()}'s score"
    rungs = {f"{2 * r.nodes:,} v {r.nodes:,}": r.pairs.estimate() for r in found.rungs}
    gaps = (abs(t.tally.score.value - t.tally.by_color.estimate().value) for t in found.trials)
    offers = {move.step: score for move, score in found.offers}
    return {
        "players": charts.shares(players, "First player's score", True),
        "colors": charts.shares(colors, color, True)
        if any(gap >= _LEAST_GAP for gap in gaps)
        else "",
        "offers": charts.shares({"": offers}, "Score on fresh games", True),
        "ladder": charts.shares({"": rungs}, "Score of twice the nodes", True),
    }


def _subject(title: str, found: Evidence, typical: Record) -> dict[str, object]:
    """All that the page shows of one game."""
    start, game, map_width = found.start, typical.game, 0
    drawn = _course_charts(found) | _advantage_charts(found)
    drawn["board"] = svg.render(still_scene_of(start), "The board")
    drawn["typical"] = svg.render(diagram_of(game), "A typical game")
    if any(map(is_worth_drawing, found.first_moves)):
        scene, map_width = draw_map(start, found.first_moves)
        drawn["map"] = svg.render(scene, "The score of each first move", 760)
    return {
        "title": title,
        "found": found,
        "credit": credit_for(ruleset_of(start)),
        "strength": strength_of(found),
        "pictures": {name: _data_url(picture) for name, picture in drawn.items()},
        "map_width": map_width,
        "typical_turns": [text for _, text in in_reading_order(typical)],
        "typical_result": status_of(game) if game.outcome else "",
    }


def write_report(design: Design, everything: Sequence[Evidence], warning: str, origin: str) -> str:
    """The whole page. `warning` is about the engines that played, and `origin` names them."""
    loader = jinja2.PackageLoader("linkboard.lab.study", ".")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    titled = list(zip(naming.titles(design.starts), everything, strict=True))
    scores = {title.partition(".")[0]: found.headline.tally.score for title, found in titled}
    files = naming.start_files(design)
    return pages.get_template("report.html").render(
        design=design,
        warning=warning,
        origin=origin,
        subjects=[_subject(title, found, found.typical) for title, found in titled],
        comparison=_data_url(charts.shares({"": scores}, "First player's score", True)),
        start_files={name: write_lbr(record_of(start)) for name, start in files.items()},
        naming=naming,
        verdict=verdict,
        ending_label=_ending_label,
        share_of=share_of,
    )
