"""Bidding for colours, as by the pie rule: one player offers a side and the other may accept it.

The best offer is the one nearest to even. A search that maximises finds that badly, since its
noise decides who accepts. So each offer gets searches of its own, and half are dropped each round.
An offer is a whole turn, since the fairest first stone need not begin the fairest turn.
"""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.game.game import Game, phase_of, ruleset_of, states_of, turn_is_open
from linkboard.native.rule_hooks import PIE_OFF, PIE_OPEN, State
from linkboard.native.structs import Records
from linkboard.search.budget import BudgetTracker

Search: TypeAlias = Callable[[Records[State], BudgetTracker, int], Analysis]

_OFFERS_A_SECOND, _NODES_AN_OFFER, _FEWEST_OFFERS, _MOST_OFFERS = 300, 200, 3, 1000
_ENDING_CHANCE = 0.3
_ACCEPTING_SHARE = 0.4


@dataclass
class _Offer:
    steps: list[str]
    value: float = 0.0
    nodes: int = 0


def is_bidding(game: Game) -> bool:
    """Whether the colours may still change hands."""
    return phase_of(game).is_bidding or bool(states_of(game)[0].pie != PIE_OFF)


def _without_pie(game: Game) -> Records[State]:
    states = states_of(game)
    states[0].pie = PIE_OFF
    return states


def _score_once_settled(search: Search, game: Game, tracker: BudgetTracker, seed: int) -> float:
    """Player 0's score if the colours stay as they are, or if the mover accepts an offer."""
    if accept := phase_of(game).accept:
        game = game.copy()
        game.play(accept)
    if game.outcome:
        return {0: 1.0, 1: 0.0, None: 0.5}[game.outcome.player]
    value = search(_without_pie(game), tracker, seed).value
    return 1.0 - value if game.player_to_move else value


def _appraise(search: Search, game: Game, offer: _Offer, tracker: BudgetTracker, seed: int) -> None:
    after = game.copy()
    for step in offer.steps:
        after.play(step)
    offer.value = 0.5 - abs(_score_once_settled(search, after, tracker, seed) - 0.5)
    offer.nodes += max(1, tracker.nodes)


def _one_of_each_kind(game: Game, steps: list[str]) -> Iterator[str]:
    """On an empty board, a cell stands for all that the board's symmetries make like it.

    A designer's symmetries are only a claim, and no clock should pay for testing it. So in such a
    game every cell stands for itself.
    """
    ruleset = ruleset_of(game)
    images = ruleset.symmetry.symmetries if ruleset.traits.symmetric and not game.stones else ()
    seen = set[str]()
    for step in steps:
        if step not in seen:
            yield step
            seen.update(image.get(step, step) for image in images)


def _offering_steps(game: Game) -> list[str]:
    ruleset, accept = ruleset_of(game), phase_of(game).accept
    return [step for step in game.legal_moves() if step != accept and ruleset.is_offer(step)]


def _after_random_turn(game: Game, first: str, chance: random.Random) -> Game:
    after = game.copy()
    after.play(first)
    while after.outcome is None and turn_is_open(after) and (steps := _offering_steps(after)):
        ends = "end" in steps and chance.random() < _ENDING_CHANCE
        after.play("end" if ends else chance.choice(steps))
    return after


def _turns(game: Game, seed: int) -> Iterator[list[str]]:
    """Different turns in random order, going round the first steps until none gives a new one."""
    chance, steps, seen = random.Random(seed), _offering_steps(game), set[int]()
    chance.shuffle(steps)
    steps = sorted(_one_of_each_kind(game, steps), key=lambda step: step != "end")
    while True:
        before = len(seen)
        for step in steps:
            after = _after_random_turn(game, step, chance)
            if after.key not in seen:
                seen.add(after.key)
                yield after.steps[len(game.steps) :]
        if len(seen) == before:
            return


def _best_offers(search: Search, game: Game, tracker: BudgetTracker, seed: int) -> list[_Offer]:
    budget, nodes = tracker.budget, _NODES_AN_OFFER * ruleset_of(game).tuning.node_scale
    affordable = min(budget.seconds_left * _OFFERS_A_SECOND, budget.nodes / nodes, _MOST_OFFERS)
    turns = itertools.islice(_turns(game, seed), max(_FEWEST_OFFERS, int(affordable)))
    offers = [_Offer(steps) for steps in turns]
    left = len(offers)
    for rounds in range(max(1, (left - 1).bit_length()), 0, -1):
        for number, offer in enumerate(offers[:left]):
            if budget.seconds_left or not offers[0].nodes:
                with tracker.portion(1 / (rounds * left - number)) as part:
                    _appraise(search, game, offer, part, seed + rounds)
        offers[:left] = sorted(offers[:left], key=lambda offer: -offer.value)
        left = (left + 1) // 2
    return offers


def _answer_offer(search: Search, game: Game, tracker: BudgetTracker, seed: int) -> Analysis:
    found = search(_without_pie(game), tracker, seed)
    swap = Line(["swap", *found.lines[0].steps], 1.0 - found.value, 0.5, found.proven)
    lines = [replace(line, share=line.share / 2) for line in found.lines[: MAX_LINES - 1]]
    lines.insert(int(swap.value <= found.value), swap)
    return replace(found, best=lines[0].steps[0], value=lines[0].value, lines=lines)


def _lines(offers: list[_Offer]) -> list[Line]:
    """The best offer for each first step, with the share of all that begin with it."""
    spent, lines = sum(offer.nodes for offer in offers), dict[str, Line]()
    for offer in offers:
        line = lines.get(offer.steps[0]) or Line(offer.steps, offer.value, 0.0)
        lines[offer.steps[0]] = replace(line, share=line.share + offer.nodes / spent)
    return list(lines.values())[:MAX_LINES]


def bid(search: Search, game: Game, tracker: BudgetTracker, seed: int) -> Analysis:
    """Make an offer, or answer one."""
    if states_of(game)[0].pie == PIE_OPEN:
        return _answer_offer(search, game, tracker, seed)
    accepting = []
    if accept := phase_of(game).accept:
        with tracker.portion(_ACCEPTING_SHARE) as part:
            score = _score_once_settled(search, game, part, seed)
        accepting = [
            _Offer([accept], 1.0 - score if game.player_to_move else score, max(1, part.nodes))
        ]
    offers = _best_offers(search, game, tracker, seed)
    accepts = not offers or (accepting and accepting[0].value >= 0.5)
    offers = accepting + offers if accepts else offers[:1] + accepting + offers[1:]
    lines = _lines(offers)
    return Analysis(lines[0].steps[0], lines[0].value, False, lines, tracker.nodes)
