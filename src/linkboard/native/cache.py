"""The disk cache: files of compiled code, in one folder for each build of the compiler set-up.

Numba's own cache misses edits to other files and the bounds-check flag, and two processes can
cross its index. Here each piece of code is one checksummed file, written atomically and named by
everything that went into it. A file that is missing or damaged is compiled again.
"""

import ast
import contextlib
import functools
import hashlib
import inspect
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

import llvmlite
import numba
import numpy as np

from linkboard.core.files import cache_root, write_atomically

_NATIVE_FOLDER = Path(__file__).parent
_SET_UP_FOLDER = _NATIVE_FOLDER / "numba_setup"
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_STALE_SECONDS = 30 * 24 * 3600


def digest(*parts: object) -> str:
    """A short hash, to name a file by all that went into it."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@functools.cache
def _folder_digest(folder: Path) -> str:
    return digest(*(path.read_bytes() for path in sorted(folder.glob("*.py"))))


def source_digest(definition: Callable[..., object]) -> str:
    """A hash of the Python files beside a function or class, and of those in this package."""
    folder = Path(inspect.getfile(definition)).parent
    return digest(_folder_digest(folder), _folder_digest(_NATIVE_FOLDER))


def _drop_docstrings(block: ast.Module | ast.ClassDef | ast.FunctionDef) -> None:
    kept = []
    for statement in block.body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef):
            _drop_docstrings(statement)
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            kept.append(statement)
    block.body = kept


def code_digest(source: bytes) -> str:
    """A hash of a module's source that ignores its comments, docstrings and layout."""
    tree = ast.parse(source)
    _drop_docstrings(tree)
    return digest(ast.dump(tree))


@functools.cache
def cache_folder() -> Path:
    """Where this build's compiled code is kept."""
    set_up = [code_digest(path.read_bytes()) for path in sorted(_SET_UP_FOLDER.glob("*.py"))]
    build = digest(set_up, sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    mode = "checked" if numba.config.BOUNDSCHECK else "fast"
    return cache_root() / f"compiled-{build}-{mode}"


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
    checksum = stored[:_CHECKSUM_BYTES]
    payload = stored[_CHECKSUM_BYTES:]
    return payload if hashlib.sha256(payload).digest() == checksum else None


def write(name: str, payload: bytes) -> None:
    """Keep compiled code. A full or read-only disk costs only a compile at the next start."""
    with contextlib.suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(cache_folder() / name, hashlib.sha256(payload).digest() + payload)
        _remove_stale_builds()
