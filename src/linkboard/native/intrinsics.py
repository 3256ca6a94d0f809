"""Machine operations that Numba does not offer, all on signed 64-bit integers.

Bitboards are signed throughout, because Numba turns a mix of signed and unsigned into floats.
Each function's Python signature is what compiled callers see; its body is replaced by LLVM code.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.extending import intrinsic
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., object])

_WORD = ir.IntType(64)
_DOUBLE_WORD = ir.IntType(128)


def define_intrinsic(
    signature_of: Callable[..., Any], emit: Callable[..., Any]
) -> Callable[[F], F]:
    """Define an intrinsic whose code is `emit(context, builder, argument_types, *arguments)`.

    `signature_of` is given the argument types, and returns None if it has no form for them.
    """

    def decorate(stub: F) -> F:
        def typer(_context: Any, *kinds: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                return emit(context, builder, signature.args, *values)

            found = signature_of(*kinds)
            return None if found is None else (found, generate)

        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        parameters = [context, *inspect.signature(stub).parameters.values()]
        typer.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        typer.__name__ = stub.__name__
        return cast(F, intrinsic(typer))

    return decorate


def _intrinsic(returns: Any, emit: Callable[..., Any]) -> Callable[[F], F]:
    def signature_of(*kinds: Any) -> Any:
        return returns(
            *(types.int64 if isinstance(kind, types.Integer) else kind for kind in kinds)
        )

    return define_intrinsic(signature_of, emit)


def _on_words(emit: Callable[..., Any]) -> Callable[[F], F]:
    return _intrinsic(types.int64, lambda _context, builder, _kinds, *words: emit(builder, *words))


@_on_words(lambda builder, number: number)
def widened(number: int) -> int:
    """A field's or an array's integer as a 64-bit one.

    Numba gives a variable the narrow type of the field that it was read from. If the variable
    later gets a wider value, Numba types the function again; and a recursive call that is passed
    the narrow one compiles a second copy.
    """
    raise NotImplementedError


@_on_words(lambda builder, bits: builder.ctpop(bits))
def popcount(bits: int) -> int:
    """How many bits are set."""
    raise NotImplementedError


@_on_words(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit, or 64 if there is none."""
    raise NotImplementedError


@_on_words(lambda builder, bits: builder.sub(_WORD(63), builder.ctlz(bits, cgutils.false_bit)))
def highest_bit(bits: int) -> int:
    """The index of the highest set bit, or -1 if there is none."""
    raise NotImplementedError


@_on_words(lambda builder, bits, count: builder.lshr(bits, count))
def shift_down(bits: int, count: int) -> int:
    """Shift right by 0 to 63 places, filling with zeros where `>>` would copy the sign."""
    raise NotImplementedError


@_on_words(lambda builder, first, second: builder.add(first, second))
def wrapping_add(first: int, second: int) -> int:
    """Add modulo 2**64. Overflow in a plain `+` is undefined."""
    raise NotImplementedError


def _folded_product(builder: Any, first: Any, second: Any) -> Any:
    product = builder.mul(builder.zext(first, _DOUBLE_WORD), builder.zext(second, _DOUBLE_WORD))
    high = builder.trunc(builder.lshr(product, _DOUBLE_WORD(64)), _WORD)
    return builder.xor(high, builder.trunc(product, _WORD))


@_on_words(_folded_product)
def folded_product(first: int, second: int) -> int:
    """The two halves of the 128-bit product, XORed: one multiply that mixes every bit."""
    raise NotImplementedError


def _has_fast_deposit(context: Any) -> bool:
    _triple, processor, features = context.codegen().magic_tuple()
    # AMD's first two Zen cores have the instruction, but run it in slow microcode.
    return "+bmi2" in features and processor not in ("znver1", "znver2")


def _deposit_slowly(bits: int, mask: int) -> int:
    spread = 0
    while mask:
        lowest = 1 << lowest_bit(mask)
        spread |= lowest & -(bits & 1)
        bits >>= 1
        mask ^= lowest
    return spread


def _deposit(context: Any, builder: Any, kinds: Any, *words: Any) -> Any:
    if not _has_fast_deposit(context):
        return context.compile_internal(builder, _deposit_slowly, types.int64(*kinds), words)
    shape = ir.FunctionType(_WORD, [_WORD, _WORD])
    pdep = cgutils.get_or_insert_function(builder.module, shape, "llvm.x86.bmi.pdep.64")
    return builder.call(pdep, words)


@_intrinsic(types.int64, _deposit)
def deposit(bits: int, mask: int) -> int:
    """Spread the low bits of `bits` over the set places of `mask`, lowest first."""
    raise NotImplementedError


def _copy_prefix(context: Any, builder: Any, kinds: Any, target: Any, source: Any) -> Any:
    size = min(kind.size for kind in kinds)
    cgutils.raw_memcpy(builder, target, source, _WORD(size), 1)
    return context.get_dummy_value()


@_intrinsic(types.none, _copy_prefix)
def copy_record(target: object, source: object) -> None:
    """Copy one record over another as a block, as many bytes as the smaller one holds."""
    raise NotImplementedError


def _load_first_word(_context: Any, builder: Any, _kinds: Any, record: Any) -> Any:
    return builder.load_atomic(builder.bitcast(record, _WORD.as_pointer()), "monotonic", 8)


@_intrinsic(types.int64, _load_first_word)
def poll(record: object) -> int:
    """Read a record's first 64-bit field afresh, since another thread may have written it."""
    raise NotImplementedError


def _call_address(context: Any, builder: Any, kinds: Any, *values: Any) -> Any:
    address, array, *words = values
    data = context.make_array(kinds[1])(context, builder, array).data
    shape = ir.FunctionType(_WORD, [data.type, _WORD, _WORD])
    return builder.call(builder.inttoptr(address, shape.as_pointer()), [data, *words])


@_intrinsic(types.int64, _call_address)
def call_address(address: int, array: NDArray[np.int64], first: int, second: int) -> int:
    """Call the C function at an address, with a pointer to the array and two words."""
    raise NotImplementedError


def _scratch(_context: Any, length: Any) -> Any:
    if not isinstance(length, types.IntegerLiteral):
        return None
    kind = types.Array(types.int64, 1, "C")

    def generate(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        data = cgutils.alloca_once(builder, _WORD, size=length.literal_value)
        # A large one is for vectors, which load fastest from the start of a cache line.
        data.align = 64 if length.literal_value >= 1024 else 8
        array = context.make_array(kind)(context, builder)
        populate_array(array, data, [_WORD(length.literal_value)], [_WORD(8)], _WORD(8), None)
        return array._getvalue()

    return kind(length), generate


scratch: Callable[[int], NDArray[np.int64]] = intrinsic(prefer_literal=True)(_scratch)
"""An uninitialised array of words on the stack. Its length is a constant; never return it."""
