"""The three steps of the network that follow a graph's own structure, as PyTorch operations.

PyTorch's gathers and scatters would take several times as long as all of the network's matrices. So
each step is a pair of compiled functions here, one forward and one backward. In those, `x_grad` is
the gradient of the loss with respect to `x`.
"""

from collections.abc import Callable
from typing import Any

import torch

from linkboard.learning.features import NO_FEATURE
from linkboard.learning.network import UNITS, pool, sum_messages, sum_rows
from linkboard.native.jit import entry
from linkboard.native.structs import Array
from linkboard.native.vectors import add_product, load, store, where_less


def _array(tensor: torch.Tensor) -> Array:
    """The tensor as an array for compiled code. The two share memory if it is contiguous."""
    return tensor.detach().contiguous().numpy()


@entry
def _embed(table: Array, features: Array, slots: int, out: Array) -> None:
    for node in range(len(features)):
        store(out, node, sum_rows(table, features[node], slots))


@entry
def _embed_backward(out_grad: Array, features: Array, slots: int, table_grad: Array) -> None:
    for node in range(len(features)):
        node_grad = load(out_grad, node)
        for slot in range(slots):
            row = features[node, slot]
            store(table_grad, row, load(table_grad, row) + node_grad)
    # This row must stay at zero.
    store(table_grad, NO_FEATURE, 0)


class _Embed(torch.autograd.Function):
    """For each node, the sum of the table's rows that its first `slots` features name."""

    @staticmethod
    def forward(context: Any, table: torch.Tensor, features: Array, slots: int) -> torch.Tensor:
        context.features = features
        context.slots = slots
        context.table_shape = table.shape
        out = torch.empty(len(features), UNITS)
        _embed(_array(table), features, slots, _array(out))
        return out

    @staticmethod
    def backward(context: Any, out_grad: torch.Tensor) -> Any:
        table_grad = torch.zeros(context.table_shape)
        _embed_backward(_array(out_grad), context.features, context.slots, _array(table_grad))
        return table_grad, None, None


@entry
def _pass_messages(
    units: Array, weights: Array, first_edge: Array, sources: Array, kinds: Array, out: Array
) -> None:
    for node in range(len(units)):
        first, end = first_edge[node], first_edge[node + 1]
        store(out, node, sum_messages(units, weights, sources, kinds, first, end))


@entry
def _pass_messages_backward(
    units: Array,
    weights: Array,
    first_edge: Array,
    sources: Array,
    kinds: Array,
    out_grad: Array,
    units_grad: Array,
    weights_grad: Array,
) -> None:
    for node in range(len(units)):
        node_grad = load(out_grad, node)
        for edge in range(first_edge[node], first_edge[node + 1]):
            source = sources[edge]
            kind = kinds[edge]
            source_grad = add_product(load(units_grad, source), node_grad, load(weights, kind))
            store(units_grad, source, source_grad)
            kind_grad = add_product(load(weights_grad, kind), node_grad, load(units, source))
            store(weights_grad, kind, kind_grad)


class _PassMessages(torch.autograd.Function):
    """For each node, the sum of its edges' sources, each times the weights of the edge's kind."""

    @staticmethod
    def forward(
        context: Any,
        units: torch.Tensor,
        weights: torch.Tensor,
        first_edge: Array,
        sources: Array,
        kinds: Array,
    ) -> torch.Tensor:
        inputs = (_array(units), _array(weights), first_edge, sources, kinds)
        context.inputs = inputs
        out = torch.empty_like(units)
        _pass_messages(*inputs, _array(out))
        return out

    @staticmethod
    def backward(context: Any, out_grad: torch.Tensor) -> Any:
        units, weights, first_edge, sources, kinds = context.inputs
        units_grad = torch.zeros(units.shape)
        weights_grad = torch.zeros(weights.shape)
        _pass_messages_backward(
            units,
            weights,
            first_edge,
            sources,
            kinds,
            _array(out_grad),
            _array(units_grad),
            _array(weights_grad),
        )
        return units_grad, weights_grad, None, None, None


@entry
def _pool(units: Array, first_node: Array, scales: Array, out: Array) -> None:
    for graph in range(len(scales)):
        total, most = pool(units, first_node[graph], first_node[graph + 1])
        store(out, 2 * graph, total * scales[graph])
        store(out, 2 * graph + 1, most)


@entry
def _pool_backward(
    units: Array, first_node: Array, scales: Array, out: Array, out_grad: Array, units_grad: Array
) -> None:
    for graph in range(len(scales)):
        sum_grad = load(out_grad, 2 * graph) * scales[graph]
        most = load(out, 2 * graph + 1)
        # The maximum's gradient goes to the first node that reaches it, unless it is zero.
        unclaimed = where_less(load(out_grad, 2 * graph + 1), 0, most)
        for node in range(first_node[graph], first_node[graph + 1]):
            still_unclaimed = where_less(unclaimed, load(units, node), most)
            store(units_grad, node, sum_grad + unclaimed - still_unclaimed)
            unclaimed = still_unclaimed


class _Pool(torch.autograd.Function):
    """For each graph, two rows: the scaled sum of its nodes, and their maximum."""

    @staticmethod
    def forward(
        context: Any, units: torch.Tensor, first_node: Array, scales: Array
    ) -> torch.Tensor:
        out = torch.empty(len(scales), 2 * UNITS)
        context.arrays = (_array(units), first_node, scales, _array(out))
        _pool(*context.arrays)
        return out

    @staticmethod
    def backward(context: Any, out_grad: torch.Tensor) -> Any:
        units, first_node, scales, out = context.arrays
        units_grad = torch.empty(units.shape)
        _pool_backward(units, first_node, scales, out, _array(out_grad), _array(units_grad))
        return units_grad, None, None


embed_nodes: Callable[..., torch.Tensor] = _Embed.apply
pass_messages: Callable[..., torch.Tensor] = _PassMessages.apply
pool_graphs: Callable[..., torch.Tensor] = _Pool.apply
