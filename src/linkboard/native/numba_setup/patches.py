"""The only changes that we make to Numba itself. They hold for the whole process."""

import functools
import secrets
from typing import Any

from numba.core import bytecode, targetconfig, types
from numba.cpython import slicing

_count_from_the_end = slicing.fix_index
_resolve_call = types.Function.get_call_type


def _fix_index(builder: Any, index: Any, size: Any) -> Any:
    """Our code never indexes from the end, so it skips that test. Other code is unaffected."""
    is_ours = builder.function.name.startswith("_ZN9linkboard")
    return index if is_ours else _count_from_the_end(builder, index, size)


@functools.cache
def _resolve_call_once(function: Any, context: Any, arguments: tuple[Any, ...]) -> Any:
    return _resolve_call(function, context, arguments, {})


def _get_call_type(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """Numba tries dozens of templates whenever it meets `a + b`. For our code it does so once.

    Code that uses Numba's runtime, as other libraries' does, is typed as before.
    """
    flags = targetconfig.ConfigStack.top_or_none()
    if keywords or flags is None or flags.nrt:
        return _resolve_call(function, context, arguments, keywords)
    return _resolve_call_once(function, context, tuple(arguments))


def apply() -> None:
    """Patch Numba. This must come before anything is compiled."""
    # Numba numbers its symbols from 1 in each process. Two games cached by different processes
    # could then share a name, and a third process would run one game's rules for both.
    bytecode.FunctionIdentity._unique_ids = iter(lambda: secrets.randbits(60), None)
    slicing.fix_index = _fix_index
    types.Function.get_call_type = _get_call_type
