"""Loops, `len`, `in` and indexing, on every kind of value that has members."""

from collections.abc import Mapping, Sequence
from typing import Any

from linkboard.compiler import lists, sets
from linkboard.compiler.comparisons import all_of, equal
from linkboard.compiler.emitter import FLAG, WORD, Emitter
from linkboard.compiler.values import (
    GeneratorValue,
    IRValue,
    Known,
    ListValue,
    LoopBody,
    RangeValue,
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
from linkboard.compiler.variables import variable_for

# A loop over this many constants is written out for each, so that its variable stays known.
_MOST_UNROLLED = 8

# Constants.


def _fits_in_bits(emit: Emitter, value: Value) -> bool:
    """Whether a value is a set of cells and words. A known set may hold other things too."""
    if isinstance(value, Known) and is_set(value):
        return all(emit.bit_of(member) is not None for member in value.value)
    return isinstance(value, SetValue)


def _constants_in(known: Known) -> list[Any]:
    if isinstance(known.value, set | frozenset):
        # Python's own order for a set of strings differs from one process to the next.
        return sorted(known.value, key=repr)
    if isinstance(known.value, tuple | list | range | Mapping):
        return list(known.value)
    if known.value is None:
        raise Untranslatable("this needs several values, and has None. Is a return missing?")
    raise Untranslatable(f"{describe(known)} has no members. For one cell, write {{cell}}")


def _table_of(emit: Emitter, constants: Sequence[Any]) -> ListValue | None:
    """The constants as an array to index, if they are all single values or all sets."""
    if not constants:
        return None
    if all(is_scalar(Known(constant)) for constant in constants):
        words = [emit.symbols.encode(constant) for constant in constants]
        return ListValue(length=None, kind=Scalar, data=emit.table(WORD, words))
    if all(is_set(Known(constant)) for constant in constants):
        masks = [emit.mask_of(constant) for constant in constants]
        return ListValue(length=None, kind=SetValue, data=emit.table(emit.set_type, masks))
    return None


# Loops.


def _for_each_number(emit: Emitter, numbers: RangeValue, body: LoopBody) -> None:
    builder = emit.builder

    def number_at(index: IRValue) -> IRValue:
        return builder.add(numbers.start, builder.mul(index, WORD(numbers.stride)))

    def is_within(index: IRValue) -> IRValue:
        sign = "<" if numbers.stride > 0 else ">"
        return builder.icmp_signed(sign, number_at(index), numbers.stop)

    with emit.count_while(is_within) as index:
        body(Scalar(number_at(index)))


def _for_each_constant(emit: Emitter, constants: Sequence[Any], body: LoopBody) -> None:
    table = _table_of(emit, constants) if len(constants) > _MOST_UNROLLED else None
    if table is None:
        for constant in constants:
            body(Known(constant))
        return
    indices = RangeValue(WORD(0), WORD(len(constants)), stride=1)
    _for_each_number(emit, indices, lambda at: body(lists.item_at(emit, table, emit.word(at))))


def iterate(emit: Emitter, value: Value, body: LoopBody) -> None:
    """Emit a loop over a value's members. If the loop is unrolled, `body` is called for each."""
    if _fits_in_bits(emit, value):
        if value != Known(frozenset()):
            sets.for_each_member(emit, emit.bits(value), body)
    elif isinstance(value, Known):
        _for_each_constant(emit, _constants_in(value), body)
    elif isinstance(value, TupleValue):
        for member in value.members:
            body(member)
    elif isinstance(value, ListValue):
        lists.for_each_item(emit, value, body)
    elif isinstance(value, RangeValue):
        _for_each_number(emit, value, body)
    elif isinstance(value, GeneratorValue):
        value.run(body)
    else:
        raise Untranslatable(f"{describe(value)} has no members. Write range(n), or {{cell}}")


def extend(emit: Emitter, items: ListValue, more: Value) -> None:
    """Append each member of a value to a list."""
    if more is items:
        # A loop over the list itself would never reach the end.
        more = to_list(emit, items)
    iterate(emit, more, lambda item: lists.append(emit, items, item))


def to_list(emit: Emitter, members: Value) -> ListValue:
    """`list(members)`."""
    items = lists.new_list(emit)
    extend(emit, items, members)
    return items


def to_set(emit: Emitter, members: Value) -> SetValue:
    """`set(members)`."""
    builder = emit.builder
    bits = emit.allocate(emit.set_type)
    builder.store(emit.set_type(0), bits)

    def add(member: Value) -> None:
        builder.store(sets.with_member(emit, builder.load(bits), member), bits)

    iterate(emit, members, add)
    return SetValue(builder.load(bits))


def unpack(emit: Emitter, value: Value, count: int) -> Sequence[Value]:
    """The members of a value, with a check that it has exactly this many."""
    members = members_of(value)
    if members is not None:
        if len(members) != count:
            raise Untranslatable(f"this needs {count} values, and has {len(members)}")
        return members
    items = to_list(emit, value)
    found = emit.builder.load(items.length)
    fits = emit.builder.icmp_signed("==", found, WORD(count))
    emit.check(fits, f"this needs {count} values, and has {{}}", found)
    return [lists.item_at(emit, items, WORD(index)) for index in range(count)]


# `len` and `in`.


def length(emit: Emitter, value: Value) -> Value:
    """`len(value)`."""
    match value:
        case SetValue(bits):
            return sets.size(emit, bits)
        case ListValue():
            return Scalar(emit.builder.load(value.length))
        case TupleValue(members):
            return Known(len(members))
        case Known():
            return Known(len(_constants_in(value)))
    raise Untranslatable(f"{describe(value)} has no length. To count, write sum(1 for …)")


def contains(emit: Emitter, whole: Value, member: Value) -> Value:
    """`member in whole`."""
    builder = emit.builder
    if is_known(whole, str):
        raise Untranslatable('for one of several words, write: step in ("pass", "end")')
    if isinstance(whole, Known) and isinstance(member, Known) and is_scalar(member):
        return Known(member.value in _constants_in(whole))
    if is_set(whole) and not is_scalar(member):
        raise Untranslatable("`in` asks about one cell. For a set, write <= or &")
    if whole == Known(frozenset(range(emit.cell_count))):
        # The helpers ask this about every cell that they are given, so it has a short cut.
        return emit.boolean(builder.icmp_unsigned("<", emit.word(member), WORD(emit.cell_count)))
    if _fits_in_bits(emit, whole):
        return emit.boolean(sets.has_member(emit, emit.bits(whole), emit.word(member)))
    if isinstance(whole, RangeValue) and whole.stride == 1:
        word = emit.word(member)
        is_from_start = builder.icmp_signed(">=", word, whole.start)
        is_before_stop = builder.icmp_signed("<", word, whole.stop)
        return emit.boolean(all_of(emit, [is_from_start, is_before_stop]))
    return _search(emit, whole, member)


def _search(emit: Emitter, whole: Value, wanted: Value) -> Scalar:
    builder = emit.builder
    found = emit.allocate(FLAG)
    builder.store(FLAG(0), found)

    def compare(member: Value) -> None:
        builder.store(builder.or_(builder.load(found), equal(emit, wanted, member)), found)

    iterate(emit, whole, compare)
    return emit.boolean(builder.load(found))


# Indexing.


def checked_index(emit: Emitter, index: Value, count: IRValue) -> IRValue:
    """An index from 0, checked to be below `count`. A negative one counts from the end."""
    builder = emit.builder
    given = emit.number(index)
    is_negative = builder.icmp_signed("<", given, WORD(0))
    from_start = builder.select(is_negative, builder.add(given, count), given)
    emit.check(builder.icmp_unsigned("<", from_start, count), "the index {} is out of range", given)
    return from_start


def _look_up(emit: Emitter, entries: Mapping[Any, Value], wanted: Value) -> Value:
    """Emit a chain of tests that compares the wanted key with that of each entry in turn."""
    if not entries:
        raise Untranslatable("there is nothing here to look up")
    result = variable_for(emit, next(iter(entries.values())))
    done = emit.block()
    for key, value in entries.items():
        next_entry = emit.block()
        emit.jump_unless(equal(emit, wanted, Known(key)), next_entry)
        result.store(value, "an entry")
        emit.jump(done, then=next_entry)
    culprit = emit.word(wanted) if is_scalar(wanted) else WORD(0)
    emit.fail("the dictionary has no entry for {}", culprit)
    emit.continue_in(done)
    return result.load()


def _dictionary_entry(emit: Emitter, table: Mapping[Any, Any], key: Value) -> Value:
    if isinstance(key, Known) and is_scalar(key) and key.value in table:
        return Known(table[key.value])
    return _look_up(emit, {other: Known(value) for other, value in table.items()}, key)


def _why_not_indexed(whole: Value) -> str:
    message = f"{describe(whole)} cannot be indexed"
    if is_set(whole):
        return f"{message}. A set has no order: write min(cells), or a loop"
    if isinstance(whole, Known):
        return f"{message}. Work out strings in board()"
    return message


def subscript(emit: Emitter, whole: Value, index: Value) -> Value:
    """`whole[index]`."""
    if isinstance(whole, ListValue):
        checked = checked_index(emit, index, emit.builder.load(whole.length))
        return lists.item_at(emit, whole, checked)
    if isinstance(whole, Known) and isinstance(whole.value, Mapping):
        return _dictionary_entry(emit, whole.value, index)
    members = members_of(whole)
    if members is None:
        raise Untranslatable(_why_not_indexed(whole))
    if isinstance(index, Known) and index.value in range(-len(members), len(members)):
        return members[int(index.value)]
    checked = checked_index(emit, index, WORD(len(members)))
    table = _table_of(emit, whole.value) if isinstance(whole, Known) else None
    if table is not None:
        return lists.item_at(emit, table, checked)
    return _look_up(emit, dict(enumerate(members)), Scalar(checked))
