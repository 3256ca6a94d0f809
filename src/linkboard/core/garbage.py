"""Python's garbage collector, set for a process that is all ours. The library leaves it alone."""

import atexit
import gc

_OBJECTS_A_COLLECTION = 20_000


def collect_seldom() -> None:
    """Numba makes many objects that last. Walking them took a quarter of a short command's time."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
