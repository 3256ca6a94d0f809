"""A network's weights, and their file: a NumPy archive of tables, with a header in JSON."""

import functools
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from linkboard.core.archives import read_arrays
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.files import replacing
from linkboard.learning import format_1
from linkboard.learning.features import FeatureLayout, count_rows, rows_of_blocks
from linkboard.learning.graph import EDGE_KINDS
from linkboard.learning.network import shapes_of
from linkboard.native.structs import Array

FORMAT = 3
"""The format covers the header and the network's shape. A new block of features leaves it alone."""

FILE_NAME = "weights.npz"
COST_FILES = ("attack.npz", "defence.npz")
"""The weights that foresee a proof's size, with the attacker to move and with the defender."""

UNTRAINED = "untrained"
MOST_BYTES = 32 << 20
_NAME_LENGTH = 8
# In a file, the names of the second network's tables start with this.
_SHORTLIST = "shortlist."


class DamagedWeights(LinkboardError):
    """A file holds no weights that any release could read."""


@dataclass(frozen=True, eq=False)
class Weights:
    """What was learnt for one game. A designer's `game` names the version of its rules too.

    `tables` are those of `network.shapes_of`. If there are none, nothing has been learnt, and the
    engine judges by playouts. `blocks` are those of the `FeatureLayout` that the rows of the
    `features` table follow. `shortlist` has the tables of a second network, if there is one.
    """

    game: str
    tables: Mapping[str, Array]
    blocks: Mapping[str, int] = field(default_factory=dict)
    shortlist: Mapping[str, Array] = field(default_factory=dict)

    @functools.cached_property
    def name(self) -> str:
        """A short hash of the tables, by which a run says which weights played.

        Stored runs hold these names, so the way that they are computed must not change.
        """
        if not self.tables:
            return UNTRAINED
        contents = self._contents(self.tables) + self._contents(self.shortlist)
        return hashlib.sha256(repr((contents,)).encode()).hexdigest()[:_NAME_LENGTH]

    def _contents(self, tables: Mapping[str, Array]) -> list[bytes]:
        """A network's tables, without the blocks of zeros, which make no difference to play."""
        if not tables:
            return []
        features = tables["features"]
        is_learnt = np.ones(len(features), bool)
        for rows in rows_of_blocks(self.blocks).values():
            is_learnt[rows] = features[rows].any()
        learnt = {**tables, "features": features[is_learnt]}
        return [learnt[name].tobytes() for name in sorted(learnt)]

    def save(self, path: Path) -> None:
        """Write the file, in one step, and in the earliest format that holds these weights."""
        header: dict[str, object] = {"format": 1, "game": self.game}
        if self.blocks:
            header |= {"format": 2, "blocks": list(self.blocks.items())}
        if self.shortlist:
            header |= {"format": FORMAT}
        second = {_SHORTLIST + name: table for name, table in self.shortlist.items()}
        with replacing(path) as file:
            np.savez_compressed(
                file, allow_pickle=False, header=json.dumps(header), **self.tables, **second
            )


def read_weights(place: Path) -> Weights:
    """The weights in a folder that `linkboard train` made, or in the file that it holds.

    Pass them through `fitted` before a network runs on them.
    """
    path = place / FILE_NAME if place.is_dir() else place
    if not path.is_file():
        raise LinkboardError(f"{place} has no weights: name the --out folder of linkboard train")
    try:
        return _read_file(path)
    except LinkboardError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DamagedWeights(f"{path} is damaged, or is not a file of weights") from None


def _read_file(path: Path) -> Weights:
    tables = read_arrays(path, MOST_BYTES)
    header = json.loads(str(tables.pop("header")))
    if header["format"] > FORMAT:
        raise LinkboardError(
            f"{path} has weights in format {header['format']}: upgrade Linkboard to read them"
        )
    game = str(header["game"])
    if not tables:
        return Weights(game, {})
    shortlist = {
        name.removeprefix(_SHORTLIST): tables.pop(name)
        for name in list(tables)
        if name.startswith(_SHORTLIST)
    }
    row_count = len(tables["features"])
    _check_tables(tables, row_count, EDGE_KINDS)
    if shortlist:
        _check_tables(shortlist, row_count, edge_kinds_of(shortlist))
    if header["format"] == 1:
        return Weights(game, tables, format_1.BLOCKS_BY_ROW_COUNT.get(row_count, {}))
    return Weights(game, tables, _checked_blocks(header["blocks"], row_count), shortlist)


def edge_kinds_of(tables: Mapping[str, Array]) -> int:
    """How many kinds of edge a network tells apart."""
    _layers, kinds, _units = tables["edges"].shape
    return int(kinds)


def _check_tables(tables: Mapping[str, Array], row_count: int, edge_kinds: int) -> None:
    """Compiled code checks no bounds, so every table must have just the shape that it expects."""
    shapes = {name: table.shape for name, table in tables.items()}
    if shapes != shapes_of(row_count, len(tables["own"]), edge_kinds):
        raise ValueError("the tables are not those of a network")
    for table in tables.values():
        if table.dtype.kind != "f" or not (abs(table) <= np.finfo(np.float32).max).all():
            raise ValueError("a weight does not fit in single precision")


def _checked_blocks(listed: Any, row_count: int) -> dict[str, int]:
    """The blocks that a header lists."""
    blocks = {}
    for name, size in listed:
        if not (isinstance(name, str) and isinstance(size, int) and size > 0) or name in blocks:
            raise ValueError("each block must have a name of its own, and a size")
        blocks[name] = size
    if count_rows(blocks) != row_count:
        raise ValueError("the blocks do not add up to the rows")
    return blocks


def fitted(weights: Weights, layout: FeatureLayout, runs_layers: bool, name: str) -> Weights:
    """The weights, with their rows laid out for the features of the game that has this `name`.

    A block that the weights lack is given rows of zeros, so they play as they did without it.
    Weights that cannot play as they were trained to are refused.
    """
    if not weights.tables:
        return weights
    misfit = _misfit(weights, layout, runs_layers)
    if misfit:
        raise LinkboardError(f"these weights do not fit the features of {name}: {misfit}")
    if list(weights.blocks) == list(layout.blocks):
        return weights
    return _laid_out(weights, layout)


def _misfit(weights: Weights, layout: FeatureLayout, runs_layers: bool) -> str | None:
    """Why the weights cannot serve a game, if they cannot."""
    row_count = len(weights.tables["features"])
    layers = len(weights.tables["own"])
    has_unusable_layers = layers > 0 and not runs_layers
    if row_count != count_rows(weights.blocks) or not weights.blocks or has_unusable_layers:
        return (
            f"they have {row_count:,} features and {layers} layers, "
            f"and it has {layout.row_count:,} features. Train new ones"
        )
    for block, size in weights.blocks.items():
        if block not in layout.blocks:
            return (
                f"they have a block {quoted(block)}, and it has none. "
                "Use the release that trained them, or train new ones"
            )
        if size != layout.blocks[block]:
            return (
                f"their block {quoted(block)} has {size:,} features, and its own has "
                f"{layout.blocks[block]:,}. Use the release that trained them, or train new ones"
            )
    return None


# Every ruleset of a game fits the same shipped weights, and they can all share one copy.
@functools.lru_cache(maxsize=32)
def _laid_out(weights: Weights, layout: FeatureLayout) -> Weights:
    new_rows = rows_of_blocks(layout.blocks)

    def moved(tables: Mapping[str, Array]) -> Mapping[str, Array]:
        if not tables:
            return tables
        stored = tables["features"]
        features = np.zeros((layout.row_count, stored.shape[1]), stored.dtype)
        for block, rows in rows_of_blocks(weights.blocks).items():
            features[new_rows[block]] = stored[rows]
        return {**tables, "features": features}

    return Weights(weights.game, moved(weights.tables), layout.blocks, moved(weights.shortlist))
