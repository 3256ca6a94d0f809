"""Our own passes, lowering and linking give what Python gives for the same function."""

from typing import Annotated, NamedTuple

import numpy as np
import pytest

from linkboard.native import cache
from linkboard.native.jit import entry, jit
from linkboard.native.numba_setup import linking
from linkboard.native.structs import I8, Array, allocate


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)


class Item:
    value: I8


class Tables:
    first: I8
    cube: Annotated[Array, "i2", 2, 3, 4]
    marks: Annotated[Array, "i1", 5]
    parts: Annotated[Array, Item, 3]


class Bounds(NamedTuple):
    low: int
    high: int


def _ranges(limits, out):
    count = 0
    for start in limits:
        for stop in limits:
            for value in range(start, stop):
                out[count] = value
                count += 1
            for value in range(stop, start, -2):
                out[count] = value
                count += 1
        for value in range(start):
            if value == 3:
                break
            out[count] = value
            count += 1
    return count


def _grids(grid, out):
    for row in range(grid.shape[0]):
        for column in range(grid.shape[1]):
            out[grid.shape[1] * row + column] = grid[row, column] + 10 * grid[row][column]
            grid[row, column] = row - 2.5 * column
    return 0


def _records(tables, out):
    table = tables[1]
    for index in range(24):
        table.cube[index % 2, index % 3, index % 4] += index
        table.marks[index % 5] = index % 2
        table.parts[index % 3].value += 1
    table.parts[0] = table.parts[2]
    return len(table.cube) + table.cube.size


def _views(words, out):
    halves = words.view(np.int32)
    for index in range(len(halves)):
        out[index] = halves[index]
    again = halves[2:].view(np.int64)
    again[1] = 77
    return len(again) + 10 * halves.size


def _numbers(numbers, out):
    bounds = Bounds(high=max(numbers[0], numbers[1], 2), low=min(numbers[1], -1))
    out[0] = bounds.high - bounds.low
    out[1] = int(max(numbers[0], 0.5) * 3) + int(numbers[1] > 0)
    return numbers[0] ** 2


CASES = {
    "ranges of words": (_ranges, np.array([-2, 0, 1, 5])),
    "ranges of narrow integers": (_ranges, np.array([-2, 0, 1, 5], np.int32)),
    "a contiguous grid": (_grids, np.arange(12, dtype=np.int16).reshape(3, 4)),
    "a grid in column order": (_grids, np.arange(12, dtype=np.float32).reshape(3, 4).T),
    "arrays in records": (_records, allocate(Tables, 2)),
    "views": (_views, np.array([1, -2, 3 << 40])),
    "numbers": (_numbers, np.array([-3, 7], np.int8)),
}


@pytest.mark.parametrize(("function", "argument"), CASES.values(), ids=CASES)
def test_compiled_code_does_what_python_does(function, argument):
    def outcome_of(run):
        changed = argument.copy(order="K")
        out = np.zeros(100, np.int64)
        return run(changed, out), out.tolist(), changed

    *expected, expected_array = outcome_of(function)
    *found, found_array = outcome_of(entry(function))
    assert found == expected
    assert (found_array == expected_array).all()


def test_a_view_that_would_split_an_item_is_refused():
    with pytest.raises(ValueError, match="not compatible"):
        entry(lambda halves: len(halves.view(np.int64)))(np.zeros(3, np.int32))


def test_a_large_function_is_compiled_once_for_all_its_callers(tmp_path, monkeypatch):
    monkeypatch.setattr(linking, "_LARGE_INSTRUCTIONS", 0)

    def triple(value):
        return 3 * value

    def caller_of(inner, extra):
        return entry(lambda value: inner(value) + extra)

    first = jit(triple)
    assert caller_of(first, 1)(5) == 16
    # This knows nothing of the first, just as in another process.
    second = jit(triple)
    assert caller_of(second, 2)(5) == 17
    assert (len(second.stats.cache_hits), len(second.stats.cache_misses)) == (1, 0)

    (stored,) = tmp_path.glob("triple-*")
    stored.unlink()
    loaded = caller_of(jit(triple), 1)
    assert (loaded(5), len(loaded.stats.cache_hits)) == (16, 1)


@jit
def _is_even(number):
    if number == 0:
        return True
    return _is_odd(number - 1)


@jit
def _is_odd(number):
    if number == 0:
        return False
    return _is_even(number - 1)


def test_recursion_through_another_function_is_refused():
    """Numba would link it by an address, which means nothing in the next process."""
    with pytest.raises(TypeError, match="may call itself, but not through another"):
        entry(lambda number: _is_even(number))(4)
