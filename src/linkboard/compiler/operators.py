"""`+`, `//`, `|` and the other binary operators, with Python's meaning.

An operator is named by its class in the syntax tree, such as `ast.Add`.
"""

import ast
from collections.abc import Callable
from operator import add, and_, mul, or_, sub
from typing import Any, NamedTuple

from linkboard.compiler import containers, lists, sets
from linkboard.compiler.emitter import WORD, Emitter
from linkboard.compiler.values import (
    IRValue,
    Known,
    ListValue,
    RangeValue,
    Scalar,
    SetValue,
    Untranslatable,
    Value,
    is_known,
    is_set,
)

_TOO_LARGE = "a number has grown past 18 digits"
_LONGEST_SHIFT = 61

# These cannot fail, so the translator works them out itself when both sides are known.
_FOLDED: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: add,
    ast.Sub: sub,
    ast.Mult: mul,
    ast.BitAnd: and_,
    ast.BitOr: or_,
}


class _Division(NamedTuple):
    quotient: IRValue
    remainder: IRValue


def _divide(emit: Emitter, left: IRValue, right: IRValue) -> _Division:
    """The machine rounds towards zero, and Python rounds down.

    The two differ when there is a remainder whose sign is not the divisor's.
    """
    builder = emit.builder
    emit.check(builder.icmp_signed("!=", right, WORD(0)), "this divides by zero")
    quotient = builder.sdiv(left, right)
    remainder = builder.srem(left, right)
    signs_differ = builder.icmp_signed("<", builder.xor(remainder, right), WORD(0))
    was_rounded_up = builder.and_(signs_differ, builder.icmp_signed("!=", remainder, WORD(0)))
    return _Division(
        quotient=builder.sub(quotient, builder.zext(was_rounded_up, WORD)),
        remainder=builder.add(remainder, builder.select(was_rounded_up, right, WORD(0))),
    )


def _multiply(emit: Emitter, left: IRValue, right: IRValue) -> IRValue:
    builder = emit.builder
    product_and_overflow = builder.smul_with_overflow(left, right)
    has_overflowed = builder.extract_value(product_and_overflow, 1)
    emit.check(builder.not_(has_overflowed), _TOO_LARGE)
    return builder.extract_value(product_and_overflow, 0)


def _check_shift(emit: Emitter, distance: IRValue) -> None:
    is_allowed = emit.builder.icmp_unsigned("<", distance, WORD(_LONGEST_SHIFT + 1))
    emit.check(is_allowed, f"a shift is 0 to {_LONGEST_SHIFT}, not {{}}", distance)


def _bitwise(emit: Emitter, operator: type, left: IRValue, right: IRValue) -> IRValue:
    builder = emit.builder
    if operator is ast.BitAnd:
        return builder.and_(left, right)
    if operator is ast.BitOr:
        return builder.or_(left, right)
    return builder.xor(left, right)


def _on_numbers(emit: Emitter, operator: type, left: IRValue, right: IRValue) -> Scalar:
    builder = emit.builder
    match operator:
        case ast.Add:
            result = builder.add(left, right)
        case ast.Sub:
            result = builder.sub(left, right)
        case ast.Mult:
            result = _multiply(emit, left, right)
        case ast.FloorDiv:
            result = _divide(emit, left, right).quotient
        case ast.Mod:
            result = _divide(emit, left, right).remainder
        case ast.BitAnd | ast.BitOr | ast.BitXor:
            result = _bitwise(emit, operator, left, right)
        case ast.LShift:
            _check_shift(emit, right)
            # A multiplication reports an overflow, where a shift would not.
            result = _multiply(emit, left, builder.shl(WORD(1), right))
        case ast.RShift:
            _check_shift(emit, right)
            result = builder.ashr(left, right)
        case ast.Div:
            raise Untranslatable("rules count in whole numbers: write // for /")
        case _:
            raise Untranslatable("a power cannot be compiled: write x * x, or 1 << x")
    emit.check(emit.is_number(result), _TOO_LARGE)
    return Scalar(result)


def _on_sets(emit: Emitter, operator: type, left: IRValue, right: IRValue) -> SetValue:
    if operator is ast.Sub:
        return sets.difference(emit, left, right)
    if operator in (ast.BitAnd, ast.BitOr, ast.BitXor):
        return SetValue(_bitwise(emit, operator, left, right))
    raise Untranslatable("sets are joined with |, and also have &, - and ^")


def _repeated(emit: Emitter, items: ListValue, times: Value) -> ListValue:
    """`items * times`."""
    result = lists.new_list(emit)
    rounds = RangeValue(WORD(0), emit.number(times), stride=1)
    containers.iterate(emit, rounds, lambda _: containers.extend(emit, result, items))
    return result


def _can_fold(operator: type, left: Known, right: Known) -> bool:
    are_numbers = is_known(left, int) and is_known(right, int)
    # This is for the second argument of `isinstance`, as in `int | None`.
    is_union_of_types = operator is ast.BitOr and is_known(right, type | None)
    return operator in _FOLDED and (are_numbers or is_union_of_types)


def binary(emit: Emitter, operator: type, left: Value, right: Value) -> Value:
    """Emit a binary operator on any two values."""
    if isinstance(left, Known) and isinstance(right, Known) and _can_fold(operator, left, right):
        return Known(_FOLDED[operator](left.value, right.value))
    if is_set(left) or is_set(right):
        return _on_sets(emit, operator, emit.bits(left), emit.bits(right))
    if isinstance(left, ListValue) and operator is ast.Mult:
        return _repeated(emit, left, right)
    if isinstance(left, ListValue) and operator is ast.Add:
        joined = containers.to_list(emit, left)
        containers.extend(emit, joined, right)
        return joined
    if is_known(left, str) or is_known(right, str):
        raise Untranslatable("strings cannot be built: write each one out whole")
    return _on_numbers(emit, operator, emit.number(left), emit.number(right))
