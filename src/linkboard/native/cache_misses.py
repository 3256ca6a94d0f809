"""What a program does when an entry point is not in the disk cache."""

from collections.abc import Callable
from typing import Any


def compile_missing(entry: Any, signature: Any, compile_here: Callable[[], Any]) -> Any:
    """Called before Numba's lock is taken. `compile_here` loads from the cache if it now can."""
    return compile_here()
