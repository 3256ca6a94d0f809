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

PICTURE = "summary.png"
TEXT = "summary.md"
_BOARD_PIXELS = 720
_PIXELS_AN_INCH = 120
_WIDTH_INCHES = 10.0
_HEADING_INCHES = 0.75
_ROW_INCHES = 4.5
_QUIET_COLOR = "#6a6355"


def _options_and_credit(evidence: Evidence) -> str:
    return f"{naming.options_of(evidence.start)}. {credit_for(ruleset_of(evidence.start))}"


def _escaped(words: str) -> str:
    """The words on one line, with every sign escaped that Markdown might act on."""
    return re.sub(r"([\\`*_\[\]<>|#~&!$])", r"\\\1", " ".join(visible(words).split()))


def _code_block(lines: str) -> str:
    """The block is indented and not fenced, so that nothing inside can close it."""
    return "\n".join(f"    {line}" for line in visible(lines).splitlines())


def _table(evidence: Evidence) -> str:
    rows = ["| Both sides | Pie rule | First player's score | Games |", "|---|---|---|---|"]
    for play in evidence.self_play:
        name = _escaped(naming.player_name(play.player))
        score = play.tally.score
        rows.append(f"| {name} | {play.pie} | {score.percent()} | {score.sample:,} |")
    return "\n".join(rows)


def _paragraphs(evidence: Evidence) -> list[str]:
    strength = strength_of(evidence)
    reasons = " ".join(verdict.sentences(evidence))
    paragraphs = [
        _escaped(_options_and_credit(evidence)),
        f"**{_escaped(verdict.qualified(evidence))}.** {_escaped(reasons)}",
        f"**{strength.grade}.** {_escaped(' '.join(strength.reasons))}",
    ]
    if len(evidence.self_play) > 1:
        paragraphs.append(_table(evidence))
    return paragraphs


def write_markdown(
    design: Design, everything: Sequence[Evidence], warning: str, origin: str
) -> str:
    """The text of a post. It refers to the picture by its file's name."""
    parts = [f"## {_escaped(naming.question(design))}", f"![The board and the verdict]({PICTURE})"]
    for title, evidence in zip(naming.titles(design.starts), everything, strict=True):
        if len(everything) > 1:
            parts.append(f"### {_escaped(title)}")
        parts += _paragraphs(evidence)
    parts.append("Brackets are 95% intervals. To repeat this study:")
    parts.append(_code_block(naming.command_for(design)))
    for name, start in naming.start_files(design).items():
        parts.append(f"Save this as {name} first:")
        parts.append(_code_block(write_lbr(record_of(start))))
    if warning:
        parts.append(_escaped(warning))
    parts.append(_escaped(origin))
    return "\n\n".join(parts) + "\n"


def _wrapped(text: str, *, width: int, lines: int) -> str:
    """The text in at most so many lines, each of at most `width` characters."""
    return "\n".join(textwrap.wrap(visible(text), width, max_lines=lines, placeholder=" …"))


# In the three functions below, `panel` is a Matplotlib subfigure. Places are shares of its size,
# from the bottom left, and a box is given as its left, bottom, width and height.


def _draw_board(panel: Any, evidence: Evidence) -> None:
    picture = svg.as_png(svg.render(still_scene_of(evidence.start), "The board", _BOARD_PIXELS))
    axes = panel.add_axes((0.04, 0.03, 0.92, 0.94))
    axes.imshow(Image.open(io.BytesIO(picture)), interpolation="lanczos")
    axes.set_axis_off()


def _draw_words(panel: Any, evidence: Evidence, title: str) -> None:
    def write(text: str, top: float, **style: object) -> None:
        panel.text(0.02, top, text, verticalalignment="top", **style)

    strength = strength_of(evidence)
    about = _wrapped(title + _options_and_credit(evidence), width=78, lines=3)
    write(about, top=0.98, size=9, color=_QUIET_COLOR)
    headline = _wrapped(verdict.qualified(evidence), width=36, lines=2)
    color = charts.ORANGE if strength.grade == WEAK else charts.GREEN
    write(headline, top=0.84, size=16, weight="bold", color=color)
    grounds = _wrapped(f"{strength.grade}. {' '.join(strength.reasons)}", width=68, lines=5)
    write(grounds, top=0.70, size=10)


def _draw_scores(panel: Any, evidence: Evidence) -> None:
    scores = {
        _wrapped(naming.player_name(play.player), width=12, lines=2): play.tally.score
        for play in evidence.as_given[-charts.MOST_SERIES :]
    }
    axes = panel.add_axes((0.2, 0.15, 0.74, 0.1 + 0.055 * len(scores)))
    charts.plot_shares(axes, {"": scores}, fair_strip=True)
    best = evidence.headline.tally.score
    axes.set_xlabel(f"First player's score: {best.percent()} in {best.sample:,} games", size=10)


def draw_card(design: Design, everything: Sequence[Evidence]) -> bytes:
    """A PNG with a row for each position: its board, the verdict, its strength and the scores."""
    count = len(everything)
    heights = [_HEADING_INCHES, *[_ROW_INCHES] * count]
    out = io.BytesIO()
    with charts.new_figure((_WIDTH_INCHES, sum(heights))) as figure:
        heading, *rows = figure.subfigures(len(heights), height_ratios=heights)
        question = _wrapped(naming.question(design), width=66, lines=2)
        heading.text(0.02, 0.5, question, size=17, weight="bold", verticalalignment="center")
        titles = naming.titles(design.starts)
        for row, title, evidence in zip(rows, titles, everything, strict=True):
            left, right = row.subfigures(nrows=1, ncols=2, width_ratios=(9, 11))
            _draw_board(left, evidence)
            _draw_words(right, evidence, f"{title}. " if count > 1 else "")
            _draw_scores(right, evidence)
        figure.savefig(out, format="png", dpi=_PIXELS_AN_INCH)
    return out.getvalue()
