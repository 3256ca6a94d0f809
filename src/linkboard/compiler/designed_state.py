"""The one state type of every game that is written as a designer writes one.

Its hooks call the game's rules through a pointer. So the engine is compiled once for all such
games, and an edit to the rules compiles only them. `compiler.program` makes the function behind the
pointer, which reads and writes nothing but the position's `slots`.

A slot holds a string as a number from `FIRST_STRING` up. The first two strings are `draw` and
`limit`, and the game's words come next.
"""

import threading
from typing import Annotated

from linkboard.boards.geometry import FIRST_MOVE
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
    DRAWN,
    ONGOING,
    Position,
    State,
    StepList,
    end_turn,
    finish,
    hash_stone,
    implements,
    play_at_random,
    position_key,
)
from linkboard.native.structs import I8, I32, I64, Array, Flag, Records
from linkboard.rules._helpers import BEGIN, FIND_TARGETS, MOVE, PLAY, SET_UP
from linkboard.rules._settings import LONGEST_GAME

SET_WORDS = 11
"""The most slots that a set takes. It has a bit for each cell, and then one for each word."""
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
"""From here on, the numbers and sets that the rules remember, in the order of their declaration.

These sets take only the `set_words` that their board needs.
"""
SLOTS = REMEMBERED + MOST_NUMBERS + MOST_SETS * SET_WORDS


class DesignedPosition(Position):
    """A position of a designer's game."""

    length: I32
    """How many steps have been played."""
    times_seen: I32
    """With a rule on repetition, how often this position has come up."""
    memory_key: I64
    """The part of `stones_key` that stands for what the rules remember."""
    past_key: I64
    """With a rule on repetition, the part that stands for all the positions that have come up.

    They decide which steps repeat, so a result that was proved after one line of play must not be
    taken for the result of the same stones after another.
    """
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
    """After this many steps, a game ends with the `limit_result`, for the `limit_reason`."""
    limit_result: I8
    limit_reason: I8
    most_times: I8
    """The game ends when a position has come up this often. If this is 0, it never does."""
    repeating_loses: Flag
    repetition_reason: I8
    has_moves: Flag
    remembered_sets: I64
    """A bit for each slot, counted from `REMEMBERED`, at which a set starts."""
    history: Annotated[Array, "i8", LONGEST_GAME + 1]
    """With a rule on repetition, a hash of the position after each number of steps so far.

    Going back to an earlier position shortens `length`, so this need not be saved with a position.
    """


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


@inline
def _add_bits(state: DesignedState, slots: Array, first: int, base: int, out: StepList) -> None:
    """Append `base` plus the number of each bit of a set."""
    count = widened(out.count)
    for word in range(state.set_words):
        bits = slots[first + word]
        end = count + popcount(bits)
        for index in range(count, end):
            out.steps[index] = base + 64 * word + lowest_bit(bits)
            bits &= bits - 1
        count = end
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
def _run_rules(state: DesignedState, slots: Array, task: int, step: int) -> None:
    fault = call_address(state.advance, slots, task, step)
    if fault:
        call_address(state.explain, slots, fault, 0)
        raise _Failed


@inline
def _play_in_slots(state: DesignedState, task: int, step: int) -> None:
    """Have the rules play a step. They take a word as a string, and code -n is string n."""
    _run_rules(state, state.slots, task, step if step >= 0 else FIRST_STRING - step)
    state.length += 1


# Keeping the key, the history and the result up to date with the slots.


@jit
def _add_to_history(state: DesignedState) -> None:
    """Note that the position has come up, and count how often it has."""
    state.stones_key ^= state.past_key
    key = state.stones_key ^ mix(~state.slots[MOVER])
    state.history[state.length] = key
    times_seen = 0
    for length in range(state.length + 1):
        times_seen += int(state.history[length] == key)
    state.times_seen = times_seen
    # A sum is the same in any order, and the order of the past makes no difference to the rule.
    state.past_key += mix(key)
    state.stones_key ^= state.past_key


@inline
def _finish_if_over(state: DesignedState) -> None:
    """The rules' own result outranks a repetition, which outranks the limit on length."""
    if state.slots[RESULT] != ONGOING:
        finish(state, state.slots[RESULT], state.slots[REASON] - FIRST_STRING)
    elif state.most_times and state.times_seen >= state.most_times:
        # The turn has not been passed yet, so `color` is still the one that made the step.
        result = 1 - state.color if state.repeating_loses else DRAWN
        finish(state, result, state.repetition_reason)
    elif state.length >= state.longest:
        finish(state, state.limit_result, state.limit_reason)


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

    if state.most_times:
        _add_to_history(state)
    _finish_if_over(state)


@jit
def _advance(state: DesignedState, task: int, step: int) -> None:
    """Have the rules do a task, and take note of what they change. Only `PLAY` uses the step."""
    stones_before = scratch(_BOTH_COLORS_WORDS)
    for word in range(state.set_words):
        stones_before[word] = state.slots[_stones_of(0) + word]
        stones_before[SET_WORDS + word] = state.slots[_stones_of(1) + word]
    if task == PLAY:
        _play_in_slots(state, MOVE if step >= FIRST_MOVE else PLAY, step)
    else:
        state.slots[MOVER] = state.color
        state.slots[RESULT] = ONGOING
        _run_rules(state, state.slots, task, 0)
    _note_changes(state, stones_before)


@entry
def begin(states: Records[DesignedState]) -> None:
    """Turn an empty board into the game's first position."""
    _advance(states[0], BEGIN, 0)


# The hooks of the rules, the searches and the checker.


@jit
def _add_moves(state: DesignedState, out: StepList) -> None:
    """Append the moves of each of the mover's stones.

    The slots have no room for moves, so the rules are asked each time, and answer in a copy.
    """
    slots = scratch(SLOTS)
    for slot in range(state.slots_used):
        slots[slot] = state.slots[slot]
    for word in range(state.set_words):
        stones = state.slots[_stones_of(state.color) + word]
        while stones:
            start = 64 * word + lowest_bit(stones)
            _run_rules(state, slots, FIND_TARGETS, start)
            _add_bits(state, slots, LEGAL, FIRST_MOVE + start * state.board_cells, out)
            stones &= stones - 1


@implements(rule_hooks.list_steps, DesignedState)
def list_steps(state: DesignedState, out: StepList) -> None:
    first = widened(out.count)
    _add_bits(state, state.slots, LEGAL, 0, out)
    # The game's words have the highest bits, so they are at the end of the list.
    last = out.count - 1
    while last >= first and out.steps[last] >= state.board_cells:
        out.steps[last] = _step_for(state, out.steps[last])
        last -= 1
    if state.has_moves:
        _add_moves(state, out)


@implements(rule_hooks.list_stones, DesignedState)
def list_stones(state: DesignedState, color: int, out: StepList) -> None:
    _add_bits(state, state.slots, _stones_of(color), 0, out)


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
    if state.set_words == 1:
        # This draws the same step as the rest does, and saves a small board two loops.
        legal = state.slots[LEGAL]
        chosen = deposit(1 << random_below(state, popcount(legal)), legal)
        return _step_for(state, lowest_bit(chosen))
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
    """Most games need no list of steps and no key, and are faster without them."""
    if state.has_moves or state.most_times:
        return play_at_random(state, spare)
    while state.slots[RESULT] == ONGOING:
        if state.length >= state.longest:
            return int(state.limit_result)
        _play_in_slots(state, PLAY, _random_step(state))
    return int(state.slots[RESULT])


@implements(advice.owner, DesignedState)
def owner(state: DesignedState, step: int) -> int:
    if not 0 <= step < FIRST_MOVE:
        return NOBODY
    # `NOBODY` is -1, so this sum gives it or the colour. RAVE asks too often for a branch.
    return NOBODY + bit_in(state, _stones_of(0), step) + 2 * bit_in(state, _stones_of(1), step)


@implements(advice.search_key, DesignedState)
def search_key(state: DesignedState) -> int:
    """A position may come round again. With the length in its key, a search meets no cycle."""
    return position_key(state) ^ mix(~state.length << 32)


@implements(facts.write_board, DesignedState)
def write_board(state: DesignedState, images: Array, spare: StepList, out: Array) -> int:
    """The stones, the legal steps, all that the rules remember, the past, and the length."""
    count = 0
    for first in (_stones_of(0), _stones_of(1), LEGAL):
        for word in range(state.set_words):
            out[count] = state.slots[first + word]
            count += 1
    for slot in range(REMEMBERED, state.slots_used):
        out[count] = state.slots[slot]
        count += 1
    out[count] = state.past_key
    out[count + 1] = state.length
    return count + 2
