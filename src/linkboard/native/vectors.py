"""Short vectors as values of compiled code, which LLVM maps to whatever registers a CPU has.

A vector is one row of a contiguous array: 8 items of 64 bits, or 32 of anything smaller. Operators
work lane by lane, a number stands for a vector full of it, and `>>` fills with zeros.

Each function here is an intrinsic, as in `intrinsics.py`: the stub gives its name, arguments and
meaning, and the private functions just above it give its result's type and its LLVM code.
"""

from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir
from numba.core import cgutils, config, types

from linkboard.native.intrinsics import define_intrinsic
from linkboard.native.jit import F
from linkboard.native.numba_setup import vector_type
from linkboard.native.numba_setup.vector_type import VectorType, as_vector, as_vectors, pick_lanes
from linkboard.native.structs import Array

LANES = vector_type.LANES
WORD_LANES = vector_type.WORD_LANES


class Vector(Protocol):
    """How mypy sees a vector."""

    def __add__(self, other: "Vector | float") -> "Vector": ...
    def __sub__(self, other: "Vector | float") -> "Vector": ...
    def __mul__(self, other: "Vector | float") -> "Vector": ...
    def __and__(self, other: "Vector | int") -> "Vector": ...
    def __or__(self, other: "Vector | int") -> "Vector": ...
    def __xor__(self, other: "Vector | int") -> "Vector": ...
    def __lshift__(self, other: "Vector | int") -> "Vector": ...
    def __rshift__(self, other: "Vector | int") -> "Vector": ...
    def __invert__(self) -> "Vector": ...


def _operation(result_type: Callable[..., Any], emit: Callable[..., Any]) -> Callable[[F], F]:
    """An intrinsic that returns a `result_type(*argument_types)`, which is None to refuse them."""

    def signature_of(*kinds: Any) -> Any:
        result = result_type(*kinds)
        return None if result is None else result(*kinds)

    return define_intrinsic(signature_of, emit)


def _lanewise(emit: Callable[..., Any]) -> Callable[[F], F]:
    """An operation on vectors like the first, whose code is `emit(builder, kind, *vectors)`."""

    def type_of_first(first: Any, *_others: Any) -> Any:
        return first

    def emit_on_vectors(context: Any, builder: Any, kinds: Any, *values: Any) -> Any:
        return emit(builder, kinds[0], *as_vectors(context, builder, kinds, values))

    return _operation(type_of_first, emit_on_vectors)


def _zeros_like(vector: Any) -> Any:
    return ir.Constant(vector.type, None)


def _call_llvm(builder: Any, name: str, returns: Any, *values: Any, fastmath: Any = ()) -> Any:
    """Call one of LLVM's own functions, which are named after the vectors that they take."""
    vector = values[-1].type
    full_name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    function_type = ir.FunctionType(returns, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, function_type, full_name)
    return builder.call(function, values, fastmath=fastmath)


# Rows of arrays.


def _row_pointer(context: Any, builder: Any, kinds: Any, array: Any, row: Any) -> Any:
    array_kind, row_kind, *_ = kinds
    vector_kind = VectorType(array_kind.dtype)
    fields = context.make_array(array_kind)(context, builder, array)
    row = context.cast(builder, row, row_kind, types.int64)
    if config.BOUNDSCHECK:
        rows = builder.udiv(fields.nitems, row.type(vector_kind.lanes))
        cgutils.do_boundscheck(context, builder, row, rows)
    first_row = builder.bitcast(fields.data, context.get_value_type(vector_kind).as_pointer())
    return builder.gep(first_row, [row])


def _type_load(array: Any, _row: Any) -> Any:
    return VectorType(array.dtype) if array.layout == "C" else None


def _emit_load(context: Any, builder: Any, kinds: Any, array: Any, row: Any) -> Any:
    return builder.load(_row_pointer(context, builder, kinds, array, row), align=1)


@_operation(_type_load, _emit_load)
def load(array: Array, row: int) -> Vector:
    """One row of an array, counting rows across all of its dimensions."""
    raise NotImplementedError


def _type_store(array: Any, _row: Any, _value: Any) -> Any:
    return types.none if array.layout == "C" else None


def _emit_store(context: Any, builder: Any, kinds: Any, array: Any, row: Any, value: Any) -> Any:
    array_kind, _row_kind, value_kind = kinds
    vector = as_vector(context, builder, VectorType(array_kind.dtype), value_kind, value)
    builder.store(vector, _row_pointer(context, builder, kinds, array, row), align=1)
    return context.get_dummy_value()


@_operation(_type_store, _emit_store)
def store(array: Array, row: int, value: Vector | float) -> None:
    """Write one row."""
    raise NotImplementedError


def _type_zeros(array: Any) -> Any:
    return VectorType(array.dtype)


def _emit_zeros(context: Any, _builder: Any, kinds: Any, _array: Any) -> Any:
    return ir.Constant(context.get_value_type(_type_zeros(*kinds)), None)


@_operation(_type_zeros, _emit_zeros)
def zeros(like: Array) -> Vector:
    """A row of zeros for this kind of array."""
    raise NotImplementedError


# Operations on each lane by itself.


def _is_less(builder: Any, kind: VectorType, first: Any, second: Any) -> Any:
    compare = builder.fcmp_ordered if kind.is_float else builder.icmp_signed
    return compare("<", first, second)


def _emit_maximum(builder: Any, kind: VectorType, first: Any, second: Any) -> Any:
    return builder.select(_is_less(builder, kind, second, first), first, second)


@_lanewise(_emit_maximum)
def maximum(first: Vector, second: Vector | float) -> Vector:
    """The greater in each lane."""
    raise NotImplementedError


def _emit_minimum(builder: Any, kind: VectorType, first: Any, second: Any) -> Any:
    return builder.select(_is_less(builder, kind, first, second), first, second)


@_lanewise(_emit_minimum)
def minimum(first: Vector, second: Vector | float) -> Vector:
    """The lesser in each lane."""
    raise NotImplementedError


def _emit_where_less(builder: Any, kind: VectorType, value: Any, first: Any, second: Any) -> Any:
    return builder.select(_is_less(builder, kind, first, second), value, _zeros_like(value))


@_lanewise(_emit_where_less)
def where_less(value: Vector, first: Vector | float, second: Vector | float) -> Vector:
    """`value` in the lanes where `first` is less than `second`, and zero in the others."""
    raise NotImplementedError


def _emit_add_product(builder: Any, _kind: VectorType, total: Any, first: Any, second: Any) -> Any:
    return _call_llvm(builder, "fmuladd", total.type, first, second, total)


@_lanewise(_emit_add_product)
def add_product(total: Vector, first: Vector | float, second: Vector | float) -> Vector:
    """`total + first * second`, in one instruction where there is one."""
    raise NotImplementedError


def _emit_bit_counts(builder: Any, _kind: VectorType, bits: Any) -> Any:
    return _call_llvm(builder, "ctpop", bits.type, bits)


@_lanewise(_emit_bit_counts)
def bit_counts(bits: Vector) -> Vector:
    """How many bits are set in each lane."""
    raise NotImplementedError


# Operations across the lanes.


def _type_sum_lanes(vector: Any) -> Any:
    return vector.item if vector.is_float else types.int64


def _emit_sum_lanes(context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    (kind,) = kinds
    item = vector.type.element
    if kind.is_float:
        # Without leave to reorder the sum, LLVM would add the lanes one after another.
        any_order = ("reassoc",)
        return _call_llvm(builder, "vector.reduce.fadd", item, item(0), vector, fastmath=any_order)
    total = _call_llvm(builder, "vector.reduce.add", item, vector)
    return context.cast(builder, total, kind.item, types.int64)


@_operation(_type_sum_lanes, _emit_sum_lanes)
def sum_lanes(vector: Vector) -> Any:
    """All the lanes added up. The sum must fit in one lane."""
    raise NotImplementedError


def _type_any_lane(_vector: Any) -> Any:
    return types.boolean


def _emit_any_lane(_context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    (kind,) = kinds
    is_set = builder.icmp_signed("!=", vector, _zeros_like(vector))
    bits = builder.bitcast(is_set, ir.IntType(kind.lanes))
    return builder.icmp_signed("!=", bits, bits.type(0))


@_operation(_type_any_lane, _emit_any_lane)
def any_lane(vector: Vector) -> bool:
    """Whether any lane of whole numbers is not zero."""
    raise NotImplementedError


def _type_word(_vector: Any) -> Any:
    return types.int64


def _emit_used_lanes(_context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    (kind,) = kinds
    is_set = builder.icmp_signed("!=", vector, _zeros_like(vector))
    return builder.zext(builder.bitcast(is_set, ir.IntType(kind.lanes)), ir.IntType(64))


@_operation(_type_word, _emit_used_lanes)
def used_lanes(vector: Vector) -> int:
    """A bit for each lane of whole numbers that is not zero."""
    raise NotImplementedError


def _emit_or_lanes(_context: Any, builder: Any, _kinds: Any, vector: Any) -> Any:
    bits = _call_llvm(builder, "vector.reduce.or", vector.type.element, vector)
    return builder.zext(bits, ir.IntType(64))


@_operation(_type_word, _emit_or_lanes)
def or_lanes(vector: Vector) -> int:
    """The bits that are set in any lane."""
    raise NotImplementedError


def _type_shift_lanes(vector: Any, distance: Any) -> Any:
    return vector if isinstance(distance, types.Literal) else None


def _emit_shift_lanes(_context: Any, builder: Any, kinds: Any, vector: Any, _distance: Any) -> Any:
    vector_kind, distance_kind = kinds
    lanes = vector_kind.lanes
    first_zero_lane = lanes
    sources = [lane - distance_kind.literal_value for lane in range(lanes)]
    sources = [source if 0 <= source < lanes else first_zero_lane for source in sources]
    return pick_lanes(builder, vector, _zeros_like(vector), sources)


@_operation(_type_shift_lanes, _emit_shift_lanes)
def shift_lanes(vector: Vector, by: int) -> Vector:
    """Move every lane up by a constant, or down if that is negative, filling with zeros."""
    raise NotImplementedError
