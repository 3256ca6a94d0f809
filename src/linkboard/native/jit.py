"""The compile decorators: `jit`, `hook`, `entry` and their variants.

This module, `cache` and `intrinsics` are the only ones that touch Numba, and they lean on its
internals, which is why its minor version is pinned.

Compiled code runs without Numba's runtime, so it cannot allocate: arrays are made in Python and
passed in. That removes all reference counting, and makes it impossible for a record to outlive
the array that holds it.
"""

import copy
import functools
import pickle
import secrets
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba.core import bytecode, caching, codegen, compiler, extending, registry, serialize, types
from numba.core.runtime import rtsys
from numba.cpython import slicing

from linkboard.native import cache
from linkboard.native.cache_misses import compile_missing
from linkboard.native.fingerprint import fingerprint
from linkboard.native.structs import class_in, is_marker

F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")

_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}

# Numba numbers its symbols from 1 in each process. Two games cached by different processes could
# then share a name, and a third process would run one game's rules for both.
bytecode.FunctionIdentity._unique_ids = iter(lambda: secrets.randbits(60), None)

_count_from_the_end = slicing.fix_index


def _fix_index(builder: Any, index: Any, size: Any) -> Any:
    """Our code never indexes from the end, so it skips that test. Other code is unaffected."""
    ours = builder.function.name.startswith("_ZN9linkboard")
    return index if ours else _count_from_the_end(builder, index, size)


slicing.fix_index = _fix_index


class _LinkOnlyLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Holds a function's IR for its callers. Only entry points are optimised and assembled."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _LinkOnlyCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, typing_context: Any, target: Any, _library: Any, *rest: Any) -> None:
        library = _LinkOnlyLibrary(target.codegen(), "linkboard")
        super().__init__(typing_context, target, library, *rest)
        self.state.targetctx = copy.copy(self.state.targetctx)
        # Numba files a function under its executable, so any unique object serves.
        self.state.targetctx.get_executable = lambda *_: object()


def _widen(kind: Any) -> Any:
    """Give all integers one type, so that a function is compiled once and not for each literal."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) else kind


class _Inner(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., object], forceinline: bool = False) -> None:
        # Left unset, `forceinline` passes to everything that an `inline` function calls.
        every = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": forceinline}
        super().__init__(function, {}, every, _LinkOnlyCompiler)

    def __call__(self, *_: object) -> None:
        raise TypeError(f"{self.__name__} is for compiled callers; Python calls an @entry")

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        found = super().get_call_template([_widen(kind) for kind in args], keywords)
        template, _, widened, _ = found
        # Offered the form for a base's record too, Numba would warn of its own subtyping.
        template.cases = [case for case in template.cases if case.args == tuple(widened)]
        return found


def _markers_of(record: Any) -> list[str]:
    """A record is laid out from its last base on, so backwards is the order of inheritance."""
    return sorted(filter(is_marker, record.fields), key=record.offset, reverse=True)


class _Hook(_Inner):
    def __init__(self, function: Callable[..., object], has_default: bool) -> None:
        super().__init__(function)
        self.by_marker: dict[str, Any] = {}
        self.has_default = has_default

    def override_for(self, record: Any) -> Any:
        """The implementation of the record's most derived class that has one, or None."""
        for marker in _markers_of(record):
            if marker in self.by_marker:
                return self.by_marker[marker]
        return None

    def _resolve(self, args: Any) -> Any:
        found = self.override_for(args[0])
        if found is not None:
            return found
        if not self.has_default:
            struct = class_in(_markers_of(args[0])[0])
            raise TypeError(f"{struct} must implement the hook {self.__name__}")
        return super()

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        return self._resolve(args).get_call_template(args, keywords)

    def get_overload(self, args: Any) -> Any:
        return self._resolve(args).get_overload(args)


def _in_a_large_frame(call: Callable[[], T]) -> T:
    """CPython keeps frames in blocks of 16 KB, and frees a block as soon as it is left.

    Numba's deep calls cross an edge over 100,000 times in a compile, at two system calls each. A
    frame of half a megabyte gets a block of a whole one, and the rest has room for all of them.
    """
    return call()


_in_a_large_frame.__code__ = _in_a_large_frame.__code__.replace(co_stacksize=1 << 16)


def _types_within(kinds: Any) -> Iterator[Any]:
    """These Numba types, and the types of their items and fields at every depth."""
    for kind in kinds:
        yield kind
        if isinstance(kind, types.Array):
            yield from _types_within([kind.dtype])
        elif isinstance(kind, types.Record):
            yield from _types_within(field.type for field in kind.fields.values())
        elif isinstance(kind, types.BaseTuple):
            yield from _types_within(kind.types)
        elif not isinstance(kind, types.Number | types.Boolean | types.NoneType):
            raise TypeError(f"an entry point cannot take an argument of the type {kind}")


def _fingerprint_of(function: Callable[..., object], signature: Any) -> str:
    """A hash of all that goes into an entry point's machine code for these argument types."""
    kinds = list(_types_within(signature))
    records = [kind for kind in kinds if isinstance(kind, types.Record)]
    # The name of a NamedTuple's type leaves out the names of its fields.
    classes = [kind.instance_class for kind in kinds if isinstance(kind, types.BaseNamedTuple)]

    @functools.cache
    def forms_of(hook: _Hook) -> tuple[object, ...]:
        # Only typing would tell which record the hook is called with, so all of them count.
        return hook.py_func, *(hook.override_for(record) for record in records)

    def expand(value: Any) -> tuple[object, ...] | None:
        if isinstance(value, _Hook):
            return value.has_default, *forms_of(value)
        if isinstance(value, _Inner):
            return value.py_func, value.targetoptions["forceinline"]
        if isinstance(value, extending._Intrinsic):
            return value._defn, value._prefer_literal
        if isinstance(value, ir.Type | types.Number | types.Boolean | types.NoneType):
            return type(value), str(value)
        if isinstance(value, type) and value.__module__ in cache.SET_UP_MODULES:
            return value.__module__, value.__qualname__
        return None

    return fingerprint((function, str(signature), *classes), expand)


class _DiskCache(caching.NullCache):  # type: ignore[misc]
    """Stands in for Numba's cache on one entry point. `has` must be asked before the rest."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self._file_names: dict[Any, str] = {}

    def has(self, signature: Any, target: Any) -> bool:
        """Whether this signature can be loaded, and need not be compiled."""
        processor = target.codegen().magic_tuple()
        key = cache.digest(_fingerprint_of(self._function, signature), processor)
        self._file_names[signature] = f"{self._function.__name__}-{key}.bin"
        return cache.read(self._file_names[signature]) is not None

    def load_overload(self, signature: Any, target: Any) -> Any:
        payload = cache.read(self._file_names[signature])
        if payload is None:
            return None
        # Numba's cache would load all that a compile needs, which is a third of a warm start.
        rtsys.initialize(target)
        return compiler.CompileResult._rebuild(target, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        cache.write(self._file_names[signature], serialize.dumps(result._reduce()))


class _Entry(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function, {}, dict(_OPTIONS))
        self._cache = _DiskCache(function)

    def compile(self, signature: Any) -> Any:
        load_or_compile = functools.partial(super().compile, signature)
        if self._cache.has(signature, self.targetctx):
            return load_or_compile()
        return compile_missing(self, signature, lambda: _in_a_large_frame(load_or_compile))


def jit(function: F) -> F:
    """Compile a function that only other compiled code calls."""
    return cast(F, _Inner(function))


def inline(function: F) -> F:
    """Like `jit`, for a function in a hot loop that LLVM thinks too large to inline."""
    return cast(F, _Inner(function, forceinline=True))


def hook(function: F) -> F:
    """Compile a function that each game may replace. The body is the default.

    The replacement is chosen at compile time by the type of the first argument: as with a method,
    the most derived class that has one wins.
    """
    return cast(F, _Hook(function, has_default=True))


def required_hook(function: F) -> F:
    """Like `hook`, with no default: compiling a call for a game that lacks it is an error."""
    return cast(F, _Hook(function, has_default=False))


def override(target: Callable[..., object], marker: str, function: F) -> F:
    """Compile `function` as the form of the hook `target` for records with the field `marker`."""
    table = cast(_Hook, target).by_marker
    if marker in table:
        raise TypeError(f"{target.__name__} is already implemented for {marker}")
    table[marker] = jit(function)
    return cast(F, table[marker])


def entry(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return cast(F, _Entry(function))
