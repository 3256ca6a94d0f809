"""Games for the claims that only play can judge."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from linkboard.lab.claims.verdict import CONFIRMED, REFUTED, UNSETTLED, played
from linkboard.lab.game_runs import Run
from linkboard.lab.statistics import Estimate, Mean, wilson
from linkboard.lab.tally import Tally, is_fair, is_unfair

_LONGEST_TITLE = 30


@dataclass(frozen=True)
class Sampler:
    """Plays self-play games. Most figures rest on `games` games, with `player` on both sides."""

    run: Run
    player: str
    games: int
    seed: int

    def tally(self, spec: str, moves: str = "", *, player: str = "", divisor: int = 1) -> Tally:
        """Self-play after some moves. `divisor` cuts the number of games, for a costly figure."""
        start = played(spec, moves.split())
        count = max(2, self.games // divisor)
        title = spec[:_LONGEST_TITLE]
        games = self.run.self_play(title, start, player or self.player, count, self.seed)
        return Tally(start).count(games)


def scored(tally: Tally) -> str:
    """The first player's score and its sample, in words."""
    return f"{tally.score.percent()} in {tally.games:,} games, {tally.distinct:,} distinct"


def sampled_verdict(*, is_shown: bool, opposite_is_shown: bool) -> str:
    """The verdict on a claim, where the games may be too few to show either it or its opposite."""
    if is_shown:
        return CONFIRMED
    return REFUTED if opposite_is_shown else UNSETTLED


def on_fairness(score: Estimate) -> str:
    """The verdict on the claim that a score is about even."""
    return sampled_verdict(is_shown=is_fair(score), opposite_is_shown=is_unfair(score))


def over_boards(tallies: Iterable[Tally]) -> tuple[Estimate, str]:
    """The mean score of two or more boards, with each board as one trial, and the words for it."""
    ranked = sorted(tallies, key=lambda tally: tally.score.value)
    scores = Mean()
    for tally in ranked:
        scores.add(tally.score.value)
    mean = scores.estimate()
    assert mean
    # Boards that happen to score alike have no spread, but their games are still only a sample.
    pooled = wilson(mean.value, sum(tally.games for tally in ranked))
    mean = replace(mean, low=min(mean.low, pooled.low), high=max(mean.high, pooled.high))
    uneven = sum(1 for tally in ranked if not tally.score.includes(0.5))
    words = (
        f"{mean.percent()} over {len(ranked)} boards of {ranked[0].games} games, from "
        f"{ranked[0].score.percent()} to {ranked[-1].score.percent()}; "
        f"{uneven} of the intervals leave out 50%"
    )
    return mean, words
