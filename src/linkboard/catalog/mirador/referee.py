"""The exact referee, which decides whether any challenge can break both axes at once.

A *refutation* is a challenge that cuts every chain. So the search takes the surviving chain with
the fewest cutters, and tries each of them in turn. Each level of the search adds one placement.

The search uses conflict-directed backjumping. A dead end returns the set of levels to *blame*:
those whose placements took away cutters that it could have used. If a level is not blamed, its
other placements would fail in the same way, so they are skipped.
"""

from linkboard.catalog.mirador.sight import (
    EVERY_LINE,
    NO_CHAIN,
    count_cutters,
    cutters,
    find_hardest_chain,
    trace_lines,
)
from linkboard.catalog.mirador.state import (
    FRIENDLY,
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

# A set of levels is one positive word. The deepest levels share its last bit, which costs only
# speed.
_SHARED_LEVEL = 62
_EVERY_LEVEL = (1 << 63) - 1
_REFUTED = -1

_NO_CUTTER = -1
_UNLIMITED_TRIALS = 1 << 62


@inline
def _copy_places(target: Array, source: Array) -> None:
    for axis in range(2):
        for line in range(PADDED):
            target[axis, line] = source[axis, line]


@jit
def _start_challenge(state: MiradorState, color: int, line_limit: int) -> Trial:
    """Trace the declarer's lines, and return the first trial, which has no placements."""
    trace_lines(state, color, line_limit)
    trial = state.trials[0]
    _copy_places(trial.open, state.open[1 - color])
    for axis in range(2):
        for line in range(PADDED):
            trial.blocked[axis, line] = 0
    return trial


@jit
def _try_cutter(trial: Trial, deeper: Trial, place: int) -> None:
    """Make `deeper` the trial's challenge with one more placement.

    That covers every challenge with this place in it, so the trial's later branches leave it out.
    """
    _copy_places(deeper.blocked, trial.blocked)
    for axis in range(2):
        line, along = line_and_bit(axis, place)
        bit = 1 << along
        trial.untried[axis, PAD + line] &= ~bit
        deeper.blocked[axis, PAD + line] |= bit
        deeper.blocked[axis, PAD + line + 1] |= bit
    _copy_places(deeper.open, trial.untried)
    close_around(deeper.open, place, FRIENDLY)


@jit
def _next_cutter(state: MiradorState, trial: Trial) -> int:
    """An untried placement that cuts the trial's chain, or `_NO_CUTTER`."""
    for link in range(trial.chain_length):
        line = state.lines[trial.chain[link]]
        for offset in range(2):
            found = cutters(line, trial.untried, offset)
            if found:
                along = highest_bit(found) if state.from_far_end else lowest_bit(found)
                return place_at(line.axis, line.index - 1 + offset, along)
    return _NO_CUTTER


@jit
def _blame(state: MiradorState, depth: int) -> int:
    """The set of levels above `depth` at which that trial's chain lost cutters."""
    trial = state.trials[depth]
    levels = 0
    for link in range(trial.chain_length):
        line = state.lines[trial.chain[link]]
        before = count_cutters(line, state.trials[0].open)
        for level in range(depth):
            after = count_cutters(line, state.trials[level + 1].open)
            if after < before:
                levels |= 1 << min(level, _SHARED_LEVEL)
            before = after
    return levels


@jit
def _search(state: MiradorState, color: int, depth: int) -> int:
    """Complete a refutation and return `_REFUTED`, or else return the set of levels to blame."""
    trial = state.trials[depth]
    if find_hardest_chain(state, color, trial) == NO_CHAIN:
        state.refutation_length = depth
        return _REFUTED
    state.trials_left -= 1
    if depth == state.most_cutters or state.trials_left < 0:
        return _EVERY_LEVEL

    _copy_places(trial.untried, trial.open)
    this_level = 1 << min(depth, _SHARED_LEVEL)
    blamed = 0
    place = _next_cutter(state, trial)
    while place != _NO_CUTTER:
        state.refutation[depth] = place
        _try_cutter(trial, state.trials[depth + 1], place)
        below = _search(state, color, depth + 1)
        is_blameless = (below & this_level) == 0
        if below == _REFUTED or is_blameless or state.trials_left < 0:
            return below
        blamed |= below
        place = _next_cutter(state, trial)

    # The shared bit stays, since it may also stand for a level above this one.
    if depth < _SHARED_LEVEL:
        blamed &= ~this_level
    return blamed | _blame(state, depth)


@jit
def find_refutation(state: MiradorState, color: int, most_cutters: int, trials: int) -> bool:
    """Whether a search of so many `trials` finds a refutation of `most_cutters` or fewer."""
    _start_challenge(state, color, EVERY_LINE)
    state.most_cutters = most_cutters
    state.trials_left = trials
    return _search(state, color, 0) == _REFUTED


@jit
def holds(state: MiradorState, color: int, line_limit: int) -> bool:
    """Whether a declaration would hold by just the lines with at most `line_limit` cutters.

    If so, it is sound. Most of the referee's time goes on cutting long lines, which seldom matter.
    """
    _start_challenge(state, color, line_limit)
    state.most_cutters = MAX_MIRADORS
    state.trials_left = _UNLIMITED_TRIALS
    return _search(state, color, 0) != _REFUTED


@jit
def is_sound(state: MiradorState, color: int) -> bool:
    """Whether a colour's declaration would hold. If not, `state.refutation` shows how it breaks."""
    return holds(state, color, EVERY_LINE)


@jit
def is_connected(state: MiradorState, color: int) -> bool:
    """Whether a colour has a chain between two opposite sides, as the board stands."""
    trial = _start_challenge(state, color, EVERY_LINE)
    return find_hardest_chain(state, color, trial) != NO_CHAIN
