"""The report's charts, as SVG. Series differ in marker as well as in colour."""

import contextlib
import io
import math
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from linkboard.core.text import visible
from linkboard.draw import fonts
from linkboard.lab.statistics import Estimate, share_of
from linkboard.lab.tally import FAIR_HIGH, FAIR_LOW

Series: TypeAlias = Mapping[str, Mapping[str, Estimate | None]]
"""Each series' estimates, by their labels."""

GREEN = "#0b6b5d"
ORANGE = "#c2570c"
COLORS = (GREEN, ORANGE, "#2757b8", "#7a4b94")
"""The colour of each series in turn."""
_MARKERS = ("o", "s", "D", "^")
MOST_SERIES = len(COLORS)
_AXIS_COLOR = "#a39b88"
_FAIR_STRIP_COLOR = "#e3f0ea"
_BAR_COLOR = "#8fc1b5"
_WIDTH_INCHES = 5.4
_HEIGHT_INCHES = 2.8
_MOST_BARS = 20
_WIDEST_USEFUL_INTERVAL = 0.5
_STYLE: Any = {
    "font.family": fonts.FAMILY,
    "font.size": 10,
    "text.parse_math": False,
    # With a fixed salt, the same figures give the same file.
    "svg.hashsalt": "linkboard",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _AXIS_COLOR,
    "axes.axisbelow": True,
    "grid.color": "#ebe6da",
    "legend.frameon": False,
}


def is_telling(estimate: Estimate) -> bool:
    """Whether an interval is narrow enough to say anything."""
    return estimate.high - estimate.low <= _WIDEST_USEFUL_INTERVAL


@contextlib.contextmanager
def new_figure(inches: tuple[float, float], layout: Any = None) -> Iterator[Any]:
    """A figure in the charts' style. Save it within the block."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # A name in another script is drawn as boxes, and stands whole in the text beside it.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure(inches, layout=layout)


@contextlib.contextmanager
def drawing(
    out: io.StringIO, height: float, xlabel: str, *, transparent: bool = True
) -> Iterator[Any]:
    """Axes to draw on. Leaving the block writes the chart to `out`."""
    with new_figure((_WIDTH_INCHES, height), layout="constrained") as figure:
        axes = figure.add_subplot(xlabel=visible(xlabel))
        yield axes
        _, series_names = axes.get_legend_handles_labels()
        if len(series_names) > 1:
            figure.legend(loc="outside upper center", ncols=3)
        figure.savefig(out, format="svg", transparent=transparent, metadata={"Date": None})


def _whiskers(estimates: Sequence[Estimate]) -> list[list[float]]:
    """How far each interval reaches below its value, and above it."""
    below = [max(0, estimate.value - estimate.low) for estimate in estimates]
    above = [max(0, estimate.high - estimate.value) for estimate in estimates]
    return [below, above]


def _look(series_number: int) -> dict[str, object]:
    index = series_number % MOST_SERIES
    return {"color": COLORS[index], "marker": _MARKERS[index], "markersize": 5}


def _rows_of(series: Series) -> list[str]:
    """Every label that any series has, in order."""
    return list(dict.fromkeys(row for by_row in series.values() for row in by_row))


def plot_shares(axes: Any, series: Series, *, fair_strip: bool) -> None:
    """Plot a row for each label, with a dot and its interval for each series.

    `fair_strip` shades the scores that count as fair.
    """
    rows = _rows_of(series)
    if fair_strip:
        axes.axvspan(FAIR_LOW, FAIR_HIGH, color=_FAIR_STRIP_COLOR, zorder=0)
        axes.axvline(0.5, color=_AXIS_COLOR, linewidth=0.8, zorder=1)
    for number, (name, by_row) in enumerate(series.items()):
        known = {row: estimate for row, estimate in by_row.items() if estimate}
        # The series are spread over the middle of a row, so that none hides another.
        shift = (number - (len(series) - 1) / 2) * 0.6 / len(series)
        xs = [estimate.value for estimate in known.values()]
        ys = [rows.index(row) + shift for row in known]
        errors = _whiskers(list(known.values()))
        axes.errorbar(xs, ys, xerr=errors, linestyle="", label=visible(name), **_look(number))
    axes.set(xlim=(-0.02, 1.02), ylim=(len(rows) - 0.5, -0.5))
    axes.set_yticks(range(len(rows)), [visible(row) for row in rows])
    axes.xaxis.set_major_formatter(PercentFormatter(xmax=1))
    axes.grid(axis="x")


def shares(series: Series, xlabel: str, *, fair_strip: bool = False) -> str:
    """The chart that `plot_shares` draws, or nothing if it has no two figures worth comparing."""
    estimates = (estimate for by_row in series.values() for estimate in by_row.values())
    telling = [estimate for estimate in estimates if estimate and is_telling(estimate)]
    if len(telling) < 2:
        return ""
    axis_height = 0.8
    legend_height = 0.25 if len(series) > 1 else 0
    row_height = 0.2 + 0.12 * len(series)
    height = axis_height + legend_height + len(_rows_of(series)) * row_height
    out = io.StringIO()
    with drawing(out, height, xlabel) as axes:
        plot_shares(axes, series, fair_strip=fair_strip)
    return out.getvalue()


def course(
    series: Mapping[str, Sequence[Estimate]], ylabel: str, *, cumulative: bool = False
) -> str:
    """Lines from a game's start to its end, each in the band of its interval.

    A series has an estimate for each equal part of a game, which is plotted at the part's middle.
    `cumulative` estimates are shares of games so far, and are plotted at the part's end.
    """
    place_in_part = 1 if cumulative else 0.5
    out = io.StringIO()
    with drawing(out, _HEIGHT_INCHES, "Share of the game played") as axes:
        for number, (name, estimates) in enumerate(series.items()):
            xs = [(part + place_in_part) / len(estimates) for part in range(len(estimates))]
            values = [estimate.value for estimate in estimates]
            lows = [estimate.low for estimate in estimates]
            highs = [estimate.high for estimate in estimates]
            look = _look(number)
            axes.plot(xs, values, label=visible(name), **look)
            axes.fill_between(xs, lows, highs, color=look["color"], alpha=0.15, linewidth=0)
        axes.set(xlim=(0, 1.02), ylim=(0, None), ylabel=ylabel)
        axes.xaxis.set_major_formatter(PercentFormatter(xmax=1))
        if cumulative:
            axes.yaxis.set_major_formatter(PercentFormatter(xmax=1))
        axes.grid(axis="y")
    return out.getvalue()


def lengths(games_by_turns: Counter[int]) -> str:
    """A histogram of the games' lengths.

    Each bar spans an even number of turns. Otherwise the bars would zigzag, because one of the
    players makes most of the last turns.
    """
    shortest = min(games_by_turns)
    span = max(games_by_turns) - shortest + 1
    turns_a_bar = 2 * math.ceil(span / (2 * _MOST_BARS))
    games_by_bar: Counter[int] = Counter()
    for turns, games in games_by_turns.items():
        games_by_bar[(turns - shortest) // turns_a_bar] += games
    estimates = [share_of(games, games_by_turns.total()) for games in games_by_bar.values()]
    middles = [shortest + bar * turns_a_bar + (turns_a_bar - 1) / 2 for bar in games_by_bar]
    out = io.StringIO()
    with drawing(out, _HEIGHT_INCHES, "Turns") as axes:
        axes.bar(
            middles,
            height=[estimate.value for estimate in estimates],
            width=0.9 * turns_a_bar,
            yerr=_whiskers(estimates),
            color=_BAR_COLOR,
            ecolor=GREEN,
        )
        axes.set(ylabel="Share of games")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(xmax=1, decimals=0))
        axes.grid(axis="y")
    return out.getvalue()
