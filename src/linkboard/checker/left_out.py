"""Checking what a proof leaves out. An adviser offers the player's steps, and is not trusted.

Every legal reply is tried, but for those that a zone answers in a monotone game. Positions that
have been checked are kept whole, and a hash only says where to look for one.
"""

from collections.abc import Callable
from typing import Annotated, TypeAlias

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
_HOLDS, _OPEN, _NEEDS_STEP, _PAUSED, _ENDS_BADLY, _BAD_STEP, _TOO_LONG = range(7)
_FAULTS = {
    _ENDS_BADLY: "the game has ended otherwise than it claims",
    _BAD_STEP: "no step was found that keeps its claim",
    _TOO_LONG: f"play has gone on for {LONGEST:,} steps",
}
_UNOPENED, _ASKED = -1, -2
# Python gets a turn this often, so that Ctrl-C works.
_POSITIONS_AT_ONCE = 5000


class Walk:
    """The claim, the line being checked, and how much of the `memory` is in use."""

    player: I64
    must_win: Flag
    ply: I64
    positions: I64
    kept: I64
    words_used: I64
    line: Annotated[Array, "i4", LONGEST]
    form: Annotated[Array, "i8", FORM_WORDS]
    spare: StepList


class Frame:
    """One ply. `live` is the replies that no zone has answered yet, and `zone` what they need."""

    tried: I64
    live: I64
    zone: I64
    steps: StepList


@jit
def _is_met(state: State, walk: Walk, result: int) -> bool:
    if result < DRAWN:
        return result ^ state.swapped == walk.player
    return result == DRAWN and not walk.must_win


@jit
def _write_key(state: State, walk: Walk, zones: Zones, images: Array) -> int:
    """A strategy with a zone needs only its own stones. The last word tells the two kinds apart."""
    if is_zoned(state, zones):
        walk.form[0] = cells_of(state, walk.player ^ state.swapped, zones, walk.spare)
        walk.form[1] = -1 - state.color - 2 * state.swapped
        return 2
    length = write_canonical_form(state, images, walk.spare, walk.form)
    walk.form[length] = state.swapped
    return length + 1


@jit
def _find(walk: Walk, length: int, empty: int, slots: Array, memory: Array) -> int:
    """The slot of a checked position with this key, whose zone is `empty`; or else a free slot."""
    slot = 0
    for word in range(length):
        slot = mix(slot ^ walk.form[word])
    while slots[slot & len(slots) - 1]:
        start = slots[slot & len(slots) - 1]
        is_same = memory[start] == length and memory[start + 1] & ~empty == 0
        for word in range(length):
            is_same = is_same and memory[start + 2 + word] == walk.form[word]
        if is_same:
            break
        slot = (slot & len(slots) - 1) + 1
    return slot & len(slots) - 1


@jit
def _keep(walk: Walk, length: int, zone: int, slots: Array, memory: Array) -> None:
    """When memory is full, all is forgotten, and is checked again if it comes up."""
    if 2 * walk.kept >= len(slots) or walk.words_used + length + 3 > len(memory):
        walk.kept = walk.words_used = 0
        for slot in range(len(slots)):
            slots[slot] = 0
    slot, start = _find(walk, length, zone, slots, memory), walk.words_used + 1
    if slots[slot] == 0:
        slots[slot], memory[start], memory[start + 1] = start, length, zone
        for word in range(length):
            memory[start + 2 + word] = walk.form[word]
        walk.kept, walk.words_used = walk.kept + 1, start + length + 1


@jit
def _use_threats(state: State, walk: Walk, zones: Zones, frame: Frame) -> bool:
    """Whether the player's threats settle the position. A reply outside one's zone is too late."""
    gather_threats(state, walk.player ^ state.swapped, walk.must_win, zones)
    if zones.count and (zones.is_unstoppable or mover(state) == walk.player):
        frame.zone = zones.threats[0]
        return True
    # A reply in a captured cell is a pass, and fails as soon as any other reply has.
    if mover(state) != walk.player and frame.live & ~zones.captured:
        frame.live, frame.zone = frame.live & ~zones.captured, zones.captured
    for index in range(zones.count):
        if frame.live & ~zones.threats[index]:
            frame.live &= zones.threats[index]
            frame.zone |= zones.threats[index]
    return False


@inline
def _open(
    state: State, walk: Walk, zones: Zones, frame: Frame, images: Array, slots: Array, memory: Array
) -> int:
    """Settle a position that has just been reached, or else list its steps."""
    zoned, result = is_zoned(state, zones), widened(state.result)
    frame.tried, frame.live, frame.zone = 0, EVERYWHERE, 0
    if result == ONGOING and not zoned and state.pie == PIE_OFF:
        result = settled_result(state)
    if result != ONGOING:
        return _HOLDS if _is_met(state, walk, result) else _ENDS_BADLY
    legal(state, frame.steps)
    if zoned:
        frame.live = 0
        for index in range(frame.steps.count):
            frame.live |= zones.bits[frame.steps.steps[index]]
    if zoned or mover(state) != walk.player:
        length = _write_key(state, walk, zones, images)
        start = slots[_find(walk, length, frame.live, slots, memory)]
        if start:
            frame.zone = memory[start + 1]
            return _HOLDS
    return _HOLDS if zoned and _use_threats(state, walk, zones, frame) else _OPEN


@jit
def _take(frame: Frame, step: int) -> bool:
    """Make this the only step to try, if it is legal."""
    for index in range(frame.steps.count):
        if frame.steps.steps[index] == step:
            frame.steps.steps[0], frame.steps.count, frame.tried = step, 1, 0
            return True
    return False


@jit
def _take_last_win(state: State, walk: Walk, frame: Frame, here: Position) -> bool:
    """Most replies ignore a threat, and lose at once to the step that beat the one before."""
    for index in range(frame.steps.count):
        step = widened(frame.steps.steps[index])
        if step == walk.line[walk.ply]:
            play(state, step)
            result = settled_result(state) if state.result == ONGOING else state.result
            is_met = result != ONGOING and _is_met(state, walk, result)
            restore(state, here)
            return is_met and _take(frame, step)
    return False


@jit
def _next_step(state: State, zones: Zones, frame: Frame) -> int:
    while frame.tried < frame.steps.count:
        step = int(frame.steps.steps[frame.tried])
        frame.tried += 1
        if not is_zoned(state, zones) or frame.live & zones.bits[step]:
            return step
    return NO_STEP


@jit
def _add_zone(state: State, walk: Walk, zones: Zones, frame: Frame, zone: int) -> None:
    """A reply outside the zone that beats another reply is beaten in the same way."""
    if not is_zoned(state, zones):
        return
    if mover(state) == walk.player:
        frame.zone = zone | zones.bits[walk.line[walk.ply]]
    elif frame.live & ~zone:
        frame.live, frame.zone = frame.live & zone, frame.zone | zone


@entry
def _advance(
    states: Records[State],
    walks: Records[Walk],
    numberings: Records[Zones],
    frames: Records[Frame],
    saved: Records[Position],
    images: Array,
    slots: Array,
    memory: Array,
    advice: int,
) -> int:
    """Go on until the claim holds or fails, a step is needed, or it is time for a pause."""
    state, walk, zones = states[0], walks[0], numberings[0]
    if frames[walk.ply].tried == _ASKED and not _take(frames[walk.ply], advice):
        return _BAD_STEP
    for _ in range(_POSITIONS_AT_ONCE):
        frame, status = frames[walk.ply], _OPEN
        if frame.tried == _UNOPENED:
            walk.positions += 1
            status = _open(state, walk, zones, frame, images, slots, memory)
            save(state, saved[walk.ply])
            is_players = status == _OPEN and mover(state) == walk.player
            if is_players and not _take_last_win(state, walk, frame, saved[walk.ply]):
                frame.tried = _ASKED
                return _NEEDS_STEP
        if status == _ENDS_BADLY or walk.ply == LONGEST - 1:
            return _ENDS_BADLY if status == _ENDS_BADLY else _TOO_LONG
        step = _next_step(state, zones, frame) if status == _OPEN else NO_STEP
        if step != NO_STEP:
            play(state, step)
            walk.line[walk.ply], frames[walk.ply + 1].tried = step, _UNOPENED
            walk.ply += 1
            continue
        if status == _OPEN and (is_zoned(state, zones) or mover(state) != walk.player):
            _keep(walk, _write_key(state, walk, zones, images), frame.zone, slots, memory)
        if walk.ply == 0:
            return _HOLDS
        walk.ply -= 1
        restore(state, saved[walk.ply])
        _add_zone(state, walk, zones, frames[walk.ply], frame.zone)
    return _PAUSED


class LeftOutPart:
    """Checks a strategy's claim in positions that follow `start`, within `memory` bytes."""

    def __init__(self, start: Game, strategy: Strategy, memory: int) -> None:
        self._ruleset = ruleset = ruleset_of(start)
        self._opening, self._walks = len(start.steps), allocate(Walk)
        self._walks[0].player, self._walks[0].must_win = strategy.player, strategy.must_win
        slots = np.zeros(1 << (memory // 16).bit_length() - 1, np.int32)
        words = np.empty(min((memory - slots.nbytes) // 8, (1 << 31) - 1), np.int64)
        self._frames = uninitialized(Frame, LONGEST)
        saved = allocate(ruleset.position_type, LONGEST)
        self._work = zones_for(start)[0], self._frames, saved, images_of(ruleset), slots, words

    @property
    def positions(self) -> int:
        """How many it has visited."""
        return int(self._walks[0].positions)

    def check(self, game: Game, adviser: Adviser) -> None:
        """Raise `BadProof` unless the claim holds here, with the adviser's steps."""
        states, walk, advice = states_of(game), self._walks[0], NO_STEP
        walk.ply, self._frames[0].tried, line = 0, _UNOPENED, walk.line
        while (status := _advance(states, self._walks, *self._work, advice)) != _HOLDS:
            if status in _FAULTS:
                steps = self._ruleset.notation.names_of(line[: walk.ply].tolist())
                raise BadProof(game.steps[self._opening :] + steps, _FAULTS[status])
            advice = adviser(line[: walk.ply].copy()) if status == _NEEDS_STEP else NO_STEP
