"""The one state type of every game that is written as a designer writes one.

Its hooks call the game's rules through a pointer. So the engine is compiled once for all such
games, and an edit to the rules compiles only them. `compiler.program` makes the function, which
reads and writes nothing but the position's `slots`.
"""

import threading
from typing import Annotated

from linkboard.learning import graph, side_fills
from linkboard.learning.board_graph import BoardTables, describe_board
from linkboard.learning.graph import Graph, add_context, feature_ranges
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
"""Enough bits for the most cells and words."""
MOVER, RESULT, REASON, KEEPS_TURN, MAY_CHANGE, STONES = range(1, 7)
LEGAL, WINNING, REMEMBERED = (STONES + sets * SET_WORDS for sets in (2, 3, 4))
SLOTS = REMEMBERED + 12 + 4 * SET_WORDS

BEGIN, PLAY, SET_UP = range(3)
_BOTH_SETS = 2 * SET_WORDS
# A string is its number counted from here. The first two are `draw` and `limit`, and then words.
_FIRST_STRING = 1 - (1 << 63)

_MOST_NUMBERS, _MOST_SETS, _VALUES = 12, 4, 32
_NUMBER, _IN_SET, FEATURES = feature_ranges(
    2 * _MOST_NUMBERS * _VALUES, 2 * _MOST_SETS, start=side_fills.FEATURES
)


class DesignedPosition(Position):
    """`length` counts the steps. `memory_key` is the part of the key that is not the stones."""

    length: I32
    memory_key: I64
    slots: Annotated[Array, "i8", SLOTS]


class DesignedState(State, DesignedPosition):
    """`advance` is the address of the rules, and `explain` that of what puts a fault into words."""

    advance: I64
    explain: I64
    board_cells: I32
    set_words: I32
    slots_used: I32
    longest: I32
    remembered_sets: I64
    """A bit for each slot, counted from `REMEMBERED`, at which a set starts."""


_failure = threading.local()


def fail_with(error: BaseException) -> None:
    """Say which error this thread's compiled code is about to raise."""
    _failure.error = error


class _Failed(Exception):
    """Code that cannot allocate can only raise a class. This one turns into the waiting error."""

    def __new__(cls, *_: object) -> "_Failed":
        return _failure.error  # type: ignore[no-any-return]


@hook
def note_stone(state: DesignedState, cell: int, color: int) -> None:
    """Keep tables of the game's own in step: a stone has come, or has gone."""


@hook
def is_quiet(state: DesignedState, step: int) -> bool:
    """Whether a step will only fill its cell and pass the turn, so that the rules need not run."""
    return False


@inline
def _run(state: DesignedState, task: int, step: int) -> None:
    fault = call_address(state.advance, state.slots, task, step)
    if fault:
        call_address(state.explain, state.slots, fault, 0)
        raise _Failed


@inline
def _step(state: DesignedState, step: int) -> None:
    # Word i after `swap` has the code -2 - i, and is string 2 + i.
    _run(state, PLAY, step if step >= 0 else _FIRST_STRING - step)
    state.length += 1


@inline
def _result(state: DesignedState) -> int:
    is_over = state.slots[RESULT] != ONGOING or state.length < state.longest
    return int(state.slots[RESULT]) if is_over else CUT_SHORT


@jit
def _note_changes(state: DesignedState, before: Array) -> None:
    """Bring the common fields up to date with the slots."""
    for color in range(2):
        for word in range(state.set_words):
            changed = (
                before[SET_WORDS * color + word] ^ state.slots[STONES + SET_WORDS * color + word]
            )
            while changed:
                hash_stone(state, 64 * word + lowest_bit(changed), color)
                note_stone(state, 64 * word + lowest_bit(changed), color)
                changed &= changed - 1
    key = 0
    for slot in range(REMEMBERED, state.slots_used):
        key = mix(mix(key ^ slot) ^ state.slots[slot])
    state.stones_key, state.memory_key = state.stones_key ^ state.memory_key ^ key, key
    result = _result(state)
    if result != ONGOING:
        finish(
            state, result, BY_LIMIT if result == CUT_SHORT else state.slots[REASON] - _FIRST_STRING
        )


@jit
def _advance(state: DesignedState, task: int, step: int) -> None:
    before = scratch(_BOTH_SETS)
    for index in range(_BOTH_SETS):
        before[index] = state.slots[STONES + index]
    if task == PLAY:
        _step(state, step)
    else:
        state.slots[MOVER], state.slots[RESULT] = state.color, ONGOING
        _run(state, task, 0)
    _note_changes(state, before)


@entry
def begin(states: Records[DesignedState]) -> None:
    """Turn an empty board into the game's first position."""
    _advance(states[0], BEGIN, 0)


@inline
def _code_of(state: DesignedState, bit: int) -> int:
    return bit if bit < state.board_cells else state.board_cells - bit - 2


@jit
def _add_members(state: DesignedState, first: int, out: StepList) -> None:
    count = widened(out.count)
    for word in range(state.set_words):
        bits = state.slots[first + word]
        for index in range(count, count + popcount(bits)):
            out.steps[index] = 64 * word + lowest_bit(bits)
            bits &= bits - 1
        count += popcount(state.slots[first + word])
    # Words have the highest bits, so the loop above need not look for them.
    last = count - 1
    while last >= out.count and out.steps[last] >= state.board_cells:
        out.steps[last] = _code_of(state, out.steps[last])
        last -= 1
    out.count = count


@implements(rule_hooks.list_steps, DesignedState)
def list_steps(state: DesignedState, out: StepList) -> None:
    _add_members(state, LEGAL, out)


@implements(rule_hooks.list_stones, DesignedState)
def list_stones(state: DesignedState, color: int, out: StepList) -> None:
    _add_members(state, STONES + SET_WORDS * color, out)


@implements(rule_hooks.put_stone, DesignedState)
def put_stone(state: DesignedState, cell: int, color: int) -> None:
    state.slots[STONES + SET_WORDS * color + (cell >> 6)] |= 1 << (cell & 63)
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
    ticket, word = random_below(state, count), 0
    while ticket >= popcount(state.slots[LEGAL + word]):
        ticket -= popcount(state.slots[LEGAL + word])
        word += 1
    return _code_of(state, 64 * word + lowest_bit(deposit(1 << ticket, state.slots[LEGAL + word])))


@implements(rule_hooks.playout, DesignedState)
def playout(state: DesignedState, spare: StepList) -> int:
    """Step by step, but straight from the set of legal steps and with no hashing."""
    while _result(state) == ONGOING:
        _step(state, _random_step(state))
    return _result(state)


@inline
def _holds(state: DesignedState, first: int, cell: int) -> int:
    return int(state.slots[first + (cell >> 6)] >> (cell & 63) & 1)


@implements(advice.owner, DesignedState)
def owner(state: DesignedState, step: int) -> int:
    if step < 0:
        return NOBODY
    return _holds(state, STONES, step) + 2 * _holds(state, STONES + SET_WORDS, step) - 1


@implements(advice.search_key, DesignedState)
def search_key(state: DesignedState) -> int:
    """A position may come round again, nearer to the limit. This keeps cycles out of a search."""
    return position_key(state) ^ mix(~state.length << 32)


@implements(facts.write_board, DesignedState)
def write_board(state: DesignedState, images: Array, spare: StepList, out: Array) -> int:
    """The stones, the legal steps, all that the rules remember, and how near the limit is."""
    length = 0
    for slot in range(STONES, state.slots_used):
        is_set = slot < WINNING and (slot - STONES) % SET_WORDS < state.set_words
        out[length] = state.slots[slot]
        length += is_set or slot >= REMEMBERED
    out[length] = state.length
    return length + 1


@jit
def _remembered_number(state: DesignedState, slot: int) -> int:
    value = state.slots[slot]
    return max(int(value - _FIRST_STRING + 1 if value < _FIRST_STRING + 128 else value), 0)


@inline
def _observed_number(state: DesignedState, slot: int) -> int:
    """A network's features take None and negative numbers for 0, but this tells them apart."""
    value = state.slots[slot]
    if value < _FIRST_STRING:
        return -128
    if _FIRST_STRING + 128 <= value < 0:
        return max(int(value), -127)
    return min(_remembered_number(state, slot), 127)


@implements(rule_hooks.describe_more, DesignedState)
def describe_more(state: DesignedState, squares: Array, planes: Array) -> None:
    """A plane for each thing that the rules remember."""
    slot = REMEMBERED
    for index in range(len(planes)):
        is_set = state.remembered_sets >> slot - REMEMBERED & 1
        for square in range(planes.shape[1]):
            planes[index, square] = 0 if is_set else _observed_number(state, slot)
        for cell in range(state.board_cells if is_set else 0):
            planes[index, squares[cell]] = _holds(state, slot, cell)
        slot += SET_WORDS if is_set else 1


@implements(graph.describe, DesignedState)
def describe(state: DesignedState, tables: BoardTables, steps: StepList, graph: Graph) -> None:
    """The board, and whatever the rules remember, so that a designer can add features that way."""
    describe_board(state, tables, steps, graph)
    side_fills.add_side_fills(tables, state.stones_key, graph)
    slot, numbers, sets = REMEMBERED, widened(state.color), widened(state.color)
    while slot < state.slots_used:
        is_set = state.remembered_sets >> slot - REMEMBERED & 1
        if is_set and sets < 2 * _MOST_SETS:
            for cell in range(state.board_cells):
                if _holds(state, slot, cell):
                    graph.features[tables.node_of[cell], graph.slots_used] = _IN_SET + sets
            graph.slots_used, sets = graph.slots_used + 1, sets + 2
        elif not is_set and numbers < 2 * _MOST_NUMBERS:
            value = min(_remembered_number(state, slot), _VALUES - 1)
            add_context(graph, _NUMBER + numbers * _VALUES + value)
            numbers += 2
        slot += SET_WORDS if is_set else 1
