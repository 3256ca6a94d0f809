"""Lists in compiled code. Each has room on the stack for the most items that a list may hold."""

from linkboard.compiler.emitter import WORD, Emitter
from linkboard.compiler.values import (
    IRValue,
    ListReader,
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

_MOST_ITEMS = 512


def _most_items(emit: Emitter) -> int:
    """On a large board, a list must still have room for every member of a set."""
    return max(_MOST_ITEMS, emit.cell_count + len(emit.step_words))


def new_list(emit: Emitter) -> ListValue:
    """Make an empty list."""
    items = ListValue(emit.allocate(WORD))
    emit.builder.store(WORD(0), items.length)
    return items


def _settle_kind(emit: Emitter, items: ListValue, kind: type[Scalar | SetValue]) -> None:
    """The first use of an item decides what kind a list holds, and so how much room it needs."""
    if items.kind is None:
        items.kind = kind
        item_type = emit.set_type if kind is SetValue else WORD
        items.data = emit.allocate_array(item_type, _most_items(emit))
        while items.waiting_for_kind:
            emit_copy = items.waiting_for_kind.pop()
            emit_copy()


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
    has_room = builder.icmp_signed("<", length, WORD(_most_items(emit)))
    emit.check(has_room, f"a list holds at most {_most_items(emit)} items")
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

    def copy_items() -> None:
        with emit.count_to(length) as index:
            set_item(emit, target, index, item_at(emit, source, index))

    if source.kind is None:
        # No code so far adds an item, but later code may, and a loop may then come back here.
        source.waiting_for_kind.append(emit.postpone(copy_items))
    else:
        copy_items()


def detach_readers(emit: Emitter, items: ListValue) -> None:
    """Call this before a variable's list is overwritten with another.

    In Python, a loop over `items` goes on through the old list after `items = …`. So each loop that
    still reads the variable's own list is handed a copy of it.
    """
    builder = emit.builder
    for reader in items.readers:
        done = emit.block()
        is_attached = builder.icmp_unsigned("==", builder.load(reader.length), items.length)
        emit.jump_unless(is_attached, done)
        old_items = new_list(emit)
        copy(emit, items, old_items)
        _point_to(emit, reader, old_items)
        emit.continue_in(done)


def _point_to(emit: Emitter, reader: ListReader, items: ListValue) -> None:
    emit.builder.store(items.length, reader.length)
    emit.builder.store(items.data, reader.data)


def for_each_item(emit: Emitter, items: ListValue, body: LoopBody) -> None:
    """Emit a loop over a list."""
    builder = emit.builder
    _settle_kind(emit, items, Scalar)
    # LLVM removes these pointers again, unless the body calls `detach_readers`.
    reader = ListReader(
        length=emit.allocate(items.length.type, initial=None),
        data=emit.allocate(items.data.type, initial=None),
    )
    _point_to(emit, reader, items)

    def list_now() -> ListValue:
        return ListValue(builder.load(reader.length), items.kind, builder.load(reader.data))

    def is_within(index: IRValue) -> IRValue:
        # The length is read in every round, since the body may append to the list.
        return builder.icmp_signed("<", index, builder.load(list_now().length))

    items.readers.append(reader)
    with emit.count_while(is_within) as index:
        body(item_at(emit, list_now(), index))
    items.readers.pop()
