"""Checking what a proof leaves out. An adviser offers the player's steps, and is not trusted.

Every legal reply is tried, but for those that a zone answers in a monotone game. Positions that
have been checked are kept whole, and a hash only says where to look for one.

The check is a depth-first traversal with a stack of its own. So it can return to Python whenever
it needs a step, and no search has to be linked into it.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from linkboard.checker.proof_file import BadProof, Strategy
from linkboard.game.canonical import images_of, zones_for
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.native.chance import mix
from linkboard.native.facts import (
    EVERYWHERE,
    FORM_WORDS,
    Zones,
    cells_of,
    gather_threats,
    is_zoned,
    settled_result,
    write_canonical_form,
)
from linkboard.native.intrinsics import widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.rule_hooks import (
    DRAWN,
    NO_STEP,
    ONGOING,
    PIE_OFF,
    Position,
    State,
    StepList,
    legal,
    mover,
    play,
    restore,
    save,
)
from linkboard.native.structs import I64, Array, Flag, Records, allocate, uninitialized

Adviser: TypeAlias = Callable[[Array], int]
"""Is given the codes of a line from the position being checked. Gives a step's, or `NO_STEP`."""

LONGEST = 1024
# How a position, or the whole check, stands.
_HOLDS, _OPEN, _NEEDS_STEP, _PAUSED, _ENDS_BADLY, _BAD_STEP, _TOO_LONG = range(7)
_FAULTS = {
    _ENDS_BADLY: "the game has ended otherwise than it claims",
    _BAD_STEP: "no step was found that keeps its claim",
    _TOO_LONG: f"play has gone on for {LONGEST:,} steps",
}
# A frame's `tried` is one of these until it has steps to try.
_UNOPENED = -1
_WAITING_FOR_ADVICE = -2
# Python gets a turn this often, so that Ctrl-C works.
_POSITIONS_AT_ONCE = 5000
# A checked position is kept as its key's length, its zone, and then its key.
_LENGTH = 0
_ZONE = 1
_KEY = 2


class Check:
    """The claim, and how far its check has come."""

    player: I64
    must_win: Flag
    ply: I64
    line: Annotated[Array, "i4", LONGEST]
    positions: I64
    # How full the `Checked` positions are.
    slots_used: I64
    words_used: I64
    # Work space.
    key: Annotated[Array, "i8", FORM_WORDS]
    spare: StepList


class Frame:
    """One ply of the line being checked."""

    tried: I64
    unanswered: I64
    """The replies that no zone has answered yet."""
    zone: I64
    """The cells that the strategy needs from here, as far as it has been checked."""
    steps: StepList


class Checked(NamedTuple):
    """A hash table of checked positions. A slot is 0, or else where one starts in `words`."""

    slots: Array
    words: Array


@jit
def _meets_claim(state: State, check: Check, result: int) -> bool:
    if result < DRAWN:
        return (result ^ state.swapped) == check.player
    return result == DRAWN and not check.must_win


@jit
def _write_key(state: State, check: Check, zones: Zones, images: Array) -> int:
    """Write the position's key into `check.key`, and return its length.

    A strategy with a zone depends only on its own stones, so those are its key. The last word is
    negative in such a key and in no other, so the two kinds are never confused.
    """
    if is_zoned(state, zones):
        check.key[0] = cells_of(state, check.player ^ state.swapped, zones, check.spare)
        check.key[1] = -1 - state.color - 2 * state.swapped
        return 2
    length = write_canonical_form(state, images, check.spare, check.key)
    check.key[length] = state.swapped
    return length + 1


@jit
def _find(check: Check, length: int, empty: int, checked: Checked) -> int:
    """The slot of a position with this key whose zone is within `empty`; or else a free slot."""
    hashed = 0
    for word in range(length):
        hashed = mix(hashed ^ check.key[word])
    mask = len(checked.slots) - 1
    slot = hashed & mask
    while checked.slots[slot]:
        kept = checked.words[checked.slots[slot] :]
        is_same = kept[_LENGTH] == length and (kept[_ZONE] & ~empty) == 0
        for word in range(length):
            is_same = is_same and kept[_KEY + word] == check.key[word]
        if is_same:
            break
        slot = (slot + 1) & mask
    return slot


@jit
def _keep(check: Check, length: int, zone: int, checked: Checked) -> None:
    """When the table is full, all is forgotten, and is checked again if it comes up."""
    is_half_full = 2 * check.slots_used >= len(checked.slots)
    if is_half_full or check.words_used + 1 + _KEY + length > len(checked.words):
        check.slots_used = 0
        check.words_used = 0
        for slot in range(len(checked.slots)):
            checked.slots[slot] = 0
    slot = _find(check, length, zone, checked)
    if checked.slots[slot]:
        return
    # Word 0 is never used, since a slot of 0 is free.
    start = check.words_used + 1
    checked.slots[slot] = start
    checked.words[start + _LENGTH] = length
    checked.words[start + _ZONE] = zone
    for word in range(length):
        checked.words[start + _KEY + word] = check.key[word]
    check.slots_used += 1
    check.words_used += _KEY + length


@jit
def _holds_by_threats(state: State, check: Check, zones: Zones, frame: Frame) -> bool:
    """Whether the player's threats settle the position. If not, they may answer some replies."""
    is_players_turn = mover(state) == check.player
    gather_threats(state, check.player ^ state.swapped, check.must_win, zones)
    if zones.count and (zones.is_unstoppable or is_players_turn):
        frame.zone = zones.threats[0]
        return True
    # A reply in a captured cell is a pass, and fails as soon as any other reply has.
    if not is_players_turn and frame.unanswered & ~zones.captured:
        frame.unanswered &= ~zones.captured
        frame.zone = zones.captured
    # A reply outside a threat's zone does not stop the threat.
    for index in range(zones.count):
        if frame.unanswered & ~zones.threats[index]:
            frame.unanswered &= zones.threats[index]
            frame.zone |= zones.threats[index]
    return False


@inline
def _open(
    state: State, check: Check, zones: Zones, frame: Frame, images: Array, checked: Checked
) -> int:
    """Settle a position that has just been reached, or else list its steps."""
    frame.tried = 0
    frame.unanswered = EVERYWHERE
    frame.zone = 0
    zoned = is_zoned(state, zones)
    result = widened(state.result)
    if result == ONGOING and not zoned and state.pie == PIE_OFF:
        result = settled_result(state)
    if result != ONGOING:
        return _HOLDS if _meets_claim(state, check, result) else _ENDS_BADLY
    legal(state, frame.steps)
    if zoned:
        frame.unanswered = 0
        for index in range(frame.steps.count):
            frame.unanswered |= zones.bits[frame.steps.steps[index]]
    if zoned or mover(state) != check.player:
        length = _write_key(state, check, zones, images)
        start = checked.slots[_find(check, length, frame.unanswered, checked)]
        if start:
            frame.zone = checked.words[start + _ZONE]
            return _HOLDS
    return _HOLDS if zoned and _holds_by_threats(state, check, zones, frame) else _OPEN


@jit
def _choose(frame: Frame, step: int) -> bool:
    """Make this the only step to try, if it is legal."""
    for index in range(frame.steps.count):
        if frame.steps.steps[index] == step:
            frame.steps.steps[0] = step
            frame.steps.count = 1
            frame.tried = 0
            return True
    return False


@jit
def _choose_previous_win(state: State, check: Check, frame: Frame, here: Position) -> bool:
    """Most replies ignore a threat, and lose at once to the step that beat the reply before."""
    previous = widened(check.line[check.ply])
    for index in range(frame.steps.count):
        if frame.steps.steps[index] == previous:
            play(state, previous)
            result = settled_result(state) if state.result == ONGOING else state.result
            wins = result != ONGOING and _meets_claim(state, check, result)
            restore(state, here)
            return wins and _choose(frame, previous)
    return False


@jit
def _next_step(state: State, zones: Zones, frame: Frame) -> int:
    """The next step that needs checking, or `NO_STEP`."""
    while frame.tried < frame.steps.count:
        step = int(frame.steps.steps[frame.tried])
        frame.tried += 1
        if not is_zoned(state, zones) or frame.unanswered & zones.bits[step]:
            return step
    return NO_STEP


@jit
def _add_zone(state: State, check: Check, zones: Zones, frame: Frame, zone: int) -> None:
    """Take in the zone of the strategy that follows the step just checked."""
    if not is_zoned(state, zones):
        return
    if mover(state) == check.player:
        frame.zone = zone | zones.bits[check.line[check.ply]]
    elif frame.unanswered & ~zone:
        # The same strategy beats every reply outside its zone.
        frame.unanswered &= zone
        frame.zone |= zone


@entry
def _advance(
    states: Records[State],
    checks: Records[Check],
    numberings: Records[Zones],
    frames: Records[Frame],
    saved: Records[Position],
    images: Array,
    checked: Checked,
    advice: int,
    most_positions: int,
) -> int:
    """Go on until the claim holds or fails, a step is needed, or it is time for a pause."""
    state = states[0]
    check = checks[0]
    zones = numberings[0]
    if frames[check.ply].tried == _WAITING_FOR_ADVICE and not _choose(frames[check.ply], advice):
        return _BAD_STEP
    for _ in range(most_positions):
        frame = frames[check.ply]
        status = _OPEN

        # 1. Open a new position. If the player is to move there, find their step.
        if frame.tried == _UNOPENED:
            check.positions += 1
            status = _open(state, check, zones, frame, images, checked)
            save(state, saved[check.ply])
            needs_step = status == _OPEN and mover(state) == check.player
            if needs_step and not _choose_previous_win(state, check, frame, saved[check.ply]):
                frame.tried = _WAITING_FOR_ADVICE
                return _NEEDS_STEP
        if status == _ENDS_BADLY:
            return _ENDS_BADLY
        if check.ply == LONGEST - 1:
            return _TOO_LONG

        # 2. Go down by the next step that needs checking.
        step = _next_step(state, zones, frame) if status == _OPEN else NO_STEP
        if step != NO_STEP:
            play(state, step)
            check.line[check.ply] = step
            check.ply += 1
            frames[check.ply].tried = _UNOPENED
            continue

        # 3. The claim holds here. Keep the position, and go back up.
        if status == _OPEN and (is_zoned(state, zones) or mover(state) != check.player):
            _keep(check, _write_key(state, check, zones, images), frame.zone, checked)
        if check.ply == 0:
            return _HOLDS
        check.ply -= 1
        restore(state, saved[check.ply])
        _add_zone(state, check, zones, frames[check.ply], frame.zone)
    return _PAUSED


def _nothing_checked(memory: int) -> Checked:
    """The slots, which are a power of two, take up to a quarter of the memory."""
    most_slots = memory // 16
    slots = np.zeros(1 << (most_slots.bit_length() - 1), np.int32)
    words = min((memory - slots.nbytes) // 8, np.iinfo(np.int32).max)
    return Checked(slots, np.empty(words, np.int64))


class LeftOutPart:
    """Checks a strategy's claim in positions that follow `start`, within `memory` bytes."""

    def __init__(self, start: Game, strategy: Strategy, memory: int) -> None:
        self._ruleset = ruleset_of(start)
        self._opening_length = len(start.steps)
        self._checks = allocate(Check)
        self._checks[0].player = strategy.player
        self._checks[0].must_win = strategy.must_win
        self._zones, _ = zones_for(start)
        self._frames = uninitialized(Frame, LONGEST)
        self._frames[0].tried = _UNOPENED
        self._saved = allocate(self._ruleset.position_type, LONGEST)
        self._images = images_of(self._ruleset)
        self._checked = _nothing_checked(memory)
        # Checking no positions only compiles the check.
        self._advance(states_of(start), NO_STEP, most_positions=0)

    @property
    def positions(self) -> int:
        """How many it has visited."""
        return int(self._checks[0].positions)

    def _advance(self, states: Records[State], advice: int, most_positions: int) -> int:
        return _advance(
            states,
            self._checks,
            self._zones,
            self._frames,
            self._saved,
            self._images,
            self._checked,
            advice,
            most_positions,
        )

    def check(self, game: Game, adviser: Adviser) -> None:
        """Raise `BadProof` unless the claim holds here, with the adviser's steps."""
        states = states_of(game)
        check = self._checks[0]
        check.ply = 0
        self._frames[0].tried = _UNOPENED
        whole_line = check.line
        advice = NO_STEP
        while (status := self._advance(states, advice, _POSITIONS_AT_ONCE)) != _HOLDS:
            line = whole_line[: check.ply].copy()
            if status in _FAULTS:
                steps = self._ruleset.notation.names_of(line.tolist())
                raise BadProof(game.steps[self._opening_length :] + steps, _FAULTS[status])
            advice = adviser(line) if status == _NEEDS_STEP else NO_STEP
