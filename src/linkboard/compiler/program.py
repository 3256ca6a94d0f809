"""A designer's rules as one function that the engine can call, compiled or not.

The function works on a position's `slots`, an array of machine words. `designed_state` lays out
the first of them, and the attributes that the rules remember come after those.
"""

import contextlib
import copy
import ctypes
import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from linkboard.compiler import designed_state, machine_code, source
from linkboard.compiler.alternatives import stray_member
from linkboard.compiler.calls import Translator
from linkboard.compiler.definition import Definition
from linkboard.compiler.emitter import CULPRIT, WORD_BITS, Emitter
from linkboard.compiler.scopes import Field
from linkboard.compiler.values import Known, Scalar, Symbols, Untranslatable
from linkboard.core.errors import BadRules
from linkboard.rules import Limit, Repetition, Rules, _helpers

_Setting = TypeVar("_Setting")

_C_WORD = ctypes.c_int64
_C_FUNCTION = ctypes.CFUNCTYPE(_C_WORD, ctypes.POINTER(_C_WORD), _C_WORD, _C_WORD)
_WORD_MASK = (1 << WORD_BITS) - 1

# The private attributes of `Rules` that are part of every game's position.
_COMMON_FIELDS = {
    "_mover": Field(designed_state.MOVER),
    "_result": Field(designed_state.RESULT),
    "_reason": Field(designed_state.REASON),
    "_keeps_turn": Field(designed_state.KEEPS_TURN),
    "_may_change": Field(designed_state.MAY_CHANGE),
    "_first": Field(designed_state.STONES, is_set=True),
    "_second": Field(designed_state.STONES + designed_state.SET_WORDS, is_set=True),
    "_legal": Field(designed_state.LEGAL, is_set=True),
    "_winning": Field(designed_state.WINNING, is_set=True),
}

_callbacks: list[Any] = []
"""Keeps every callback alive. A state holds only its address, so we never know it is unused."""


def _address_for(function: Callable[[Any, int, int], int]) -> int:
    """An address at which compiled code can call a Python function."""
    callback = _C_FUNCTION(function)
    _callbacks.append(callback)
    return ctypes.cast(callback, ctypes.c_void_p).value or 0


def symbols_of(definition: Definition) -> list[str]:
    """The strings whose codes other modules rely on. A reason's number is its index here."""
    return ["draw", "limit", *definition.kind.words, *definition.strings]


def _setting_of(rules: Rules, kind: type[_Setting]) -> _Setting | None:
    """The attribute of this kind, whatever it is called. The class or `board` may set it."""
    values = (inspect.getattr_static(rules, name) for name in dir(rules))
    return next((value for value in values if isinstance(value, kind)), None)


class Program(ABC):
    """The rules for one set of options.

    `DesignedState` calls two addresses. `advance` carries out a task, such as playing a step, and
    returns 0 or the number of a fault. `explain` turns that number into an error.
    """

    def __init__(self, definition: Definition, rules: Rules) -> None:
        self.definition = definition
        self._rules = rules
        self.limit = _setting_of(rules, Limit)
        self.repetition = _setting_of(rules, Repetition)
        self.symbols = Symbols(symbols_of(definition))
        self._members: list[Any] = [*rules._board.in_order, *rules.words]
        """The cell or word that each bit of a set stands for."""
        self.set_words = math.ceil(len(self._members) / WORD_BITS)
        self.remembered: dict[str, Field] = {}
        self.slots_used = designed_state.REMEMBERED
        for name, first_value in definition.remembered.items():
            self.remembered[name] = self._add_field(first_value)
        self._fields = _COMMON_FIELDS | self.remembered
        self.advance = self._build()
        self.explain = _address_for(self._explain)

    def _add_field(self, first_value: object) -> Field:
        slot = self.slots_used
        if isinstance(first_value, set | frozenset):
            self.slots_used += self.set_words
            return Field(slot, is_set=True)
        if isinstance(first_value, list):
            self.slots_used += len(first_value)
            return Field(slot, length=len(first_value))
        self.slots_used += 1
        return Field(slot)

    def fill_in_first_values(self, slots: Any) -> None:
        """Turn slots that are all zero into the position before `begin`."""
        slots[designed_state.REASON] = self.symbols.encode("draw")
        for name, field in self.remembered.items():
            if not field.is_set:
                self._store_scalars(slots, name, self.definition.remembered[name])

    def _store_scalars(self, slots: Any, name: str, value: Any) -> None:
        """Store an attribute that is a single value, or a list of them."""
        field = self._fields[name]
        scalars = [value]
        if field.length:
            scalars = list(value)
            assert len(scalars) == field.length, f"{name} must keep its length"
        for index, scalar in enumerate(scalars):
            assert isinstance(scalar, int | str | None), f"{name} must keep to its first kind"
            slots[field.slot + index] = self.symbols.encode(scalar)

    def set_in(self, slots: Any, first: int) -> list[Any]:
        """The cells and words of the set that starts at the slot `first`."""
        bits = 0
        for index in range(self.set_words):
            unsigned = int(slots[first + index]) & _WORD_MASK
            bits |= unsigned << (WORD_BITS * index)
        return [self._members[bit] for bit in range(bits.bit_length()) if (bits >> bit) & 1]

    def _load(self, slots: Any, field: Field) -> object:
        if field.is_set:
            return frozenset(self.set_in(slots, field.slot))
        if field.length:
            own_slots = range(field.slot, field.slot + field.length)
            return [self.symbols.decode(int(slots[slot])) for slot in own_slots]
        return self.symbols.decode(int(slots[field.slot]))

    def rules_at(self, slots: Any) -> Rules:
        """A position as an instance of the designer's class, for plain Python to run on."""
        rules = copy.copy(self._rules)
        for name, field in self._fields.items():
            setattr(rules, name, self._load(slots, field))
        return rules

    @contextlib.contextmanager
    def running_at(self, slots: Any) -> Iterator[Rules]:
        """The same, for a method that is never compiled. Any error there shows the file's line."""
        with source.running(self.definition.texts, self.definition.info.name):
            yield self.rules_at(slots)

    @abstractmethod
    def _build(self) -> int:
        """Make the function `advance`, and return its address."""

    @abstractmethod
    def _explain(self, slots: Any, fault: int, _unused: int) -> int:
        """See that `designed_state.fail_with` has been given the error for a fault. Returns 0."""


class Compiled(Program):
    """The rules as machine code."""

    def _build(self) -> int:
        rules = self._rules
        emit = Emitter(len(rules._board.cells), self.definition.kind.words, self.symbols)
        translator = Translator(emit, rules, self._fields, self.definition.texts)
        try:
            translator.translate(
                _helpers.advance, [Known(rules), Scalar(emit.task), Scalar(emit.step)]
            )
        except Untranslatable as error:
            raise self._mistake(emit.line, str(error)) from None
        except RecursionError:
            raise self._mistake(emit.line, "this is nested too deeply to compile") from None
        self._faults = emit.faults
        return machine_code.address_of(emit.finish())

    def _mistake(self, line: source.Line | None, message: str) -> BadRules:
        return source.mistake(line, message, self.definition.info.name)

    def _explain(self, slots: Any, fault: int, _unused: int) -> int:
        line, message = self._faults[fault - 1]
        culprit = self.symbols.decode(slots[CULPRIT])
        designed_state.fail_with(self._mistake(line, message.replace("{}", repr(culprit))))
        return 0


class Uncompiled(Program):
    """The rules as plain Python, which the engine calls back for each step."""

    def _build(self) -> int:
        self._bit_of = {member: bit for bit, member in enumerate(self._members)}
        return _address_for(self._advance)

    def _step_for(self, task: int, code: int) -> object:
        """A step as plain Python takes it: a cell, a word, or the code of a move."""
        if task == _helpers.MOVE:
            return code
        return self._members[code] if code >= 0 else self.symbols.decode(code)

    def _advance(self, slots: Any, task: int, step: int) -> int:
        definition = self.definition
        try:
            rules = self.rules_at(slots)
            before = dict(vars(rules))
            _helpers.advance(rules, task, self._step_for(task, step))
            for name, value in vars(rules).items():
                self._store(slots, name, value, before)
        except Exception as error:
            mistake = source.mistake_behind(error, definition.texts, definition.info.name)
            mistake.__cause__ = error
            designed_state.fail_with(mistake)
        except BaseException as stop:
            # ctypes swallows whatever a callback raises, and would lose a Ctrl-C.
            designed_state.fail_with(stop)
        else:
            return 0
        return 1

    def _explain(self, slots: Any, fault: int, _unused: int) -> int:
        # `_advance` has handed over its error already.
        return 0

    def _store(self, slots: Any, name: str, value: Any, before: Mapping[str, object]) -> None:
        field = self._fields.get(name)
        if field is None:
            is_unchanged = name in before and before[name] is value
            assert is_unchanged, f"to remember {name}, give it a first value in the class"
        elif field.is_set:
            bits = self._bits_of(value)
            for index in range(self.set_words):
                slots[field.slot + index] = (bits >> (WORD_BITS * index)) & _WORD_MASK
        else:
            self._store_scalars(slots, name, value)

    def _bits_of(self, members: Iterable[object]) -> int:
        bits = 0
        for member in members:
            assert member in self._bit_of, stray_member(repr(member))
            bits |= 1 << self._bit_of[member]
        return bits
