"""The kinds of value that an expression can have while it is being translated.

A `Known` value is a Python object that the translator holds. Every other kind holds LLVM values,
which stand for whatever the compiled code will compute when it runs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

IRValue: TypeAlias = Any
"""One of llvmlite's values, such as a 64-bit word, a one-bit flag or a pointer."""

NONE = -(1 << 63)
"""None as a machine word. Each string is one of the words just above it."""
LARGEST = 1 << 61
"""Numbers stay below this, so that a sum cannot overflow or be taken for a string."""
FIRST_STRING = NONE + 1


class Untranslatable(Exception):
    """Code that cannot be compiled. The message says what to write instead."""


class Symbols:
    """Gives each string of the rules a machine word. The `first` strings get the lowest words."""

    def __init__(self, first: Sequence[str]) -> None:
        self.texts = list(first)

    def encode(self, value: object) -> int:
        """The machine word for a number, a bool, None or a string."""
        if isinstance(value, str):
            if value not in self.texts:
                self.texts.append(value)
            return FIRST_STRING + self.texts.index(value)
        if value is None:
            return NONE
        if isinstance(value, int) and abs(value) < LARGEST:
            return int(value)
        raise Untranslatable("a number in the rules is whole, and has at most 18 digits")

    def decode(self, word: int) -> int | str | None:
        """The inverse of `encode`."""
        if word == NONE:
            return None
        index = word - FIRST_STRING
        return self.texts[index] if index < len(self.texts) else word


@dataclass(frozen=True)
class Known:
    """A Python object that is the same in every position, such as an option or a function."""

    value: Any


@dataclass(frozen=True)
class Scalar:
    """One machine word, which holds a number, a bool, None or a string."""

    word: IRValue


@dataclass(frozen=True)
class SetValue:
    """A set, as one wide integer with a bit for each cell and then for each of the game's words."""

    bits: IRValue


class ListReader(NamedTuple):
    """Where a loop keeps its own pointers to the length and the items of the list that it reads."""

    length: IRValue
    data: IRValue


@dataclass
class ListValue:
    """A list, as pointers to its length and to its items.

    `[]` does not say what it will hold, so `kind` and `data` are None until an item is used.
    """

    length: IRValue
    kind: type[Scalar | SetValue] | None = None
    data: IRValue = None
    is_remembered: bool = False
    """Whether the list lies in the position, where it cannot change its length."""
    waiting_for_kind: list[Callable[[], None]] = field(default_factory=list)
    """Functions that emit the earlier copies of this list, once its kind is known."""
    readers: list[ListReader] = field(default_factory=list)
    """The loops over this list whose bodies are being translated."""


@dataclass(frozen=True)
class TupleValue:
    """A tuple, of which at least one member is not known."""

    members: tuple["Value", ...]


@dataclass(frozen=True)
class RangeValue:
    """A range. Its stride is always a constant."""

    start: IRValue
    stop: IRValue
    stride: int


@dataclass(frozen=True)
class GeneratorValue:
    """A generator. No code exists for it until `run` emits its loop around a loop body."""

    run: Callable[["LoopBody"], None]


Value: TypeAlias = Known | Scalar | SetValue | ListValue | TupleValue | RangeValue | GeneratorValue
LoopBody: TypeAlias = Callable[[Value], None]
"""Emits the code that deals with one item of a loop."""

_DESCRIPTIONS = {
    Scalar: "a single value",
    SetValue: "a set",
    ListValue: "a list",
    TupleValue: "a tuple",
    RangeValue: "a range",
    GeneratorValue: "a generator",
}


def is_known(value: Value, python_type: Any) -> bool:
    """Whether the value is known, and is an instance of this type."""
    return isinstance(value, Known) and isinstance(value.value, python_type)


def is_scalar(value: Value) -> bool:
    """Whether the value fits one machine word."""
    return isinstance(value, Scalar) or is_known(value, int | str | None)


def is_set(value: Value) -> bool:
    """Whether the value is a set, known or not."""
    return isinstance(value, SetValue) or is_known(value, set | frozenset)


def members_of(value: Value) -> Sequence[Value] | None:
    """The members of a tuple or of a known list, or None for any other value."""
    if isinstance(value, Known) and isinstance(value.value, tuple | list):
        return [Known(member) for member in value.value]
    return value.members if isinstance(value, TupleValue) else None


def describe(value: Value) -> str:
    """What a message calls the value, such as `a set`."""
    if not isinstance(value, Known):
        return _DESCRIPTIONS[type(value)]
    if is_set(value):
        return _DESCRIPTIONS[SetValue]
    if isinstance(value.value, str | None):
        return repr(value.value)
    if callable(value.value):
        return "a function (is its call missing?)"
    if is_scalar(value):
        return _DESCRIPTIONS[Scalar]
    type_name = type(value.value).__name__
    article = "an" if type_name[0] in "aeiou" else "a"
    return f"{article} {type_name}"
