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
from linkboard.records.record import record_of
from linkboard.records.scenes import diagram_of

_FEWEST_GAMES = 20
"""With fewer games than this, there are no charts of how games go."""
_LEAST_GAP = 0.05
"""The scores by colour get a chart only if one differs by this much from the score by player."""
_MAP_PIXELS = 760
_MOST_MOVES_CHARTED = 40


def _data_url(picture: str) -> str:
    """An SVG picture as the source of an `img`. No picture gives no source."""
    if not picture:
        return ""
    markup = picture[picture.index("<svg") :]
    return f"data:image/svg+xml;base64,{base64.b64encode(markup.encode()).decode()}"


def _by_pie_rule(evidence: Evidence, figure: Callable[[Tally], Estimate]) -> charts.Series:
    """A series for each setting of the pie rule, with one figure of each player's self-play."""
    series = {}
    for pie in sorted({play.pie for play in evidence.self_play}):
        series[f"Pie rule {pie}"] = {
            naming.player_name(play.player): figure(play.tally)
            for play in evidence.self_play
            if play.pie == pie
        }
    return series


def _ending_label(evidence: Evidence, reason: str) -> str:
    labels = {known.name: known.label for known in ruleset_of(evidence.start).reasons}
    return labels.get(reason) or reason


def _endings_chart(evidence: Evidence, tallies: dict[str, Tally]) -> str:
    reasons = sorted({reason for tally in tallies.values() for reason in tally.endings})
    if len(reasons) < 2:
        return ""
    series = {
        player: {_ending_label(evidence, reason): tally.ending(reason) for reason in reasons}
        for player, tally in tallies.items()
    }
    return charts.shares(series, "Share of games")


def _lengths_chart(tally: Tally) -> str:
    fits_one_bar = max(tally.lengths) - min(tally.lengths) <= 1
    return "" if fits_one_bar else charts.lengths(tally.lengths)


def _never_rises(estimates: Sequence[Estimate]) -> bool:
    return all(later.low <= earlier.high for earlier, later in itertools.pairwise(estimates))


def _branching_chart(tallies: dict[str, Tally]) -> str:
    series = {}
    for player, tally in tallies.items():
        estimates = (mean.estimate() for mean in tally.branching_by_tenth)
        series[player] = [estimate for estimate in estimates if estimate]
    # If the choices only dwindle, the chart would show no more than that the board fills up.
    if all(map(_never_rises, series.values())):
        return ""
    return charts.course(series, "Legal steps")


def _settling_chart(tallies: dict[str, Tally]) -> str:
    series = {}
    for player, tally in tallies.items():
        if tally.settled.count:
            settled_so_far = itertools.accumulate(tally.settled_by_tenth)
            series[player] = [share_of(games, tally.settled.count) for games in settled_so_far]
    return charts.course(series, "Games settled", cumulative=True) if series else ""


def _course_charts(evidence: Evidence) -> dict[str, str]:
    """The charts of how games go, by the names that the template has for them."""
    best = evidence.headline.tally
    if best.games < _FEWEST_GAMES:
        return {}
    strongest = evidence.as_given[-charts.MOST_SERIES :]
    tallies = {naming.player_name(play.player): play.tally for play in strongest}
    numbers = {f"Number {number}": share for number, share in best.early_numbers.items()}
    return {
        "endings": _endings_chart(evidence, tallies),
        "lengths": _lengths_chart(best),
        "branching": _branching_chart(tallies),
        "settling": _settling_chart(tallies),
        "numbers": charts.shares({"": numbers}, "Picked in the first half"),
    }


def _colors_chart(evidence: Evidence) -> str:
    tallies = (play.tally for play in evidence.self_play)
    gaps = (abs(tally.score.value - tally.by_color.estimate().value) for tally in tallies)
    if max(gaps) < _LEAST_GAP:
        return ""
    series = _by_pie_rule(evidence, lambda tally: tally.by_color.estimate())
    return charts.shares(series, f"{evidence.start.colors[0].title()}'s score", fair_strip=True)


def _advantage_charts(evidence: Evidence) -> dict[str, str]:
    """The charts of who wins, by the names that the template has for them."""
    players = _by_pie_rule(evidence, lambda tally: tally.score)
    offers = {offer.move.step: offer.score for offer in evidence.offers}
    rungs = {
        f"{2 * rung.nodes:,} v {rung.nodes:,}": rung.pairs.estimate() for rung in evidence.rungs
    }
    return {
        "players": charts.shares(players, "First player's score", fair_strip=True),
        "colors": _colors_chart(evidence),
        "offers": charts.shares({"": offers}, "Score on fresh games", fair_strip=True),
        "ladder": charts.shares({"": rungs}, "Score of twice the nodes", fair_strip=True),
    }


def _subject(title: str, evidence: Evidence) -> dict[str, object]:
    """All that the page shows of one position."""
    start = evidence.start
    typical = evidence.typical
    typical_end = typical.game
    pictures = _course_charts(evidence) | _advantage_charts(evidence)
    pictures["board"] = svg.render(still_scene_of(start), "The board")
    pictures["typical"] = svg.render(diagram_of(typical_end), "A typical game")
    map_width = 0
    worth_drawing = list(filter(is_worth_drawing, evidence.first_moves))
    if any(ruleset_of(start).notation.start_of(move.step) for move in worth_drawing):
        # Several moves can end on one cell, so they cannot be written on the board.
        best_first = sorted(worth_drawing, key=lambda move: -move.reported_score.value)
        scores = {move.step: move.reported_score for move in best_first[:_MOST_MOVES_CHARTED]}
        pictures["moves"] = charts.shares({"": scores}, "Score of the move", fair_strip=True)
    elif worth_drawing:
        scene, map_width = draw_map(start, evidence.first_moves)
        pictures["map"] = svg.render(scene, "The score of each first move", _MAP_PIXELS)
    return {
        "title": title,
        "evidence": evidence,
        "credit": credit_for(ruleset_of(start)),
        "strength": strength_of(evidence),
        "pictures": {name: _data_url(picture) for name, picture in pictures.items()},
        "map_width": map_width,
        "typical_turns": [item.text for item in in_reading_order(typical)],
        "typical_result": status_of(typical_end) if typical_end.outcome else "",
    }


def _comparison_chart(titles: list[str], everything: Sequence[Evidence]) -> str:
    """The headline scores side by side, each labelled with the letter that starts its title."""
    scores = {}
    for title, evidence in zip(titles, everything, strict=True):
        letter, _, _ = title.partition(".")
        scores[letter] = evidence.headline.tally.score
    return charts.shares({"": scores}, "First player's score", fair_strip=True)


def write_report(design: Design, everything: Sequence[Evidence], warning: str, origin: str) -> str:
    """The whole page. `warning` is about the engines that played, and `origin` names them."""
    loader = jinja2.PackageLoader("linkboard.lab.study", ".")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    titles = naming.titles(design.starts)
    subjects = [
        _subject(title, evidence) for title, evidence in zip(titles, everything, strict=True)
    ]
    start_files = naming.start_files(design)
    return pages.get_template("report.html").render(
        design=design,
        warning=warning,
        origin=origin,
        subjects=subjects,
        comparison=_data_url(_comparison_chart(titles, everything)),
        start_files={name: write_lbr(record_of(start)) for name, start in start_files.items()},
        naming=naming,
        verdict=verdict,
        ending_label=_ending_label,
        share_of=share_of,
    )
