"""Writing one function of LLVM IR: its branches, loops, variables and checks."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from llvmlite import ir

from linkboard.compiler.source import Line
from linkboard.compiler.values import (
    LARGEST,
    NONE,
    Bits,
    Items,
    Known,
    Scalar,
    Several,
    Symbols,
    Untranslatable,
    Value,
    describe,
    is_scalar,
    is_set,
    members_of,
)

WORD, FLAG = ir.IntType(64), ir.IntType(1)
MOST_ROUNDS = 10_000_000
MOST_ITEMS = 512
CULPRIT = 0
"""The slot in which a failed check leaves the value that failed it."""

# A thread on macOS has 512 kB of stack.
_MOST_STACK_BYTES = 300_000
# Gonnect has a thousand. This many take some ten seconds to compile.
_MOST_BLOCKS = 40_000


class Fault(NamedTuple):
    """A check that can fail. `{}` in the message stands for the value that failed it."""

    line: Line | None
    message: str


@dataclass
class Loop:
    """Where `continue` and `break` go."""

    again: Any
    done: Any


class Emitter:
    """`advance(slots, task, step)`, which returns 0, or else the number from 1 of its fault."""

    def __init__(self, cell_count: int, words: Sequence[str], symbols: Symbols) -> None:
        self.cell_count, self.words, self.symbols = cell_count, words, symbols
        self.width = (cell_count + len(words) + 63) // 64
        self.set_type = ir.IntType(64 * self.width)
        self.module = ir.Module("rules")
        shape = ir.FunctionType(WORD, [WORD.as_pointer(), WORD, WORD])
        self.function = ir.Function(self.module, shape, "advance")
        self.function.args[0].add_attribute("noalias")
        self._entry = ir.IRBuilder(self.function.append_basic_block())
        self._body = self.function.append_basic_block()
        self.builder = ir.IRBuilder(self._body)
        self.faults: list[Fault] = []
        self.line: Line | None = None
        self._tables: dict[tuple[object, ...], Any] = {}
        self._stack_bytes = 0
        self._rounds = self.cell(WORD, MOST_ROUNDS)

    def finish(self) -> str:
        """The function's text."""
        self.builder.ret(WORD(0))
        self._entry.branch(self._body)
        return str(self.module)

    # Control.

    def block(self) -> Any:
        """A new, empty block."""
        if len(self.function.blocks) > _MOST_BLOCKS:
            raise Untranslatable(
                "the rules are too long once their calls, and their loops over short constants, "
                "are written out. Loop over a range or a set"
            )
        return self.function.append_basic_block()

    def jump(self, target: Any, resume: Any = None) -> None:
        """Go to the target. What is emitted next goes in `resume`, or is unreachable."""
        self.builder.branch(target)
        self.builder.position_at_end(resume or self.block())

    def leave_unless(self, flag: Any, target: Any) -> None:
        """Go on if the flag is set, and otherwise to the target."""
        onward = self.block()
        self.builder.cbranch(flag, onward, target)
        self.builder.position_at_end(onward)

    def check(self, holds: Any, message: str, culprit: Any = None) -> None:
        """Stop with a fault unless the flag is set."""
        self.faults.append(Fault(self.line, message))
        failed, onward = self.block(), self.block()
        self.builder.cbranch(holds, onward, failed).set_weights([1 << 20, 1])
        self.builder.position_at_end(failed)
        if culprit is not None:
            self.builder.store(culprit, self.slot(CULPRIT))
        self.builder.ret(WORD(len(self.faults)))
        self.builder.position_at_end(onward)

    @contextlib.contextmanager
    def loop(self) -> Iterator[Loop]:
        """Repeat what is emitted inside until it goes to `done`. Every round is counted."""
        loop = Loop(self.block(), self.block())
        self.jump(loop.again, loop.again)
        left = self.builder.sub(self.builder.load(self._rounds), WORD(1))
        self.builder.store(left, self._rounds)
        self.check(
            self.builder.icmp_signed(">", left, WORD(0)),
            f"the loops here went round {MOST_ROUNDS:,} times in one step. Is one of them endless?",
        )
        yield loop
        self.jump(loop.again, loop.done)

    def count(self, start: Any, goes_on: Callable[[Any], Any], each: Callable[[Any], None]) -> None:
        """Emit `each` for the numbers from `start`, for as long as `goes_on`."""
        counter = self.cell(WORD)
        self.builder.store(start, counter)
        with self.loop() as loop:
            index = self.builder.load(counter)
            self.leave_unless(goes_on(index), loop.done)
            self.builder.store(self.builder.add(index, WORD(1)), counter)
            each(index)

    # Memory.

    def cell(self, kind: Any, first: int = 0) -> Any:
        """Room on the stack for one value."""
        pointer = self._entry.alloca(kind)
        self._entry.store(kind(first), pointer)
        return pointer

    def array(self, kind: Any, length: int) -> Any:
        """Room on the stack for several."""
        self._stack_bytes += length * kind.width // 8
        if self._stack_bytes > _MOST_STACK_BYTES:
            raise Untranslatable("the rules make too many lists: use sets, or share one list")
        return self._entry.alloca(kind, length)

    def at(self, pointer: Any, index: Any) -> Any:
        """The address of an array's item."""
        return self.builder.gep(pointer, [index], inbounds=True)

    def slot(self, index: int, kind: Any = WORD) -> Any:
        """The address of one of the position's slots."""
        return self.builder.bitcast(self.at(self.function.args[0], WORD(index)), kind.as_pointer())

    def table(self, kind: Any, numbers: Sequence[int]) -> Any:
        """The address of a constant array."""
        key = (kind.width, *numbers)
        if key not in self._tables:
            shape = ir.ArrayType(kind, len(numbers))
            table = ir.GlobalVariable(self.module, shape, f"table{len(self._tables)}")
            listed = ", ".join(f"{kind} {number}" for number in numbers)
            table.initializer = ir.FormattedConstant(shape, f"[{listed}]")
            table.global_constant, table.linkage = True, "private"
            self._tables[key] = table.bitcast(kind.as_pointer())
        return self._tables[key]

    # Values.

    def word(self, value: Value) -> Any:
        """A value as a machine word."""
        if isinstance(value, Scalar):
            return value.word
        if isinstance(value, Known) and isinstance(value.value, float):
            raise Untranslatable("rules count in whole numbers: double everything to avoid a half")
        if isinstance(value, Known) and is_scalar(value):
            return WORD(self.symbols.encode(value.value))
        raise Untranslatable(
            f"this needs a single value, such as a cell, and has {describe(value)}"
        )

    def is_number(self, word: Any) -> Any:
        """Whether a word is a number, and not None or a string."""
        shifted = self.builder.add(word, WORD(LARGEST))
        return self.builder.icmp_unsigned("<", shifted, WORD(2 * LARGEST))

    def number(self, value: Value) -> Any:
        """A value as a word that is checked to be a number."""
        word = self.word(value)
        if not (isinstance(value, Known) and isinstance(value.value, int)):
            self.check(self.is_number(word), "this needs a number, and has {}", word)
        return word

    def bit_of(self, member: object) -> int | None:
        """Where a set keeps a constant, if it can."""
        if isinstance(member, str):
            return self.cell_count + self.words.index(member) if member in self.words else None
        return int(member) if isinstance(member, int) and 0 <= member < self.cell_count else None

    def mask_of(self, members: Any) -> int:
        """A constant set as a number."""
        for member in members:
            if self.bit_of(member) is None:
                raise Untranslatable(stray_member(repr(member)))
        return sum(1 << (self.bit_of(member) or 0) for member in members)

    def bits(self, value: Value) -> Any:
        """A set as a wide integer."""
        if isinstance(value, Bits):
            return value.bits
        if isinstance(value, Known) and is_set(value):
            return self.set_type(self.mask_of(value.value))
        raise Untranslatable(
            f"this needs a set, and has {describe(value)}. For one cell, write {{cell}}"
        )

    def flag(self, value: Value) -> Any:
        """A value's truth."""
        builder = self.builder
        match value:
            case Known(known) if not callable(known):
                return FLAG(bool(known))
            case Scalar(word):
                # Only 0 and None have no bit but the highest.
                return builder.icmp_signed("!=", builder.and_(word, WORD(~NONE)), WORD(0))
            case Bits(bits):
                return builder.icmp_signed("!=", bits, self.set_type(0))
            case Items(length):
                return builder.icmp_signed("!=", builder.load(length), WORD(0))
            case Several(members):
                return FLAG(bool(members))
        raise Untranslatable(f"{describe(value)} is neither true nor false")

    def truth(self, flag: Any) -> Scalar:
        """A flag as a value."""
        return Scalar(self.builder.zext(flag, WORD))

    # Lists.

    def new_list(self) -> Items:
        """An empty list."""
        items = Items(self.cell(WORD))
        self.builder.store(WORD(0), items.length)
        return items

    def _settle(self, items: Items, kind: type[Scalar | Bits] | None) -> None:
        if items.kind is None:
            items.kind = kind or Scalar
            items.data = self.array(self.set_type if kind is Bits else WORD, MOST_ITEMS)

    def item(self, items: Items, index: Any) -> Value:
        """An item at an index that is known to be good."""
        self._settle(items, None)
        return (items.kind or Scalar)(self.builder.load(self.at(items.data, index)))

    def set_item(self, items: Items, index: Any, value: Value) -> None:
        """Replace the item at an index that is known to be good."""
        self._settle(items, Bits if is_set(value) else Scalar)
        if not (is_set(value) if items.kind is Bits else is_scalar(value)):
            raise Untranslatable(
                f"a list holds only single values or only sets, so not {describe(value)} here"
            )
        stored = self.bits(value) if items.kind is Bits else self.word(value)
        self.builder.store(stored, self.at(items.data, index))

    def append(self, items: Items, value: Value) -> None:
        """Add an item to a list."""
        refuse_if_remembered(items)
        length = self.builder.load(items.length)
        has_room = self.builder.icmp_signed("<", length, WORD(MOST_ITEMS))
        self.check(has_room, f"a list holds at most {MOST_ITEMS} items")
        self.set_item(items, length, value)
        self.builder.store(self.builder.add(length, WORD(1)), items.length)

    def copy_list(self, source: Items, target: Items) -> None:
        """Make one list the same as another."""
        length = self.builder.load(source.length)
        self.builder.store(length, target.length)
        if source.kind:
            self.count(
                WORD(0),
                lambda index: self.builder.icmp_signed("<", index, length),
                lambda index: self.set_item(target, index, self.item(source, index)),
            )


def refuse_if_remembered(items: Items) -> None:
    """Call this before a list's length is changed."""
    if items.is_remembered:
        raise Untranslatable("a list that is remembered keeps its length. For cells, use a set")


def stray_member(shown: str) -> str:
    """Why a set cannot hold something."""
    return (
        f"a set holds this board's cells and the game's `words`, and {shown} is neither. "
        'A cell by name is self.cell("a1"), and other values go in a list'
    )


class Variable:
    """A place for values of one kind: that of the first."""

    def __init__(self, emitter: Emitter, first: Value) -> None:
        self._emitter, self._kind = emitter, describe(Scalar(None) if is_scalar(first) else first)
        self._pointer: Any = None
        self._items: Items | None = None
        self._members: list[Variable] | None = None
        self._is_set = is_set(first)
        if isinstance(first, Items):
            self._items = Items(emitter.cell(WORD))
        elif (members := members_of(first)) is not None:
            self._members = [Variable(emitter, member) for member in members]
        elif self._is_set:
            self._pointer = emitter.cell(emitter.set_type)
        elif is_scalar(first) or (isinstance(first, Known) and isinstance(first.value, float)):
            self._pointer = emitter.cell(WORD)
            emitter.word(first)
        else:
            raise Untranslatable(f"{describe(first)} cannot be kept: use it where it is made")

    def accepts(self, value: Value) -> bool:
        """Whether the value is of this variable's kind."""
        if self._members is not None:
            members = members_of(value)
            fits = members is not None and len(members) == len(self._members)
            return fits and all(map(Variable.accepts, self._members, members or ()))
        if self._items:
            return isinstance(value, Items)
        return is_set(value) if self._is_set else is_scalar(value)

    def store(self, value: Value, name: str) -> None:
        """Keep a value. `name` is what a message calls this variable."""
        emitter = self._emitter
        if not self.accepts(value):
            advice = "Write set() for no cells" if self._is_set else "Keep to one kind"
            raise Untranslatable(
                f"{name} is {self._kind} in one place, and {describe(value)} here. {advice}"
            )
        if self._members is not None:
            for variable, member in zip(self._members, members_of(value) or (), strict=True):
                variable.store(member, name)
        elif self._items and isinstance(value, Items):
            emitter.copy_list(value, self._items)
        else:
            stored = emitter.bits(value) if self._is_set else emitter.word(value)
            emitter.builder.store(stored, self._pointer)

    def load(self) -> Value:
        """What it holds now."""
        if self._members is not None:
            return Several(tuple(member.load() for member in self._members))
        if self._items:
            return self._items
        return (Bits if self._is_set else Scalar)(self._emitter.builder.load(self._pointer))
