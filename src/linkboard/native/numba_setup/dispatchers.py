"""The objects that the decorators in `native/jit.py` put in place of a function.

Numba calls them dispatchers. Each compiles its function for a signature when it first meets it.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from llvmlite import ir
from numba.core import extending, registry, types

from linkboard.native.cache_misses import compile_missing
from linkboard.native.fingerprint import fingerprint
from linkboard.native.numba_setup import patches
from linkboard.native.numba_setup.pipeline import Compiler
from linkboard.native.numba_setup.stored_code import DiskCache
from linkboard.native.numba_setup.vector_type import VectorType
from linkboard.native.structs import class_in, is_marker

T = TypeVar("T")

_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}

patches.apply()


class _Dispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., object], *, is_entry: bool, is_inline: bool) -> None:
        # Left unset, `forceinline` passes to everything that an `inline` function calls.
        options = {**_OPTIONS, "no_cpython_wrapper": not is_entry, "forceinline": is_inline}
        super().__init__(function, {}, options, Compiler)
        if not is_inline:
            fingerprint_for = functools.partial(_fingerprint_of, function, is_entry=is_entry)
            self._cache = DiskCache(function.__name__, fingerprint_for, is_entry=is_entry)


def _in_a_large_frame(call: Callable[[], T]) -> T:
    """CPython keeps frames in blocks of 16 KB, and frees a block as soon as it is left.

    Numba's deep calls cross an edge over 100,000 times in a compile, at two system calls each. A
    frame of half a megabyte gets a block of a whole one, and the rest has room for all of them.
    """
    return call()


_in_a_large_frame.__code__ = _in_a_large_frame.__code__.replace(co_stacksize=1 << 16)


class Entry(_Dispatcher):
    """A function that Python calls."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function, is_entry=True, is_inline=False)

    def compile(self, signature: Any) -> Any:
        """Load the code for these argument types from the disk, or else compile it."""
        load_or_compile = functools.partial(super().compile, signature)
        if self._cache.has(signature, self.targetctx):
            return load_or_compile()
        return compile_missing(self, signature, lambda: _in_a_large_frame(load_or_compile))


def _widen(kind: Any) -> Any:
    """Give all integers one type, so that a function is compiled once and not for each literal."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) else kind


class Inner(_Dispatcher):
    """A function that only compiled code calls."""

    def __init__(self, function: Callable[..., object], *, is_inline: bool = False) -> None:
        super().__init__(function, is_entry=False, is_inline=is_inline)

    def __call__(self, *_: object) -> None:
        """Refuse a call from Python."""
        raise TypeError(f"{self.__name__} is for compiled callers; Python calls an @entry")

    def add_overload(self, result: Any) -> None:
        """Keep a compiled form. Numba would also offer it to callers in Python."""
        self.overloads[tuple(result.signature.args)] = result

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """Compile the form that a call with these argument types needs, and describe it."""
        widened_keywords = {name: _widen(kind) for name, kind in keywords.items()}
        found = super().get_call_template([_widen(kind) for kind in args], widened_keywords)
        template, _parameters, widened_args, _keywords = found
        # Offered the form for a base's record too, Numba would warn of its own subtyping.
        template.cases = [case for case in template.cases if case.args == tuple(widened_args)]
        return found


def _markers_of(record: Any) -> list[str]:
    """A record is laid out from its last base on, so backwards is the order of inheritance."""
    return sorted(filter(is_marker, record.fields), key=record.offset, reverse=True)


class Hook(Inner):
    """An inner function that stands for another, chosen by the type of its first argument."""

    def __init__(self, function: Callable[..., object], *, has_default: bool) -> None:
        super().__init__(function)
        self.has_default = has_default
        self.overrides: dict[str, Inner] = {}
        """The implementations, each under the marker of the class that it is for."""

    def override_for(self, markers: list[str]) -> Inner | None:
        """The implementation for the first of these markers that has one."""
        for marker in markers:
            if marker in self.overrides:
                return self.overrides[marker]
        return None

    def _resolve(self, args: Any) -> Any:
        markers = _markers_of(args[0])
        override = self.override_for(markers)
        if override is not None:
            return override
        if not self.has_default:
            raise TypeError(f"{class_in(markers[0])} must implement the hook {self.__name__}")
        return super()

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """Type a call as one to the chosen implementation."""
        return self._resolve(args).get_call_template(args, keywords)

    def get_overload(self, args: Any) -> Any:
        """Lower a call as one to the chosen implementation."""
        return self._resolve(args).get_overload(args)


# The name of one of these types says all that there is to know about it.
_SIMPLE_TYPES = (types.Number, types.Boolean, types.NoneType, types.Omitted, VectorType)


def _types_within(kinds: Any) -> Iterator[Any]:
    """These Numba types, and the types of their items and fields at every depth."""
    for kind in kinds:
        yield kind
        if isinstance(kind, types.Array):
            yield from _types_within([kind.dtype])
        elif isinstance(kind, types.Record):
            yield from _types_within({field.type: None for field in kind.fields.values()})
        elif isinstance(kind, types.BaseTuple):
            yield from _types_within(kind.types)
        elif not isinstance(kind, _SIMPLE_TYPES):
            raise TypeError(f"compiled code cannot take an argument of the type {kind}")


def _fingerprint_of(function: Callable[..., object], signature: Any, *, is_entry: bool) -> str:
    """A hash of all that goes into a function's machine code for these argument types."""
    kinds = list(_types_within(signature))
    marker_lists = [_markers_of(kind) for kind in kinds if isinstance(kind, types.Record)]
    # The name of a NamedTuple's type leaves out the names of its fields.
    classes = [kind.instance_class for kind in kinds if isinstance(kind, types.BaseNamedTuple)]

    def expand(value: Any) -> tuple[object, ...] | None:
        if isinstance(value, Hook):
            # Only typing would tell which of the records a hook is called with, so all count.
            overrides = [value.override_for(markers) for markers in marker_lists if markers]
            return value.py_func, value.has_default, *overrides
        if isinstance(value, Inner):
            return value.py_func, value.targetoptions["forceinline"]
        if isinstance(value, extending._Intrinsic):
            return value._defn, value._prefer_literal
        if isinstance(value, (ir.Type, ir.Constant, *_SIMPLE_TYPES)):
            return type(value), str(value)
        if value is VectorType:
            # Its code is part of the name of the cache's folder.
            return (value.__name__,)
        return None

    names = tuple(kind.name for kind in signature)
    return fingerprint((function, is_entry, names, *classes), expand)
