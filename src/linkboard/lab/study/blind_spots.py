"""Finds rules that an untrained engine cannot judge.

It judges a position by random games. Where a word such as `declare` can bring on the end at any
time, those games are decided by when the word happens to be drawn, and say nothing of the position.
"""

import re
from collections import Counter

from linkboard.catalog.designed_ruleset import DesignedRuleset
from linkboard.engine.players import random_choice
from linkboard.game.game import Game, ruleset_of

_UNTRAINED_PLAYER = re.compile(r"\s*(random|level|nodes|seconds)\b(?!.*weights)", re.IGNORECASE)
_GAMES = 100
_LEAST_SHARE = 0.25
_LEAST_CHOICES = 10
"""With fewer legal steps than this, a game is near its end in any case."""


def _hasty_word(start: Game, seed: int) -> str | None:
    """In one random game that ends on a word, any that was said by choice in the last two turns."""
    words = ruleset_of(start).notation.words
    game = start.copy()
    said: dict[int, str] = {}
    while game.outcome is None:
        step = random_choice(game, seed)
        is_by_choice = step in words and len(game.legal_moves()) >= _LEAST_CHOICES
        game.play(step)
        if is_by_choice:
            said.setdefault(len(game.turns), step)
    if game.steps[-1] not in words:
        return None
    turns = len(game.turns)
    return said.get(turns - 1) or said.get(turns)


def hasty_words(start: Game, player: str) -> list[str]:
    """The words that cut many random games short, if this player has only those to go by."""
    ruleset = ruleset_of(start)
    has_own_words = isinstance(ruleset, DesignedRuleset) and ruleset.definition.kind.words
    if not (has_own_words and _UNTRAINED_PLAYER.match(player)):
        return []
    found = Counter(filter(None, (_hasty_word(start, seed) for seed in range(_GAMES))))
    return sorted(found) if found.total() >= _LEAST_SHARE * _GAMES else []
