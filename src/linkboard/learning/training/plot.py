"""The plot of a run's strength over time."""

import io
from collections.abc import Sequence
from typing import Any

from linkboard.lab.study.charts import COLORS, drawing
from linkboard.learning.training.folder import Progress, Trial

_HEIGHT_INCHES = 3.4


def strength_plot(progress: Progress) -> str:
    """An SVG with each match as a point and an interval, and a line for the best weights so far."""
    kept = [trial for trial in progress.matches if trial.kept]
    not_kept = [trial for trial in progress.matches if not trial.kept]
    minutes = [0.0, *(trial.minutes for trial in kept), progress.matches[-1].minutes]
    best_elo = [0.0, *(trial.elo.value for trial in kept), progress.elo_gained]
    out = io.StringIO()
    with drawing(out, _HEIGHT_INCHES, "Minutes of training", transparent=False) as axes:
        axes.set_ylabel("Elo gained in this run")
        axes.grid(axis="y")
        axes.step(minutes, best_elo, where="post", color=COLORS[0], label="The best so far")
        _mark_matches(axes, kept, label="Kept", marker="o", color=COLORS[0])
        _mark_matches(axes, not_kept, label="Not kept", marker="x", color=COLORS[1])
    return out.getvalue()


def _mark_matches(
    axes: Any, trials: Sequence[Trial], *, label: str, marker: str, color: str
) -> None:
    if not trials:
        return
    minutes = [trial.minutes for trial in trials]
    lows = [trial.elo.low for trial in trials]
    highs = [trial.elo.high for trial in trials]
    axes.vlines(minutes, lows, highs, color=color, linewidth=1)
    axes.plot(minutes, [trial.elo.value for trial in trials], marker, color=color, label=label)
