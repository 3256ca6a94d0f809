"""The evidence in plain words. Nothing is said that its interval does not bear out."""

from linkboard.lab.statistics import Estimate
from linkboard.lab.study.evidence import Evidence, Trial
from linkboard.lab.study.naming import player_name
from linkboard.lab.tally import FAIR, is_decided, is_fair

_PROVEN = {1.0: "the first player wins", 0.5: "it is a draw", 0.0: "the second player wins"}


def leaning(score: Estimate) -> str:
    """What the first player's score says of fairness."""
    if is_fair(score):
        return "Fair"
    if score.low > FAIR[1] or score.high < FAIR[0]:
        return f"Favours the {'first' if score.value > 0.5 else 'second'} player"
    if score.low > 0.5 or score.high < 0.5:
        return f"Leans to the {'first' if score.value > 0.5 else 'second'} player"
    return "No advantage shown"


def headline(found: Evidence) -> str:
    """The verdict in a few words."""
    if found.proven is not None:
        return f"Proven: with perfect play {_PROVEN[found.proven]}"
    return leaning(found.headline.tally.score)


def qualified(found: Evidence) -> str:
    """The verdict, with whose play it holds for, unless it is proven."""
    player = found.headline.player
    whose = "in random play" if player == "random" else f"at {player_name(player)}"
    return headline(found) if found.proven is not None else f"{headline(found)} {whose}"


def _measured(trial: Trial) -> str:
    tally = trial.tally
    return (
        f"With {player_name(trial.player)} on both sides and the pie rule {trial.pie}, the first "
        f"player scores {tally.score.percent()} in {tally.score.sample:,} games."
    )


def _cautions(found: Evidence) -> list[str]:
    tally, said = found.headline.tally, []
    if not is_decided(tally.score) and found.proven is None:
        said.append("That does not show that it is fair.")
    if unfinished := tally.endings["limit"]:
        said.append(f"{unfinished:,} more were cut short at the limit, and are not scored.")
    return said


def sentences(found: Evidence) -> list[str]:
    """The verdict's reasons."""
    best = found.headline
    said = [_measured(best), *_cautions(found)]
    said += [_measured(t) for t in found.trials if t.player == best.player and t is not best]
    if best.tally.endings["draw"]:
        said.append(f"Draws are {best.tally.ending('draw').percent()} of games.")
    if len(found.offers) > 1:
        move, score = found.offers[0]
        said.append(
            f"Of the {len(found.offers)} offers for the pie rule that were measured again, "
            f"{move.step} came nearest to even, at {score.percent()}."
        )
    numbers = best.tally.early_numbers
    if idle := [f"any {number}" for number, share in numbers.items() if share.high < 0.5]:
        said.append(f"In the first half of most games, nobody covers {' or '.join(idle)}.")
    return said
