"""The entry points through which Python plays any game's compiled rules.

Each record is passed as an array of one. An entry point is compiled for a game when it is first
called with that game's state.
"""

from linkboard.native.jit import entry
from linkboard.native.rule_hooks import (
    Position,
    State,
    StepList,
    judge_setup,
    legal,
    list_stones,
    play,
    playout,
    playout_changes_position,
    position_key,
    put_stone,
    restore,
    save,
)
from linkboard.native.structs import Array, Records


@entry
def list_legal(states: Records[State], lists: Records[StepList], out: Array) -> int:
    """Copy the legal steps to `out`, and count them."""
    found = lists[0]
    legal(states[0], found)
    for index in range(found.count):
        out[index] = found.steps[index]
    return found.count


@entry
def list_held(states: Records[State], lists: Records[StepList], color: int, out: Array) -> int:
    """Copy the cells that hold a colour to `out`, and count them."""
    found = lists[0]
    found.count = 0
    list_stones(states[0], color, found)
    for index in range(found.count):
        out[index] = found.steps[index]
    return found.count


@entry
def try_step(states: Records[State], lists: Records[StepList], step: int) -> bool:
    """Play the step if it is legal. Only this check guards the rules, which trust every step."""
    found = lists[0]
    legal(states[0], found)
    for index in range(found.count):
        if found.steps[index] == step:
            play(states[0], step)
            return True
    return False


@entry
def go_back(states: Records[State], earlier: Records[Position]) -> None:
    """Return to an earlier position of this game."""
    restore(states[0], earlier[0])


@entry
def set_up(states: Records[State], stones: Array) -> None:
    """Put stones on an empty board and judge the result. Each row is a cell and a colour."""
    for index in range(len(stones)):
        cell = stones[index, 0]
        color = stones[index, 1]
        put_stone(states[0], cell, color)
    judge_setup(states[0])


@entry
def key_of(states: Records[State]) -> int:
    """The position's hash."""
    return position_key(states[0])


@entry
def tally_playouts(
    states: Records[State],
    starts: Records[Position],
    lists: Records[StepList],
    tally: Array,
    count: int,
) -> None:
    """Add the results of `count` random games to `tally`, which is indexed by result."""
    state = states[0]
    start = starts[0]
    save(state, start)
    for _ in range(count):
        tally[playout(state, lists[0])] += 1
        if playout_changes_position(state):
            restore(state, start)
