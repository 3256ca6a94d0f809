"""What the coach's tests share: games to comment on, and its questions put plainly."""

import copy
import random
import re
from collections import Counter

import linkboard as lb
from linkboard.engine.players import bot_for
from tests.plain import referee_for
from tests.plain.challenge import can_break
from tests.support import varied_step


class Claims:
    """A check for each kind of phrase. A phrase of no known kind fails."""

    def __init__(self):
        self.checks = {}
        self.met = Counter()

    def __call__(self, pattern):
        return lambda check: self.checks.setdefault(pattern, check)

    def check(self, phrase, turn):
        matches = [(pattern, re.fullmatch(pattern, phrase)) for pattern in self.checks]
        ((pattern, match),) = [(pattern, match) for pattern, match in matches if match]
        assert self.checks[pattern](turn, *match.groups()), (phrase, turn.game.spec, turn.history)
        self.met[pattern] += 1

    @property
    def unmet(self):
        return sorted(self.checks.keys() - self.met.keys())


def following(referee, steps):
    later = copy.copy(referee)
    later.stones = dict(referee.stones)
    if hasattr(later, "covered"):
        later.covered = list(later.covered)
    for step in steps:
        later.play(step)
    return later


def passed(referee):
    later = following(referee, [])
    later.next_turn()
    later.may_swap = False
    return later


def has_won(referee, color):
    if referee.phase == "challenge" and not referee.result:
        declarer = referee.other(referee.color)
        holds = referee.connected(declarer) and not can_break(referee, referee.color)
        return holds == (color == declarer)
    return bool(referee.result) and referee.result[0] == color


def can_win_at_once(referee):
    steps = sorted(referee.legal() - {"swap"})
    if "declare" in steps:
        steps = [step for step in steps if step.endswith("declare")]
    return any(has_won(following(referee, [step]), referee.color) for step in steps)


def defences(referee):
    """The steps after which the other colour has not won, and cannot win at once."""
    other = referee.other(referee.color)
    for step in sorted(referee.legal()):
        later = following(referee, [step])
        goes_on = not later.result and later.phase != "challenge"
        if not has_won(later, other) and not (goes_on and can_win_at_once(later)):
            yield step


class Turn:
    """One turn of a game, with the plain referee before it and after it."""

    def __init__(self, game, referee, steps):
        self.game = game
        self.steps = steps
        self.history = game.steps + steps
        self.before = referee
        self.after = following(referee, steps)
        self.color = referee.color
        self.other = referee.other(referee.color)
        self.placed = [cell for cell in self.after.stones if cell not in referee.stones]


def turns_of(finished):
    game = lb.Game(finished.spec)
    referee = referee_for(finished.spec)
    for steps in finished.turns:
        turn = Turn(game.copy(), referee, steps)
        yield turn
        referee = turn.after
        for step in steps:
            game.play(step)


def loose_game(spec, seed, length=10**6):
    """A game that is part chance and part engine, since chance alone makes few threats."""
    game, rng, bot = lb.Game(spec), random.Random(seed), bot_for("nodes=4,book=off", seed)
    while game.outcome is None and len(game.steps) < length:
        game.play(varied_step(game, rng) if rng.random() < 0.4 else bot.choose(game))
    return game


def listed(words):
    return re.split(", | and ", words)
