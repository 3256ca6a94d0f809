"""NumPy record types written as annotated classes, so that mypy checks compiled code too.

Such a class is called a struct. It is never instantiated: `allocate` makes an array of records
with its fields, and compiled code reads and writes those as attributes.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar, cast, get_args

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

# No name in Python can end in this, so no declared field is taken for a marker.
_MARKER_SUFFIX = "@"

I8: TypeAlias = Annotated[int, "i1"]
I16: TypeAlias = Annotated[int, "i2"]
I32: TypeAlias = Annotated[int, "i4"]
I64: TypeAlias = Annotated[int, "i8"]
F64: TypeAlias = Annotated[float, "f8"]
Flag: TypeAlias = Annotated[bool, "?"]

Array: TypeAlias = NDArray[Any]
"""An array. As a field: `Annotated[Array, "i2", 19, 19]`, the item type and then the shape."""


class Records(list[T]):
    """How mypy sees an array of records. At run time it is a NumPy array."""


class Marked:
    """A struct in which the fields of each class are followed by a marker, named after the class.

    Numba tells record types apart by their fields alone, so without markers two games could share
    rules. Hooks find a game's implementation by them. A marker is a 64-bit word, so it also pads
    its class, which makes a base's record a prefix of its subclass's.
    """


def _field(name: str, hint: Any) -> tuple[Any, ...]:
    """A field as `np.dtype` takes it. The hint is a struct, or `Annotated` with item and shape."""
    if hasattr(np.record, name):
        raise TypeError(f"{name} cannot be a field: Python would read NumPy's attribute instead")
    if isinstance(hint, type):
        return name, dtype_of(hint)
    _type_for_mypy, item, *shape = get_args(hint)
    if isinstance(item, type):
        return name, dtype_of(item), tuple(shape)
    if np.dtype(item).kind == "u":
        raise TypeError(f"{name} is unsigned: mixed with signed values, Numba would give floats")
    return name, item, tuple(shape)


def marker_of(struct: type) -> str:
    """A field name that only this struct has."""
    return f"{struct.__module__}.{struct.__qualname__}{_MARKER_SUFFIX}"


def is_marker(field: str) -> bool:
    """Whether a field's name came from `marker_of`."""
    return field.endswith(_MARKER_SUFFIX)


def class_in(marker: str) -> str:
    """The full name of the struct that a marker stands for."""
    return marker.removesuffix(_MARKER_SUFFIX)


def _dtype_of(struct: type) -> np.dtype[np.void]:
    """The record type of a class: the fields of its bases, last base first, then its own.

    A class may declare an array of a base's again, to shorten it. It keeps its place in the order.
    """
    fields: dict[str, tuple[Any, ...]] = {}
    for base in reversed(struct.__mro__):
        hints = inspect.get_annotations(base)
        fields |= {name: _field(name, hint) for name, hint in hints.items()}
        if issubclass(base, Marked) and base is not Marked:
            fields[marker_of(base)] = marker_of(base), "i8"
    return np.dtype((np.record, list(fields.values())), align=True)


dtype_of: Callable[[type], np.dtype[np.void]] = functools.cache(_dtype_of)


def allocate(struct: type[T], count: int = 1) -> Records[T]:
    """Zeroed records. Entry points take such arrays: a bare record is slower to pass."""
    return cast(Records[T], np.zeros(count, dtype_of(struct)))


def uninitialized(struct: type[T], count: int = 1) -> Records[T]:
    """Records with anything in them, for work space that is written before it is read."""
    return cast(Records[T], np.empty(count, dtype_of(struct)))


def as_array(records: Records[Any]) -> Array:
    """The same records, typed as the NumPy array that they are."""
    return cast(Array, records)


def duplicate(records: Records[T]) -> Records[T]:
    """A copy made as one block, where NumPy would copy field by field."""
    array = as_array(records)
    return cast(Records[T], np.frombuffer(array.view(np.uint8).copy(), array.dtype))
