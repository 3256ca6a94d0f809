"""Lists in compiled code. Each has room on the stack for the most items that a list may hold."""

from linkboard.compiler.emitter import WORD, Emitter
from linkboard.compiler.values import (
    IRValue,
    ListValue,
    LoopBody,
    Scalar,
    SetValue,
    Untranslatable,
    Value,
    describe,
    is_scalar,
    is_set,
)

MOST_ITEMS = 512


def new_list(emit: Emitter) -> ListValue:
    """Make an empty list."""
    items = ListValue(emit.allocate(WORD))
    emit.builder.store(WORD(0), items.length)
    return items


def _settle_kind(emit: Emitter, items: ListValue, kind: type[Scalar | SetValue]) -> None:
    """The first use of an item decides what kind a list holds, and so how much room it needs."""
    if items.kind is None:
        items.kind = kind
        items.data = emit.allocate_array(emit.set_type if kind is SetValue else WORD, MOST_ITEMS)


def item_at(emit: Emitter, items: ListValue, index: IRValue) -> Value:
    """The item at an index that has been checked."""
    _settle_kind(emit, items, Scalar)
    loaded = emit.builder.load(emit.address(items.data, index))
    return SetValue(loaded) if items.kind is SetValue else Scalar(loaded)


def set_item(emit: Emitter, items: ListValue, index: IRValue, value: Value) -> None:
    """Replace the item at an index that has been checked."""
    _settle_kind(emit, items, SetValue if is_set(value) else Scalar)
    if items.kind is SetValue and is_set(value):
        stored = emit.bits(value)
    elif items.kind is Scalar and is_scalar(value):
        stored = emit.word(value)
    else:
        raise Untranslatable(
            f"a list holds only single values or only sets, so not {describe(value)} here"
        )
    emit.builder.store(stored, emit.address(items.data, index))


def _refuse_if_remembered(items: ListValue) -> None:
    if items.is_remembered:
        raise Untranslatable("a list that is remembered keeps its length. For cells, use a set")


def append(emit: Emitter, items: ListValue, value: Value) -> None:
    """`items.append(value)`."""
    _refuse_if_remembered(items)
    builder = emit.builder
    length = builder.load(items.length)
    has_room = builder.icmp_signed("<", length, WORD(MOST_ITEMS))
    emit.check(has_room, f"a list holds at most {MOST_ITEMS} items")
    set_item(emit, items, length, value)
    builder.store(builder.add(length, WORD(1)), items.length)


def pop(emit: Emitter, items: ListValue) -> Value:
    """`items.pop()`."""
    _refuse_if_remembered(items)
    builder = emit.builder
    emit.check(emit.flag(items), "the list is empty")
    last = builder.sub(builder.load(items.length), WORD(1))
    builder.store(last, items.length)
    return item_at(emit, items, last)


def copy(emit: Emitter, source: ListValue, target: ListValue) -> None:
    """Give the target the same items as the source."""
    length = emit.builder.load(source.length)
    emit.builder.store(length, target.length)
    if source.kind is not None:
        with emit.count_to(length) as index:
            set_item(emit, target, index, item_at(emit, source, index))


def for_each_item(emit: Emitter, items: ListValue, body: LoopBody) -> None:
    """Emit a loop over a list."""
    builder = emit.builder

    def is_within(index: IRValue) -> IRValue:
        # The length is read in every round, since the body may append to the list.
        return builder.icmp_signed("<", index, builder.load(items.length))

    with emit.count_while(is_within) as index:
        body(item_at(emit, items, index))
