"""What an expression stands for while it is being translated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

NONE = -(1 << 63)
"""None as a machine word. Each string is one of the words just above it."""
LARGEST = 1 << 61
"""Numbers stay below this, so that a sum cannot overflow or be taken for a string."""


class Untranslatable(Exception):
    """Code that cannot be compiled. The message says what to write instead."""


class Symbols:
    """The strings that rules use, each as a machine word."""

    def __init__(self, first: Sequence[str]) -> None:
        self.texts = list(first)

    def encode(self, value: object) -> int:
        """A number, a truth, None or a string as a word."""
        if isinstance(value, str):
            if value not in self.texts:
                self.texts.append(value)
            return NONE + 1 + self.texts.index(value)
        if value is None:
            return NONE
        if isinstance(value, int) and abs(value) < LARGEST:
            return int(value)
        raise Untranslatable("a number in the rules is whole, and has at most 18 digits")

    def decode(self, word: int) -> int | str | None:
        """The inverse of `encode`."""
        if word == NONE:
            return None
        return self.texts[word - NONE - 1] if word - NONE <= len(self.texts) else word


@dataclass(frozen=True)
class Known:
    """A Python object that is the same in every position."""

    value: Any


@dataclass(frozen=True)
class Scalar:
    """One machine word: a number, a truth, None or a string."""

    word: Any


@dataclass(frozen=True)
class Bits:
    """A set, as one wide integer with a bit for each cell and then for each of the game's words."""

    bits: Any


@dataclass
class Items:
    """A list on the stack. `data` and the `kind` of its items wait for the first one."""

    length: Any
    kind: type[Scalar | Bits] | None = None
    data: Any = None
    is_remembered: bool = False
    """It lies in the position, and so cannot change its length."""


@dataclass(frozen=True)
class Several:
    """A tuple."""

    members: tuple["Value", ...]


@dataclass(frozen=True)
class Span:
    """A range."""

    start: Any
    stop: Any
    stride: int


@dataclass(frozen=True)
class Stream:
    """A generator expression. `run` emits its loop around whatever is done with each item."""

    run: Callable[["Consumer"], None]


Value: TypeAlias = Known | Scalar | Bits | Items | Several | Span | Stream
Consumer: TypeAlias = Callable[[Value], None]


def is_scalar(value: Value) -> bool:
    """Whether it fits one machine word."""
    is_plain = isinstance(value, Known) and isinstance(value.value, int | str | None)
    return is_plain or isinstance(value, Scalar)


def is_set(value: Value) -> bool:
    """Whether it is a set."""
    is_plain = isinstance(value, Known) and isinstance(value.value, set | frozenset)
    return is_plain or isinstance(value, Bits)


def members_of(value: Value) -> Sequence[Value] | None:
    """The members of a tuple, or of a constant list."""
    if isinstance(value, Known) and isinstance(value.value, tuple | list):
        return [Known(member) for member in value.value]
    return value.members if isinstance(value, Several) else None


def describe(value: Value) -> str:
    """Such as `a set`, for a message."""
    if isinstance(value, Known) and not is_set(value):
        if isinstance(value.value, str | None):
            return repr(value.value)
        if callable(value.value):
            return "a function (is its call missing?)"
        kind = type(value.value).__name__
        return "a single value" if is_scalar(value) else f"a{'n' * (kind[0] in 'aeiou')} {kind}"
    kinds = {Scalar: "a single value", Items: "a list", Several: "a tuple", Span: "a range"}
    return "a set" if is_set(value) else kinds.get(type(value), "a generator")
