"""Every set of a few miradors that is a sound connection by itself, on an empty board.

Most sets are ruled out by walls. If two columns of places, two apart, are free of clashes, the
challenger can zigzag up them corner to corner, and so cut every row. Two such rows do the same
for the columns. No line runs where the walls would cross, so they can stop short of each other
and be legal together. A sound set therefore has no wall among its columns or none among its rows,
and only those sets go to the referee.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np

from linkboard.catalog.mirador.distance import open_places
from linkboard.catalog.mirador.names import Square
from linkboard.catalog.mirador.state import (
    PAD,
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


def _has_wall(columns: tuple[int, ...], size: int) -> bool:
    free = {x for x in range(size - 1) if all(abs(x - column) > 2 for column in columns)}
    return any(x + 2 in free for x in free)


@jit
def _build_all(state: MiradorState, places: Array) -> bool:
    for index in range(len(places)):
        row, column = line_and_bit(0, places[index])
        if not state.open[0, 0, PAD + row] >> column & 1:
            return False
        build(state, places[index], 0)
    return True


@entry
def _complete(
    states: Records[MiradorState],
    starts: Records[MiradorPosition],
    beginnings: Array,
    columns: int,
    out: Array,
) -> None:
    """For each beginning, mark the places in `columns` that make it sound, as rows of bits."""
    state, tries = states[0], scratch(SET_WORDS).view(np.int32)
    save(state, starts[0])
    for number in range(len(beginnings)):
        if _build_all(state, beginnings[number]):
            needs_one = start_tries(state, 0, open_places(state, 0) & columns, tries)
            place = next_win(state, 0, tries) if needs_one else take_first(tries)
            while place != NO_STEP:
                out[number, place >> 5] |= 1 << (place & 31)
                place = next_win(state, 0, tries) if needs_one else take_first(tries)
        restore(state, starts[0])


def images(miradors: Miradors, size: int) -> list[Miradors]:
    """A set, sorted, under each of the board's eight symmetries."""
    far, found = size - 2, []
    for across, up, turned in itertools.product((0, far), (0, far), (1, -1)):
        moved = ((abs(across - x), abs(up - y))[::turned] for x, y in miradors)
        found.append(tuple(sorted((x, y) for x, y in moved)))
    return found


def _sound_in(
    start: Records[MiradorState], first: tuple[int, ...], last: int, size: int
) -> Iterator[Miradors]:
    """The sound sets with these first columns and one of the `last`, less their reflections."""
    spans = [range(size // 2), *[range(size - 1)] * (len(first) - 1)]
    rows = np.array(list(itertools.product(*spans)))
    out = np.zeros((len(rows), WIDTH), np.int64)
    _complete(duplicate(start), allocate(MiradorPosition), WIDTH * rows + first, last, out)
    for number, y in np.argwhere(out).tolist():
        for x in range(size - 1):
            if out[number, y] >> x & 1:
                yield (*zip(first, rows[number].tolist(), strict=True), (x, y))


def sound_sets(start: Records[Any], count: int) -> set[Miradors]:
    """Every sound set of `count` miradors, two or more, on the empty board `start`."""
    size = int(start[0].board_size)
    lasts: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for columns in itertools.combinations_with_replacement(range(size - 1), count):
        reflected = tuple(size - 2 - x for x in reversed(columns))
        if columns <= reflected and not _has_wall(columns, size):
            lasts[columns[:-1]] |= 1 << columns[-1]
    with ThreadPoolExecutor(4) as pool:
        batches = pool.map(lambda first: list(_sound_in(start, first, lasts[first], size)), lasts)
        return {image for batch in batches for found in batch for image in images(found, size)}
