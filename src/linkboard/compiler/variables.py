"""Variables: room on the stack for a value that depends on which way the code has gone.

Besides the designer's own variables, the translator makes one wherever branches join with a
result, as they do in `a if test else b` and after a function with several `return` statements.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from linkboard.compiler import lists
from linkboard.compiler.emitter import WORD, Emitter
from linkboard.compiler.values import (
    ListValue,
    Scalar,
    SetValue,
    TupleValue,
    Untranslatable,
    Value,
    describe,
    is_known,
    is_scalar,
    is_set,
    members_of,
)


class Variable(ABC):
    """Holds values of one kind. `variable_for` makes the right one for a first value."""

    _advice = "Keep to one kind"

    def __init__(self, emit: Emitter, description: str) -> None:
        self._emit = emit
        self._description = description

    @abstractmethod
    def accepts(self, value: Value) -> bool:
        """Whether the value is of this variable's kind."""

    @abstractmethod
    def load(self) -> Value:
        """The value that the variable holds at this point of the code."""

    def store(self, value: Value, name: str) -> None:
        """Keep a value. `name` is what a message calls this variable."""
        if not self.accepts(value):
            raise Untranslatable(
                f"{name} is {self._description} in one place, and {describe(value)} here. "
                f"{self._advice}"
            )
        self._write(value, name)

    @abstractmethod
    def _write(self, value: Value, name: str) -> None:
        """Keep a value that the variable accepts."""


class _ScalarVariable(Variable):
    def __init__(self, emit: Emitter) -> None:
        super().__init__(emit, "a single value")
        self._pointer = emit.allocate(WORD)

    def accepts(self, value: Value) -> bool:
        return is_scalar(value)

    def load(self) -> Value:
        return Scalar(self._emit.builder.load(self._pointer))

    def _write(self, value: Value, name: str) -> None:
        self._emit.builder.store(self._emit.word(value), self._pointer)


class _SetVariable(Variable):
    _advice = "Write set() for no cells"

    def __init__(self, emit: Emitter) -> None:
        super().__init__(emit, "a set")
        self._pointer = emit.allocate(emit.set_type)

    def accepts(self, value: Value) -> bool:
        return is_set(value)

    def load(self) -> Value:
        return SetValue(self._emit.builder.load(self._pointer))

    def _write(self, value: Value, name: str) -> None:
        self._emit.builder.store(self._emit.bits(value), self._pointer)


class _ListVariable(Variable):
    """Storing copies a list. Loading does not, so `append` changes the variable's own list."""

    def __init__(self, emit: Emitter) -> None:
        super().__init__(emit, "a list")
        self._items = ListValue(emit.allocate(WORD))

    def accepts(self, value: Value) -> bool:
        return isinstance(value, ListValue)

    def load(self) -> Value:
        return self._items

    def _write(self, value: Value, name: str) -> None:
        assert isinstance(value, ListValue)
        lists.detach_readers(self._emit, self._items)
        lists.copy(self._emit, value, self._items)


class _TupleVariable(Variable):
    def __init__(self, emit: Emitter, members: Sequence[Value], description: str) -> None:
        super().__init__(emit, description)
        self._parts = [variable_for(emit, member) for member in members]

    def accepts(self, value: Value) -> bool:
        members = members_of(value)
        if members is None or len(members) != len(self._parts):
            return False
        return all(part.accepts(member) for part, member in zip(self._parts, members, strict=True))

    def load(self) -> Value:
        return TupleValue(tuple(part.load() for part in self._parts))

    def _write(self, value: Value, name: str) -> None:
        members = members_of(value)
        assert members is not None
        for part, member in zip(self._parts, members, strict=True):
            part.store(member, name)


def variable_for(emit: Emitter, first: Value) -> Variable:
    """A new variable of the same kind as a value. The caller still has to store that value."""
    if isinstance(first, ListValue):
        return _ListVariable(emit)
    members = members_of(first)
    if members is not None:
        return _TupleVariable(emit, members, describe(first))
    if is_set(first):
        return _SetVariable(emit)
    if is_scalar(first) or is_known(first, float):
        # This refuses a fraction, with better advice than the message below.
        emit.word(first)
        return _ScalarVariable(emit)
    raise Untranslatable(f"{describe(first)} cannot be kept: use it where it is made")
