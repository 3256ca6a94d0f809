"""What a program does when an entry point is not in the disk cache.

A library compiles it on the spot. A command does so too, and shows its progress. The server has
another process compile it, because a compile holds Numba's one lock and would stall every game.
"""

import contextlib
import importlib
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple


class Specialization(NamedTuple):
    """An entry point with its argument types, in a form that another process can be sent."""

    module: str
    name: str
    pickled_signature: bytes

    def compile(self) -> None:
        """Compile it into the cache. The hooks of its game must have been imported."""
        entry = getattr(importlib.import_module(self.module), self.name)
        entry.compile(pickle.loads(self.pickled_signature))


@dataclass(frozen=True)
class Miss:
    """An entry point that has been called with argument types for which it has no code yet.

    `compile_here` compiles it in this process, and returns the code.
    """

    entry: Any
    signature: Any
    compile_here: Callable[[], Any]

    @property
    def module(self) -> str:
        """The full name of the entry point's module."""
        return str(self.entry.__module__)

    @property
    def description(self) -> str:
        """The entry point and its argument types. A game's record type names the game's module."""
        return f"{self.module}.{self.entry.__name__}{self.signature}"

    def specialization(self) -> Specialization:
        """What another process needs in order to compile it."""
        return Specialization(self.module, self.entry.__name__, pickle.dumps(self.signature))

    def try_again(self) -> Any:
        """Load the code from the cache. If it is still not there, that is another miss."""
        return self.entry.compile(self.signature)


Handler = Callable[[Miss], Any]
"""Returns the code from `compile_here` or `try_again`, or raises."""

_handlers: list[Handler] = []


@contextlib.contextmanager
def handled_by(handler: Handler) -> Iterator[None]:
    """Give the misses of every thread to `handler`, until the block ends."""
    _handlers.append(handler)
    try:
        yield
    finally:
        _handlers.remove(handler)


def compile_missing(entry: Any, signature: Any, compile_here: Callable[[], Any]) -> Any:
    """Called before Numba's lock is taken, so a handler may wait without stalling other threads."""
    if not _handlers:
        return compile_here()
    return _handlers[-1](Miss(entry, signature, compile_here))
