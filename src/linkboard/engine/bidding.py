"""Bidding for colours, as by the pie rule: one player offers a side and the other may accept it.

The best offer is the one nearest to even. A search that maximises finds that badly, since its
noise decides who accepts. So each offer gets searches of its own, and half are dropped each round.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from linkboard.compiled.contract import PIE_OFF, PIE_OPEN, State
from linkboard.compiled.structs import Records
from linkboard.engine.budget import BudgetTracker
from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.game.game import Game, phase_of, ruleset_of, states_of

Search: TypeAlias = Callable[[Records[State], BudgetTracker, int], Analysis]

_OFFERS_A_SECOND, _NODES_AN_OFFER, _FEWEST_OFFERS = 300, 200, 3
_ACCEPTING_SHARE = 0.4


@dataclass
class _Offer:
    step: str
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
    after.play(offer.step)
    if after.player_to_move == game.player_to_move and "end" in after.legal_moves():
        after.play("end")
    offer.value = 0.5 - abs(_score_once_settled(search, after, tracker, seed) - 0.5)
    offer.nodes += max(1, tracker.nodes)


def _one_of_each_kind(game: Game, steps: list[str]) -> Iterator[str]:
    """On an empty board, a cell stands for all that the board's symmetries make like it."""
    ruleset, seen, is_empty = ruleset_of(game), set[str](), not game.stones
    for step in steps:
        if step not in seen:
            yield step
            seen |= ruleset.alike(step) if is_empty and ruleset.cell_of(step) else {step}


def _best_offers(search: Search, game: Game, tracker: BudgetTracker, seed: int) -> list[_Offer]:
    budget, ruleset, accept = tracker.budget, ruleset_of(game), phase_of(game).accept
    steps = [step for step in game.legal_moves() if step != accept and ruleset.is_offer(step)]
    random.Random(seed).shuffle(steps)
    steps = sorted(_one_of_each_kind(game, steps), key=lambda step: step != "end")
    nodes = _NODES_AN_OFFER * ruleset.tuning.node_scale
    affordable = min(budget.seconds_left * _OFFERS_A_SECOND, budget.nodes / nodes)
    offers = [_Offer(step) for step in steps[: max(_FEWEST_OFFERS, int(affordable))]]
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


def bid(search: Search, game: Game, tracker: BudgetTracker, seed: int) -> Analysis:
    """Make an offer, or answer one."""
    if states_of(game)[0].pie == PIE_OPEN:
        return _answer_offer(search, game, tracker, seed)
    accepting = []
    if accept := phase_of(game).accept:
        with tracker.portion(_ACCEPTING_SHARE) as part:
            score = _score_once_settled(search, game, part, seed)
        accepting = [
            _Offer(accept, 1.0 - score if game.player_to_move else score, max(1, part.nodes))
        ]
    offers = _best_offers(search, game, tracker, seed)
    accepts = not offers or (accepting and accepting[0].value >= 0.5)
    offers = accepting + offers if accepts else offers[:1] + accepting + offers[1:]
    spent = sum(offer.nodes for offer in offers)
    lines = [Line([offer.step], offer.value, offer.nodes / spent) for offer in offers[:MAX_LINES]]
    return Analysis(offers[0].step, offers[0].value, False, lines, tracker.nodes)
