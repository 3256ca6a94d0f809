"""A study in brief, for a forum: a picture, and Markdown to go with it."""

import io
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from PIL import Image

from linkboard.catalog.descriptions import credit_for
from linkboard.core.text import visible
from linkboard.draw import svg
from linkboard.game.game import ruleset_of, still_scene_of
from linkboard.lab.study import charts, naming, verdict
from linkboard.lab.study.design import Design
from linkboard.lab.study.evidence import Evidence
from linkboard.lab.study.strength import WEAK, strength_of
from linkboard.records.lbr import write_lbr
from linkboard.records.record import record_of

PICTURE, TEXT = "summary.png", "summary.md"
_BOARD_PIXELS = 720
_WIDTH, _HEADING, _ROW = 10.0, 0.75, 4.5
"""In inches, of 120 pixels each."""


def _text(words: str) -> str:
    """Markdown that reads as just these words."""
    return re.sub(r"([\\`*_\[\]<>|#~&!$])", r"\\\1", " ".join(visible(words).split()))


def _code(lines: str) -> str:
    """Indented, so that nothing inside can close it."""
    return "\n".join(f"    {line}" for line in visible(lines).splitlines())


def _table(found: Evidence) -> str:
    rows = ["| Both sides | Pie rule | First player's score | Games |", "|---|---|---|---|"]
    for trial in found.trials:
        name, score = _text(naming.player_name(trial.player)), trial.tally.score
        rows.append(f"| {name} | {trial.pie} | {score.percent()} | {score.sample:,} |")
    return "\n".join(rows)


def _paragraphs(found: Evidence) -> list[str]:
    strength, start = strength_of(found), found.start
    return [
        _text(f"{naming.options_of(start)}. {credit_for(ruleset_of(start))}"),
        f"**{_text(verdict.qualified(found))}.** {_text(' '.join(verdict.sentences(found)))}",
        f"**{strength.grade}.** {_text(' '.join(strength.reasons))}",
        *[_table(found)] * (len(found.trials) > 1),
    ]


def write_markdown(design: Design, everything: Sequence[Evidence], *remarks: str) -> str:
    """It shows the picture by its file's name. The `remarks` come last."""
    parts = [f"## {_text(naming.question(design))}", f"![The board and the verdict]({PICTURE})"]
    for title, found in zip(naming.titles(design.starts), everything, strict=True):
        parts += [*[f"### {_text(title)}"] * (len(everything) > 1), *_paragraphs(found)]
    parts += [
        "Brackets are 95% intervals. To repeat this study:",
        _code(naming.command_for(design)),
    ]
    for name, start in naming.start_files(design).items():
        parts += [f"Save this as {name} first:", _code(write_lbr(record_of(start)))]
    return "\n\n".join([*parts, *map(_text, filter(None, remarks))]) + "\n"


def _wrapped(text: str, width: int, lines: int) -> str:
    return "\n".join(textwrap.wrap(visible(text), width, max_lines=lines, placeholder=" …"))


def _draw_row(row: Any, title: str, found: Evidence) -> None:
    board, words = row.subfigures(1, 2, width_ratios=(9, 11))
    picture = svg.as_png(svg.render(still_scene_of(found.start), "The board", _BOARD_PIXELS))
    frame = board.add_axes((0.04, 0.03, 0.92, 0.94))
    frame.imshow(Image.open(io.BytesIO(picture)), interpolation="lanczos")
    frame.set_axis_off()
    strength, start = strength_of(found), found.start
    quiet = {"size": 9, "color": "#6a6355"}
    for top, text, style in (
        (
            0.98,
            _wrapped(f"{title}{naming.options_of(start)}. {credit_for(ruleset_of(start))}", 78, 3),
            quiet,
        ),
        (
            0.84,
            _wrapped(verdict.qualified(found), 36, 2),
            {"size": 16, "weight": "bold", "color": charts.COLORS[strength.grade == WEAK]},
        ),
        (0.70, _wrapped(f"{strength.grade}. {' '.join(strength.reasons)}", 68, 5), {"size": 10}),
    ):
        words.text(0.02, top, text, verticalalignment="top", **style)
    trials = found.as_given[-charts.MOST_SERIES :]
    scores = {_wrapped(naming.player_name(t.player), 12, 2): t.tally.score for t in trials}
    axes = words.add_axes((0.2, 0.15, 0.74, 0.1 + 0.055 * len(scores)))
    charts.plot_shares(axes, {"": scores}, even=True)
    best = found.headline.tally.score
    axes.set_xlabel(f"First player's score: {best.percent()} in {best.sample:,} games", size=10)


def draw_card(design: Design, everything: Sequence[Evidence]) -> bytes:
    """A PNG with a row for each game: its board, the verdict, its strength and the scores."""
    out, count = io.BytesIO(), len(everything)
    titles = [f"{title}. " * (count > 1) for title in naming.titles(design.starts)]
    with charts.new_figure((_WIDTH, _HEADING + _ROW * count)) as figure:
        heading, *rows = figure.subfigures(1 + count, height_ratios=(_HEADING, *[_ROW] * count))
        asked = _wrapped(naming.question(design), 66, 2)
        heading.text(0.02, 0.5, asked, size=17, weight="bold", verticalalignment="center")
        for row, title, found in zip(rows, titles, everything, strict=True):
            _draw_row(row, title, found)
        figure.savefig(out, format="png", dpi=120)
    return out.getvalue()
