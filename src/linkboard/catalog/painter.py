"""The part of a ruleset that makes other boards for the game, for the lab to try."""

from collections.abc import Iterable

from linkboard.boards.hexagonal import Hexagons


class Painter:
    """How one game's board can be changed. By default it cannot, and every answer is None."""

    canvas: Hexagons | None = None
    """If a designer may paint the board, every place for a cell, numbered 0 where it has none."""

    def painted(self, cells: Iterable[str], number: int) -> str | None:
        """The spec with these cells of the `canvas` renumbered, as the app's brush does it."""
        return None

    def redesigned(self, seed: int) -> str | None:
        """The spec of another board, for `linkboard tune` to try in place of this one."""
        return None
