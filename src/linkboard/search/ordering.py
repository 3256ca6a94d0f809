"""What the depth-first searches try first."""

from typing import Annotated

from linkboard.native import advice
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import jit
from linkboard.native.node_counter import NodeCounter, is_stopped
from linkboard.native.rule_hooks import Position, State, StepList, restore
from linkboard.native.structs import Array

MAX_PLY = 400
"""Deeper than any game that fills its board."""

_HISTORY_SLOTS = 4096
_HISTORY_CEILING = 1e6
_MOST_SAMPLED_STEPS = 384
_HINT, _KILLER = 1e6, 3.0


class Memory:
    """Steps that have done well: lately at each ply, and overall for each colour."""

    killers: Annotated[Array, "i4", MAX_PLY]
    history: Annotated[Array, "f4", 2, _HISTORY_SLOTS]


@jit
def remember(memory: Memory, color: int, ply: int, step: int, credit: float) -> None:
    """Note a step that settled a position."""
    memory.killers[ply] = step
    memory.history[color, step & (_HISTORY_SLOTS - 1)] += credit
    if memory.history[color, step & (_HISTORY_SLOTS - 1)] > _HISTORY_CEILING:
        for slot in range(_HISTORY_SLOTS):
            memory.history[color, slot] *= 0.5


@jit
def weigh_by_memory(memory: Memory, color: int, ply: int, hint: int, out: StepList) -> None:
    """Raise the game's own weights: for the table's hint, the killer and a good history."""
    highest = 1.0
    for index in range(out.count):
        highest = max(highest, memory.history[color, out.steps[index] & (_HISTORY_SLOTS - 1)])
    for index in range(out.count):
        step = out.steps[index]
        bonus = 1.0 + 3.0 * memory.history[color, step & (_HISTORY_SLOTS - 1)] / highest
        out.weights[index] *= (
            _HINT if step == hint else bonus * (_KILLER if step == memory.killers[ply] else 1.0)
        )


@jit
def weigh_by_playouts(
    state: State,
    evaluator: Evaluator,
    here: Position,
    out: StepList,
    spare: StepList,
    most: int,
    counter: NodeCounter,
) -> None:
    """Weigh each step by how much better playouts go when the mover gets it than when not."""
    got, won = scratch(_MOST_SAMPLED_STEPS), scratch(_MOST_SAMPLED_STEPS)
    color, wins, count = widened(state.color), 0, 0
    for index in range(out.count):
        got[index] = won[index] = 0
    while count < most and not (count and is_stopped(counter)):
        count += 1
        score = advice.evaluate(state, evaluator, spare)
        points = int(64.5 - 64 * score if color else 0.5 + 64 * score)
        wins += points
        for index in range(out.count):
            own = int(advice.owner(state, out.steps[index]) == color)
            got[index] += own
            won[index] += own * points
        restore(state, here)
    mean = wins / count
    for index in range(out.count):
        with_it = (won[index] + mean) / (got[index] + 1)
        without = (wins - won[index] + mean) / (count - got[index] + 1)
        out.weights[index] = 64 + with_it - without + min(out.weights[index], 8.0)


@jit
def bring_forward(out: StepList, index: int) -> int:
    """Swap the heaviest of the steps from `index` on to that place, and return it."""
    best = index
    for other in range(index + 1, out.count):
        if out.weights[other] > out.weights[best]:
            best = other
    out.steps[index], out.steps[best] = out.steps[best], out.steps[index]
    out.weights[index], out.weights[best] = out.weights[best], out.weights[index]
    return int(out.steps[index])
