"""Python's own functions and methods, written in the part of Python that compiles."""

from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

_NO_DEFAULT = ()


def _same(item: Any) -> Any:
    return item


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


def extreme(
    is_highest: bool,
    items: Iterable[Any],
    key: Callable[[Any], Any] = _same,
    default: Any = _NO_DEFAULT,
) -> Any:
    """`max` or `min`."""
    is_first = True
    for item in items:
        if is_first:
            best, is_first = item, False
        elif key(item) > key(best) if is_highest else key(item) < key(best):
            best = item
    if is_first:
        if default is _NO_DEFAULT:
            raise ValueError("there is nothing to take the min or max of: give a default")
        return default
    return best


def _sorted(
    items: Iterable[Any], key: Callable[[Any], Any] = _same, reverse: bool = False
) -> list[Any]:
    result: list[Any] = []
    for item in items:
        at = len(result)
        result.append(item)
        while at and key(item if not reverse else result[at - 1]) < key(
            result[at - 1] if not reverse else item
        ):
            result[at] = result[at - 1]
            at -= 1
        result[at] = item
    return result


def _sort(items: list[Any], key: Callable[[Any], Any] = _same, reverse: bool = False) -> None:
    for index, item in enumerate(sorted(items, key=key, reverse=reverse)):
        items[index] = item


def _reversed(items: Iterable[Any]) -> Iterable[Any]:
    listed = list(items)
    return (listed[index] for index in range(len(listed) - 1, -1, -1))


def _zip(one: Iterable[Any], other: Iterable[Any]) -> Iterable[tuple[Any, Any]]:
    first, second = list(one), list(other)
    return ((first[index], second[index]) for index in range(min(len(first), len(second))))


def _map(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterable[Any]:
    return (function(item) for item in items)


def _filter(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterable[Any]:
    return (item for item in items if function(item))


def get(table: Mapping[Any, Any], key: Any, default: Any = None) -> Any:
    """A dictionary's `get`."""
    return table[key] if key in table else default  # noqa: SIM401


def difference_of(one: list[int], other: list[int]) -> int:
    """A number with the sign of the comparison of two lists, item by item."""
    for index in range(min(len(one), len(other))):
        if one[index] != other[index]:
            return one[index] - other[index]
    return len(one) - len(other)


def _extend(items: list[Any], more: Iterable[Any]) -> None:
    for item in more:
        items.append(item)  # noqa: PERF402, RUF100


def _count(items: list[Any], wanted: Any) -> int:
    return sum(item == wanted for item in items)


def _removed(cells: Set[int], cell: int) -> Set[int]:
    if cell not in cells:
        raise KeyError(f"the set does not hold {cell}")
    return cells - {cell}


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
    "discard": lambda cells, cell: cells - {cell},
    "remove": _removed,
    "update": SET_METHODS["union"],
}
"""Each gives the set as the method of that name leaves it."""
