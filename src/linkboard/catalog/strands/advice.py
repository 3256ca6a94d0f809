"""What the engines know about Strands."""

from linkboard.catalog.strands.rules import (
    BLACK,
    NUMBERS,
    OPENING_NUMBER,
    WHITE,
    StrandsState,
    compare_groups,
    list_steps,
)
from linkboard.compiled import advice
from linkboard.compiled.advice import score_of
from linkboard.compiled.chance import random_below
from linkboard.compiled.contract import END, ONGOING, OPENING, PIE_COMING, StepList, implements
from linkboard.compiled.grid import EMPTY, SLOTS, VOID
from linkboard.compiled.grid_policy import bridge_answers, owner_of, shape_weight
from linkboard.compiled.intrinsics import lowest_bit, scratch
from linkboard.compiled.jit import inline, jit
from linkboard.compiled.structs import Array

# The part of a playout's score that rewards the margin, so that a safe win is still played well.
_MARGIN_SHARE = 0.1
_VERDICT_CELLS = 24
_MOST_URGENT = 64


@implements(advice.candidates, StrandsState)
def candidates(state: StrandsState, out: StepList) -> None:
    """Another stone never hurts a colour, so `end` is left out, except from an offer to swap."""
    list_steps(state, out)
    if out.steps[out.count - 1] == END and state.pie != PIE_COMING:
        out.count -= 1
    for index in range(out.count):
        step = out.steps[index]
        out.weights[index] = 1.0 if step == END else shape_weight(state, step, state.color)


@implements(advice.proof_steps, StrandsState)
def proof_steps(state: StrandsState, out: StepList, attacking: bool, depth: int) -> None:
    candidates(state, out)


@implements(advice.verdict, StrandsState)
def verdict(state: StrandsState) -> int:
    """A colour has won if it would win even with every empty cell given to the other."""
    if state.empty_count > _VERDICT_CELLS:
        return ONGOING
    if compare_groups(state, WHITE)[0] == BLACK:
        return BLACK
    return WHITE if compare_groups(state, BLACK)[0] == WHITE else ONGOING


@inline
def _note_answers(state: StrandsState, stone: int, urgent: Array, count: int) -> int:
    """Add the cells that would mend the bridges which a stone has entered."""
    answers = bridge_answers(state, stone, 1 - state.cells[stone])
    while answers:
        urgent[count] = state.neighbors[stone, lowest_bit(answers)]
        count += 1
        answers &= answers - 1
    return count


@inline
def _urgent_cell(state: StrandsState, urgent: Array, count: int, number: int) -> int:
    """One of the noted cells that this turn can still cover, or -1."""
    first = random_below(state, count)
    for offset in range(count):
        cell = urgent[first + offset - (count if first + offset >= count else 0)]
        if state.cells[cell] == EMPTY and (number == 0 or number == state.numbers[cell]):
            return int(cell)
    return -1


@inline
def _random_cell(state: StrandsState, pool: Array, pooled: Array, number: int) -> int:
    """An empty cell with this number. The pool drops filled cells as it meets them."""
    first = state.first_with[number]
    while True:
        index = first + random_below(state, pooled[number])
        pooled[number] -= 1
        cell, pool[index] = pool[index], pool[first + pooled[number]]
        if state.cells[cell] == EMPTY:
            return int(cell)


@jit
def _random_number(state: StrandsState) -> int:
    ticket, number = random_below(state, state.empty_count), 1
    while ticket >= state.empty_with[number]:
        ticket -= state.empty_with[number]
        number += 1
    return number


@inline
def _fill_in_turns(state: StrandsState) -> None:
    """Fill the board with whole turns, at random except to mend bridges."""
    pool, pooled = scratch(SLOTS), scratch(NUMBERS)
    urgent, coming = scratch(_MOST_URGENT), scratch(_MOST_URGENT)
    for number in range(1, NUMBERS):
        pooled[number] = 0
    for cell in range(state.cell_count):
        if state.cells[cell] == EMPTY:
            number = state.numbers[cell]
            pool[state.first_with[number] + pooled[number]] = cell
            pooled[number] += 1
    color, number, left = state.color + 0, state.number + 0, state.stones_left + 0
    if state.phase == OPENING:
        number, left = OPENING_NUMBER, 1
    waiting = (
        _note_answers(state, state.last_step, urgent, 0)
        if state.last_step >= 0 and not number
        else 0
    )
    noted = 0
    while state.empty_count:
        cell = _urgent_cell(state, urgent, waiting, number) if waiting else -1
        if number == 0:
            number = state.numbers[cell] if cell >= 0 else _random_number(state)
            left = min(number, state.empty_with[number])
        if cell < 0:
            cell = _random_cell(state, pool, pooled, number)
        state.cells[cell] = color
        state.empty_count -= 1
        state.empty_with[number] -= 1
        noted = _note_answers(state, cell, coming, noted)
        left -= 1
        if left == 0:
            for index in range(noted):
                urgent[index] = coming[index]
            color, number, waiting, noted = 1 - color, 0, noted, 0


@implements(advice.evaluate, StrandsState)
def evaluate(state: StrandsState, spare: StepList) -> float:
    _fill_in_turns(state)
    winner, margin = compare_groups(state, VOID)
    lead = 0.5 + 0.5 * margin / (abs(margin) + 8.0)
    return (1.0 - _MARGIN_SHARE) * score_of(winner) + _MARGIN_SHARE * lead


@implements(advice.owner, StrandsState)
def owner(state: StrandsState, step: int) -> int:
    return owner_of(state, step)
