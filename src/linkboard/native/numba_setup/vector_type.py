"""Teaches Numba a type for LLVM's vectors, and Python's operators on it.

`native/vectors.py` has the functions on vectors that compiled code calls.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.extending import lower_builtin, models, register_model, type_callable

LANES = 32
"""The lanes of a vector whose items are smaller than 64 bits."""
WORD_LANES = 8
"""The lanes of a vector of 64-bit items."""

_LANE_INDEX = ir.IntType(32)


class VectorType(types.Type):  # type: ignore[misc]
    """Numba's type for a vector of one kind of item."""

    def __init__(self, item: Any) -> None:
        self.item = item
        self.lanes = WORD_LANES if item.bitwidth == 64 else LANES
        self.is_float = isinstance(item, types.Float)
        super().__init__(f"Vector({item})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        item = manager.lookup(kind.item).get_value_type()
        super().__init__(manager, kind, ir.VectorType(item, kind.lanes))


def pick_lanes(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    """A vector of the listed lanes. Those of `second` are numbered after those of `first`."""
    return builder.shuffle_vector(first, second, ir.VectorType(_LANE_INDEX, len(lanes))(lanes))


def as_vector(context: Any, builder: Any, wanted: VectorType, kind: Any, value: Any) -> Any:
    """A vector as it is, or a number repeated in every lane."""
    if isinstance(kind, VectorType):
        return value
    item = context.cast(builder, value, kind, wanted.item)
    zeros = context.get_value_type(wanted)(None)
    in_first_lane = builder.insert_element(zeros, item, _LANE_INDEX(0))
    return pick_lanes(builder, in_first_lane, in_first_lane, [0] * wanted.lanes)


def as_vectors(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    """Each of an operation's arguments as a vector like the first."""
    pairs = zip(kinds, values, strict=True)
    return [as_vector(context, builder, kinds[0], kind, value) for kind, value in pairs]


def _type_unary(operand: Any) -> Any:
    return operand if isinstance(operand, VectorType) else None


def _type_binary(left: Any, right: Any) -> Any:
    return _type_unary(left)


def _define_binary(*symbols: Any, on_integers: str, on_floats: str = "") -> None:
    """Make operators stand for a method of LLVM's builder, which is given by name."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        method = on_floats if signature.args[0].is_float else on_integers
        return getattr(builder, method)(*as_vectors(context, builder, signature.args, values))

    for symbol in symbols:
        type_callable(symbol)(lambda _context: _type_binary)
        lower_builtin(symbol, VectorType, types.Any)(emit)


def _emit_invert(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.not_(*values)


type_callable(operator.invert)(lambda _context: _type_unary)
lower_builtin(operator.invert, VectorType)(_emit_invert)

_define_binary(operator.add, operator.iadd, on_integers="add", on_floats="fadd")
_define_binary(operator.sub, operator.isub, on_integers="sub", on_floats="fsub")
_define_binary(operator.mul, operator.imul, on_integers="mul", on_floats="fmul")
_define_binary(operator.and_, operator.iand, on_integers="and_")
_define_binary(operator.or_, operator.ior, on_integers="or_")
_define_binary(operator.xor, operator.ixor, on_integers="xor")
_define_binary(operator.lshift, operator.ilshift, on_integers="shl")
_define_binary(operator.rshift, operator.irshift, on_integers="lshr")
