"""How far a study's verdict can be trusted: who played, how much, and whether the levels agree."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkboard.core.text import counted
from linkboard.engine.levels import LEVELS, level_for
from linkboard.engine.players import SearchBot, bot_for
from linkboard.game.game import Game, ruleset_of
from linkboard.lab.study.evidence import Evidence
from linkboard.lab.study.naming import player_name
from linkboard.lab.tally import is_decided

PROOF = "Proof"
STRONG = "Strong evidence"
MODERATE = "Moderate evidence"
WEAK = "Weak evidence"
_WEAKEST_FIRST = (WEAK, MODERATE, STRONG)

_CLUB_LEVEL = 4
_EXPERT_LEVEL = 5
_FEW_GAMES = 50
_FEW_DISTINCT = 0.5
"""Evidence is weak if less than this share of its games differ."""
_GAMES_TO_SHOW_FAIRNESS = 1600
_PLAYER_OF_KNOWN_STRENGTH = re.compile(
    r"\s*(random|(level|nodes)\s*=[\d\s]+(,\s*book\s*=\s*(on|off))?)\s*", re.IGNORECASE
)


class Strength(NamedTuple):
    """A grade, and the sentences that give its reasons. Summaries use the fields' names."""

    grade: str
    reasons: list[str]


class Caution(NamedTuple):
    """One limit on the evidence: the best grade that it allows, and why."""

    grade: str
    reason: str


def _level_of(player: str, start: Game) -> int | None:
    """The level that a player is at least as strong as, if its name tells. Random play is 0."""
    if not _PLAYER_OF_KNOWN_STRENGTH.fullmatch(player):
        return None
    bot = bot_for(player, seed=0)
    if not isinstance(bot, SearchBot):
        return 0
    if bot.effort.level:
        return bot.effort.level
    tuning = ruleset_of(start).tuning
    nodes = bot.effort.nodes or 0
    return max((level for level in LEVELS if level_for(level, tuning).nodes <= nodes), default=1)


def caution_about(player: str, start: Game) -> Caution:
    """The best grade that this player's games can earn, and why it is no better."""
    level = _level_of(player, start)
    name = player_name(player)
    if level is None:
        return Caution(
            MODERATE, f"We cannot tell how strong {name} is, and stronger play may differ."
        )
    if level < _CLUB_LEVEL:
        return Caution(
            WEAK,
            f"These are games of a weak player, {name}. Weak play can hide an advantage that "
            f"better play would find, so repeat this at level {_CLUB_LEVEL} or more before "
            "relying on it.",
        )
    if ruleset_of(start).evaluation.is_unfamiliar:
        return Caution(
            MODERATE,
            "The engine has not learnt this board, so it plays below its level here. "
            "Train it on this board, and study those weights, before relying on this.",
        )
    if level < _EXPERT_LEVEL:
        return Caution(
            MODERATE, f"The player is of club strength. Level {_EXPERT_LEVEL} may find otherwise."
        )
    nodes = level_for(level, ruleset_of(start).tuning).nodes
    return Caution(
        STRONG,
        f"The player is an expert among the engine's levels, with at least {nodes:,} nodes for "
        "a step. It is not perfect, and has not been rated against people.",
    )


def _cautions_about_games(evidence: Evidence) -> Iterator[Caution]:
    tally = evidence.headline.tally
    score = tally.score
    if not is_decided(score):
        yield Caution(
            WEAK,
            "To show fairness, the interval must lie within 45–55%. "
            f"That usually takes about {_GAMES_TO_SHOW_FAIRNESS:,} games.",
        )
    elif score.sample < _FEW_GAMES:
        yield Caution(WEAK, f"It rests on only {counted(score.sample, 'game')}.")
    if tally.distinct < _FEW_DISTINCT * tally.games:
        yield Caution(
            WEAK, f"Only {tally.distinct:,} of the games differ, so it rests on few lines."
        )
    # The first self-play is random play, which is no level.
    levels = evidence.as_given[1:]
    if len(levels) >= 2:
        below = levels[-2]
        score_below = below.tally.score
        if score_below.high < score.low or score.high < score_below.low:
            gives = f"{player_name(below.player)} gives {score_below.percent()}"
            yield Caution(MODERATE, f"The score is still changing with strength: {gives}.")


def strength_of(evidence: Evidence) -> Strength:
    """The evidence is as strong as its weakest part, and that part's reason is given first."""
    if evidence.proven is not None:
        return Strength(PROOF, ["The solver has proven the result, whatever the games show."])
    if evidence.hasty_words:
        reason = (
            "The engine judges a position by random games, and here many of those are decided by "
            f"a random {' or '.join(evidence.hasty_words)}. So its games say little of these "
            "rules. Have the rules end the game themselves, when a good player would."
        )
        return Strength(WEAK, [reason])
    cautions = [caution_about(evidence.headline.player, evidence.start)]
    cautions += _cautions_about_games(evidence)
    cautions.sort(key=lambda caution: _WEAKEST_FIRST.index(caution.grade))
    return Strength(cautions[0].grade, [caution.reason for caution in cautions])
