"""Machine code in the disk cache, in place of Numba's own cache."""

import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from linkboard.native import cache
from linkboard.native.numba_setup.linking import Library, ObjectFile


class _Stored(NamedTuple):
    """A file's content. It holds the code of every callee too, so it needs no other file."""

    object_files: list[ObjectFile]
    signature: Any
    descriptor: Any
    environment: Any


class DiskCache(caching.NullCache):  # type: ignore[misc]
    """The files of one function, one for each signature for which it has been assembled."""

    def __init__(self, name: str, fingerprint_for: Callable[[Any], str], *, is_entry: bool) -> None:
        self._name = name
        self._fingerprint_for = fingerprint_for
        self._is_entry = is_entry
        self._file_names: dict[Any, str] = {}

    def _file_name(self, signature: Any, target: Any) -> str:
        if signature not in self._file_names:
            key = cache.digest(self._fingerprint_for(signature), target.codegen().magic_tuple())
            # A lambda's name has brackets, which Windows does not allow in a file's.
            self._file_names[signature] = f"{self._name.strip('<>')}-{key}.bin"
        return self._file_names[signature]

    def has(self, signature: Any, target: Any) -> bool:
        """Whether this signature can be loaded, and need not be compiled."""
        # An earlier compile may have failed for lack of a hook, which has been added since.
        self._file_names.pop(signature, None)
        return cache.read(self._file_name(signature, target)) is not None

    def load_overload(self, signature: Any, target: Any) -> Any:
        """What a compile would have returned, or None if it is not on the disk."""
        payload = cache.read(self._file_name(signature, target))
        if payload is None:
            return None
        # Numba's cache would load all that a compile needs, which is a third of a warm start.
        rtsys.initialize(target)
        stored: _Stored = pickle.loads(payload)
        library = Library(target)
        library.load(stored.object_files)
        if self._is_entry:
            executable = target.get_executable(library, stored.descriptor, stored.environment)
        else:
            executable = object()
        return compiler.compile_result(
            typing_context=target.typing_context,
            target_context=target,
            entry_point=executable,
            signature=stored.signature,
            objectmode=False,
            lifted=(),
            fndesc=stored.descriptor,
            library=library,
            environment=stored.environment,
        )

    def save_overload(self, signature: Any, result: Any) -> None:
        """Keep the result of a compile, if it has been assembled."""
        if not result.library.object_files:
            return
        # The types of the function's variables are not needed again, and may not pickle.
        result.fndesc.typemap = None
        result.fndesc.calltypes = None
        stored = _Stored(
            result.library.object_files, result.signature, result.fndesc, result.environment
        )
        cache.write(self._file_name(signature, result.target_context), serialize.dumps(stored))
