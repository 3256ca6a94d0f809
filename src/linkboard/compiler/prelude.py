"""Python's own functions and methods, written in the part of Python that compiles.

Nothing here is ever run. When a designer's rules call `sum`, the translator inlines `_sum` in its
place. That is why some of these spell out a loop where a built-in would do, and why they carry
`noqa` marks. A message about a wrong call shows the names of the function and its parameters.
"""

from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

_NO_DEFAULT = ()
"""Marks a default that was not given. Unlike None, it is never equal to a computed value."""


def _same(item: Any) -> Any:
    return item


# Built-in functions.


def _any(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def _all(items: Iterable[Any]) -> bool:
    return not any(not item for item in items)


def _sum(items: Iterable[int], start: int = 0) -> int:
    for item in items:
        start += item
    return start


def _abs(number: int) -> int:
    return -number if number < 0 else number


def _divmod(number: int, divisor: int) -> tuple[int, int]:
    return number // divisor, number % divisor


def _int(number: int) -> int:
    # The addition checks that this is a number, and not None or a string.
    return number + 0


def _bool(value: object) -> bool:
    return not not value  # noqa: SIM208


def _set(items: Iterable[Any] = ()) -> Set[Any]:
    return {item for item in items}  # noqa: C416


def _list(items: Iterable[Any] = ()) -> list[Any]:
    return [item for item in items]  # noqa: C416


def _next(items: Iterable[Any], default: Any = _NO_DEFAULT) -> Any:
    for item in items:
        return item
    if default is _NO_DEFAULT:
        raise ValueError("there is no next item: give next a default")
    return default


def _goes_before(rank: Any, other_rank: Any, reverse: bool) -> bool:
    """Whether one key sorts strictly before another. Of equal items, the first stays first."""
    return bool(rank > other_rank if reverse else rank < other_rank)


def extreme(
    is_highest: bool,
    items: Iterable[Any],
    key: Callable[[Any], Any] = _same,
    default: Any = _NO_DEFAULT,
) -> Any:
    """`max` or `min`."""
    is_first = True
    for item in items:
        rank = key(item)
        # The branches cannot be joined, since a variable must be assigned above its first use.
        # A key may be a list, for which the translator would refuse `best_rank = rank`.
        if is_first:
            best = item
            best_rank = _same(rank)
            is_first = False
        elif _goes_before(rank, best_rank, reverse=is_highest):
            best = item
            best_rank = _same(rank)
    if is_first:
        if default is _NO_DEFAULT:
            raise ValueError("there is nothing to take the min or max of: give a default")
        return default
    return best


def _sorted(
    items: Iterable[Any], key: Callable[[Any], Any] = _same, reverse: bool = False
) -> list[Any]:
    """An insertion sort, which is stable, and quick for the short lists that rules have."""
    result: list[Any] = []
    for item in items:
        rank = key(item)
        index = len(result)
        result.append(item)
        while index > 0 and _goes_before(rank, key(result[index - 1]), reverse):
            result[index] = result[index - 1]
            index -= 1
        result[index] = item
    return result


def _reversed(items: Iterable[Any]) -> Iterable[Any]:
    listed = list(items)
    return (listed[index] for index in range(len(listed) - 1, -1, -1))


def _zip(one: Iterable[Any], other: Iterable[Any]) -> Iterable[tuple[Any, Any]]:
    first = list(one)
    second = list(other)
    return ((first[index], second[index]) for index in range(min(len(first), len(second))))


def _map(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterable[Any]:
    return (function(item) for item in items)


def _filter(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterable[Any]:
    return (item for item in items if function(item))


FUNCTIONS: dict[object, Callable[..., object]] = {
    any: _any,
    all: _all,
    sum: _sum,
    abs: _abs,
    divmod: _divmod,
    int: _int,
    bool: _bool,
    set: _set,
    frozenset: _set,
    list: _list,
    next: _next,
    sorted: _sorted,
    reversed: _reversed,
    zip: _zip,
    map: _map,
    filter: _filter,
}

# Comparisons.


def is_among(wanted: Any, items: Iterable[Any]) -> bool:
    """`wanted in items` for a generator, which must stop at the first match."""
    return any(item == wanted for item in items)


def are_equal(one: list[Any], other: list[Any]) -> bool:
    """`one == other` for two lists."""
    if len(one) != len(other):
        return False
    return all(one[index] == other[index] for index in range(len(one)))


def difference_of(one: list[int], other: list[int]) -> int:
    """A number that is negative if `one < other`, 0 if the lists are equal, or else positive."""
    for index in range(min(len(one), len(other))):
        if one[index] != other[index]:
            return one[index] - other[index]
    return len(one) - len(other)


# Methods.


def get(table: Mapping[Any, Any], key: Any, default: Any = None) -> Any:
    """A dictionary's `get`."""
    return table[key] if key in table else default  # noqa: SIM401


def _extend(items: list[Any], more: Iterable[Any]) -> None:
    items += more


def _count(items: list[Any], wanted: Any) -> int:
    return sum(item == wanted for item in items)


def _sort(items: list[Any], key: Callable[[Any], Any] = _same, reverse: bool = False) -> None:
    for index, item in enumerate(sorted(items, key=key, reverse=reverse)):
        items[index] = item


def _removed(cells: Set[int], cell: int) -> Set[int]:
    if cell not in cells:
        raise KeyError(f"the set does not hold {cell}")
    return cells - {cell}


LIST_METHODS: dict[str, Callable[..., object]] = {"extend": _extend, "count": _count, "sort": _sort}
SET_METHODS: dict[str, Callable[..., object]] = {
    "union": lambda cells, others: cells | set(others),
    "intersection": lambda cells, others: cells & set(others),
    "difference": lambda cells, others: cells - set(others),
    "isdisjoint": lambda cells, others: not cells & set(others),
    "issubset": lambda cells, others: cells <= set(others),
    "issuperset": lambda cells, others: cells >= set(others),
    "copy": _same,
}
SET_CHANGES: dict[str, Callable[..., object]] = {
    "add": lambda cells, cell: cells | {cell},
    # `discard` takes any value, and `{cell}` would fail for one that no set can hold.
    "discard": lambda cells, cell: cells - {cell} if cell in cells else cells,
    "remove": _removed,
    "update": SET_METHODS["union"],
}
"""The methods that change a set in place. Each function here returns the set after the change."""
