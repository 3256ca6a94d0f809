"""Whether the engine's scores come true in its own games, and what its own moves seem to cost.

    python benchmarks/calibration.py FOLDER [GAMES]

The games are kept in FOLDER, so the same command goes on. The figure is `docs/calibration.svg`.
The confidence that fits each game best is printed too, for its `Tuning`.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import linkboard as lb
from linkboard.compiled.structs import Array
from linkboard.engine.budget import all_cores
from linkboard.game.game import ruleset_of
from linkboard.lab.arena import Fixture, Played
from linkboard.lab.runs import RunOptions, open_run

# Span's usual size is solved, so every score there is a proof.
PLAYERS = {
    **dict.fromkeys(("mirador", "strands", "tangle:seed={}", "torus", "hex"), "nodes=100"),
    **dict.fromkeys(("andantino", "span:size=5"), "level=4"),
}
BINS = np.array([0.5, 0.55, 0.65, 0.75, 0.85, 0.95, 1])
RESAMPLES = 1000
FACTORS = np.geomspace(1 / 4, 4, 101)


def self_play(spec: str, folder: Path, count: int) -> list[Played]:
    player = PLAYERS[spec]

    def fixture(number: int) -> Fixture:
        start = lb.Game(spec.format(number))
        turns = ruleset_of(start).tuning.opening_turns
        return Fixture(start, (player, player), number, turns, number)

    options = RunOptions(all_cores(), None, folder / spec.partition(":")[0])
    with open_run(options, {"spec": spec, "player": player}, lambda *_: None) as run:
        return [played for played in run.play("", fixture, count) if played.reason != "limit"]


def leads(played: Played) -> tuple[Array, Array]:
    """The leader's score in each position that was not proven, and what that player then scored."""
    values = np.array([value for value in played.values if value is not None and 0 < value < 1])
    return np.maximum(values, 1 - values), np.abs((values < 0.5) - (played.score_of(0) or 0))


def binned(played: Played) -> Array:
    """For each bin of the leader's score: the positions, their scores, and the leader's results."""
    scores, results = leads(played)
    return np.array([np.histogram(scores, BINS, weights=w)[0] for w in (None, scores, results)])


def best_factor(games: Iterable[Played]) -> float:
    """By how much the log-odds should be multiplied, for the least squared error."""
    scores, results = np.hstack(list(map(leads, games)))
    refitted = 1 / (1 + ((1 - scores) / scores) ** FACTORS[:, None])
    return float(FACTORS[((refitted - results) ** 2).sum(axis=1).argmin()])


def costs(spec: str, games: Iterable[Played]) -> Array:
    """In each game, the mean of a mover's score before a step less that after it."""
    means = []
    for number, played in enumerate(games):
        game, drops = lb.Game(spec.format(number)), []
        for step, before, after in zip(
            played.steps, played.values, played.values[1:], strict=False
        ):
            if before is not None and after is not None and 0 < before < 1:
                drops.append((before - after) * (-1 if game.player_to_move else 1))
            game.play(step)
        means += [np.mean(drops)] if drops else []
    return np.array(means)


def draw(axes: Axes, games: list[Played]) -> str:
    """One game's panel, and the same in words."""
    sums = np.array(list(map(binned, games)))
    positions, scores, results = sums.sum(axis=0)
    # The positions of one game share its result, so whole games are drawn again.
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    again = sums[drawn].sum(axis=1)
    low, high = np.nanpercentile(again[:, 2] / again[:, 0], [2.5, 97.5], axis=0)
    said, won = scores / positions, results / positions
    axes.plot([0.5, 1], [0.5, 1], color="#a39b88", linewidth=1)
    axes.vlines(said, low, high, color="#0b6b5d", linewidth=1)
    axes.plot(said, won, "o", color="#0b6b5d", markersize=4)
    axes.set_ylim(0.35, 1.02)
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.tick_params(labelbottom=True)
    return ", ".join(f"{a:.0%}→{b:.0%}" for a, b in zip(said, won, strict=True))


def main(folder: Path, count: int) -> None:
    figure = Figure((9.6, 5.2), layout="constrained")
    panels = figure.subplots(2, 4, sharex=True, sharey=True).ravel()
    for spec, axes in zip(PLAYERS, panels, strict=False):
        games, ruleset = self_play(spec, folder, count), ruleset_of(lb.Game(spec.format(0)))
        axes.set_title(ruleset.info.title + ", size 5" * ("=5" in spec))
        cost = 100 * costs(spec, games)
        error = 1.96 * cost.std() / np.sqrt(len(cost))
        print(f"{axes.get_title()}: {draw(axes, games)}")
        print(f"  A step costs its maker {cost.mean():.1f} ± {error:.1f} points.")
        print(
            f"  Best confidence: {ruleset.tuning.confidence * best_factor(games):.2f}", flush=True
        )
    panels[-1].set_visible(False)
    figure.supxlabel("The leader's score, as the engine gave it")
    figure.supylabel("What the leader went on to score")
    with rc_context({"svg.hashsalt": "linkboard", "svg.fonttype": "none"}):
        figure.savefig(
            Path(__file__).parent.parent / "docs/calibration.svg", metadata={"Date": None}
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 200)
