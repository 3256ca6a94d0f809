"""The plot of a run's strength over time."""

import io
from collections.abc import Sequence

from linkboard.lab.study.charts import COLORS, drawing
from linkboard.learning.training.folder import Trial


def strength_plot(matches: Sequence[Trial]) -> str:
    """Each match as a point with its interval, and a line for the weights that are kept. SVG."""
    out, best = io.StringIO(), [(0.0, 0.0)]
    best += [(trial.minutes, trial.elo["value"]) for trial in matches if trial.kept]
    best.append((matches[-1].minutes, best[-1][1]))
    with drawing(out, 3.4, "Minutes of training", transparent=False) as axes:
        axes.set_ylabel("Elo gained in this run")
        axes.grid(axis="y")
        axes.step(*zip(*best, strict=True), where="post", color=COLORS[0], label="The best so far")
        for kept, label, look in ((True, "Kept", "o"), (False, "Not kept", "x")):
            if trials := [trial for trial in matches if trial.kept == kept]:
                values, lows, highs = zip(*(trial.elo.values() for trial in trials), strict=True)
                minutes, color = [trial.minutes for trial in trials], COLORS[not kept]
                axes.vlines(minutes, lows, highs, color=color, linewidth=1)
                axes.plot(minutes, values, look, color=color, label=label)
    return out.getvalue()
