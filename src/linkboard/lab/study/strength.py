"""How far a study's verdict can be trusted: who played, how much, and whether the levels agree."""

import re
from typing import NamedTuple

from linkboard.core.text import counted
from linkboard.engine.levels import LEVELS, level_for
from linkboard.engine.players import SearchBot, bot_for
from linkboard.game.game import Game, ruleset_of
from linkboard.lab.study.evidence import Evidence
from linkboard.lab.study.naming import player_name
from linkboard.lab.tally import is_decided

_CLUB, _EXPERT = 4, 5
_FEW_GAMES, _FEW_DISTINCT, _GAMES_TO_SETTLE = 50, 0.5, 1600
PROOF, STRONG, MODERATE, WEAK = "Proof", "Strong evidence", "Moderate evidence", "Weak evidence"


class Strength(NamedTuple):
    """A grade, and the sentences that give its reasons."""

    grade: str
    reasons: list[str]


def level_of(player: str, start: Game) -> int | None:
    """The level that a player is at least as strong as, if that can be told from its name."""
    if not re.fullmatch(r"\s*(random|(level|nodes)\s*=[\d\s]+)\s*", player, re.IGNORECASE):
        return None
    bot, tuning = bot_for(player, 0), ruleset_of(start).tuning
    if not isinstance(bot, SearchBot):
        return 0
    levels = {number: level_for(number, tuning) for number in LEVELS}
    nodes = bot.effort.nodes or 0
    return bot.effort.level or max((n for n in levels if levels[n].nodes <= nodes), default=1)


def caution_about(player: str, start: Game) -> tuple[str, str]:
    """The best grade that this player's games can earn, and why it is no better."""
    level, name = level_of(player, start), player_name(player)
    if level is None:
        return MODERATE, f"We cannot tell how strong {name} is, and stronger play may differ."
    if level < _CLUB:
        return WEAK, (
            f"These are games of a weak player, {name}. Weak play can hide an advantage that "
            f"better play would find, so repeat this at level {_CLUB} or more before relying on it."
        )
    if ruleset_of(start).evaluation.is_unfamiliar:
        return MODERATE, (
            "The engine has not learnt this board, so it plays below its level here. "
            "Train it on this board, and study those weights, before relying on this."
        )
    if level < _EXPERT:
        return MODERATE, f"The player is of club strength. Level {_EXPERT} may find otherwise."
    return STRONG, "The player is of expert strength, but not perfect."


def _doubts(found: Evidence) -> list[tuple[str, str]]:
    tally, doubts = found.headline.tally, []
    if not is_decided(tally.score):
        more = f"That usually takes about {_GAMES_TO_SETTLE:,} games."
        doubts.append((WEAK, f"To show fairness, the interval must lie within 45–55%. {more}"))
    elif tally.score.sample < _FEW_GAMES:
        doubts.append((WEAK, f"It rests on only {counted(tally.score.sample, 'game')}."))
    if tally.distinct < _FEW_DISTINCT * tally.games:
        doubts.append(
            (WEAK, f"Only {tally.distinct:,} of the games differ, so it rests on few lines.")
        )
    for below in found.as_given[1:][-2:-1]:
        lower, upper = below.tally.score, tally.score
        if lower.high < upper.low or upper.high < lower.low:
            gives = f"{player_name(below.player)} gives {lower.percent()}"
            doubts.append((MODERATE, f"The score is still changing with strength: {gives}."))
    return doubts


def strength_of(found: Evidence) -> Strength:
    """The evidence is as strong as its weakest part, which is told first."""
    if found.proven is not None:
        return Strength(PROOF, ["The solver has proven the result, whatever the games show."])
    parts = [caution_about(found.headline.player, found.start), *_doubts(found)]
    parts.sort(key=lambda part: (WEAK, MODERATE, STRONG).index(part[0]))
    return Strength(parts[0][0], [reason for _, reason in parts])
