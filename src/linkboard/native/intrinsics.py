"""Machine operations that Numba does not offer, all on signed 64-bit integers.

Bitboards are signed throughout, because Numba turns a mix of signed and unsigned into floats.

Each public function here is a stub. Compiled callers see its name and its arguments, but in place
of a call they get the LLVM code that the `_emit` function just above it writes.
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
_WORD_BYTES = 8
_CACHE_LINE_BYTES = 64
_LEAST_WORDS_FOR_VECTORS = 1024
# Told so, LLVM counts 64 zeros in a zero word. Otherwise it may give any answer.
_ZERO_IS_ALLOWED = cgutils.false_bit


def define_intrinsic(
    signature_of: Callable[..., Any], emit: Callable[..., Any]
) -> Callable[[F], F]:
    """Define an intrinsic whose code is `emit(context, builder, argument_types, *arguments)`.

    `signature_of` is given the argument types, and returns None if it has no form for them.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(context, builder, signature.args, *values)

    def decorate(stub: F) -> F:
        def typer(_context: Any, *kinds: Any) -> Any:
            signature = signature_of(*kinds)
            return None if signature is None else (signature, generate)

        # Numba matches a call's arguments to the typer's parameters, so it gets the stub's.
        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        parameters = [context, *inspect.signature(stub).parameters.values()]
        typer.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        typer.__name__ = stub.__name__
        return cast(F, intrinsic(typer))

    return decorate


def _returning(result_type: Any, emit: Callable[..., Any]) -> Callable[[F], F]:
    """An intrinsic whose integer arguments are all widened to words."""

    def signature_of(*kinds: Any) -> Any:
        wide_kinds = [types.int64 if isinstance(kind, types.Integer) else kind for kind in kinds]
        return result_type(*wide_kinds)

    return define_intrinsic(signature_of, emit)


def _on_words(emit: Callable[..., Any]) -> Callable[[F], F]:
    """An intrinsic from words to a word, whose code is `emit(builder, *words)`."""

    def emit_on_words(_context: Any, builder: Any, _kinds: Any, *words: Any) -> Any:
        return emit(builder, *words)

    return _returning(types.int64, emit_on_words)


def _emit_widened(_builder: Any, word: Any) -> Any:
    return word


@_on_words(_emit_widened)
def widened(number: int) -> int:
    """A field's or an array's integer as a 64-bit one. In compiled code `int` does not widen.

    A variable that is read from a field has the field's narrow type. That matters in two places.
    If a loop then gives the variable a 64-bit value, Numba types all that uses it twice, which
    only slows the compile. And if a function passes it to itself, the compile fails, because Numba
    looks for a narrow form of the function, and `jit` makes only the 64-bit one.
    """
    raise NotImplementedError


def _emit_popcount(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_on_words(_emit_popcount)
def popcount(bits: int) -> int:
    """How many bits are set."""
    raise NotImplementedError


def _emit_lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, _ZERO_IS_ALLOWED)


@_on_words(_emit_lowest_bit)
def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit, or 64 if there is none."""
    raise NotImplementedError


def _emit_highest_bit(builder: Any, bits: Any) -> Any:
    return builder.sub(_WORD(63), builder.ctlz(bits, _ZERO_IS_ALLOWED))


@_on_words(_emit_highest_bit)
def highest_bit(bits: int) -> int:
    """The index of the highest set bit, or -1 if there is none."""
    raise NotImplementedError


def _emit_shift_down(builder: Any, bits: Any, count: Any) -> Any:
    return builder.lshr(bits, count)


@_on_words(_emit_shift_down)
def shift_down(bits: int, count: int) -> int:
    """Shift right by 0 to 63 places, filling with zeros where `>>` would copy the sign."""
    raise NotImplementedError


def _emit_wrapping_add(builder: Any, first: Any, second: Any) -> Any:
    return builder.add(first, second)


@_on_words(_emit_wrapping_add)
def wrapping_add(first: int, second: int) -> int:
    """Add modulo 2**64. Overflow in a plain `+` is undefined."""
    raise NotImplementedError


def _emit_folded_product(builder: Any, first: Any, second: Any) -> Any:
    product = builder.mul(builder.zext(first, _DOUBLE_WORD), builder.zext(second, _DOUBLE_WORD))
    high_half = builder.trunc(builder.lshr(product, _DOUBLE_WORD(64)), _WORD)
    low_half = builder.trunc(product, _WORD)
    return builder.xor(high_half, low_half)


@_on_words(_emit_folded_product)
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
        # A branch on a random bit would be mispredicted half of the time.
        all_ones_if_set = -(bits & 1)
        spread |= lowest & all_ones_if_set
        bits >>= 1
        mask ^= lowest
    return spread


def _emit_deposit(context: Any, builder: Any, kinds: Any, *words: Any) -> Any:
    if not _has_fast_deposit(context):
        return context.compile_internal(builder, _deposit_slowly, types.int64(*kinds), words)
    function_type = ir.FunctionType(_WORD, [_WORD, _WORD])
    pdep = cgutils.get_or_insert_function(builder.module, function_type, "llvm.x86.bmi.pdep.64")
    return builder.call(pdep, words)


@_returning(types.int64, _emit_deposit)
def deposit(bits: int, mask: int) -> int:
    """Spread the low bits of `bits` over the set places of `mask`, lowest first."""
    raise NotImplementedError


def _emit_copy_record(context: Any, builder: Any, kinds: Any, target: Any, source: Any) -> Any:
    size = min(kind.size for kind in kinds)
    cgutils.raw_memcpy(builder, target, source, count=_WORD(size), itemsize=1)
    return context.get_dummy_value()


@_returning(types.none, _emit_copy_record)
def copy_record(target: object, source: object) -> None:
    """Copy one record over another as a block, as many bytes as the smaller one holds."""
    raise NotImplementedError


def _emit_poll(_context: Any, builder: Any, _kinds: Any, record: Any) -> Any:
    first_word = builder.bitcast(record, _WORD.as_pointer())
    return builder.load_atomic(first_word, ordering="monotonic", align=_WORD_BYTES)


@_returning(types.int64, _emit_poll)
def poll(record: object) -> int:
    """Read a record's first 64-bit field afresh, since another thread may have written it."""
    raise NotImplementedError


def _emit_exchange(_context: Any, builder: Any, _kinds: Any, record: Any, word: Any) -> Any:
    first_word = builder.bitcast(record, _WORD.as_pointer())
    return builder.atomic_rmw("xchg", first_word, word, ordering="acq_rel")


@_returning(types.int64, _emit_exchange)
def exchange(record: object, word: int) -> int:
    """Write a record's first 64-bit field and return what it held, in one atomic step.

    Whatever a thread wrote before this is seen by the next thread that does it, as a lock needs.
    """
    raise NotImplementedError


def _emit_call_address(context: Any, builder: Any, kinds: Any, *values: Any) -> Any:
    _address_kind, array_kind, *_ = kinds
    address, array, *words = values
    data = context.make_array(array_kind)(context, builder, array).data
    function_type = ir.FunctionType(_WORD, [data.type, _WORD, _WORD])
    return builder.call(builder.inttoptr(address, function_type.as_pointer()), [data, *words])


@_returning(types.int64, _emit_call_address)
def call_address(address: int, array: NDArray[np.int64], first: int, second: int) -> int:
    """Call the C function at an address, with a pointer to the array and two words."""
    raise NotImplementedError


def _emit_scratch(context: Any, builder: Any, signature: Any, _values: Any) -> Any:
    (length_kind,) = signature.args
    length = length_kind.literal_value
    data = cgutils.alloca_once(builder, _WORD, size=length)
    # A large array is for vectors, which load fastest from the start of a cache line.
    data.align = _CACHE_LINE_BYTES if length >= _LEAST_WORDS_FOR_VECTORS else _WORD_BYTES
    array = context.make_array(signature.return_type)(context, builder)
    item_size = _WORD(_WORD_BYTES)
    populate_array(
        array, data, shape=[_WORD(length)], strides=[item_size], itemsize=item_size, meminfo=None
    )
    return array._getvalue()


def _type_scratch(_context: Any, length: Any) -> Any:
    if not isinstance(length, types.IntegerLiteral):
        return None
    words = types.Array(types.int64, ndim=1, layout="C")
    return words(length), _emit_scratch


scratch: Callable[[int], NDArray[np.int64]] = intrinsic(prefer_literal=True)(_type_scratch)
"""An uninitialised array of words on the stack. Its length is a constant; never return it."""
