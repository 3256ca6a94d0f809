"""Whether the engine's scores come true in its own games, and what its own moves seem to cost.

    python benchmarks/calibration.py FOLDER fit [SPEC...]
    python benchmarks/calibration.py FOLDER check [SPEC...]

`fit` prints the confidence and optimism that suit each game's results best, for its `Tuning`.
`check` plays other games, which no fit has seen. Without a SPEC it draws `docs/calibration.svg`.
The games are kept in FOLDER, so the same command goes on until a game's constants change.
"""

import sys
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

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


class Sample(NamedTuple):
    """Games of one player against itself."""

    title: str
    spec: str
    player: str
    games: int


# A hint, or a first look on the analysis board, has a few thousand nodes. A second has 15,000.
# Span's usual size is solved, so every score there is a proof.
SAMPLES = (
    Sample("Mirador", "mirador", "nodes=2000", 300),
    Sample("Mirador, 15,000 nodes", "mirador", "nodes=15000", 100),
    Sample("Strands", "strands", "nodes=2000", 120),
    Sample("Tangle", "tangle:seed={}", "nodes=2000", 120),
    Sample("Torus", "torus", "nodes=2000", 120),
    Sample("Hex", "hex", "nodes=2000", 240),
    Sample("Andantino", "andantino", "nodes=100000", 120),
    Sample("Span, size 5", "span:size=5", "nodes=50000", 120),
)
FIRST_SEEDS = {"fit": 0, "check": 100_000}
BINS = np.array([0.5, 0.55, 0.65, 0.75, 0.85, 0.95, 1])
RESAMPLES = 1000
FEWEST_GAMES_A_BIN = 20
FACTORS = np.geomspace(1 / 8, 4, 101)
SHIFTS = np.linspace(-0.5, 0.5, 51)


def tuning_of(sample: Sample) -> Tuning:
    return ruleset_of(lb.Game(sample.spec.format(0))).tuning


def fixture(sample: Sample, purpose: str, number: int) -> Fixture:
    seed = FIRST_SEEDS[purpose] + number
    player = f"{sample.player},book=off"
    start = lb.Game(sample.spec.format(seed))
    return Fixture(start, (player, player), seed, tuning_of(sample).opening_turns, seed)


def self_play(sample: Sample, purpose: str, folder: Path) -> list[Array]:
    """What `judged` says of each game that was played to its end."""
    tuning = tuning_of(sample)
    name = f"{purpose} {sample.title} {tuning.confidence} {tuning.optimism}"
    options = RunOptions(all_cores(), None, folder / name)
    fixture_for = partial(fixture, sample, purpose)
    with open_run(options, {"player": sample.player}, lambda *_: None) as run:
        games = enumerate(run.play("", fixture_for, sample.games))
        return [judged(fixture_for(n).start, one) for n, one in games if one.reason != "limit"]


def judged(game: lb.Game, played: Played) -> Array:
    """Three rows, for the steps with no proof: the mover's score before, after, and in the end."""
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


def fit(samples: list[Sample], folder: Path) -> None:
    for sample in samples:
        confidence, optimism = best_fit(tuning_of(sample), self_play(sample, "fit", folder))
        print(f"{sample.title}: confidence {confidence:.2f}, optimism {optimism:.2f}", flush=True)


def check(samples: list[Sample], folder: Path) -> Figure:
    figure = Figure((9.6, 5.2), layout="constrained")
    panels = figure.subplots(2, 4, sharex=True, sharey=True).ravel()
    for sample, axes in zip(samples, panels, strict=False):
        games = self_play(sample, "check", folder)
        axes.set_title(sample.title)
        # A step that leaves the other side no choice is not searched after.
        cost = 100 * np.array([np.nanmean(game[0] - game[1]) for game in games if game.size])
        error = 1.96 * cost.std() / np.sqrt(len(cost))
        print(f"{sample.title}: {draw(axes, games)}")
        print(f"  A step costs its maker {cost.mean():.1f} ± {error:.1f} points.", flush=True)
    figure.supxlabel("The leader's score, as the engine gave it")
    figure.supylabel("What the leader went on to score")
    return figure


def main(folder: str, purpose: str, *specs: str) -> None:
    samples = [sample for sample in SAMPLES if not specs or sample.spec in specs]
    if purpose == "fit":
        fit(samples, Path(folder))
        return
    figure = check(samples, Path(folder))
    if not specs:
        path = Path(__file__).parent.parent / "docs/calibration.svg"
        with rc_context({"svg.hashsalt": "linkboard", "svg.fonttype": "none"}):
            figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
