"""Whether the engine's scores come true in its own games, and what its own moves seem to cost.

    python benchmarks/calibration.py FOLDER [GAMES]

The games are kept in FOLDER, so the same command goes on. The figure is `docs/calibration.svg`.
The confidence and optimism that fit each game's results best are printed too, for its `Tuning`.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import linkboard as lb
from linkboard.core.tuning import Tuning
from linkboard.game.game import ruleset_of
from linkboard.lab.arena import Fixture, Played
from linkboard.lab.game_runs import open_run
from linkboard.native.structs import Array
from linkboard.runs.options import RunOptions
from linkboard.search.budget import all_cores

# Span's usual size is solved, so every score there is a proof.
PLAYERS = {
    **dict.fromkeys(("mirador", "strands", "tangle:seed={}", "torus", "hex"), "nodes=100"),
    "andantino": "level=4",
    "span:size=5": "nodes=10000",
}
BINS = np.array([0.5, 0.55, 0.65, 0.75, 0.85, 0.95, 1])
RESAMPLES = 1000
FEWEST_GAMES_A_BIN = 20
FACTORS = np.geomspace(1 / 8, 4, 101)
SHIFTS = np.linspace(-0.5, 0.5, 51)


def self_play(spec: str, folder: Path, count: int) -> list[Played]:
    player = PLAYERS[spec]

    def fixture(number: int) -> Fixture:
        start = lb.Game(spec.format(number))
        turns = ruleset_of(start).tuning.opening_turns
        return Fixture(start, (player, player), number, turns, number)

    options = RunOptions(all_cores(), None, folder / spec.partition(":")[0])
    with open_run(options, {"spec": spec, "player": player}, lambda *_: None) as run:
        return list(run.play("", fixture, count))


def judged(spec: str, number: int, played: Played) -> Array:
    """Three rows, for the steps with no proof: the mover's score before, after, and in the end."""
    game = lb.Game(spec.format(number))
    columns = []
    afters = [*played.values[1:], played.score_of(0)]
    for step, before, after in zip(played.steps, played.values, afters, strict=True):
        if before is not None and 0 < before < 1:
            scores = np.array([before, after, played.score_of(0)], float)
            columns.append(1 - scores if game.player_to_move else scores)
        game.play(step)
    return np.reshape(columns, (-1, 3)).T


def binned(game: Array) -> Array:
    """For each bin of the leader's score: the positions, their scores, and the leader's results."""
    scores, _, results = np.where(game[0] < 0.5, 1 - game, game)
    return np.array([np.histogram(scores, BINS, weights=w)[0] for w in (None, scores, results)])


def best_fit(tuning: Tuning, games: list[Array]) -> tuple[float, float]:
    """The confidence and optimism with the least squared error."""
    scores, _, results = np.hstack(games)
    odds = (1 - scores) / scores

    def error(fit: tuple[float, float]) -> float:
        return float(((1 / (1 + odds ** fit[0] * np.exp(fit[1])) - results) ** 2).sum())

    factor, shift = min(product(FACTORS, SHIFTS), key=error)
    return factor * tuning.confidence, factor * tuning.optimism + shift


def draw(axes: Axes, games: list[Array]) -> str:
    """One game's panel, and the same in words."""
    sums = np.array(list(map(binned, games)))
    sums = sums[:, :, np.count_nonzero(sums[:, 0], axis=0) >= FEWEST_GAMES_A_BIN]
    positions, scores, results = sums.sum(axis=0)
    # The positions of one game share its result, so whole games are drawn again.
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    again = sums[drawn].sum(axis=1)
    low, high = np.percentile(again[:, 2] / again[:, 0], [2.5, 97.5], axis=0)
    said = scores / positions
    won = results / positions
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
        ruleset = ruleset_of(lb.Game(spec.format(0)))
        played = self_play(spec, folder, count)
        games = [judged(spec, n, one) for n, one in enumerate(played) if one.reason != "limit"]
        axes.set_title(ruleset.info.title + ", size 5" * ("=5" in spec))
        # A step that leaves the other side no choice is not searched after.
        cost = 100 * np.array([np.nanmean(game[0] - game[1]) for game in games if game.size])
        error = 1.96 * cost.std() / np.sqrt(len(cost))
        confidence, optimism = best_fit(ruleset.tuning, games)
        print(f"{axes.get_title()}: {draw(axes, games)}")
        print(f"  A step costs its maker {cost.mean():.1f} ± {error:.1f} points.")
        print(f"  Best fit: confidence {confidence:.2f}, optimism {optimism:.2f}", flush=True)
    panels[-1].set_visible(False)
    figure.supxlabel("The leader's score, as the engine gave it")
    figure.supylabel("What the leader went on to score")
    with rc_context({"svg.hashsalt": "linkboard", "svg.fonttype": "none"}):
        figure.savefig(
            Path(__file__).parent.parent / "docs/calibration.svg", metadata={"Date": None}
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 200)
