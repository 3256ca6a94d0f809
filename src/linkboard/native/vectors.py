"""Short vectors as values of compiled code, which LLVM maps to whatever registers a CPU has.

A vector is one row of a contiguous array: 8 words of 64 bits, or 32 of anything smaller. Operators
work lane by lane, a number stands for a vector full of it, and `>>` fills with zeros.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir
from numba.core import cgutils, config, types
from numba.core.extending import lower_builtin, models, register_model, type_callable

from linkboard.native.intrinsics import define_intrinsic
from linkboard.native.jit import F
from linkboard.native.structs import Array

LANES, WORD_LANES = 32, 8
_INDEX = ir.IntType(32)


class Vector(Protocol):
    """How mypy sees one."""

    def __add__(self, other: "Vector | float") -> "Vector": ...
    def __sub__(self, other: "Vector | float") -> "Vector": ...
    def __mul__(self, other: "Vector | float") -> "Vector": ...
    def __and__(self, other: "Vector | int") -> "Vector": ...
    def __or__(self, other: "Vector | int") -> "Vector": ...
    def __xor__(self, other: "Vector | int") -> "Vector": ...
    def __lshift__(self, other: "Vector | int") -> "Vector": ...
    def __rshift__(self, other: "Vector | int") -> "Vector": ...
    def __invert__(self) -> "Vector": ...


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item, self.lanes = item, WORD_LANES if item.bitwidth == 64 else LANES
        self.is_float = isinstance(item, types.Float)
        super().__init__(f"Vector({item})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        item = manager.lookup(kind.item).get_value_type()
        super().__init__(manager, kind, ir.VectorType(item, kind.lanes))


def _operation(returns: Callable[..., Any], emit: Callable[..., Any]) -> Callable[[F], F]:
    """An intrinsic whose type is `returns(*argument_types)`, unless that is None."""

    def signature_of(*kinds: Any) -> Any:
        result = returns(*kinds)
        return None if result is None else result(*kinds)

    return define_intrinsic(signature_of, emit)


def _like_first(first: Any, *_: Any) -> Any:
    return first


def _pick_lanes(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(lanes))(lanes))


def _as_vector(context: Any, builder: Any, wanted: _VectorType, kind: Any, value: Any) -> Any:
    if isinstance(kind, _VectorType):
        return value
    item = context.cast(builder, value, kind, wanted.item)
    one = builder.insert_element(context.get_value_type(wanted)(None), item, _INDEX(0))
    return _pick_lanes(builder, one, one, [0] * wanted.lanes)


def _lanewise(emit: Callable[..., Any]) -> Callable[[F], F]:
    """An operation on vectors like the first, whose code is `emit(builder, kind, *vectors)`."""

    def spread(context: Any, builder: Any, kinds: Any, *values: Any) -> Any:
        pairs = zip(kinds, values, strict=True)
        return emit(builder, kinds[0], *(_as_vector(context, builder, kinds[0], *p) for p in pairs))

    return _operation(_like_first, spread)


def _call(builder: Any, name: str, returns: Any, *values: Any, fastmath: Any = ()) -> Any:
    """Call one of LLVM's own functions, which are named after the vectors that they take."""
    vector = values[-1].type
    full = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    shape = ir.FunctionType(returns, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, shape, full)
    return builder.call(function, values, fastmath=fastmath)


def _row_pointer(context: Any, builder: Any, kinds: Any, array: Any, row: Any) -> Any:
    kind = _VectorType(kinds[0].dtype)
    fields = context.make_array(kinds[0])(context, builder, array)
    row = context.cast(builder, row, kinds[1], types.int64)
    if config.BOUNDSCHECK:
        rows = builder.udiv(fields.nitems, row.type(kind.lanes))
        cgutils.do_boundscheck(context, builder, row, rows)
    pointer = builder.bitcast(fields.data, context.get_value_type(kind).as_pointer())
    return builder.gep(pointer, [row])


def _load(context: Any, builder: Any, kinds: Any, array: Any, row: Any) -> Any:
    return builder.load(_row_pointer(context, builder, kinds, array, row), align=1)


@_operation(lambda array, _: _VectorType(array.dtype) if array.layout == "C" else None, _load)
def load(array: Array, row: int) -> Vector:
    """One row of an array, counting rows across all of its dimensions."""
    raise NotImplementedError


def _store(context: Any, builder: Any, kinds: Any, array: Any, row: Any, value: Any) -> Any:
    vector = _as_vector(context, builder, _VectorType(kinds[0].dtype), kinds[2], value)
    builder.store(vector, _row_pointer(context, builder, kinds, array, row), align=1)
    return context.get_dummy_value()


@_operation(lambda array, *_: types.none if array.layout == "C" else None, _store)
def store(array: Array, row: int, value: Vector | float) -> None:
    """Write one row."""
    raise NotImplementedError


@_operation(
    lambda array: _VectorType(array.dtype),
    lambda context, _, kinds, __: context.get_value_type(_VectorType(kinds[0].dtype))(None),
)
def zeros(like: Array) -> Vector:
    """A row of zeros for this kind of array."""
    raise NotImplementedError


def _less(builder: Any, kind: _VectorType, first: Any, second: Any) -> Any:
    return (builder.fcmp_ordered if kind.is_float else builder.icmp_signed)("<", first, second)


@_lanewise(lambda builder, kind, a, b: builder.select(_less(builder, kind, b, a), a, b))
def maximum(first: Vector, second: Vector | float) -> Vector:
    """The greater in each lane."""
    raise NotImplementedError


@_lanewise(lambda builder, kind, a, b: builder.select(_less(builder, kind, a, b), a, b))
def minimum(first: Vector, second: Vector | float) -> Vector:
    """The lesser in each lane."""
    raise NotImplementedError


@_lanewise(
    lambda builder, kind, x, a, b: builder.select(_less(builder, kind, a, b), x, x.type(None))
)
def where_less(value: Vector, first: Vector | float, second: Vector | float) -> Vector:
    """`value` in the lanes where `first` is less than `second`, and zero in the others."""
    raise NotImplementedError


@_lanewise(lambda builder, _, total, a, b: _call(builder, "fmuladd", a.type, a, b, total))
def add_product(total: Vector, first: Vector | float, second: Vector | float) -> Vector:
    """`total + first * second`, in one instruction where there is one."""
    raise NotImplementedError


@_lanewise(lambda builder, _, bits: _call(builder, "ctpop", bits.type, bits))
def bit_counts(bits: Vector) -> Vector:
    """How many bits are set in each lane."""
    raise NotImplementedError


def _sum_lanes(context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    item = vector.type.element
    if kinds[0].is_float:
        return _call(builder, "vector.reduce.fadd", item, item(0), vector, fastmath=("reassoc",))
    total = _call(builder, "vector.reduce.add", item, vector)
    return context.cast(builder, total, kinds[0].item, types.int64)


@_operation(lambda vector: vector.item if vector.is_float else types.int64, _sum_lanes)
def sum_lanes(vector: Vector) -> Any:
    """All the lanes added up. The sum must fit in one lane."""
    raise NotImplementedError


def _any_lane(_context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    set_lanes = builder.icmp_signed("!=", vector, vector.type(None))
    bits = builder.bitcast(set_lanes, ir.IntType(kinds[0].lanes))
    return builder.icmp_signed("!=", bits, bits.type(0))


@_operation(lambda _: types.boolean, _any_lane)
def any_lane(vector: Vector) -> bool:
    """Whether any lane of whole numbers is not zero."""
    raise NotImplementedError


def _shift_lanes(_context: Any, builder: Any, kinds: Any, vector: Any, _: Any) -> Any:
    lanes, by = kinds[0].lanes, kinds[1].literal_value
    sources = [lane - by if 0 <= lane - by < lanes else lanes for lane in range(lanes)]
    return _pick_lanes(builder, vector, vector.type(None), sources)


@_operation(lambda vector, by: vector if isinstance(by, types.Literal) else None, _shift_lanes)
def shift_lanes(vector: Vector, by: int) -> Vector:
    """Move every lane up by a constant, or down if that is negative, filling with zeros."""
    raise NotImplementedError


def _define(symbols: tuple[Any, ...], on_integers: str, on_floats: str = "") -> None:
    def typer(*kinds: Any) -> Any:
        return kinds[0] if isinstance(kinds[0], _VectorType) else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, pairs = signature.args[0], zip(signature.args, values, strict=True)
        vectors = [_as_vector(context, builder, kind, *pair) for pair in pairs]
        return getattr(builder, on_floats if kind.is_float else on_integers)(*vectors)

    is_unary = symbols[0] is operator.invert
    typed = (lambda value: typer(value)) if is_unary else (lambda left, right: typer(left, right))
    for symbol in symbols:
        type_callable(symbol)(lambda _context: typed)
        lower_builtin(symbol, _VectorType, *([] if is_unary else [types.Any]))(emit)


_define((operator.invert,), "not_")
_define((operator.add, operator.iadd), "add", "fadd")
_define((operator.sub, operator.isub), "sub", "fsub")
_define((operator.mul, operator.imul), "mul", "fmul")
_define((operator.and_, operator.iand), "and_")
_define((operator.or_, operator.ior), "or_")
_define((operator.xor, operator.ixor), "xor")
_define((operator.lshift, operator.ilshift), "shl")
_define((operator.rshift, operator.irshift), "lshr")
