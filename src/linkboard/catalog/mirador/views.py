"""What every place sees first in each direction, how far off, and along how many of its lines.

All the lines of an axis are swept at once, with a lane for each.
"""

from linkboard.catalog.mirador.planes import members
from linkboard.catalog.mirador.state import MiradorState
from linkboard.native.jit import inline, jit
from linkboard.native.vectors import Vector, minimum, store, where_less, zeros

# What is seen, as the mover has it.
_SEES_SIDE = 0
_SEES_OWN = 1
_SEES_ENEMY = 2
_LINE_COUNTS = 3
"""Each of those may be seen along none, one or both of the place's two lines."""
_GAPS = 16
VIEW_CLASSES = 3 * _LINE_COUNTS * _GAPS


@inline
def _after_squares(state: MiradorState, axis: int, along: int, views: Vector) -> Vector:
    """The views from one square further on, which look back across the squares at `along`."""
    own = state.filled[state.color, 1 - axis, along]
    filled = own | state.filled[1 - state.color, 1 - axis, along]
    lines = members(filled) + members(filled >> 1)
    is_enemy = members(~(own | (own >> 1)))
    blocked = ((is_enemy + _SEES_OWN) * _LINE_COUNTS + lines) * _GAPS
    further = minimum(views + 1, views | (_GAPS - 1))
    return where_less(blocked, 0, lines) + where_less(further, lines, 1)


@jit
def find_views(state: MiradorState) -> None:
    """Fill the state's `views`."""
    place_count = state.board_size - 1
    for axis in range(2):
        backward = zeros(state.views) + _SEES_SIDE
        forward = backward
        for along in range(place_count):
            from_far_end = place_count - 1 - along
            store(state.views[axis, 0], along, backward)
            store(state.views[axis, 1], from_far_end, forward)
            backward = _after_squares(state, axis, along, backward)
            forward = _after_squares(state, axis, from_far_end + 1, forward)
