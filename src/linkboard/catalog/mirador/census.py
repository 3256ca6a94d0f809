"""Every set of a few miradors that is a sound connection by itself, on an empty board.

Most sets are ruled out by *walls*. If two columns of places, two apart, are free of clashes, the
challenger can zigzag up them corner to corner, and so cut every row. Two such rows do the same
for the columns. No line of sight runs where the two walls would cross, so they can stop short of
each other and be legal together. A sound set therefore has no wall among its columns or none among
its rows. Only sets of the first kind go to the referee, and symmetry gives the rest.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np

from linkboard.catalog.mirador.distance import open_places
from linkboard.catalog.mirador.names import Square
from linkboard.catalog.mirador.sight import EVERY_LINE
from linkboard.catalog.mirador.state import (
    CLASH_RADIUS,
    PAD,
    ROWS,
    SET_WORDS,
    WIDTH,
    MiradorPosition,
    MiradorState,
    build,
    line_and_bit,
)
from linkboard.catalog.mirador.threats import next_win, start_tries, take_first
from linkboard.native.intrinsics import scratch
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import NO_STEP, restore, save
from linkboard.native.structs import Array, Records, allocate, duplicate

Miradors: TypeAlias = tuple[Square, ...]

_COLOR = 0
_THREADS = 4


def _has_wall(columns: tuple[int, ...], size: int) -> bool:
    """Whether miradors in these columns leave room for a wall, whatever their rows."""
    free = {x for x in range(size - 1) if all(abs(x - own) > CLASH_RADIUS for own in columns)}
    return any(x + 2 in free for x in free)


@jit
def _build_all(state: MiradorState, places: Array) -> bool:
    """Build a mirador at each place. Returns False, and stops, if one of them is illegal."""
    for index in range(len(places)):
        row, column = line_and_bit(ROWS, places[index])
        is_open = (state.open[_COLOR, ROWS, PAD + row] >> column) & 1
        if not is_open:
            return False
        build(state, places[index], _COLOR)
    return True


@entry
def _complete(
    states: Records[MiradorState],
    saved: Records[MiradorPosition],
    beginnings: Array,
    last_columns: int,
    out: Array,
) -> None:
    """Find where one more mirador makes each of the `beginnings` sound.

    A beginning is a list of places. The last mirador must be in one of `last_columns`, which has
    a bit for each. `out` gets a set of places for each beginning, in rows.
    """
    state = states[0]
    tries = scratch(SET_WORDS).view(np.int32)
    save(state, saved[0])
    for number in range(len(beginnings)):
        if _build_all(state, beginnings[number]):
            among = open_places(state, _COLOR) & last_columns
            needs_one_more = start_tries(state, _COLOR, among, EVERY_LINE, tries)
            while True:
                # A beginning that is sound already stays sound with any placement.
                if needs_one_more:
                    place = next_win(state, _COLOR, EVERY_LINE, tries)
                else:
                    place = take_first(tries)
                if place == NO_STEP:
                    break
                row, column = line_and_bit(ROWS, place)
                out[number, row] |= 1 << column
        restore(state, saved[0])


def images(miradors: Miradors, size: int) -> list[Miradors]:
    """A set of miradors under each of the board's eight symmetries. Each image is sorted."""
    last = size - 2
    found = []
    for flips_x, flips_y in itertools.product((False, True), repeat=2):
        flipped = [(last - x if flips_x else x, last - y if flips_y else y) for x, y in miradors]
        transposed = [(y, x) for x, y in flipped]
        found += [tuple(sorted(flipped)), tuple(sorted(transposed))]
    return found


def _sound_in(
    start: Records[MiradorState], first_columns: tuple[int, ...], last_columns: int, size: int
) -> Iterator[Miradors]:
    """The sound sets with a mirador in each of `first_columns`, and one in any of `last_columns`.

    The first mirador keeps to the lower half of the board, since reflection gives the other sets.
    """
    row_choices = [range(size // 2), *(range(size - 1) for _ in first_columns[1:])]
    rows = np.array(list(itertools.product(*row_choices)))
    beginnings = WIDTH * rows + first_columns
    completions = np.zeros((len(rows), WIDTH), np.int64)
    _complete(duplicate(start), allocate(MiradorPosition), beginnings, last_columns, completions)
    for number, y in np.argwhere(completions).tolist():
        beginning = tuple(zip(first_columns, rows[number].tolist(), strict=True))
        for x in range(size - 1):
            if (completions[number, y] >> x) & 1:
                yield (*beginning, (x, y))


def sound_sets(start: Records[Any], count: int) -> set[Miradors]:
    """Every sound set of `count` miradors, two or more, on the empty board `start`."""
    size = int(start[0].board_size)
    # For the columns of all miradors but the last, a bit for each column that the last may have.
    last_columns: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for columns in itertools.combinations_with_replacement(range(size - 1), count):
        reflected = tuple(size - 2 - x for x in reversed(columns))
        if columns <= reflected and not _has_wall(columns, size):
            last_columns[columns[:-1]] |= 1 << columns[-1]

    def search(first_columns: tuple[int, ...]) -> list[Miradors]:
        return list(_sound_in(start, first_columns, last_columns[first_columns], size))

    with ThreadPoolExecutor(_THREADS) as pool:
        found = itertools.chain.from_iterable(pool.map(search, last_columns))
        return {image for miradors in found for image in images(miradors, size)}
