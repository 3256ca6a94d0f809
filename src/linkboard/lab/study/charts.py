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
from linkboard.lab.tally import FAIR

Series: TypeAlias = Mapping[str, Mapping[str, Estimate | None]]
"""Each series' estimates, by their labels."""

COLORS, _MARKERS = ("#0b6b5d", "#c2570c", "#2757b8", "#7a4b94"), "osD^"
MOST_SERIES = len(COLORS)
_MOST_BARS = 20
_WIDEST_OF_USE = 0.5
_STYLE: Any = {
    "font.family": fonts.FAMILY,
    "font.size": 10,
    "text.parse_math": False,
    "svg.hashsalt": "linkboard",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#a39b88",
    "axes.axisbelow": True,
    "grid.color": "#ebe6da",
    "legend.frameon": False,
}


def is_telling(found: Estimate) -> bool:
    """Whether an interval is narrow enough to say anything."""
    return found.high - found.low <= _WIDEST_OF_USE


@contextlib.contextmanager
def new_figure(inches: tuple[float, float], layout: Any = None) -> Iterator[Any]:
    """A figure in the charts' style. Save it within the block."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # A name in another script is drawn as boxes, and stands whole in the text beside it.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure(inches, layout=layout)


@contextlib.contextmanager
def drawing(
    out: io.StringIO, height: float, xlabel: str, transparent: bool = True
) -> Iterator[Any]:
    """Axes to draw on. Leaving the block writes the chart to `out`."""
    with new_figure((5.4, height), "constrained") as figure:
        axes = figure.add_subplot(xlabel=visible(xlabel))
        yield axes
        if len(axes.get_legend_handles_labels()[1]) > 1:
            figure.legend(loc="outside upper center", ncols=3)
        figure.savefig(out, format="svg", transparent=transparent, metadata={"Date": None})


def _whiskers(found: Sequence[Estimate]) -> list[list[float]]:
    return [[max(0, e.value - e.low) for e in found], [max(0, e.high - e.value) for e in found]]


def _look(number: int) -> dict[str, object]:
    return {"color": COLORS[number % 4], "marker": _MARKERS[number % 4], "markersize": 5}


def _rows_of(series: Series) -> list[str]:
    return list(dict.fromkeys(row for one in series.values() for row in one))


def plot_shares(axes: Any, series: Series, even: bool) -> None:
    """A row for each label, with a dot and its interval for each series."""
    rows = _rows_of(series)
    if even:
        axes.axvspan(*FAIR, color="#e3f0ea", zorder=0)
        axes.axvline(0.5, color="#a39b88", linewidth=0.8, zorder=1)
    for number, (name, one) in enumerate(series.items()):
        known = {row: found for row, found in one.items() if found}
        shift = (number - (len(series) - 1) / 2) * 0.6 / len(series)
        xs, ys = [e.value for e in known.values()], [rows.index(row) + shift for row in known]
        errors = _whiskers(list(known.values()))
        axes.errorbar(xs, ys, xerr=errors, linestyle="", label=visible(name), **_look(number))
    axes.set(xlim=(-0.02, 1.02), ylim=(len(rows) - 0.5, -0.5))
    axes.set_yticks(range(len(rows)), [visible(row) for row in rows])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")


def shares(series: Series, xlabel: str, even: bool = False) -> str:
    """That plot as a chart; or nothing, if it would have no two figures worth comparing."""
    if sum(is_telling(e) for one in series.values() for e in one.values() if e) < 2:
        return ""
    height = 0.8 + 0.25 * (len(series) > 1) + len(_rows_of(series)) * (0.2 + 0.12 * len(series))
    with drawing(out := io.StringIO(), height, xlabel) as axes:
        plot_shares(axes, series, even)
    return out.getvalue()


def course(series: Mapping[str, Sequence[Estimate]], ylabel: str, as_shares: bool = False) -> str:
    """Lines from a game's start to its end, each in the band of its interval."""
    out = io.StringIO()
    with drawing(out, 2.8, "Share of the game played") as axes:
        for number, (name, found) in enumerate(series.items()):
            xs = [(at + (1 if as_shares else 0.5)) / len(found) for at in range(len(found))]
            axes.plot(xs, [e.value for e in found], label=visible(name), **_look(number))
            band = [e.low for e in found], [e.high for e in found]
            axes.fill_between(xs, *band, color=_look(number)["color"], alpha=0.15, linewidth=0)
        axes.set(xlim=(0, 1.02), ylim=(0, None), ylabel=ylabel)
        for axis in (axes.xaxis, axes.yaxis)[: 1 + as_shares]:
            axis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
    return out.getvalue()


def lengths(counts: Counter[int]) -> str:
    """A histogram. Its bars span whole rounds, since one player makes most of the last turns."""
    least, out, binned = min(counts), io.StringIO(), Counter[int]()
    width = 2 * math.ceil((max(counts) - least + 1) / (2 * _MOST_BARS))
    for turns, count in counts.items():
        binned[(turns - least) // width] += count
    found = [share_of(count, counts.total()) for count in binned.values()]
    with drawing(out, 2.8, "Turns") as axes:
        xs = [least + at * width + (width - 1) / 2 for at in binned]
        heights = [e.value for e in found]
        axes.bar(xs, heights, 0.9 * width, yerr=_whiskers(found), color="#8fc1b5", ecolor="#0b6b5d")
        axes.set(ylabel="Share of games")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="y")
    return out.getvalue()
