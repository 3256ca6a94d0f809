"""`==`, `<` and their like, with Python's meaning. Each function returns a flag."""

import ast
from collections.abc import Sequence

from linkboard.compiler import sets
from linkboard.compiler.emitter import FLAG, Emitter
from linkboard.compiler.values import (
    IRValue,
    Known,
    Untranslatable,
    Value,
    is_scalar,
    is_set,
    members_of,
)

_SIGNS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def all_of(emit: Emitter, flags: Sequence[IRValue]) -> IRValue:
    """Whether every one of the flags is set."""
    result = FLAG(1)
    for flag in flags:
        result = emit.builder.and_(result, flag)
    return result


def equal(emit: Emitter, left: Value, right: Value) -> IRValue:
    """`left == right`, for anything but two lists."""
    if isinstance(left, Known) and isinstance(right, Known):
        return FLAG(bool(left.value == right.value))
    if is_set(left) and is_set(right):
        return emit.builder.icmp_signed("==", emit.bits(left), emit.bits(right))
    lefts = members_of(left)
    rights = members_of(right)
    if lefts is not None and rights is not None:
        pairs_equal = [equal(emit, one, other) for one, other in zip(lefts, rights, strict=False)]
        return all_of(emit, [FLAG(len(lefts) == len(rights)), *pairs_equal])
    if Known(None) in (left, right) and not (is_scalar(left) and is_scalar(right)):
        return FLAG(0)
    if is_set(left) or is_set(right):
        raise Untranslatable("a set equals only a set: write `in`, `== {cell}` or `not cells`")
    return emit.builder.icmp_signed("==", emit.word(left), emit.word(right))


def ordered(emit: Emitter, operator: type, left: Value, right: Value) -> IRValue:
    """`left < right`, or `<=`, `>` or `>=`, for anything but two lists."""
    lefts = members_of(left)
    rights = members_of(right)
    if lefts is not None and rights is not None:
        return _tuples_ordered(emit, operator, lefts, rights)
    if is_set(left) and is_set(right):
        return _sets_ordered(emit, operator, left, right)
    if is_set(left) or is_set(right):
        raise Untranslatable("a set is compared with a number here: write len(cells)")
    return emit.builder.icmp_signed(_SIGNS[operator], emit.number(left), emit.number(right))


def _tuples_ordered(
    emit: Emitter, operator: type, lefts: Sequence[Value], rights: Sequence[Value]
) -> IRValue:
    """The first members that differ decide. If none do, the lengths decide."""
    builder = emit.builder
    result = emit.allocate(FLAG)
    done = emit.block()
    for left, right in zip(lefts, rights, strict=False):
        # Only the deciding members may be ordered, since others, such as None, may have no order.
        tied = emit.block()
        emit.jump_unless(builder.not_(equal(emit, left, right)), tied)
        builder.store(ordered(emit, operator, left, right), result)
        emit.jump(done, then=tied)
    builder.store(ordered(emit, operator, Known(len(lefts)), Known(len(rights))), result)
    emit.continue_in(done)
    return builder.load(result)


def _sets_ordered(emit: Emitter, operator: type, left: Value, right: Value) -> IRValue:
    """The lesser set is a subset of the greater."""
    builder = emit.builder
    if operator in (ast.Lt, ast.LtE):
        outside = sets.difference(emit, emit.bits(left), emit.bits(right))
    else:
        outside = sets.difference(emit, emit.bits(right), emit.bits(left))
    is_subset = builder.not_(emit.flag(outside))
    if operator in (ast.LtE, ast.GtE):
        return is_subset
    return builder.and_(is_subset, builder.not_(equal(emit, left, right)))
