"""Bidding for colours, as by the pie rule: one player offers a side and the other may accept it.

The best offer is the one nearest to even. A search that maximises finds that badly, since its
noise decides who accepts. So each offer gets searches of its own, and half of the offers are
dropped in each round. An offer is a whole turn, since the fairest first stone need not begin the
fairest turn.
"""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from linkboard.catalog.ruleset import Ruleset
from linkboard.engine.findings import MAX_LINES, Analysis, Line, is_unsettled
from linkboard.game.game import Game, phase_of, states_of, turn_is_open
from linkboard.game.navigation import game_after
from linkboard.native.rule_hooks import PIE_OFF, PIE_OPEN, State
from linkboard.native.structs import Records
from linkboard.search.budget import BudgetTracker

Search: TypeAlias = Callable[[Records[State], BudgetTracker, int], Analysis]

_OFFERS_A_SECOND = 300
_NODES_FOR_AN_OFFER = 200
_FEWEST_OFFERS = 3
_MOST_OFFERS = 1000
# Wherever a random turn may end early, it does so with this chance.
_CHANCE_TO_END_TURN = 0.3
_SHARE_FOR_ACCEPTING = 0.4


@dataclass
class _Offer:
    """A turn, and what it is worth to the player who makes it."""

    steps: list[str]
    value: float = 0.0
    nodes: int = 0
    unsettled: bool = False


def is_bidding(game: Game) -> bool:
    """Whether the colours may still change hands."""
    return phase_of(game).is_bidding or bool(states_of(game)[0].pie != PIE_OFF)


def _states_without_pie(game: Game) -> Records[State]:
    states = states_of(game)
    states[0].pie = PIE_OFF
    return states


def _score_once_settled(search: Search, game: Game, tracker: BudgetTracker, seed: int) -> float:
    """Player 0's score if the colours stay as they are, or if the mover accepts an offer."""
    if accept := phase_of(game).accept:
        game = game_after(game, [accept])
    if game.outcome:
        return {0: 1.0, 1: 0.0, None: 0.5}[game.outcome.player]
    value = search(_states_without_pie(game), tracker, seed).value
    return value if game.player_to_move == 0 else 1.0 - value


def _appraise(search: Search, game: Game, offer: _Offer, tracker: BudgetTracker, seed: int) -> None:
    """The other player will take the better side, so an offer is worth the worse one."""
    score = _score_once_settled(search, game_after(game, offer.steps), tracker, seed)
    value = 0.5 - abs(score - 0.5)
    offer.unsettled = offer.nodes > 0 and is_unsettled([offer.value, value])
    offer.value = value
    offer.nodes += max(1, tracker.nodes)


def _one_of_each_kind(ruleset: Ruleset, game: Game, steps: list[str]) -> Iterator[str]:
    """On an empty board, a cell stands for all that the board's symmetries make like it.

    A designer's symmetries are only a claim, and no clock should pay for testing it. So in such a
    game every cell stands for itself.
    """
    is_symmetric = ruleset.traits.symmetric and not game.stones
    images = ruleset.symmetry.symmetries if is_symmetric else ()
    seen: set[str] = set()
    for step in steps:
        if step not in seen:
            yield step
            seen.update(image.get(step, step) for image in images)


def _offering_steps(ruleset: Ruleset, game: Game) -> list[str]:
    accept = phase_of(game).accept
    return [step for step in game.legal_moves() if step != accept and ruleset.is_offer(step)]


def _after_random_turn(ruleset: Ruleset, game: Game, first: str, chance: random.Random) -> Game:
    after = game_after(game, [first])
    while after.outcome is None and turn_is_open(after):
        steps = _offering_steps(ruleset, after)
        if not steps:
            break
        ends_now = "end" in steps and chance.random() < _CHANCE_TO_END_TURN
        after.play("end" if ends_now else chance.choice(steps))
    return after


def _turns(ruleset: Ruleset, game: Game, seed: int) -> Iterator[list[str]]:
    """Different turns in random order, going round the first steps until none gives a new one."""
    chance = random.Random(seed)
    first_steps = _offering_steps(ruleset, game)
    chance.shuffle(first_steps)
    # Ending the turn now comes first, so that it is weighed however few offers are.
    first_steps = sorted(
        _one_of_each_kind(ruleset, game, first_steps), key=lambda step: step != "end"
    )
    seen: set[int] = set()
    while True:
        seen_before = len(seen)
        for step in first_steps:
            after = _after_random_turn(ruleset, game, step, chance)
            if after.key not in seen:
                seen.add(after.key)
                yield after.steps[len(game.steps) :]
        if len(seen) == seen_before:
            return


def _best_offers(
    ruleset: Ruleset, search: Search, game: Game, tracker: BudgetTracker, seed: int
) -> list[_Offer]:
    """As many offers as the budget affords, from the best, by sequential halving."""
    affordable = min(
        tracker.budget.seconds_left * _OFFERS_A_SECOND,
        tracker.budget.nodes / (_NODES_FOR_AN_OFFER * ruleset.tuning.node_scale),
        _MOST_OFFERS,
    )
    turns = itertools.islice(_turns(ruleset, game, seed), max(_FEWEST_OFFERS, int(affordable)))
    offers = [_Offer(steps) for steps in turns]
    in_running = len(offers)
    rounds = max(1, (in_running - 1).bit_length())
    for rounds_left in range(rounds, 0, -1):
        for number, offer in enumerate(offers[:in_running]):
            # One offer is appraised even if the time is up, so that there is a value to report.
            if tracker.budget.seconds_left or offers[0].nodes == 0:
                with tracker.portion(1 / (rounds_left * in_running - number)) as part:
                    _appraise(search, game, offer, part, seed + rounds_left)
        offers[:in_running] = sorted(offers[:in_running], key=lambda offer: -offer.value)
        in_running = (in_running + 1) // 2
    return offers


def _swap_or_play_on(search: Search, game: Game, tracker: BudgetTracker, seed: int) -> Analysis:
    """One search answers both, since a swap hands the same position to the other player."""
    found = search(_states_without_pie(game), tracker, seed)
    swap = Line(["swap", *found.lines[0].steps], 1.0 - found.value, share=0.5, proven=found.proven)
    lines = [replace(line, share=line.share / 2) for line in found.lines[: MAX_LINES - 1]]
    lines.insert(0 if swap.value > found.value else 1, swap)
    return replace(found, best=lines[0].steps[0], value=lines[0].value, lines=lines)


def _lines(offers: list[_Offer]) -> list[Line]:
    """The best offer for each first step, with the share of all that begin with it."""
    all_nodes = sum(offer.nodes for offer in offers)
    lines: dict[str, Line] = {}
    for offer in offers:
        line = lines.get(offer.steps[0]) or Line(offer.steps, offer.value, share=0.0)
        lines[offer.steps[0]] = replace(line, share=line.share + offer.nodes / all_nodes)
    return list(lines.values())[:MAX_LINES]


def bid(
    ruleset: Ruleset, search: Search, game: Game, tracker: BudgetTracker, seed: int
) -> Analysis:
    """Make an offer, or answer one."""
    if states_of(game)[0].pie == PIE_OPEN:
        return _swap_or_play_on(search, game, tracker, seed)
    with tracker.clock_stopped():
        # Listing offers calls each of these, and they may still have to be compiled.
        _ = game.key, game.stones, game_after(game, game.legal_moves()[:1])
    accepting = None
    if accept := phase_of(game).accept:
        with tracker.portion(_SHARE_FOR_ACCEPTING) as part:
            score = _score_once_settled(search, game, part, seed)
        value = score if game.player_to_move == 0 else 1.0 - score
        accepting = _Offer([accept], value, max(1, part.nodes))
    offers = _best_offers(ruleset, search, game, tracker, seed)
    if accepting:
        # No offer is worth more than an even game.
        offers.insert(0 if accepting.value >= 0.5 else 1, accepting)
    best = offers[0]
    return Analysis(
        best=best.steps[0],
        value=best.value,
        proven=False,
        lines=_lines(offers),
        nodes=tracker.nodes,
        unsettled=best.unsettled,
    )
