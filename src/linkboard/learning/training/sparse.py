"""The three steps of the network that follow a graph's own structure, as PyTorch operations.

PyTorch's gathers and scatters would take several times as long as all of the network's matrices.
"""

from collections.abc import Callable
from typing import Any

import torch

from linkboard.learning.network import UNITS, hear, pool, sum_rows
from linkboard.native.jit import entry
from linkboard.native.structs import Array
from linkboard.native.vectors import add_product, load, store, where_less


def _array(tensor: torch.Tensor) -> Array:
    return tensor.detach().contiguous().numpy()


@entry
def _embed(table: Array, features: Array, slots: int, out: Array) -> None:
    for node in range(len(features)):
        store(out, node, sum_rows(table, features[node], slots))


@entry
def _embed_slopes(slopes: Array, features: Array, slots: int, by_table: Array) -> None:
    for node in range(len(features)):
        slope = load(slopes, node)
        for slot in range(slots):
            store(by_table, features[node, slot], load(by_table, features[node, slot]) + slope)
    # Feature 0 has nothing to say, so its row stays at zero.
    store(by_table, 0, 0)


class _Embed(torch.autograd.Function):
    """For each node, the sum of the table's rows that its first `slots` features name."""

    @staticmethod
    def forward(context: Any, table: torch.Tensor, features: Array, slots: int) -> torch.Tensor:
        context.kept, out = (features, slots, table.shape), torch.empty(len(features), UNITS)
        _embed(_array(table), features, slots, _array(out))
        return out

    @staticmethod
    def backward(context: Any, slopes: torch.Tensor) -> Any:
        features, slots, shape = context.kept
        by_table = torch.zeros(shape)
        _embed_slopes(_array(slopes), features, slots, _array(by_table))
        return by_table, None, None


@entry
def _hear(
    out: Array, units: Array, weights: Array, first: Array, sources: Array, kinds: Array
) -> None:
    for node in range(len(units)):
        store(out, node, hear(units, weights, sources, kinds, first[node], first[node + 1]))


@entry
def _hear_slopes(
    slopes: Array,
    by_units: Array,
    by_weights: Array,
    units: Array,
    weights: Array,
    first: Array,
    sources: Array,
    kinds: Array,
) -> None:
    for node in range(len(units)):
        slope = load(slopes, node)
        for edge in range(first[node], first[node + 1]):
            source, kind = sources[edge], kinds[edge]
            store(by_units, source, add_product(load(by_units, source), slope, load(weights, kind)))
            store(by_weights, kind, add_product(load(by_weights, kind), slope, load(units, source)))


class _Hear(torch.autograd.Function):
    """For each node, the sum of its edges' sources, each times the weights of its kind."""

    @staticmethod
    def forward(
        context: Any, units: torch.Tensor, weights: torch.Tensor, *edges: Array
    ) -> torch.Tensor:
        context.kept, out = (_array(units), _array(weights), *edges), torch.empty_like(units)
        _hear(_array(out), *context.kept)
        return out

    @staticmethod
    def backward(context: Any, slopes: torch.Tensor) -> Any:
        by_units, by_weights = (torch.zeros(kept.shape) for kept in context.kept[:2])
        _hear_slopes(_array(slopes), _array(by_units), _array(by_weights), *context.kept)
        return by_units, by_weights, None, None, None


@entry
def _pool(units: Array, first: Array, scales: Array, out: Array) -> None:
    for graph in range(len(scales)):
        total, most = pool(units, first[graph], first[graph + 1])
        store(out, 2 * graph, total * scales[graph])
        store(out, 2 * graph + 1, most)


@entry
def _pool_slopes(
    slopes: Array, by_units: Array, units: Array, first: Array, scales: Array, pooled: Array
) -> None:
    for graph in range(len(scales)):
        by_most, most = load(slopes, 2 * graph + 1), load(pooled, 2 * graph + 1)
        by_sum, unclaimed = load(slopes, 2 * graph) * scales[graph], where_less(by_most, 0, most)
        for node in range(first[graph], first[graph + 1]):
            # Of equal nodes, the first gets all of the maximum's slope.
            left = where_less(unclaimed, load(units, node), most)
            store(by_units, node, by_sum + unclaimed - left)
            unclaimed = left


class _Pool(torch.autograd.Function):
    """For each graph, the scaled sum of its nodes, and beside it their maximum or zero."""

    @staticmethod
    def forward(context: Any, units: torch.Tensor, first: Array, scales: Array) -> torch.Tensor:
        out = torch.empty(len(scales), 2 * UNITS)
        context.kept = _array(units), first, scales, _array(out)
        _pool(*context.kept)
        return out

    @staticmethod
    def backward(context: Any, slopes: torch.Tensor) -> Any:
        by_units = torch.empty(context.kept[0].shape)
        _pool_slopes(_array(slopes), _array(by_units), *context.kept)
        return by_units, None, None


embed_nodes: Callable[..., torch.Tensor] = _Embed.apply
hear_edges: Callable[..., torch.Tensor] = _Hear.apply
pool_graphs: Callable[..., torch.Tensor] = _Pool.apply
