"""A designer's rules as one function that the engine can call, compiled or not."""

import copy
import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from linkboard.compiler import designed_state, machine_code, source
from linkboard.compiler.calls import Translator
from linkboard.compiler.definition import Definition
from linkboard.compiler.emitter import CULPRIT, Emitter, stray_member
from linkboard.compiler.expressions import Field
from linkboard.compiler.values import Known, Scalar, Symbols, Untranslatable, Value
from linkboard.rules import Rules, _helpers

_ADVANCE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_int64] * 2)
_WORD_MASK = (1 << 64) - 1
_COMMON_FIELDS = {
    "_mover": Field(designed_state.MOVER, False),
    "_result": Field(designed_state.RESULT, False),
    "_reason": Field(designed_state.REASON, False),
    "_keeps_turn": Field(designed_state.KEEPS_TURN, False),
    "_may_change": Field(designed_state.MAY_CHANGE, False),
    "_first": Field(designed_state.STONES, True),
    "_second": Field(designed_state.STONES + designed_state.SET_WORDS, True),
    "_legal": Field(designed_state.LEGAL, True),
    "_winning": Field(designed_state.WINNING, True),
}

_callbacks: list[Any] = []
"""Never emptied: a state holds a bare address, and nothing says when the last one has gone."""


def _address_for(function: Callable[[Any, int, int], int]) -> int:
    _callbacks.append(_ADVANCE(function))
    return ctypes.cast(_callbacks[-1], ctypes.c_void_p).value or 0


def symbols_of(definition: Definition) -> list[str]:
    """The strings whose codes are fixed: a reason's is its place here, and words come first."""
    return ["draw", "limit", *definition.kind.words, *definition.strings]


def set_in(slots: Any, first: int) -> list[int]:
    """The bits of the set that starts at a slot."""
    words = range(designed_state.SET_WORDS)
    bits = sum((int(slots[first + index]) & _WORD_MASK) << 64 * index for index in words)
    return [bit for bit in range(bits.bit_length()) if bits >> bit & 1]


class Program(ABC):
    """`advance` and `explain` are the addresses that `DesignedState` wants."""

    def __init__(self, definition: Definition, rules: Rules) -> None:
        self._definition, self._rules = definition, rules
        self.symbols = Symbols(symbols_of(definition))
        self.remembered: dict[str, Field] = {}
        self.slots_used = designed_state.REMEMBERED
        for name, value in definition.remembered.items():
            length = len(value) if isinstance(value, list) else 0
            field = Field(self.slots_used, isinstance(value, set | frozenset), length)
            self.remembered[name] = field
            self.slots_used += designed_state.SET_WORDS if field.is_set else length or 1
        self._fields = _COMMON_FIELDS | self.remembered
        self._members: Sequence[Any] = [*rules._board.named.values(), *rules.words]
        self.advance, self.explain = self._build(), _address_for(self._explain)

    def fill_in_first_values(self, slots: Any) -> None:
        """Make zeroed slots the position before `begin`."""
        slots[designed_state.REASON] = self.symbols.encode("draw")
        for name, field in self.remembered.items():
            if not field.is_set:
                self._store_singles(slots, name, self._definition.remembered[name])

    def _store_singles(self, slots: Any, name: str, value: Any) -> None:
        slot, _, length = self._fields[name]
        singles = list(value) if length else [value]
        assert len(singles) == (length or 1), f"{name} must keep its length"
        for index, single in enumerate(singles):
            assert isinstance(single, int | str | None), f"{name} must keep to its first kind"
            slots[slot + index] = self.symbols.encode(single)

    def rules_at(self, slots: Any) -> Rules:
        """A position as the designer's own object, for plain Python to run on."""
        rules = copy.copy(self._rules)
        for name, (slot, is_set, length) in self._fields.items():
            if is_set:
                setattr(rules, name, frozenset(self._members[at] for at in set_in(slots, slot)))
            else:
                singles = [self.symbols.decode(int(slots[slot + at])) for at in range(length or 1)]
                setattr(rules, name, singles if length else singles[0])
        return rules

    @abstractmethod
    def _build(self) -> int:
        """The address of the function."""

    def _explain(self, slots: Any, fault: int, _step: int) -> int:
        """Hand `designed.fail_with` the error for a fault, unless it has one."""
        return 0


class Compiled(Program):
    """The rules as machine code."""

    def _build(self) -> int:
        definition, rules = self._definition, self._rules
        emit = Emitter(len(rules._board.cells), definition.kind.words, self.symbols)
        arguments: list[Value] = [Known(rules), *map(Scalar, emit.function.args[1:])]
        translator = Translator(emit, rules, self._fields, definition.texts)
        try:
            translator.call(None, Known(_helpers.advance), arguments, {})
        except Untranslatable as error:
            raise source.mistake(emit.line, str(error), definition.info.name) from None
        except RecursionError:
            message = "this is nested too deeply to compile"
            raise source.mistake(emit.line, message, definition.info.name) from None
        self._faults = emit.faults
        return machine_code.address_of(emit.finish())

    def _explain(self, slots: Any, fault: int, _step: int) -> int:
        line, message = self._faults[fault - 1]
        message = message.replace("{}", repr(self.symbols.decode(slots[CULPRIT])))
        designed_state.fail_with(source.mistake(line, message, self._definition.info.name))
        return 0


class Uncompiled(Program):
    """The rules as the Python that they are, called back for each step."""

    def _build(self) -> int:
        self._bits = {member: bit for bit, member in enumerate(self._members)}
        return _address_for(self._advance)

    def _advance(self, slots: Any, task: int, step: int) -> int:
        definition = self._definition
        try:
            rules = self.rules_at(slots)
            before = dict(vars(rules))
            named = self._members[step] if step >= 0 else str(self.symbols.decode(step))
            _helpers.advance(rules, task, named)
            for name, value in vars(rules).items():
                self._store(slots, name, value, before)
        except Exception as error:
            mistake = source.mistake_behind(error, definition.texts, definition.info.name)
            mistake.__cause__ = error
            designed_state.fail_with(mistake)
        except BaseException as stop:
            # ctypes would swallow it, and with it Ctrl-C.
            designed_state.fail_with(stop)
        else:
            return 0
        return 1

    def _store(self, slots: Any, name: str, value: Any, before: dict[str, object]) -> None:
        field = self._fields.get(name)
        if field is None:
            is_same = name in before and before[name] is value
            assert is_same, f"to remember {name}, give it a first value in the class"
        elif not field.is_set:
            self._store_singles(slots, name, value)
        else:
            bits = self._bits_of(value)
            for index in range(designed_state.SET_WORDS):
                slots[field.slot + index] = bits >> 64 * index & _WORD_MASK

    def _bits_of(self, members: Iterable[object]) -> int:
        for member in members:
            assert member in self._bits, stray_member(repr(member))
        return sum(1 << self._bits[member] for member in members)
