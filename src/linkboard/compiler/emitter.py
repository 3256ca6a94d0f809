"""Writes one function of LLVM IR: its blocks, loops, checks and memory."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from llvmlite import ir

from linkboard.compiler.alternatives import stray_member
from linkboard.compiler.source import Line
from linkboard.compiler.values import (
    LARGEST,
    NONE,
    IRValue,
    Known,
    ListValue,
    Scalar,
    SetValue,
    Symbols,
    TupleValue,
    Untranslatable,
    Value,
    describe,
    is_known,
    is_scalar,
    is_set,
)

Block: TypeAlias = Any
IRType: TypeAlias = Any

WORD_BITS = 64
WORD = ir.IntType(WORD_BITS)
FLAG = ir.IntType(1)
"""Calling a type makes a constant of it, as in `WORD(0)` and `FLAG(1)`."""

MOST_ROUNDS = 10_000_000
"""How often all the loops together may go round in one step."""
CULPRIT = 0
"""The slot of the position in which a failed check leaves the value that failed it."""

# A thread on macOS has 512 kB of stack.
_MOST_STACK_BYTES = 300_000
# Gonnect has a thousand blocks. This many take some ten seconds to compile.
_MOST_BLOCKS = 40_000
# These tell LLVM that a check nearly always holds.
_WEIGHTS_OF_HOLDING_AND_FAILING = [1 << 20, 1]


class Fault(NamedTuple):
    """A check that can fail. `{}` in the message stands for the value that failed it."""

    line: Line | None
    message: str


class Loop(NamedTuple):
    """The blocks to which `continue` and `break` go."""

    again: Block
    done: Block


class Emitter:
    """Builds the function `advance(slots, task, step)`, where `slots` points to the position.

    The function returns 0 if all goes well. If a check fails, it returns the place of that check
    in `faults`, counted from 1.
    """

    def __init__(self, cell_count: int, step_words: Sequence[str], symbols: Symbols) -> None:
        self.cell_count = cell_count
        self.step_words = step_words
        """The game's `words`: its steps that are not cells, such as `pass`."""
        self.symbols = symbols
        self.set_width = (cell_count + len(step_words) + WORD_BITS - 1) // WORD_BITS
        """How many machine words a set takes."""
        self.set_type = ir.IntType(WORD_BITS * self.set_width)
        self.faults: list[Fault] = []
        self.line: Line | None = None
        """The designer's line that is being translated, which takes the blame for any mistake."""

        self._module = ir.Module("rules")
        signature = ir.FunctionType(WORD, [WORD.as_pointer(), WORD, WORD])
        self._function = ir.Function(self._module, signature, "advance")
        self._slots, self.task, self.step = self._function.args
        self._slots.add_attribute("noalias")
        # LLVM keeps a variable in a register only if its room is reserved in the first block.
        self._prologue = ir.IRBuilder(self._function.append_basic_block())
        self._body = self._function.append_basic_block()
        self.builder = ir.IRBuilder(self._body)
        self._tables: dict[tuple[object, ...], IRValue] = {}
        self._stack_bytes = 0
        self._rounds_left = self.allocate(WORD, initial=MOST_ROUNDS)

    def finish(self) -> str:
        """End the function, and return its text."""
        self.builder.ret(WORD(0))
        self._prologue.branch(self._body)
        return str(self._module)

    # Control flow.

    def block(self) -> Block:
        """Make a new, empty block."""
        if len(self._function.blocks) > _MOST_BLOCKS:
            raise Untranslatable(
                "the rules are too long once their calls, and their loops over short constants, "
                "are written out. Loop over a range or a set"
            )
        return self._function.append_basic_block()

    def jump(self, target: Block, *, then: Block = None) -> None:
        """Jump to the target. The next code goes in the block `then`, or else is never reached."""
        self.builder.branch(target)
        self.builder.position_at_end(self.block() if then is None else then)

    def continue_in(self, block: Block) -> None:
        """Jump to a block, and put the next code there. This is where branches join."""
        self.jump(block, then=block)

    def jump_unless(self, flag: IRValue, target: Block) -> None:
        """Jump to the target if the flag is not set, and otherwise go on."""
        onward = self.block()
        self.builder.cbranch(flag, onward, target)
        self.builder.position_at_end(onward)

    def check(self, holds: IRValue, message: str, culprit: IRValue = None) -> None:
        """Stop with a fault unless the flag is set. The culprit fills the `{}` in the message."""
        with self.on_failure(holds):
            self.return_fault(message, culprit)

    @contextlib.contextmanager
    def on_failure(self, holds: IRValue) -> Iterator[None]:
        """The code inside runs only if the flag is not set, and must end with `return_fault`."""
        failed = self.block()
        onward = self.block()
        self.builder.cbranch(holds, onward, failed).set_weights(_WEIGHTS_OF_HOLDING_AND_FAILING)
        self.builder.position_at_end(failed)
        yield
        self.builder.position_at_end(onward)

    def return_fault(self, message: str, culprit: IRValue = None) -> None:
        """End the current block by returning the number of a new fault."""
        self.faults.append(Fault(self.line, message))
        if culprit is not None:
            self.builder.store(culprit, self.slot(CULPRIT))
        self.builder.ret(WORD(len(self.faults)))

    def fail(self, message: str, culprit: IRValue = None) -> None:
        """Stop with a fault whenever this point is reached."""
        self.check(FLAG(0), message, culprit)

    @contextlib.contextmanager
    def loop(self) -> Iterator[Loop]:
        """Repeat the code that is emitted inside, until it jumps to the loop's `done`."""
        loop = Loop(again=self.block(), done=self.block())
        self.continue_in(loop.again)
        rounds_left = self.builder.sub(self.builder.load(self._rounds_left), WORD(1))
        self.builder.store(rounds_left, self._rounds_left)
        self.check(
            self.builder.icmp_signed(">", rounds_left, WORD(0)),
            f"the loops here went round {MOST_ROUNDS:,} times in one step. Is one of them endless?",
        )
        yield loop
        self.jump(loop.again, then=loop.done)

    @contextlib.contextmanager
    def count_while(self, goes_on: Callable[[IRValue], IRValue]) -> Iterator[IRValue]:
        """Repeat the code inside for an index from 0 up, while the flag `goes_on(index)` is set."""
        counter = self.allocate(WORD)
        self.builder.store(WORD(0), counter)
        with self.loop() as loop:
            index = self.builder.load(counter)
            self.jump_unless(goes_on(index), loop.done)
            self.builder.store(self.builder.add(index, WORD(1)), counter)
            yield index

    def count_to(self, stop: IRValue) -> contextlib.AbstractContextManager[IRValue]:
        """Repeat the code inside for each index in `range(stop)`."""
        return self.count_while(lambda index: self.builder.icmp_signed("<", index, stop))

    def postpone(self, emit_code: Callable[[], None]) -> Callable[[], None]:
        """Leave a gap here, and return a function that fills it. An unfilled gap does nothing."""
        gap = self.block()
        after = self.block()
        self.continue_in(gap)
        placeholder = self.builder.branch(after)
        self.builder.position_at_end(after)

        def fill() -> None:
            current = self.builder.block
            self.builder.position_at_end(gap)
            self.builder.remove(placeholder)
            emit_code()
            self.jump(after, then=current)

        return fill

    # Memory.

    def allocate(self, ir_type: IRType, *, initial: int | None = 0) -> IRValue:
        """Reserve room on the stack for one value, and return its address.

        The initial value is stored once, as the function starts. Code that may run in a loop must
        store its own.
        """
        pointer = self._prologue.alloca(ir_type)
        self._prologue.store(ir_type(initial), pointer)
        return pointer

    def allocate_array(self, ir_type: IRType, length: int) -> IRValue:
        """Reserve room on the stack for several values, and return its address."""
        self._stack_bytes += length * ir_type.width // 8
        if self._stack_bytes > _MOST_STACK_BYTES:
            raise Untranslatable("the rules make too many lists: use sets, or share one list")
        return self._prologue.alloca(ir_type, length)

    def address(self, array: IRValue, index: IRValue) -> IRValue:
        """The address of an array's item."""
        return self.builder.gep(array, [index], inbounds=True)

    def slot(self, index: int, ir_type: IRType = WORD) -> IRValue:
        """The address of one of the position's slots."""
        return self.builder.bitcast(self.address(self._slots, WORD(index)), ir_type.as_pointer())

    def table(self, ir_type: IRType, numbers: Sequence[int]) -> IRValue:
        """The address of a constant array. Equal arrays are stored once."""
        key = (ir_type.width, *numbers)
        if key not in self._tables:
            array_type = ir.ArrayType(ir_type, len(numbers))
            table = ir.GlobalVariable(self._module, array_type, f"table{len(self._tables)}")
            listed = ", ".join(f"{ir_type} {number}" for number in numbers)
            table.initializer = ir.FormattedConstant(array_type, f"[{listed}]")
            table.global_constant = True
            table.linkage = "private"
            self._tables[key] = table.bitcast(ir_type.as_pointer())
        return self._tables[key]

    # Between the translator's values and LLVM's.

    def word(self, value: Value) -> IRValue:
        """The machine word of a single value."""
        if isinstance(value, Scalar):
            return value.word
        if is_known(value, float):
            raise Untranslatable("rules count in whole numbers: double everything to avoid a half")
        if isinstance(value, Known) and is_scalar(value):
            return WORD(self.symbols.encode(value.value))
        raise Untranslatable(
            f"this needs a single value, such as a cell, and has {describe(value)}"
        )

    def is_number(self, word: IRValue) -> IRValue:
        """A flag that says whether a word is a number, and not None or a string."""
        # One unsigned comparison tests both bounds.
        shifted = self.builder.add(word, WORD(LARGEST))
        return self.builder.icmp_unsigned("<", shifted, WORD(2 * LARGEST))

    def number(self, value: Value) -> IRValue:
        """The machine word of a value, with a check that it is a number."""
        word = self.word(value)
        if not is_known(value, int):
            self.check(self.is_number(word), "this needs a number, and has {}", word)
        return word

    def bit_of(self, member: object) -> int | None:
        """The number of the bit in which a set keeps a constant, or None if no set can hold it."""
        if isinstance(member, str) and member in self.step_words:
            return self.cell_count + self.step_words.index(member)
        if isinstance(member, int) and 0 <= member < self.cell_count:
            return int(member)
        return None

    def mask_of(self, members: Collection[object]) -> int:
        """The bits of a constant set, as a Python number."""
        mask = 0
        for member in members:
            bit = self.bit_of(member)
            if bit is None:
                raise Untranslatable(stray_member(repr(member)))
            mask |= 1 << bit
        return mask

    def bits(self, value: Value) -> IRValue:
        """The wide integer of a set."""
        if isinstance(value, SetValue):
            return value.bits
        if isinstance(value, Known) and is_set(value):
            return self.set_type(self.mask_of(value.value))
        raise Untranslatable(
            f"this needs a set, and has {describe(value)}. For one cell, write {{cell}}"
        )

    def flag(self, value: Value) -> IRValue:
        """A flag that says whether a value is true, as `if` would judge it."""
        builder = self.builder
        match value:
            case Known(known) if not callable(known):
                return FLAG(bool(known))
            case Scalar(word):
                # The false words are 0 and None, which differ only in the highest bit.
                return builder.icmp_signed("!=", builder.and_(word, WORD(~NONE)), WORD(0))
            case SetValue(bits):
                return builder.icmp_signed("!=", bits, self.set_type(0))
            case ListValue(length):
                return builder.icmp_signed("!=", builder.load(length), WORD(0))
            case TupleValue(members):
                return FLAG(bool(members))
        raise Untranslatable(f"{describe(value)} is neither true nor false")

    def boolean(self, flag: IRValue) -> Scalar:
        """The value True or False, according to a flag."""
        return Scalar(self.builder.zext(flag, WORD))
