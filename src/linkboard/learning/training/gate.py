"""The match that decides whether new weights are kept."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from linkboard.engine.players import Effort, SearchBot
from linkboard.game.game import Game, ruleset_of
from linkboard.lab.arena import opening, play_out
from linkboard.lab.statistics import Scores, elo_for
from linkboard.learning.training.folder import Interval, Progress, Trial
from linkboard.learning.weights import Weights
from linkboard.native.chance import seed_from
from linkboard.runs.workers import WorkerPool

SECONDS_A_STEP = 0.01
"""The budget is time and not nodes, since a network's nodes cost far more than a playout's."""
_MEMORY_MB = 32

PairResult: TypeAlias = list[float | None]
"""The new weights' score in each game of a pair. A game that was cut short has none."""


@dataclass(frozen=True)
class _Pair:
    """Two games from one opening, with the seats exchanged."""

    spec: str
    new: Weights
    best: Weights
    seed: int


def _play_pair(pair: _Pair) -> PairResult:
    empty = Game(pair.spec)
    start = opening(empty, ruleset_of(empty).tuning.opening_turns, pair.seed)
    effort = Effort(seconds=SECONDS_A_STEP)
    scores = []
    for new_seat, seated in enumerate([(pair.new, pair.best), (pair.best, pair.new)]):
        bots = [
            SearchBot(effort, pair.seed, memory_mb=_MEMORY_MB, weights=weights)
            for weights in seated
        ]
        scores.append(play_out(start.copy(), bots, ("a", "b")).score_of(new_seat))
    return scores


def play_match(
    pool: WorkerPool, board: Callable[[int], str], new: Weights, best: Weights, games: int
) -> Iterator[PairResult]:
    """Play the games in pairs. `board` turns a seed into the spec of a board to play on."""
    seeds = (seed_from("gate", new.name, number) for number in range(games // 2))
    return pool.map(_play_pair, (_Pair(board(seed), new, best, seed) for seed in seeds))


def judge_match(progress: Progress, new: Weights, results: Sequence[PairResult]) -> Trial:
    """The record of a match. The new weights are kept if they score over half."""
    pairs = Scores()
    for first, second in results:
        if first is not None and second is not None:
            pairs.add((first + second) / 2)
    score = pairs.estimate()
    # A clean sweep has no finite Elo, so it counts as half a game less.
    half_a_game = 0.25 / max(pairs.count, 1)

    def elo_of(share: float) -> float:
        finite_share = min(max(share, half_a_game), 1 - half_a_game)
        return round(progress.elo_gained + elo_for(finite_share), 1)

    return Trial(
        minutes=round(progress.seconds / 60, 2),
        samples=progress.samples,
        games=2 * len(results),
        score=Interval(round(score.value, 4), round(score.low, 4), round(score.high, 4)),
        elo=Interval(elo_of(score.value), elo_of(score.low), elo_of(score.high)),
        kept=score.value > 0.5,
        weights=new.name,
        cut_short=sum(result.count(None) for result in results),
    )
