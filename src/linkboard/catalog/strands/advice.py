"""What the engines know about Strands."""

from linkboard.catalog.strands.evaluator import StrandsEvaluator, learn_from
from linkboard.catalog.strands.rules import (
    BLACK,
    NUMBERS,
    OPENING,
    OPENING_NUMBER,
    WHITE,
    StrandsState,
    compare_groups,
    list_steps,
)
from linkboard.catalog.words import END
from linkboard.compiled import advice
from linkboard.compiled.advice import score_of
from linkboard.compiled.chance import random_fraction
from linkboard.compiled.contract import ONGOING, PIE_COMING, StepList, implements
from linkboard.compiled.grid import EMPTY, SLOTS, VOID
from linkboard.compiled.grid_policy import owner_of
from linkboard.compiled.intrinsics import scratch
from linkboard.compiled.jit import inline
from linkboard.compiled.shapes import PLAIN_CELL, add_up, fill_one, ring_at, weight_of
from linkboard.compiled.structs import Array

# The part of a playout's score that rewards the margin, so that a safe win is still played well.
_MARGIN_SHARE = 0.2
_VERDICT_CELLS = 24
_END_WEIGHT = 1e5 * PLAIN_CELL


@implements(advice.candidates, StrandsState)
def candidates(state: StrandsState, evaluator: StrandsEvaluator, out: StepList) -> None:
    """Another stone never hurts a colour, so `end` is left out, except from an offer to swap."""
    list_steps(state, out)
    if out.steps[out.count - 1] == END and state.pie != PIE_COMING:
        out.count -= 1
    for index in range(out.count):
        step = out.steps[index]
        out.weights[index] = _END_WEIGHT
        if step != END:
            number = state.numbers[step]
            turn_weight = evaluator.turn_weights[min(number, state.empty_with[number])]
            out.weights[index] = turn_weight * weight_of(
                evaluator, step, ring_at(state, step), state.color
            )


@implements(advice.proof_steps, StrandsState)
def proof_steps(
    state: StrandsState, evaluator: StrandsEvaluator, out: StepList, attacking: bool, depth: int
) -> None:
    candidates(state, evaluator, out)


@implements(advice.verdict, StrandsState)
def verdict(state: StrandsState) -> int:
    """A colour has won if it would win even with every empty cell given to the other."""
    if state.empty_count > _VERDICT_CELLS:
        return ONGOING
    if compare_groups(state, WHITE)[0] == BLACK:
        return BLACK
    return WHITE if compare_groups(state, BLACK)[0] == WHITE else ONGOING


@inline
def _draw_number(
    state: StrandsState,
    evaluator: StrandsEvaluator,
    rings: Array,
    pool: Array,
    color: int,
    sums: Array,
) -> int:
    """A number for the next turn, by its cells' weights and the stones that it gives."""
    totals, total = scratch(NUMBERS), 0
    for number in range(1, NUMBERS):
        first, count = state.first_with[number], state.empty_with[number]
        weight = add_up(evaluator, rings, pool[first:], count, color, sums[first:])
        # Long turns take quiet cells, which the weights alone would leave for too long.
        stones = min(number, count)
        total += weight * evaluator.turn_weights[stones] * (2 + 5 * stones)
        totals[number] = total
    ticket, number = int(random_fraction(state) * total), 1
    while totals[number] <= ticket:
        number += 1
    return number


@inline
def _fill_in_turns(state: StrandsState, evaluator: StrandsEvaluator) -> None:
    """Fill the board with whole turns, each stone drawn by the shape around it."""
    pool, rings, sums = scratch(SLOTS), scratch(SLOTS), scratch(SLOTS)
    for number in range(1, NUMBERS):
        slot = state.first_with[number] + 0
        for index in range(state.first_with[number], state.first_with[number + 1]):
            cell = state.by_number[index]
            if state.cells[cell] == EMPTY:
                pool[slot], rings[cell] = cell, ring_at(state, cell)
                slot += 1
    color, number, left = state.color + 0, state.number + 0, state.stones_left + 0
    if state.phase == OPENING:
        number, left = OPENING_NUMBER, 1
    while state.empty_count:
        fresh = number == 0
        if fresh:
            number = _draw_number(state, evaluator, rings, pool, color, sums)
            left = min(number, state.empty_with[number])
        first, count = state.first_with[number], state.empty_with[number]
        if not fresh:
            add_up(evaluator, rings, pool[first:], count, color, sums[first:])
        fill_one(state, rings, pool[first:], count, color, sums[first:])
        state.empty_count -= 1
        state.empty_with[number] -= 1
        left -= 1
        if left == 0:
            color, number = 1 - color, 0


@implements(advice.evaluate, StrandsState)
def evaluate(state: StrandsState, evaluator: StrandsEvaluator, spare: StepList) -> float:
    _fill_in_turns(state, evaluator)
    winner, margin = compare_groups(state, VOID)
    lead = 0.5 + 0.5 * margin / (abs(margin) + 8.0)
    learn_from(state, evaluator, lead)
    return (1.0 - _MARGIN_SHARE) * score_of(winner) + _MARGIN_SHARE * lead


@implements(advice.owner, StrandsState)
def owner(state: StrandsState, step: int) -> int:
    return owner_of(state, step)
