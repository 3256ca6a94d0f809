"""Python's operators, with Python's meaning, on translated values."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from linkboard.compiler.emitter import FLAG, WORD, Emitter, Variable, stray_member
from linkboard.compiler.values import (
    Bits,
    Consumer,
    Items,
    Known,
    Scalar,
    Several,
    Span,
    Stream,
    Untranslatable,
    Value,
    describe,
    is_scalar,
    is_set,
    members_of,
)

# A longer constant is looped over and indexed as a table, and a shorter one is written out.
_MOST_UNROLLED = 8
_TOO_LARGE = "a number has grown past 18 digits"
_FOLDS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
}
_ORDERS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}

# Sets.


def _word_at(emit: Emitter, bits: Any, index: int) -> Any:
    if emit.width == 1:
        return bits
    return emit.builder.trunc(emit.builder.lshr(bits, emit.set_type(64 * index)), WORD)


def _bit_for(emit: Emitter, word: Any) -> tuple[Any, Any]:
    """Whether a set can hold a value, and if so its bit."""
    builder = emit.builder
    fits, bit = builder.icmp_unsigned("<", word, WORD(emit.cell_count)), word
    if emit.words:
        index = builder.sub(word, WORD(emit.symbols.encode(emit.words[0])))
        bit = builder.select(fits, word, builder.add(index, WORD(emit.cell_count)))
        fits = builder.or_(fits, builder.icmp_unsigned("<", index, WORD(len(emit.words))))
    return fits, bit


def member_at(emit: Emitter, bit: Any) -> Scalar:
    """The cell or word that a bit stands for."""
    if not emit.words:
        return Scalar(bit)
    builder, first = emit.builder, emit.symbols.encode(emit.words[0])
    word = builder.add(builder.sub(bit, WORD(emit.cell_count)), WORD(first))
    return Scalar(builder.select(builder.icmp_signed("<", bit, WORD(emit.cell_count)), bit, word))


def _selects(emit: Emitter, bit: Any) -> tuple[Any, list[Any]]:
    """A bit within its word, and for each word whether it is that one. Wide shifts are slow."""
    builder = emit.builder
    mask, index = builder.shl(WORD(1), builder.and_(bit, WORD(63))), builder.lshr(bit, WORD(6))
    return mask, [builder.icmp_signed("==", index, WORD(at)) for at in range(emit.width)]


def with_member(emit: Emitter, bits: Any, member: Value) -> Any:
    """A set with one more member."""
    builder = emit.builder
    if isinstance(member, Known) and is_scalar(member):
        return builder.or_(bits, emit.set_type(emit.mask_of([member.value])))
    if not is_scalar(member):
        raise Untranslatable(stray_member(describe(member)))
    fits, bit = _bit_for(emit, emit.word(member))
    emit.check(fits, stray_member("{}"), emit.word(member))
    mask, chosen = _selects(emit, bit)
    for index, is_chosen in enumerate(chosen):
        part = builder.zext(builder.select(is_chosen, mask, WORD(0)), emit.set_type)
        bits = builder.or_(bits, builder.shl(part, emit.set_type(64 * index)))
    return bits


def _set_has(emit: Emitter, bits: Any, word: Any) -> Any:
    builder, (fits, bit) = emit.builder, _bit_for(emit, word)
    (mask, chosen), part = _selects(emit, bit), WORD(0)
    for index, is_chosen in enumerate(chosen):
        part = builder.select(is_chosen, _word_at(emit, bits, index), part)
    return builder.and_(fits, builder.icmp_signed("!=", builder.and_(part, mask), WORD(0)))


def _each_member(emit: Emitter, bits: Any, each: Consumer) -> None:
    builder, words, waiting = emit.builder, emit.array(WORD, emit.width), emit.cell(WORD)
    for index in range(emit.width):
        builder.store(_word_at(emit, bits, index), emit.at(words, WORD(index)))

    def each_word(index: Any) -> None:
        builder.store(builder.load(emit.at(words, index)), waiting)
        with emit.loop() as loop:
            left = builder.load(waiting)
            emit.leave_unless(builder.icmp_signed("!=", left, WORD(0)), loop.done)
            builder.store(builder.and_(left, builder.sub(left, WORD(1))), waiting)
            bit = builder.add(builder.shl(index, WORD(6)), builder.cttz(left, FLAG(1)))
            each(member_at(emit, bit))

    emit.count(WORD(0), lambda index: builder.icmp_signed("<", index, WORD(emit.width)), each_word)


def _combine_sets(emit: Emitter, kind: type, left: Any, right: Any) -> Bits:
    builder = emit.builder
    if kind is ast.Sub:
        return Bits(builder.and_(left, builder.not_(right)))
    ways = {ast.BitAnd: builder.and_, ast.BitOr: builder.or_, ast.BitXor: builder.xor}
    if kind not in ways:
        raise Untranslatable("sets are joined with |, and also have &, - and ^")
    return Bits(ways[kind](left, right))


# Numbers.


def _divide(emit: Emitter, left: Any, right: Any) -> tuple[Any, Any]:
    """Python rounds down, where the machine rounds towards zero."""
    builder = emit.builder
    emit.check(builder.icmp_signed("!=", right, WORD(0)), "this divides by zero")
    quotient, rest = builder.sdiv(left, right), builder.srem(left, right)
    differ = builder.icmp_signed("<", builder.xor(rest, right), WORD(0))
    is_over = builder.and_(differ, builder.icmp_signed("!=", rest, WORD(0)))
    return (
        builder.sub(quotient, builder.zext(is_over, WORD)),
        builder.add(rest, builder.select(is_over, right, WORD(0))),
    )


def _multiply(emit: Emitter, left: Any, right: Any) -> Any:
    both = emit.builder.smul_with_overflow(left, right)
    emit.check(emit.builder.not_(emit.builder.extract_value(both, 1)), _TOO_LARGE)
    return emit.builder.extract_value(both, 0)


def _shift(emit: Emitter, is_upward: bool, left: Any, right: Any) -> Any:
    builder = emit.builder
    emit.check(builder.icmp_unsigned("<", right, WORD(62)), "a shift is 0 to 61, not {}", right)
    if is_upward:
        return _multiply(emit, left, builder.shl(WORD(1), right))
    return builder.ashr(left, right)


def _calculate(emit: Emitter, kind: type, left: Any, right: Any) -> Scalar:
    builder = emit.builder
    ways = {ast.Add: builder.add, ast.Sub: builder.sub, ast.BitAnd: builder.and_}
    ways |= {ast.BitOr: builder.or_, ast.BitXor: builder.xor}
    if kind in ways:
        result = ways[kind](left, right)
    elif kind in (ast.FloorDiv, ast.Mod):
        result = _divide(emit, left, right)[kind is ast.Mod]
    elif kind in (ast.LShift, ast.RShift):
        result = _shift(emit, kind is ast.LShift, left, right)
    elif kind is ast.Mult:
        result = _multiply(emit, left, right)
    elif kind is ast.Div:
        raise Untranslatable("rules count in whole numbers: write // for /")
    else:
        raise Untranslatable("a power cannot be compiled: write x * x, or 1 << x")
    emit.check(emit.is_number(result), _TOO_LARGE)
    return Scalar(result)


def _repeated(emit: Emitter, items: Items, times: Value) -> Items:
    longer, count = emit.new_list(), emit.number(times)
    iterate(
        emit,
        Span(WORD(0), count, 1),
        lambda _: iterate(emit, items, lambda item: emit.append(longer, item)),
    )
    return longer


def binary(emit: Emitter, kind: type, left: Value, right: Value) -> Value:
    """`left + right` and the like."""
    if isinstance(left, Known) and isinstance(right, Known) and kind in _FOLDS:
        are_alike = all(isinstance(known.value, int) for known in (left, right))
        if are_alike or (kind is ast.BitOr and isinstance(right.value, type | None)):
            return Known(_FOLDS[kind](left.value, right.value))
    if is_set(left) or is_set(right):
        return _combine_sets(emit, kind, emit.bits(left), emit.bits(right))
    if isinstance(left, Items) and kind is ast.Mult:
        return _repeated(emit, left, right)
    if isinstance(left, Items) and kind is ast.Add:
        joined = _repeated(emit, left, Known(1))
        iterate(emit, right, lambda item: emit.append(joined, item))
        return joined
    if any(isinstance(side, Known) and isinstance(side.value, str) for side in (left, right)):
        raise Untranslatable("strings cannot be built: write each one out whole")
    return _calculate(emit, kind, emit.number(left), emit.number(right))


# Comparisons.


def _all(emit: Emitter, flags: Sequence[Any]) -> Any:
    result = FLAG(1)
    for flag in flags:
        result = emit.builder.and_(result, flag)
    return result


def equal(emit: Emitter, left: Value, right: Value) -> Any:
    """Whether two values are equal."""
    if isinstance(left, Known) and isinstance(right, Known):
        return FLAG(bool(left.value == right.value))
    if is_set(left) and is_set(right):
        return emit.builder.icmp_signed("==", emit.bits(left), emit.bits(right))
    ones, others = members_of(left), members_of(right)
    if ones is not None and others is not None:
        pairs = zip(ones, others, strict=False)
        return _all(emit, [FLAG(len(ones) == len(others)), *(equal(emit, *two) for two in pairs)])
    if Known(None) in (left, right) and not (is_scalar(left) and is_scalar(right)):
        return FLAG(0)
    if is_set(left) or is_set(right):
        raise Untranslatable("a set equals only a set: write `in`, `== {cell}` or `not cells`")
    return emit.builder.icmp_signed("==", emit.word(left), emit.word(right))


def ordered(emit: Emitter, kind: type, left: Value, right: Value) -> Any:
    """`left < right` and the like. For sets that means being a part of."""
    ones, others = members_of(left), members_of(right)
    if ones is not None and others is not None:
        result = ordered(emit, kind, Known(len(ones)), Known(len(others)))
        for pair in reversed(list(zip(ones, others, strict=False))):
            result = emit.builder.select(equal(emit, *pair), result, ordered(emit, kind, *pair))
        return result
    if not (is_set(left) or is_set(right)):
        return emit.builder.icmp_signed(_ORDERS[kind], emit.number(left), emit.number(right))
    if not (is_set(left) and is_set(right)):
        raise Untranslatable("a set is compared with a number here: write len(cells)")
    part, whole = (left, right) if kind in (ast.Lt, ast.LtE) else (right, left)
    within = emit.builder.not_(emit.flag(binary(emit, ast.Sub, part, whole)))
    if kind in (ast.LtE, ast.GtE):
        return within
    return emit.builder.and_(within, emit.builder.not_(equal(emit, left, right)))


def contains(emit: Emitter, whole: Value, member: Value) -> Value:
    """`member in whole`."""
    builder = emit.builder
    if isinstance(whole, Known) and isinstance(whole.value, str):
        raise Untranslatable('for one of several words, write: step in ("pass", "end")')
    if isinstance(whole, Known) and isinstance(member, Known) and is_scalar(member):
        return Known(any(member.value == other for other in _listed(whole)))
    if is_set(whole) and not is_scalar(member):
        raise Untranslatable("`in` asks about one cell. For a set, write <= or &")
    if isinstance(whole, Known) and whole.value == frozenset(range(emit.cell_count)):
        return emit.truth(builder.icmp_unsigned("<", emit.word(member), WORD(emit.cell_count)))
    if _is_cells(emit, whole):
        return emit.truth(_set_has(emit, emit.bits(whole), emit.word(member)))
    if isinstance(whole, Span) and whole.stride == 1:
        word = emit.word(member)
        bounds = (">=", whole.start), ("<", whole.stop)
        return emit.truth(_all(emit, [builder.icmp_signed(how, word, at) for how, at in bounds]))
    found = emit.cell(FLAG)
    builder.store(FLAG(0), found)

    def compare(other: Value) -> None:
        builder.store(builder.or_(builder.load(found), equal(emit, member, other)), found)

    iterate(emit, whole, compare)
    return emit.truth(builder.load(found))


# Collections.


def _is_cells(emit: Emitter, value: Value) -> bool:
    if isinstance(value, Known):
        return is_set(value) and None not in map(emit.bit_of, value.value)
    return isinstance(value, Bits)


def _listed(known: Known) -> list[Any]:
    if isinstance(known.value, set | frozenset):
        return sorted(known.value, key=repr)
    if isinstance(known.value, tuple | list | range | Mapping):
        return list(known.value)
    if known.value is None:
        raise Untranslatable("this needs several values, and has None. Is a return missing?")
    raise Untranslatable(f"{describe(known)} has no members. For one cell, write {{cell}}")


def _table_of(emit: Emitter, constants: Sequence[Any]) -> Items | None:
    """Constants that are all single values, or all sets, as an array."""
    knowns = [Known(constant) for constant in constants]
    if knowns and all(map(is_scalar, knowns)):
        return Items(None, Scalar, emit.table(WORD, list(map(emit.symbols.encode, constants))))
    if knowns and all(map(is_set, knowns)):
        return Items(None, Bits, emit.table(emit.set_type, list(map(emit.mask_of, constants))))
    return None


def length(emit: Emitter, value: Value) -> Value:
    """`len(value)`."""
    match value:
        case Bits(bits):
            counts = [emit.builder.ctpop(_word_at(emit, bits, at)) for at in range(emit.width)]
            while len(counts) > 1:
                counts.append(emit.builder.add(counts.pop(), counts.pop()))
            return Scalar(counts[0])
        case Items():
            return Scalar(emit.builder.load(value.length))
        case Several(members):
            return Known(len(members))
        case Known():
            return Known(len(_listed(value)))
    raise Untranslatable(f"{describe(value)} has no length. To count, write sum(1 for …)")


def _each_in_span(emit: Emitter, span: Span, each: Consumer) -> None:
    builder = emit.builder

    def number_at(index: Any) -> Any:
        return builder.add(span.start, builder.mul(index, WORD(span.stride)))

    order = "<" if span.stride > 0 else ">"
    emit.count(
        WORD(0),
        lambda index: builder.icmp_signed(order, number_at(index), span.stop),
        lambda index: each(Scalar(number_at(index))),
    )


def _each_constant(emit: Emitter, constants: Sequence[Any], each: Consumer) -> None:
    if len(constants) > _MOST_UNROLLED and (table := _table_of(emit, constants)):
        span = Span(WORD(0), WORD(len(constants)), 1)
        _each_in_span(emit, span, lambda index: each(emit.item(table, emit.word(index))))
    else:
        for constant in constants:
            each(Known(constant))


def iterate(emit: Emitter, value: Value, each: Consumer) -> None:
    """Emit a loop over the value's members."""
    builder = emit.builder
    if _is_cells(emit, value):
        if value != Known(frozenset()):
            _each_member(emit, emit.bits(value), each)
    elif isinstance(value, Known):
        _each_constant(emit, _listed(value), each)
    elif isinstance(value, Several):
        for member in value.members:
            each(member)
    elif isinstance(value, Items):
        # The length is read afresh, since a list may grow while it is gone through.
        emit.count(
            WORD(0),
            lambda index: builder.icmp_signed("<", index, builder.load(value.length)),
            lambda index: each(emit.item(value, index)),
        )
    elif isinstance(value, Span):
        _each_in_span(emit, value, each)
    elif isinstance(value, Stream):
        value.run(each)
    else:
        raise Untranslatable(f"{describe(value)} has no members. Write range(n), or {{cell}}")


def checked_index(emit: Emitter, index: Value, count: Any) -> Any:
    """An index, counted from the end if it is negative."""
    builder, given = emit.builder, emit.number(index)
    is_negative = builder.icmp_signed("<", given, WORD(0))
    at = builder.select(is_negative, builder.add(given, count), given)
    emit.check(builder.icmp_unsigned("<", at, count), "the index {} is out of range", given)
    return at


def _choose(emit: Emitter, key: Value, choices: Sequence[tuple[Value, Value]], fault: str) -> Value:
    """The value beside the key."""
    if not choices:
        raise Untranslatable("there is nothing here to look up")
    result, done = Variable(emit, choices[0][1]), emit.block()
    for other, value in choices:
        onward = emit.block()
        emit.leave_unless(equal(emit, key, other), onward)
        result.store(value, "an entry")
        emit.jump(done, onward)
    emit.check(FLAG(0), fault, emit.word(key) if is_scalar(key) else WORD(0))
    emit.jump(done, done)
    return result.load()


def _look_up(emit: Emitter, table: Mapping[Any, Any], key: Value) -> Value:
    if isinstance(key, Known) and is_scalar(key) and key.value in table:
        return Known(table[key.value])
    entries = [(Known(other), Known(value)) for other, value in table.items()]
    return _choose(emit, key, entries, "the dictionary has no entry for {}")


def subscript(emit: Emitter, whole: Value, index: Value) -> Value:
    """`whole[index]`."""
    if isinstance(whole, Items):
        return emit.item(whole, checked_index(emit, index, emit.builder.load(whole.length)))
    if isinstance(whole, Known) and isinstance(whole.value, Mapping):
        return _look_up(emit, whole.value, index)
    members = members_of(whole)
    if members is None:
        advice = ". A set has no order: write min(cells), or a loop" if is_set(whole) else ""
        advice = advice or ". Work out strings in board()" * isinstance(whole, Known)
        raise Untranslatable(f"{describe(whole)} cannot be indexed{advice}")
    if isinstance(index, Known) and index.value in range(-len(members), len(members)):
        return members[int(index.value)]
    at = checked_index(emit, index, WORD(len(members)))
    if isinstance(whole, Known) and (table := _table_of(emit, whole.value)):
        return emit.item(table, at)
    return _choose(emit, Scalar(at), [(Known(n), one) for n, one in enumerate(members)], "")
