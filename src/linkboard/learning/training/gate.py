"""The match that decides whether new weights are kept."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from linkboard.engine.players import Effort, SearchBot
from linkboard.game.game import Game, ruleset_of
from linkboard.lab.arena import opening, play_out
from linkboard.lab.statistics import Scores, elo_for
from linkboard.learning.training.folder import Progress, Trial
from linkboard.learning.weights import Weights
from linkboard.native.chance import seed_from
from linkboard.runs.workers import WorkerPool

SECONDS_A_STEP = 0.01
"""Time and not nodes, since a network's nodes cost far more than a playout's."""
_MEMORY_MB = 32

PairResult: TypeAlias = list[float | None]
"""The new weights' score in both games of a pair. A game that was cut short has none."""


@dataclass(frozen=True)
class _Pair:
    spec: str
    weights: tuple[Weights, Weights]
    seed: int


def _play_pair(pair: _Pair) -> PairResult:
    """Two games from one opening, with the seats exchanged."""
    start, scores = Game(pair.spec), []
    start = opening(start, ruleset_of(start).tuning.opening_turns, pair.seed)
    for seat in range(2):
        effort = Effort(seconds=SECONDS_A_STEP)
        bots = [SearchBot(effort, pair.seed, _MEMORY_MB, own) for own in pair.weights]
        scores.append(play_out(start.copy(), bots[:: -1 if seat else 1], "ab").score_of(seat))
    return scores


def play_match(
    pool: WorkerPool, board: Callable[[int], str], new: Weights, best: Weights, games: int
) -> Iterator[PairResult]:
    """Each pair of games. `board` gives a spec for any seed."""
    seeds = (seed_from("gate", new.name, number) for number in range(games // 2))
    return pool.map(_play_pair, (_Pair(board(seed), (new, best), seed) for seed in seeds))


def judge_match(progress: Progress, new: Weights, results: Sequence[PairResult]) -> Trial:
    """What a match says. A clean sweep has no finite Elo, so it counts as half a game less."""
    pairs = Scores()
    for first, second in results:
        if first is not None and second is not None:
            pairs.add((first + second) / 2)
    score, margin = pairs.estimate(), 0.25 / max(pairs.count, 1)
    shares = {"value": score.value, "low": score.low, "high": score.high}
    base = next((trial.elo["value"] for trial in reversed(progress.matches) if trial.kept), 0.0)

    def elo(share: float) -> float:
        return round(base + elo_for(min(max(share, margin), 1 - margin)), 1)

    return Trial(
        round(progress.seconds / 60, 2),
        progress.samples,
        2 * len(results),
        {name: round(share, 4) for name, share in shares.items()},
        {name: elo(share) for name, share in shares.items()},
        score.value > 0.5,
        new.name,
        cut_short=sum(result.count(None) for result in results),
    )
