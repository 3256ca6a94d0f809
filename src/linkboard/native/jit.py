"""The compile decorators: `jit`, `hook`, `entry` and their variants.

Compiled code runs without Numba's runtime, so it cannot allocate: arrays are made in Python and
passed in. That removes all reference counting, and makes it impossible for a record to outlive
the array that holds it.

Compiled code may use numbers, tuples, arrays, records and vectors, with loops and calls. It may
not use comprehensions, generators, inner functions, `with` or `try`. Its globals are read once,
when it is compiled, and `fingerprint.py` says which kinds of value they may have.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from linkboard.native.numba_setup.dispatchers import Entry, Hook, Inner

F = TypeVar("F", bound=Callable[..., object])


def entry(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return cast(F, Entry(function))


def jit(function: F) -> F:
    """Compile a function that only other compiled code calls. Its integer arguments are widened."""
    return cast(F, Inner(function))


def inline(function: F) -> F:
    """Like `jit`, for a function in a hot loop that LLVM thinks too large to inline."""
    return cast(F, Inner(function, is_inline=True))


def hook(function: F) -> F:
    """Compile a function that each game may replace. The body is the default.

    The replacement is chosen at compile time by the type of the first argument: as with a method,
    the most derived class that has one wins.
    """
    return cast(F, Hook(function, has_default=True))


def required_hook(function: F) -> F:
    """Like `hook`, with no default: compiling a call for a game that lacks it is an error."""
    return cast(F, Hook(function, has_default=False))


def override(target: Callable[..., object], marker: str, function: F) -> F:
    """Compile `function` as the form of the hook `target` for records with the field `marker`."""
    overrides = cast(Hook, target).overrides
    if marker in overrides:
        raise TypeError(f"{target.__name__} is already implemented for {marker}")
    overrides[marker] = Inner(function)
    return cast(F, overrides[marker])
