"""Sets in compiled code. Each is one wide integer, with a bit for every possible member.

Cell `n` has bit `n`, and the game's words, such as `pass`, have the bits after the last cell's.
Shifting a wide integer by a varying amount is slow, so this code works on one machine word of the
set at a time. Such a word is called a limb here.
"""

from typing import NamedTuple

from linkboard.compiler.alternatives import stray_member
from linkboard.compiler.emitter import FLAG, WORD, WORD_BITS, Emitter
from linkboard.compiler.values import (
    IRValue,
    Known,
    LoopBody,
    Scalar,
    SetValue,
    Untranslatable,
    Value,
    describe,
    is_scalar,
)

_LIMB_SHIFT = 6
"""A bit's number, shifted down by this much, is the number of its limb."""
_NEVER_ZERO = FLAG(1)
"""Promises LLVM that an integer whose trailing zeros it counts has a bit set."""


class _Bit(NamedTuple):
    """The number of a value's bit, which means something only if the flag `exists` is set."""

    exists: IRValue
    number: IRValue


def _limb(emit: Emitter, bits: IRValue, index: int) -> IRValue:
    if emit.set_width == 1:
        return bits
    return emit.builder.trunc(emit.builder.lshr(bits, emit.set_type(WORD_BITS * index)), WORD)


def _first_step_word(emit: Emitter) -> IRValue:
    """The machine word of the first of the game's words. The others follow it in order."""
    return WORD(emit.symbols.encode(emit.step_words[0]))


def _bit_for(emit: Emitter, word: IRValue) -> _Bit:
    builder = emit.builder
    is_cell = builder.icmp_unsigned("<", word, WORD(emit.cell_count))
    if not emit.step_words:
        return _Bit(exists=is_cell, number=word)
    index = builder.sub(word, _first_step_word(emit))
    number = builder.select(is_cell, word, builder.add(index, WORD(emit.cell_count)))
    is_step_word = builder.icmp_unsigned("<", index, WORD(len(emit.step_words)))
    return _Bit(exists=builder.or_(is_cell, is_step_word), number=number)


def _member_at(emit: Emitter, bit_number: IRValue) -> Scalar:
    """The inverse of `_bit_for`."""
    if not emit.step_words:
        return Scalar(bit_number)
    builder = emit.builder
    step_word = builder.add(builder.sub(bit_number, WORD(emit.cell_count)), _first_step_word(emit))
    is_cell = builder.icmp_signed("<", bit_number, WORD(emit.cell_count))
    return Scalar(builder.select(is_cell, bit_number, step_word))


def _locate(emit: Emitter, bit_number: IRValue) -> tuple[IRValue, list[IRValue]]:
    """The mask of a bit within its limb, and for each limb a flag that says if the bit is there."""
    builder = emit.builder
    mask = builder.shl(WORD(1), builder.and_(bit_number, WORD(WORD_BITS - 1)))
    limb_number = builder.lshr(bit_number, WORD(_LIMB_SHIFT))
    flags = [builder.icmp_signed("==", limb_number, WORD(index)) for index in range(emit.set_width)]
    return mask, flags


def with_member(emit: Emitter, bits: IRValue, member: Value) -> IRValue:
    """The bits of a set with one member added."""
    builder = emit.builder
    if not is_scalar(member):
        raise Untranslatable(stray_member(describe(member)))
    if isinstance(member, Known):
        return builder.or_(bits, emit.set_type(emit.mask_of([member.value])))
    word = emit.word(member)
    bit = _bit_for(emit, word)
    emit.check(bit.exists, stray_member("{}"), word)
    mask, flags = _locate(emit, bit.number)
    for index, is_in_limb in enumerate(flags):
        added = builder.zext(builder.select(is_in_limb, mask, WORD(0)), emit.set_type)
        bits = builder.or_(bits, builder.shl(added, emit.set_type(WORD_BITS * index)))
    return bits


def has_member(emit: Emitter, bits: IRValue, word: IRValue) -> IRValue:
    """A flag that says whether a set holds a single value."""
    builder = emit.builder
    bit = _bit_for(emit, word)
    mask, flags = _locate(emit, bit.number)
    limb = WORD(0)
    for index, is_in_limb in enumerate(flags):
        limb = builder.select(is_in_limb, _limb(emit, bits, index), limb)
    is_on = builder.icmp_signed("!=", builder.and_(limb, mask), WORD(0))
    return builder.and_(bit.exists, is_on)


def difference(emit: Emitter, bits: IRValue, others: IRValue) -> SetValue:
    """The members of one set that are not in another."""
    return SetValue(emit.builder.and_(bits, emit.builder.not_(others)))


def size(emit: Emitter, bits: IRValue) -> Scalar:
    """How many members a set has."""
    counts = [emit.builder.ctpop(_limb(emit, bits, index)) for index in range(emit.set_width)]
    total = counts.pop()
    while counts:
        total = emit.builder.add(total, counts.pop())
    return Scalar(total)


def lowest(emit: Emitter, cells: SetValue) -> Scalar:
    """The lowest member of a set, with a check that it has one."""
    emit.check(emit.flag(cells), "there is nothing to take the min of: give a default")
    bit_number = emit.builder.trunc(emit.builder.cttz(cells.bits, _NEVER_ZERO), WORD)
    return _member_at(emit, bit_number)


def for_each_member(emit: Emitter, bits: IRValue, body: LoopBody) -> None:
    """Emit a loop over a set, from its lowest member up."""
    builder = emit.builder
    limbs = emit.allocate_array(WORD, emit.set_width)
    unvisited = emit.allocate(WORD)
    for index in range(emit.set_width):
        builder.store(_limb(emit, bits, index), emit.address(limbs, WORD(index)))

    with emit.count_to(WORD(emit.set_width)) as limb_number:
        builder.store(builder.load(emit.address(limbs, limb_number)), unvisited)
        with emit.loop() as loop:
            limb = builder.load(unvisited)
            emit.jump_unless(builder.icmp_signed("!=", limb, WORD(0)), loop.done)
            without_lowest_bit = builder.and_(limb, builder.sub(limb, WORD(1)))
            builder.store(without_lowest_bit, unvisited)
            first_of_limb = builder.shl(limb_number, WORD(_LIMB_SHIFT))
            bit_number = builder.add(first_of_limb, builder.cttz(limb, _NEVER_ZERO))
            body(_member_at(emit, bit_number))
