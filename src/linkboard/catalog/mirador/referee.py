"""The exact referee: can any challenge break both axes at once?

Every refutation must cut every chain, so the search takes the surviving chain with the fewest
cutters and branches on those. A dead end reports which of the placements above it took cutters
away. If the latest is not among them, its alternatives would fail in the same way and are skipped.
"""

from linkboard.catalog.mirador.sight import (
    NO_CHAIN,
    count_cutters,
    cutters,
    find_hardest_chain,
    trace_lines,
)
from linkboard.catalog.mirador.state import (
    MAX_MIRADORS,
    PAD,
    PADDED,
    MiradorState,
    Trial,
    close_around,
    line_and_bit,
    place_at,
)
from linkboard.native.intrinsics import highest_bit, lowest_bit
from linkboard.native.jit import inline, jit
from linkboard.native.structs import Array

_REFUTED = -1
# Blame is a set of levels in one word. Deeper levels share the last bit, which only costs speed.
_SHARED_LEVEL = 62
_EVERY_LEVEL = (1 << 63) - 1
_NO_LIMIT = 1 << 62


@inline
def _copy_places(target: Array, source: Array) -> None:
    for axis in range(2):
        for line in range(PADDED):
            target[axis, line] = source[axis, line]


@jit
def _start_challenge(state: MiradorState, color: int) -> Trial:
    trace_lines(state, color)
    trial = state.trials[0]
    _copy_places(trial.open, state.open[1 - color])
    for axis in range(2):
        for line in range(PADDED):
            trial.blocked[axis, line] = 0
    return trial


@jit
def _try_cutter(trial: Trial, deeper: Trial, place: int) -> None:
    """Make `deeper` the challenge with one more placement, which later siblings need not try."""
    _copy_places(deeper.blocked, trial.blocked)
    for axis in range(2):
        line, along = line_and_bit(axis, place)
        trial.untried[axis, PAD + line] &= ~(1 << along)
        deeper.blocked[axis, PAD + line] |= 1 << along
        deeper.blocked[axis, PAD + line + 1] |= 1 << along
    _copy_places(deeper.open, trial.untried)
    close_around(deeper.open, place, True)


@jit
def _next_cutter(state: MiradorState, trial: Trial) -> int:
    """An untried placement that cuts the trial's chain, or -1."""
    for link in range(trial.chain_length):
        line = state.lines[trial.chain[link]]
        for offset in range(2):
            found = cutters(line, trial.untried, offset)
            if found:
                along = highest_bit(found) if state.from_far_end else lowest_bit(found)
                return place_at(line.axis, line.index - 1 + offset, along)
    return -1


@jit
def _blame(state: MiradorState, depth: int) -> int:
    """The levels at which the chain of this one lost cutters."""
    trial, levels = state.trials[depth], 0
    for link in range(trial.chain_length):
        line = state.lines[trial.chain[link]]
        before = count_cutters(line, state.trials[0].open)
        for level in range(depth):
            after = count_cutters(line, state.trials[level + 1].open)
            levels |= int(after < before) << min(level, _SHARED_LEVEL)
            before = after
    return levels


@jit
def _search(state: MiradorState, color: int, depth: int) -> int:
    """Complete a refutation and return `_REFUTED`, or return the levels to blame."""
    trial = state.trials[depth]
    if find_hardest_chain(state, color, trial) == NO_CHAIN:
        state.refutation_length = depth
        return _REFUTED
    state.trials_left -= 1
    if depth == state.most_cutters or state.trials_left < 0:
        return _EVERY_LEVEL
    _copy_places(trial.untried, trial.open)
    this_level, blamed = 1 << min(depth, _SHARED_LEVEL), 0
    place = _next_cutter(state, trial)
    while place >= 0:
        state.refutation[depth] = place
        _try_cutter(trial, state.trials[depth + 1], place)
        below = _search(state, color, depth + 1)
        if below == _REFUTED or below & this_level == 0 or state.trials_left < 0:
            return below
        blamed |= below
        place = _next_cutter(state, trial)
    return (blamed & ~this_level if depth < _SHARED_LEVEL else blamed) | _blame(state, depth)


@jit
def find_refutation(state: MiradorState, color: int, most_cutters: int, trials: int) -> bool:
    """Look for a refutation within limits on its length and on the search."""
    _start_challenge(state, color)
    state.most_cutters, state.trials_left = most_cutters, trials
    return _search(state, color, 0) == _REFUTED


@jit
def is_sound(state: MiradorState, color: int) -> bool:
    """Whether a declaration would hold. If not, `state.refutation` shows how it breaks."""
    return not find_refutation(state, color, MAX_MIRADORS, _NO_LIMIT)


@jit
def is_connected(state: MiradorState, color: int) -> bool:
    """Whether a chain joins two opposite sides as the board stands."""
    return find_hardest_chain(state, color, _start_challenge(state, color)) != NO_CHAIN
