"""Settings of Python's garbage collector for Linkboard's own processes.

A program that imports Linkboard as a library keeps its own settings.
"""

import atexit
import gc

_OBJECTS_A_COLLECTION = 20_000


def collect_seldom() -> None:
    """Collect garbage less often, and not at all at exit.

    Numba makes many objects that last, and walking them would take a quarter of a short command's
    time.
    """
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
