"""A hash of everything that a function's behaviour depends on, and of nothing else.

The walk starts at one function and follows the globals, closures and defaults that its bytecode
names. Comments, docstrings, line numbers and paths play no part. Neither do memory addresses or
the order of sets, so every process gets the same hash from the same code.

A value of a kind that the walk does not know is an error. If it were skipped, an edit to it would
leave stale machine code in the cache.
"""

import builtins
import dis
import functools
import hashlib
import sys
from collections.abc import Callable, Iterator
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

Expand = Callable[[object], tuple[object, ...] | None]
"""Gives the values that define an object of some further kind, or None if it does not know it."""

_PLAIN_TYPES = (type(None), type(...), bool, int, float, str, bytes)
# The versions of these name the cache's folder, so a name is enough for anything in them.
_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba", "llvmlite"}

_CACHE = dis.opmap["CACHE"]
_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_LOAD_ATTR = dis.opmap["LOAD_ATTR"]
_LOAD_METHOD = dis.opmap.get("LOAD_METHOD")
_LOADS_CONSTANT = frozenset(dis.hasconst)
# From Python 3.12 on, the lowest bit of LOAD_ATTR's argument is a flag, as LOAD_GLOBAL's is.
_ATTRIBUTE_FLAG_BITS = 1 if sys.version_info >= (3, 12) else 0


class Bytecode(NamedTuple):
    """A code object's own hash, and each global that it reads with the attributes that follow."""

    digest: str
    global_paths: list[list[str]]


def _instructions(code: CodeType) -> Iterator[tuple[int, int]]:
    """Each opcode and its argument. `dis` gives the same, but is too slow for every start."""
    raw = code.co_code
    high_bits = 0
    for opcode, low_bits in zip(raw[::2], raw[1::2], strict=True):
        if opcode == dis.EXTENDED_ARG:
            high_bits = (high_bits | low_bits) << 8
        elif opcode != _CACHE:
            yield opcode, high_bits | low_bits
            high_bits = 0


def _constant_text(constant: object) -> str:
    if isinstance(constant, frozenset):
        return repr(sorted(map(repr, constant)))
    return repr(constant)


def read_bytecode(code: CodeType) -> Bytecode:
    """Hash a code object, and list the globals that it and the functions inside it read."""
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    parts: list[object] = [arguments, code.co_names, code.co_exceptiontable]
    paths: list[list[str]] = []
    follows_global = False
    for opcode, argument in _instructions(code):
        parts.append(opcode)
        # A constant counts by its value, because a docstring changes the constants' numbers.
        if opcode not in _LOADS_CONSTANT:
            parts.append(argument)
        elif isinstance(code.co_consts[argument], CodeType):
            inner = read_bytecode(code.co_consts[argument])
            parts.append(inner.digest)
            paths += inner.global_paths
        else:
            parts.append(_constant_text(code.co_consts[argument]))

        if opcode == _LOAD_GLOBAL:
            paths.append([code.co_names[argument >> 1]])
            follows_global = True
        elif follows_global and opcode == _LOAD_ATTR:
            paths[-1].append(code.co_names[argument >> _ATTRIBUTE_FLAG_BITS])
        elif follows_global and opcode == _LOAD_METHOD:
            paths[-1].append(code.co_names[argument])
        else:
            follows_global = False
    return Bytecode(hashlib.sha256(repr(parts).encode()).hexdigest(), paths)


_bytecode_of = functools.cache(read_bytecode)


def _is_library(module_name: str | None) -> bool:
    return module_name is not None and module_name.partition(".")[0] in _LIBRARIES


def _full_name(definition: Any) -> str:
    return f"{definition.__module__}.{definition.__qualname__}"


def _look_up(function: FunctionType, path: list[str]) -> object:
    """The value of a global, or of the attribute that is read from one of our own modules."""
    name, *attributes = path
    # An undefined name counts as this text. The compiler then reports it, with its line.
    undefined = f"{name} is undefined"
    value = function.__globals__.get(name, vars(builtins).get(name, undefined))
    for attribute in attributes:
        if not isinstance(value, ModuleType) or _is_library(value.__name__):
            break
        value = getattr(value, attribute, undefined)
    return value


class _Walk:
    """Describes values as nested lists of plain ones. Each function is described only once."""

    def __init__(self, expand: Expand) -> None:
        self._expand = expand
        self._numbers: dict[FunctionType, int] = {}
        self._functions: list[FunctionType] = []

    def describe_all(self, root: object) -> list[object]:
        descriptions = [self._describe(root)]
        # The list grows during the loop, as each function names further ones.
        for function in self._functions:
            try:
                descriptions.append(self._describe_function(function))
            except TypeError as error:
                raise TypeError(f"{_full_name(function)}: {error}") from None
        return descriptions

    def _describe_function(self, function: FunctionType) -> object:
        bytecode = _bytecode_of(function.__code__)
        values = (
            tuple(_look_up(function, path) for path in bytecode.global_paths),
            tuple(cell.cell_contents for cell in function.__closure__ or ()),
            function.__defaults__,
            tuple((function.__kwdefaults__ or {}).items()),
        )
        return [_full_name(function), bytecode.digest, self._describe(values)]

    def _number_of(self, function: FunctionType) -> int:
        if function not in self._numbers:
            self._numbers[function] = len(self._functions)
            self._functions.append(function)
        return self._numbers[function]

    def _describe(self, value: object) -> object:
        if type(value) in _PLAIN_TYPES:
            return value
        if isinstance(value, tuple):
            return ["tuple", self._describe(type(value)), *map(self._describe, value)]
        if isinstance(value, FunctionType) and not _is_library(value.__module__):
            return ["function", self._number_of(value)]
        name = _name_in_library(value)
        if name is not None:
            return ["library", name]
        parts = self._expand(value) or _parts_of_data(value)
        if parts is None:
            raise TypeError(
                f"compiled code cannot use {value!r}: the cache could not see it change"
            )
        return ["object", *map(self._describe, parts)]


def _name_in_library(value: object) -> str | None:
    """The name of a library's module, class or function."""
    if isinstance(value, ModuleType) and _is_library(value.__name__):
        return value.__name__
    if isinstance(value, type | FunctionType | BuiltinFunctionType) and _is_library(
        value.__module__
    ):
        return _full_name(value)
    return None


def _parts_of_data(value: Any) -> tuple[object, ...] | None:
    """What defines an array, a NumPy number, a NamedTuple class or an exception class."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        content = hashlib.sha256(value.tobytes()).hexdigest()
        return type(value), value.dtype.str, value.shape, value.strides, content
    if isinstance(value, type) and issubclass(value, BaseException):
        return "exception", _full_name(value)
    if isinstance(value, type) and hasattr(value, "_fields") and hasattr(value, "_field_defaults"):
        return _full_name(value), value._fields, tuple(value._field_defaults.items())
    return None


def fingerprint(root: object, expand: Expand) -> str:
    """A hash of a function, or a tuple of values, and of all that can be reached from it."""
    descriptions = _Walk(expand).describe_all(root)
    return hashlib.sha256(repr(descriptions).encode()).hexdigest()
