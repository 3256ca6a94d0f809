"""Named blocks of features, and the rows of weights that they take.

A feature is one fact about a node or a position, such as "this cell is empty". Its number is that
of its row in the network's `features` table. A block is a run of rows for related facts:

    FEATURES = FeatureLayout()
    _CONTENT = FEATURES.add("content", 3)  # A cell is empty, the mover's or the opponent's.

The game's `describe` then writes `_CONTENT + content` into the graph.

A file of weights names its blocks, so a new block can be added anywhere. Once a block is released,
its name, its size and the meaning of its rows must stay, or stored weights would be misread.
"""

from collections.abc import Mapping

NO_FEATURE = 0
"""Fills a slot that has nothing to say. Its row is in no block, and is always zero."""

# A graph holds each feature in a signed number of 16 bits.
_MOST_ROWS = 1 << 15


def rows_of_blocks(sizes: Mapping[str, int]) -> dict[str, slice]:
    """The rows that each block takes, when blocks of these sizes are laid out in order."""
    rows = {}
    first = NO_FEATURE + 1
    for name, size in sizes.items():
        rows[name] = slice(first, first + size)
        first += size
    return rows


def count_rows(sizes: Mapping[str, int]) -> int:
    """How many rows a table needs for blocks of these sizes, and for `NO_FEATURE`."""
    return 1 + sum(sizes.values())


class FeatureLayout:
    """A game's blocks of features. `blocks` has each one's size by its name, in order of rows.

    A layout may start with the blocks of a `base`, such as those that all boards share.
    """

    def __init__(self, base: "FeatureLayout | None" = None) -> None:
        self.blocks: dict[str, int] = dict(base.blocks) if base else {}

    @property
    def row_count(self) -> int:
        """How many rows the network's `features` table has."""
        return count_rows(self.blocks)

    def add(self, name: str, size: int) -> int:
        """Append a block of `size` features, and return the number of its first feature."""
        first = self.row_count
        if name in self.blocks:
            raise ValueError(f"there is already a block of features called {name!r}")
        if not 0 < size <= _MOST_ROWS - first:
            raise ValueError(f"the block {name!r} can have 1 to {_MOST_ROWS - first:,} features")
        self.blocks[name] = int(size)
        return first
