"""Which cells one turn may cover together."""

from collections.abc import Mapping
from typing import NamedTuple


class Kind(NamedTuple):
    """The cells that go together: all that have one number, or in Tangle perhaps only some."""

    code: int
    """What the compiled rules and observations call this kind. It is never 0."""
    number: int
    letter: str = ""
    """What tells it from any other kinds with its number."""

    @property
    def label(self) -> str:
        """What is written on each of its cells."""
        return f"{self.number}{self.letter}"

    @property
    def described(self) -> str:
        """The words that follow "cells", as in "cells numbered 3" or "cells marked 3b"."""
        return f"marked {self.label}" if self.letter else f"numbered {self.number}"

    @property
    def plural(self) -> str:
        """The words that follow "the", as in "the 3s" or "the 3b cells"."""
        return f"{self.label} cells" if self.letter else f"{self.number}s"


def kinds_by_number(numbers: Mapping[str, int]) -> dict[str, Kind]:
    """Each cell's kind, where all the cells with one number go together."""
    return {cell: Kind(code=number, number=number) for cell, number in numbers.items()}


def has_letters(kinds: Mapping[str, Kind]) -> bool:
    """Whether the numbers alone do not say which cells go together."""
    return any(kind.letter for kind in kinds.values())
