"""The one state type of every game that is written as a designer writes one.

Its hooks call the game's rules through a pointer. So the engine is compiled once for all such
games, and an edit to the rules compiles only them. `compiler.program` makes the function behind the
pointer, which reads and writes nothing but the position's `slots`.

A slot holds a string as a number from `FIRST_STRING` up. The first two strings are `draw` and
`limit`, and the game's words come next.
"""

import threading
from typing import Annotated

from linkboard.compiler.definition import MOST_NUMBERS, MOST_SETS
from linkboard.compiler.values import FIRST_STRING
from linkboard.native import advice, facts, rule_hooks
from linkboard.native.advice import NOBODY
from linkboard.native.chance import mix, random_below
from linkboard.native.intrinsics import (
    call_address,
    deposit,
    lowest_bit,
    popcount,
    scratch,
    widened,
)
from linkboard.native.jit import entry, hook, inline, jit
from linkboard.native.rule_hooks import (
    BY_LIMIT,
    CUT_SHORT,
    ONGOING,
    Position,
    State,
    StepList,
    end_turn,
    finish,
    hash_stone,
    implements,
    position_key,
)
from linkboard.native.structs import I32, I64, Array, Records

SET_WORDS = 6
"""How many slots a set takes. It has a bit for each cell, and then one for each word."""
_BOTH_COLORS_WORDS = 2 * SET_WORDS

# What each slot holds. In slot 0, a check that fails leaves the value that it refused.
MOVER = 1
RESULT = 2
REASON = 3
KEEPS_TURN = 4
MAY_CHANGE = 5
STONES = 6
"""The first colour's set of stones, which the second colour's follows."""
LEGAL = STONES + _BOTH_COLORS_WORDS
WINNING = LEGAL + SET_WORDS
REMEMBERED = WINNING + SET_WORDS
"""From here on, the numbers and sets that the rules remember, in the order of their declaration."""
SLOTS = REMEMBERED + MOST_NUMBERS + MOST_SETS * SET_WORDS

# What the rules' function is asked to do.
BEGIN = 0
PLAY = 1
SET_UP = 2


class DesignedPosition(Position):
    """A position of a designer's game."""

    length: I32
    """How many steps have been played."""
    memory_key: I64
    """The part of `stones_key` that stands for what the rules remember."""
    slots: Annotated[Array, "i8", SLOTS]


class DesignedState(State, DesignedPosition):
    """A position, with the addresses of its game's rules and the sizes of its board."""

    advance: I64
    """The address of the rules' function. It returns 0, or the number of a check that failed."""
    explain: I64
    """The address of the function that turns such a number into an error, for `fail_with`."""
    board_cells: I32
    set_words: I32
    """How many of a set's words this board uses."""
    slots_used: I32
    longest: I32
    """After this many steps, a game is cut short."""
    remembered_sets: I64
    """A bit for each slot, counted from `REMEMBERED`, at which a set starts."""


# Two hooks with which a shipped game, such as Hex, can be made faster.


@hook
def note_stone(state: DesignedState, cell: int, color: int) -> None:
    """Bring the game's own tables up to date, since a stone has come to a cell or has left it."""


@hook
def is_quiet(state: DesignedState, step: int) -> bool:
    """Whether a step will only fill its cell and pass the turn, so that the rules need not run."""
    return False


# Sets in the slots. Each is known by its `first` slot.


@inline
def _stones_of(color: int) -> int:
    return STONES + SET_WORDS * color


@inline
def bit_in(state: DesignedState, first: int, cell: int) -> int:
    """1 if a set has this cell, or else 0."""
    return int((state.slots[first + (cell >> 6)] >> (cell & 63)) & 1)


@inline
def _step_for(state: DesignedState, bit: int) -> int:
    """The code of the step that a set's bit stands for. Word i has -2 - i, since `swap` has -1."""
    if bit < state.board_cells:
        return bit
    return -2 - (bit - state.board_cells)


@jit
def _add_members(state: DesignedState, first: int, out: StepList) -> None:
    """Append the steps that a set stands for."""
    count = widened(out.count)
    for word in range(state.set_words):
        bits = state.slots[first + word]
        end = count + popcount(bits)
        for index in range(count, end):
            out.steps[index] = 64 * word + lowest_bit(bits)
            bits &= bits - 1
        count = end
    # The game's words have the highest bits, so the loop above need not look out for them.
    last = count - 1
    while last >= out.count and out.steps[last] >= state.board_cells:
        out.steps[last] = _step_for(state, out.steps[last])
        last -= 1
    out.count = count


@inline
def starts_set(state: DesignedState, slot: int) -> bool:
    """Whether the thing that the rules remember at this slot is a set, and not a number."""
    return bool((state.remembered_sets >> (slot - REMEMBERED)) & 1)


# Running the rules.

_failure = threading.local()


def fail_with(error: BaseException) -> None:
    """Say which error this thread's compiled code is about to raise."""
    _failure.error = error


class _Failed(Exception):
    """Code that cannot allocate can only raise a class. This one turns into the waiting error."""

    def __new__(cls, *_: object) -> "_Failed":
        return _failure.error  # type: ignore[no-any-return]


@inline
def _run_rules(state: DesignedState, task: int, step: int) -> None:
    fault = call_address(state.advance, state.slots, task, step)
    if fault:
        call_address(state.explain, state.slots, fault, 0)
        raise _Failed


@inline
def _play_in_slots(state: DesignedState, step: int) -> None:
    """Have the rules play a step. They take a word as a string, and code -n is string n."""
    _run_rules(state, PLAY, step if step >= 0 else FIRST_STRING - step)
    state.length += 1


@inline
def _result(state: DesignedState) -> int:
    if state.slots[RESULT] == ONGOING and state.length >= state.longest:
        return CUT_SHORT
    return int(state.slots[RESULT])


@jit
def _note_changes(state: DesignedState, stones_before: Array) -> None:
    """Bring the key and the result, which every game's position has, up to date with the slots."""
    for color in range(2):
        for word in range(state.set_words):
            index = SET_WORDS * color + word
            changed = stones_before[index] ^ state.slots[STONES + index]
            while changed:
                cell = 64 * word + lowest_bit(changed)
                hash_stone(state, cell, color)
                note_stone(state, cell, color)
                changed &= changed - 1

    memory_key = 0
    for slot in range(REMEMBERED, state.slots_used):
        memory_key = mix(mix(memory_key ^ slot) ^ state.slots[slot])
    state.stones_key ^= state.memory_key ^ memory_key
    state.memory_key = memory_key

    result = _result(state)
    if result != ONGOING:
        reason = BY_LIMIT if result == CUT_SHORT else state.slots[REASON] - FIRST_STRING
        finish(state, result, reason)


@jit
def _advance(state: DesignedState, task: int, step: int) -> None:
    """Have the rules do a task, and take note of what they change. Only `PLAY` uses the step."""
    stones_before = scratch(_BOTH_COLORS_WORDS)
    for index in range(_BOTH_COLORS_WORDS):
        stones_before[index] = state.slots[STONES + index]
    if task == PLAY:
        _play_in_slots(state, step)
    else:
        state.slots[MOVER] = state.color
        state.slots[RESULT] = ONGOING
        _run_rules(state, task, 0)
    _note_changes(state, stones_before)


@entry
def begin(states: Records[DesignedState]) -> None:
    """Turn an empty board into the game's first position."""
    _advance(states[0], BEGIN, 0)


# The hooks of the rules, the searches and the checker.


@implements(rule_hooks.list_steps, DesignedState)
def list_steps(state: DesignedState, out: StepList) -> None:
    _add_members(state, LEGAL, out)


@implements(rule_hooks.list_stones, DesignedState)
def list_stones(state: DesignedState, color: int, out: StepList) -> None:
    _add_members(state, _stones_of(color), out)


@implements(rule_hooks.put_stone, DesignedState)
def put_stone(state: DesignedState, cell: int, color: int) -> None:
    state.slots[_stones_of(color) + (cell >> 6)] |= 1 << (cell & 63)
    hash_stone(state, cell, color)
    note_stone(state, cell, color)


@implements(rule_hooks.apply_step, DesignedState)
def apply_step(state: DesignedState, step: int) -> None:
    if is_quiet(state, step):
        put_stone(state, step, state.color)
        state.slots[LEGAL + (step >> 6)] ^= 1 << (step & 63)
        state.slots[MOVER] ^= 1
        state.length += 1
    else:
        _advance(state, PLAY, step)
    if state.slots[MOVER] != state.color:
        end_turn(state)


@implements(rule_hooks.judge_setup, DesignedState)
def judge_setup(state: DesignedState) -> None:
    _advance(state, SET_UP, 0)


@inline
def _random_step(state: DesignedState) -> int:
    count = 0
    for word in range(state.set_words):
        count += popcount(state.slots[LEGAL + word])
    # Draw the step's rank among the legal ones, and find the word that holds that rank.
    rank = random_below(state, count)
    word = 0
    while rank >= popcount(state.slots[LEGAL + word]):
        rank -= popcount(state.slots[LEGAL + word])
        word += 1
    chosen = deposit(1 << rank, state.slots[LEGAL + word])
    return _step_for(state, 64 * word + lowest_bit(chosen))


@implements(rule_hooks.playout, DesignedState)
def playout(state: DesignedState, spare: StepList) -> int:
    """Faster than the usual playout, since it lists no steps and keeps no key."""
    while _result(state) == ONGOING:
        _play_in_slots(state, _random_step(state))
    return _result(state)


@implements(advice.owner, DesignedState)
def owner(state: DesignedState, step: int) -> int:
    if step < 0:
        return NOBODY
    # `NOBODY` is -1, so this sum gives it or the colour. RAVE asks too often for a branch.
    return NOBODY + bit_in(state, _stones_of(0), step) + 2 * bit_in(state, _stones_of(1), step)


@implements(advice.search_key, DesignedState)
def search_key(state: DesignedState) -> int:
    """A position may come round again. With the length in its key, a search meets no cycle."""
    return position_key(state) ^ mix(~state.length << 32)


@implements(facts.write_board, DesignedState)
def write_board(state: DesignedState, images: Array, spare: StepList, out: Array) -> int:
    """The stones, the legal steps, all that the rules remember, and how near the limit is."""
    count = 0
    for first in (_stones_of(0), _stones_of(1), LEGAL):
        for word in range(state.set_words):
            out[count] = state.slots[first + word]
            count += 1
    for slot in range(REMEMBERED, state.slots_used):
        out[count] = state.slots[slot]
        count += 1
    out[count] = state.length
    return count + 1
