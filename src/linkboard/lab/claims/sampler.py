"""Games for the claims that only play can judge."""

from collections.abc import Iterable
from dataclasses import dataclass

from linkboard.lab.claims.verdict import CONFIRMED, REFUTED, UNSETTLED, played
from linkboard.lab.game_runs import Run
from linkboard.lab.statistics import Estimate, Mean
from linkboard.lab.tally import FAIR, Tally, is_fair


@dataclass(frozen=True)
class Sampler:
    """`games` is the sample behind most figures, and `player` plays both sides of them."""

    run: Run
    player: str
    games: int
    seed: int

    def tally(self, spec: str, moves: str = "", player: str = "", part: int = 1) -> Tally:
        """Self-play in one `part` of the usual games, by the usual player unless one is named."""
        start, player = played(spec, moves.split()), player or self.player
        count = max(2, self.games // part)
        return Tally(start).count(self.run.self_play(spec[:30], start, player, count, self.seed))


def scored(tally: Tally) -> str:
    """The first player's score, with its sample."""
    return f"{tally.score.percent()} in {tally.games:,} games, {tally.distinct:,} distinct"


def holds(is_shown: bool, opposite_is_shown: bool) -> str:
    """A verdict that allows for too few games."""
    return CONFIRMED if is_shown else REFUTED if opposite_is_shown else UNSETTLED


def on_fairness(score: Estimate) -> str:
    """The verdict on the claim that a score is about even."""
    return holds(is_fair(score), score.high < FAIR[0] or score.low > FAIR[1])


def over_boards(tallies: Iterable[Tally]) -> tuple[Estimate, str]:
    """The mean score with each board as one trial, and the words for it."""
    mean, ranked = Mean(), sorted(tallies, key=lambda tally: tally.score.value)
    for tally in ranked:
        mean.add(tally.score.value)
    found = mean.estimate()
    assert found
    uneven = sum(not tally.score.low <= 0.5 <= tally.score.high for tally in ranked)
    return found, (
        f"{found.percent()} over {len(ranked)} boards of {ranked[0].games} games, from "
        f"{ranked[0].score.percent()} to {ranked[-1].score.percent()}; "
        f"{uneven} of the intervals leave out 50%"
    )
