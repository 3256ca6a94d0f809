"""The evidence in plain words. Nothing is said that an interval does not bear out."""

from linkboard.lab.statistics import Estimate
from linkboard.lab.study.evidence import Evidence, SelfPlay
from linkboard.lab.study.naming import player_name
from linkboard.lab.tally import is_decided, is_fair, is_unfair

_PROVEN = {1.0: "the first player wins", 0.5: "it is a draw", 0.0: "the second player wins"}


def leaning(score: Estimate) -> str:
    """What the first player's score says of fairness."""
    if is_fair(score):
        return "Fair"
    favourite = "first" if score.value > 0.5 else "second"
    if is_unfair(score):
        return f"Favours the {favourite} player"
    if not score.includes(0.5):
        return f"Leans to the {favourite} player"
    return "No advantage shown"


def headline(evidence: Evidence) -> str:
    """The verdict in a few words."""
    if evidence.proven is not None:
        return f"Proven: with perfect play {_PROVEN[evidence.proven]}"
    if evidence.hasty_words:
        return "No verdict: the engine cannot judge these rules"
    return leaning(evidence.headline.tally.score)


def qualified(evidence: Evidence) -> str:
    """The verdict, and unless it is proven, whose play it holds for."""
    verdict = headline(evidence)
    if evidence.proven is not None or evidence.hasty_words:
        return verdict
    player = evidence.headline.player
    if player == "random":
        return f"{verdict} in random play"
    return f"{verdict} at {player_name(player)}"


def _score_sentence(play: SelfPlay) -> str:
    score = play.tally.score
    return (
        f"With {player_name(play.player)} on both sides and the pie rule {play.pie}, the first "
        f"player scores {score.percent()} in {score.sample:,} games."
    )


def _cautions(evidence: Evidence) -> list[str]:
    tally = evidence.headline.tally
    cautions = []
    if not is_decided(tally.score) and evidence.proven is None:
        cautions.append("That does not show that it is fair.")
    if unfinished := tally.endings["limit"]:
        cautions.append(f"{unfinished:,} more were cut short at the limit, and are not scored.")
    return cautions


def sentences(evidence: Evidence) -> list[str]:
    """The reasons for the verdict."""
    best = evidence.headline
    reasons = [_score_sentence(best), *_cautions(evidence)]
    for play in evidence.self_play:
        # This is the same player with the pie rule the other way.
        if play.player == best.player and play is not best:
            reasons.append(_score_sentence(play))
    if best.tally.draws:
        reasons.append(f"Draws are {best.tally.draw_share.percent()} of games.")
    offers = evidence.offers
    if len(offers) > 1:
        fairest = offers[0]
        reasons.append(
            f"Of the {len(offers)} offers for the pie rule that were measured again, "
            f"{fairest.move.step} came nearest to even, at {fairest.score.percent()}."
        )
        if evidence.pools_first_turns:
            reasons.append("Those offers are only a turn's first step. The players chose the rest.")
    numbers = best.tally.early_numbers
    idle = [f"any {number}" for number, share in numbers.items() if share.high < 0.5]
    if idle:
        reasons.append(f"In the first half of most games, nobody covers {' or '.join(idle)}.")
    return reasons
