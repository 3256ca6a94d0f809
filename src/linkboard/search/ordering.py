"""The order in which the depth-first searches try steps: killers, history and playouts."""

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
# Each of these multiplies a step's weight.
_TABLE_STEP_FACTOR = 1e6
_KILLER_FACTOR = 3.0
_HISTORY_FACTOR = 3.0

_MOST_SAMPLED_STEPS = 384
# Playouts are scored in whole points, since `scratch` holds only integers.
_POINTS_FOR_A_WIN = 64
_MOST_POINTS_FOR_A_PRIOR = 8.0


class History:
    """Steps that have caused cutoffs: the latest at each ply, and a total for each colour."""

    killers: Annotated[Array, "i4", MAX_PLY]
    credits: Annotated[Array, "f4", 2, _HISTORY_SLOTS]


@jit
def note_cutoff(history: History, color: int, ply: int, step: int, credit: float) -> None:
    """Credit a step that settled a position. Old credit fades as new credit comes in."""
    history.killers[ply] = step
    slot = step & (_HISTORY_SLOTS - 1)
    history.credits[color, slot] += credit
    if history.credits[color, slot] > _HISTORY_CEILING:
        for other in range(_HISTORY_SLOTS):
            history.credits[color, other] *= 0.5


@jit
def weigh_by_history(
    history: History, color: int, ply: int, table_step: int, out: StepList
) -> None:
    """Raise the game's own weights for the table's best step, the killer and a good history."""
    highest = 1.0
    for index in range(out.count):
        highest = max(highest, history.credits[color, out.steps[index] & (_HISTORY_SLOTS - 1)])
    for index in range(out.count):
        step = out.steps[index]
        credit = history.credits[color, step & (_HISTORY_SLOTS - 1)]
        factor = 1.0 + _HISTORY_FACTOR * credit / highest
        if step == table_step:
            factor = _TABLE_STEP_FACTOR
        elif step == history.killers[ply]:
            factor *= _KILLER_FACTOR
        out.weights[index] *= factor


@jit
def weigh_by_playouts(
    state: State,
    evaluator: Evaluator,
    here: Position,
    out: StepList,
    spare: StepList,
    most_playouts: int,
    counter: NodeCounter,
) -> None:
    """Weigh each step by how much better playouts go when the mover gets it than when not."""
    times_owned = scratch(_MOST_SAMPLED_STEPS)
    points_when_owned = scratch(_MOST_SAMPLED_STEPS)
    for index in range(out.count):
        times_owned[index] = points_when_owned[index] = 0
    color = widened(state.color)
    all_points = 0
    playouts = 0
    while playouts < most_playouts and (playouts == 0 or not is_stopped(counter)):
        playouts += 1
        first_colors_points = _POINTS_FOR_A_WIN * advice.evaluate(state, evaluator, spare)
        if color == 0:
            points = int(0.5 + first_colors_points)
        else:
            points = int(_POINTS_FOR_A_WIN + 0.5 - first_colors_points)
        all_points += points
        for index in range(out.count):
            # This is 1 or 0. A branch on it would be mispredicted half of the time.
            owned = int(advice.owner(state, out.steps[index]) == color)
            times_owned[index] += owned
            points_when_owned[index] += owned * points
        restore(state, here)
    # Each mean starts from one playout at the overall mean, so that a rare step is not overrated.
    mean = all_points / playouts
    for index in range(out.count):
        times_not_owned = playouts - times_owned[index]
        with_it = (points_when_owned[index] + mean) / (times_owned[index] + 1)
        without = (all_points - points_when_owned[index] + mean) / (times_not_owned + 1)
        prior = min(out.weights[index], _MOST_POINTS_FOR_A_PRIOR)
        out.weights[index] = _POINTS_FOR_A_WIN + with_it - without + prior


@jit
def pick_next(out: StepList, index: int) -> int:
    """Swap the heaviest of the steps from `index` on to that place, and return it.

    Most positions are settled by one of their first steps, so sorting all of them would be waste.
    """
    best = index
    for other in range(index + 1, out.count):
        if out.weights[other] > out.weights[best]:
            best = other
    out.steps[index], out.steps[best] = out.steps[best], out.steps[index]
    out.weights[index], out.weights[best] = out.weights[best], out.weights[index]
    return int(out.steps[index])
