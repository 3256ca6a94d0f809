"""The hooks through which everything plays a game's compiled rules.

A game is one record in two parts. Its `Position` comes first and holds all that a step can
change, so saving a position is one short copy. Its `State` adds the board's tables and work
space. The game implements the hooks below; callers use `legal`, `play`, `save` and `restore`,
which add the pie rule.

A step is an integer: a cell is 0 or more, and the game's word number i is -1 - i.
"""

from collections.abc import Callable
from typing import Annotated

from linkboard.native.chance import mix, random_below
from linkboard.native.intrinsics import copy_record
from linkboard.native.jit import F, hook, inline, jit, override, required_hook
from linkboard.native.structs import I8, I32, I64, Array, Flag, Marked, marker_of

SWAP = -1
NO_STEP = -64
"""Stands for no step at all. It is below the code of any word."""

# A result is the winning colour, 0 or 1, or one of these.
ONGOING = -1
DRAWN = 2
CUT_SHORT = 3
"""The game reached its limit of steps."""
BOTH_WON = 4
"""Only a setup can have this result."""

# The reasons for a result. A game numbers its own from 2.
BY_DRAW = 0
BY_LIMIT = 1

PLAY = 0
"""The phase of ordinary play. A game numbers its other phases from 1 to 7."""

PIE_OFF = 0
"""The pie rule is not in force, or its moment has passed."""
PIE_COMING = 1
"""The other player may swap after the turn in progress."""
PIE_OPEN = 2
"""The mover may swap now."""

MAX_STEPS = 2048
"""More than the legal steps of any position."""


class Position(Marked):
    """What every game's position starts with. The player to move is `color ^ swapped`."""

    stones_key: I64
    last_step: I32
    color: I8
    swapped: I8
    pie: I8
    phase: I8
    result: I8
    reason: I8


class State(Position):
    """What every game's state has besides its position: the state of its random numbers."""

    seed: I64


class StepList:
    """A list of steps. `weights` and `complete` are set only by the hooks in `advice.py`."""

    count: I32
    complete: Flag
    steps: Annotated[Array, "i4", MAX_STEPS]
    weights: Annotated[Array, "f4", MAX_STEPS]


def implements(target: Callable[..., object], state_type: type[State]) -> Callable[[F], F]:
    """Compile a function as one game's form of a hook."""
    return lambda function: override(target, marker_of(state_type), function)


# Hooks that every game must implement.


@required_hook
def list_steps(state: State, out: StepList) -> None:
    """`add` each legal step except `swap`. This is never called once the game is over."""


@required_hook
def apply_step(state: State, step: int) -> None:
    """Play a legal step other than `swap`, calling `end_turn` and `finish` when they are due."""


@required_hook
def put_stone(state: State, cell: int, color: int) -> None:
    """Add a stone and `hash_stone` it, without judging. Setups call this in order of cell."""


@required_hook
def judge_setup(state: State) -> None:
    """`finish` the game if the stones of a setup have already decided it."""


@required_hook
def list_stones(state: State, color: int, out: StepList) -> None:
    """`add` the code of each cell that holds this colour, in any order, and change nothing."""


# Hooks with a default.


@hook
def turn_key(state: State) -> int:
    """A small number for all that affects play besides the stones and the fields of `Position`."""
    return 0


@hook
def is_bidding(state: State) -> bool:
    """Whether the game's own rules may yet exchange the colours. Its `Phase` must agree."""
    return False


@hook
def is_settled(state: State) -> bool:
    """Whether the `verdict` is certain and is only being played out. Its `Phase` must agree."""
    return False


@hook
def unwind(state: State, earlier: Position) -> None:
    """Before `restore`, take back changes to tables that are too large to be in the position."""


@hook
def playout(state: State, spare: StepList) -> int:
    """The result of uniformly random steps from an unfinished game, with no `swap`.

    Any shortcut must give each result with the same chance. The caller restores the position.
    """
    return play_at_random(state, spare)


@hook
def playout_changes_position(state: State) -> bool:
    """Whether `playout` changes the position. If not, a run of playouts need not restore it."""
    return True


@hook
def describe_more(state: State, squares: Array, planes: Array) -> None:
    """Fill the game's own planes of an observation, which `Ruleset.own_planes` counts.

    `squares` gives each cell's index within a plane.
    """


# What rules call.


@jit
def add(out: StepList, step: int) -> None:
    """Append a step."""
    out.steps[out.count] = step
    out.count += 1


@jit
def hash_stone(state: State, cell: int, color: int) -> None:
    """Add a stone to the position's key, or take it out if it is already there."""
    state.stones_key ^= mix(2 * cell + color)


@jit
def end_turn(state: State) -> None:
    """Give the move to the other colour."""
    state.color ^= 1
    state.pie = PIE_OPEN if state.pie == PIE_COMING else PIE_OFF


@jit
def finish(state: State, result: int, reason: int) -> None:
    """End the game."""
    state.result = result
    state.reason = reason


@jit
def play_at_random(state: State, spare: StepList) -> int:
    """Play uniformly random steps, one by one, to the end. Returns the result."""
    while state.result == ONGOING:
        spare.count = 0
        list_steps(state, spare)
        apply_step(state, spare.steps[random_below(state, spare.count)])
    return state.result


# What players of the rules call.


@jit
def legal(state: State, out: StepList) -> None:
    """Fill `out` with every legal step."""
    out.count = 0
    if state.result == ONGOING:
        list_steps(state, out)
        if state.pie == PIE_OPEN:
            add(out, SWAP)


@jit
def play(state: State, step: int) -> None:
    """Play a step that the caller knows to be legal."""
    if state.pie == PIE_OPEN:
        state.pie = PIE_OFF
    if step == SWAP:
        state.swapped ^= 1
    else:
        apply_step(state, step)
        state.last_step = step


@jit
def mover(state: State) -> int:
    """The player to move."""
    return state.color ^ state.swapped


@inline
def turn_word(state: State) -> int:
    """All that affects play besides the stones, packed into one word."""
    # The colour takes one bit, the pie rule two, and the phase three.
    return state.color | (state.pie << 1) | (state.phase << 3) | (turn_key(state) << 6)


@jit
def position_key(state: State) -> int:
    """A hash that is equal for positions that play alike, whichever player holds which colour."""
    # Inverted, the word is negative, and so differs from all that `hash_stone` mixes.
    return state.stones_key ^ mix(~turn_word(state))


@inline
def save(state: State, into: Position) -> None:
    """Remember the position."""
    copy_record(into, state)


@inline
def restore(state: State, earlier: Position) -> None:
    """Go back to a position that was saved on the way to this one."""
    unwind(state, earlier)
    copy_record(state, earlier)
