"""The built-in functions that cannot be written in plain Python, as those in `prelude` are.

Each takes the emitter, and then the arguments of the call.
"""

import typing
from collections.abc import Callable
from typing import Any

from linkboard.compiler import containers
from linkboard.compiler.emitter import FLAG, WORD, Emitter
from linkboard.compiler.values import (
    NONE,
    GeneratorValue,
    Known,
    ListValue,
    LoopBody,
    RangeValue,
    Scalar,
    SetValue,
    TupleValue,
    Untranslatable,
    Value,
)

_STRIDE_LIMIT = 1 << 20

# `isinstance` is answered by asking Python about an object of the same kind.
_SAMPLES: dict[type, object] = {
    SetValue: frozenset(),
    ListValue: [],
    TupleValue: (),
    RangeValue: range(0),
    GeneratorValue: range(0),
}


def _constant_stride(stride: Value | None) -> int:
    match stride:
        case None:
            return 1
        case Known(int(number)) if 0 < abs(number) < _STRIDE_LIMIT:
            return number
    raise Untranslatable("a range's stride is a constant, such as 2 or -1: or write a while")


def _range(
    emit: Emitter, first: Value, stop: Value | None = None, by: Value | None = None
) -> Value:
    stride = _constant_stride(by)
    if stop is None:
        return RangeValue(WORD(0), emit.number(first), stride)
    return RangeValue(emit.number(first), emit.number(stop), stride)


def _enumerate(emit: Emitter, items: Value, start: Value | None = None) -> Value:
    builder = emit.builder

    def run(body: LoopBody) -> None:
        counter = emit.allocate(WORD)
        builder.store(WORD(0) if start is None else emit.number(start), counter)

        def one_round(item: Value) -> None:
            index = builder.load(counter)
            builder.store(builder.add(index, WORD(1)), counter)
            body(TupleValue((Scalar(index), item)))

        containers.iterate(emit, items, one_round)

    return GeneratorValue(run)


def _isinstance(emit: Emitter, value: Value, kinds: Value) -> Value:
    wanted: Any = kinds.value if isinstance(kinds, Known) else ()
    if isinstance(value, Known):
        return Known(isinstance(value.value, wanted))
    if not isinstance(value, Scalar):
        return Known(isinstance(_SAMPLES[type(value)], wanted))

    # Only the running code can tell whether a word holds a number, None or a string.
    if_number = isinstance(0, wanted)
    if_none = isinstance(None, wanted)
    if_string = isinstance("", wanted)
    if if_number == if_none == if_string:
        return Known(if_number)
    builder = emit.builder
    is_none = builder.icmp_signed("==", value.word, WORD(NONE))
    if_no_number = builder.select(is_none, FLAG(if_none), FLAG(if_string))
    return emit.boolean(builder.select(emit.is_number(value.word), FLAG(if_number), if_no_number))


def _cast(_emit: Emitter, _type: Value, value: Value) -> Value:
    return value


FUNCTIONS: dict[object, Callable[..., Value]] = {
    len: containers.length,
    range: _range,
    enumerate: _enumerate,
    isinstance: _isinstance,
    typing.cast: _cast,
}
