"""The disk cache of compiled entry points.

Numba's own cache misses edits to other files and the bounds-check flag, and two processes can
cross its index. Here each compiled signature is one checksummed file, written atomically and
named by everything that went into it. A file that is missing or damaged is compiled again.
"""

import contextlib
import functools
import hashlib
import inspect
import pickle
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching, compiler, config, serialize
from numba.core.runtime import rtsys

from linkboard.core.files import cache_root, write_atomically

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_STALE_SECONDS = 30 * 24 * 3600


def digest(*parts: object) -> str:
    """A short hash, to name a file by all that went into it."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@functools.cache
def _folder_digest(folder: Path) -> str:
    return digest(*(path.read_bytes() for path in sorted(folder.glob("*.py"))))


def source_digest(definition: Callable[..., object]) -> str:
    """A hash of every Python file in the folder where a function or class is defined."""
    return _folder_digest(Path(inspect.getfile(definition)).parent)


@functools.cache
def cache_folder() -> Path:
    """Where this build's compiled code is kept."""
    build = digest(source_digest(digest), sys.version, numba.__version__, np.__version__)
    return cache_root() / f"compiled-{build}-{'checked' if config.BOUNDSCHECK else 'fast'}"


def _remove_stale_builds() -> None:
    for folder in cache_folder().parent.glob("compiled-*-*"):
        if time.time() - folder.stat().st_mtime > _STALE_SECONDS and folder != cache_folder():
            shutil.rmtree(folder, ignore_errors=True)


def read(name: str) -> bytes | None:
    """What was written under this name, unless it is missing or damaged."""
    try:
        stored = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return payload if hashlib.sha256(payload).digest() == checksum else None


def write(name: str, payload: bytes) -> None:
    """Keep compiled code. A full or read-only disk costs only a compile at the next start."""
    with contextlib.suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(cache_folder() / name, hashlib.sha256(payload).digest() + payload)
        _remove_stale_builds()


class DiskCache(caching.NullCache):  # type: ignore[misc]
    """Stands in for Numba's cache on one entry point."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self._sources = source_digest(function)

    def _name(self, signature: Any, target: Any) -> str:
        # A game's record type names the hash of that game's folder, so the signature covers it.
        machine = target.codegen().magic_tuple()
        key = digest(self._function.__module__, self._sources, str(signature), machine)
        return f"{self._function.__name__}-{key}.bin"

    def has(self, signature: Any, target: Any) -> bool:
        """Whether this signature can be loaded, and need not be compiled."""
        return read(self._name(signature, target)) is not None

    def load_overload(self, signature: Any, target: Any) -> Any:
        payload = read(self._name(signature, target))
        if payload is None:
            return None
        # Numba's cache would load all that a compile needs, which is a third of a warm start.
        rtsys.initialize(target)
        return compiler.CompileResult._rebuild(target, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        write(self._name(signature, result.target_context), serialize.dumps(result._reduce()))
