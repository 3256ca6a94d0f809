"""A network's weights, and their file: a NumPy archive of tables, with a header in JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from linkboard.core.archives import read_arrays
from linkboard.core.errors import LinkboardError
from linkboard.core.files import replacing
from linkboard.learning.features import FeatureLayout
from linkboard.learning.network import shapes_of
from linkboard.native.cache import digest
from linkboard.native.structs import Array

FORMAT = 1
"""It covers the network's shape and the meaning of every game's features."""
FILE_NAME, UNTRAINED = "weights.npz", "untrained"
COST_FILES = "attack.npz", "defence.npz"
MOST_BYTES = 32 << 20


class DamagedWeights(LinkboardError):
    """A file holds no weights that any release could read."""


@dataclass(frozen=True, eq=False)
class Weights:
    """What was learnt for one game. A designer's `game` names the version of its rules too.

    With no `tables`, nothing has been learnt, and the engine judges by playouts.
    """

    game: str
    tables: Mapping[str, Array]

    @cached_property
    def name(self) -> str:
        """A short hash, by which a run says which weights played."""
        if not self.tables:
            return UNTRAINED
        return digest([self.tables[n].tobytes() for n in sorted(self.tables)])[:8]

    def save(self, path: Path) -> None:
        """Write the file, in one step."""
        header = {"format": FORMAT, "game": self.game}
        with replacing(path) as file:
            np.savez_compressed(file, allow_pickle=False, header=json.dumps(header), **self.tables)


def _fits_single_precision(table: Array) -> bool:
    return table.dtype.kind == "f" and bool((abs(table) <= np.finfo(np.float32).max).all())


def _weights_in(path: Path) -> Weights:
    tables = read_arrays(path, MOST_BYTES)
    header = json.loads(str(tables.pop("header")))
    if header["format"] > FORMAT:
        raise LinkboardError(
            f"{path} has weights in format {header['format']}: upgrade Linkboard to read them"
        )
    # Compiled code checks no bounds, so every table must be just what it expects.
    shapes = shapes_of(len(tables["features"]), len(tables["own"])) if tables else {}
    is_whole = shapes == {name: table.shape for name, table in tables.items()}
    if not (is_whole and all(map(_fits_single_precision, tables.values()))):
        raise ValueError
    return Weights(str(header["game"]), tables)


def read_weights(place: Path) -> Weights:
    """The weights in a folder that `linkboard train` made, or in the file that it holds."""
    path = place / FILE_NAME if place.is_dir() else place
    if not path.is_file():
        raise LinkboardError(f"{place} has no weights: name the --out folder of linkboard train")
    try:
        return _weights_in(path)
    except LinkboardError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DamagedWeights(f"{path} is damaged, or is not a file of weights") from None


def fitted(weights: Weights, layout: FeatureLayout, usual_layers: int, name: str) -> Weights:
    """The weights, if they fit a game's features."""
    if not weights.tables:
        return weights
    features, layers = len(weights.tables["features"]), len(weights.tables["own"])
    if features != layout or (layers and not usual_layers):
        raise LinkboardError(
            f"these weights do not fit the features of {name}: they have "
            f"{features:,} features and {layers} layers, and it has {layout:,} "
            "features. Train new ones"
        )
    return weights
