"""The network of `learning/network.py` in PyTorch, with its losses and its optimisers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch
from torch.nn import functional

from linkboard.learning.features import FeatureLayout
from linkboard.learning.graph import CONTEXT_SLOTS, EDGE_KINDS
from linkboard.learning.network import UNITS, shapes_of
from linkboard.learning.training.replay import (
    NO_CHOICE,
    OWNER_CLASSES,
    OWNER_UNKNOWN,
    UNLISTED,
    Batch,
)
from linkboard.learning.training.sparse import embed_nodes, pass_messages, pool_graphs
from linkboard.native.structs import Array

Tables: TypeAlias = Mapping[str, Any]
"""The tables of weights by name. Each is a tensor, or a list with a tensor for each layer."""

ValueLoss: TypeAlias = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
"""Takes the network's value for each graph, and the targets."""

# The layers' matrices are fitted by Muon, and the other tables by AdamW.
_MATRICES = ("own", "near", "change", "summary")
_MUON_RATE = 0.008
_ADAM_RATE = 0.004
_WEIGHT_DECAY = 0.02
_WARM_UP_STEPS = 30
_MOST_GRADIENT_NORM = 2.0

# How much these losses count, beside the policy's.
_VALUE_WEIGHT = 3.0
_OWNERSHIP_WEIGHT = 3.0

# The weights that play are a mean over about this many steps. At first the mean is over the latest
# eighth of the steps, so that it soon leaves the starting weights behind.
_AVERAGED_STEPS = 150
_EARLY_AVERAGING = 8

# A logit so low that its chance is zero. Minus infinity would give NaN when multiplied by zero.
_NEVER = -1e4


def random_tables(
    features: FeatureLayout, layers: int, seed: int, edge_kinds: int = EDGE_KINDS
) -> dict[str, Array]:
    """The tables of a network that has learnt nothing."""
    chance = np.random.default_rng(seed)
    # A matrix with this spread leaves the units about as large as they were.
    neutral = UNITS**-0.5
    spreads = {
        "features": 0.0,
        "edges": 0.1,
        "own": neutral,
        "near": neutral,
        "change": 0.3 * neutral,
        "summary": 0.4 * neutral,
        "bias": 0.0,
        "policy": 0.3 * neutral,
        "value": neutral,
    }
    shapes = shapes_of(features.row_count, layers, edge_kinds)
    tables = {name: chance.normal(0, spreads[name], shape) for name, shape in shapes.items()}
    if edge_kinds == EDGE_KINDS:
        tables["edges"] += 0.25
    else:
        # A shortlist's nodes have dozens of edges each, so each edge must start faint.
        tables["edges"] *= 0.5
    # The first row is that of `NO_FEATURE`, and stays at zero.
    tables["features"][1:] = chance.normal(0, 0.02, (features.row_count - 1, UNITS))
    return tables


def forward(tables: Tables, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
    """Each graph's log-odds for its mover, and each node's units."""
    nodes = batch.node_count
    graphs = batch.graph_count
    first_node = batch.first_node[: graphs + 1]
    graph_of_node = torch.from_numpy(np.arange(graphs).repeat(np.diff(first_node)))
    has_edges = batch.first_edge[nodes] > 0
    context = embed_nodes(tables["features"], batch.context[:graphs], CONTEXT_SLOTS)

    def summarise(units: torch.Tensor, layer: int) -> torch.Tensor:
        sum_and_maximum = pool_graphs(units, first_node, batch.scales[:graphs])
        pooled = torch.cat([sum_and_maximum, context], dim=1)
        return torch.addmm(tables["bias"][layer], pooled, tables["summary"][layer])

    units = embed_nodes(tables["features"], batch.features[:nodes], batch.slots_used).relu_()
    layers = len(tables["own"])
    for layer in range(layers):
        hidden = summarise(units, layer).index_select(0, graph_of_node)
        hidden.addmm_(units, tables["own"][layer])
        if has_edges:
            edge_weights = tables["edges"][layer]
            messages = pass_messages(
                units, edge_weights, batch.first_edge, batch.sources, batch.kinds
            )
            hidden.addmm_(messages, tables["near"][layer])
        units = torch.addmm(units, hidden.relu_(), tables["change"][layer])
    return summarise(units, layers).relu() @ tables["value"], units


class Losses(NamedTuple):
    """How far the network was from a batch's targets."""

    value: float
    policy: float
    ownership: float


def _score_loss(log_odds: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
    """The relative entropy of the scores from the network's chances of winning."""
    entropy = (torch.special.entr(scores) + torch.special.entr(1 - scores)).mean()
    loss: torch.Tensor = functional.binary_cross_entropy_with_logits(log_odds, scores) - entropy
    return loss


def _policy_loss(logits: torch.Tensor, batch: Batch) -> torch.Tensor:
    """The relative entropy of the samples' policies from the network's.

    The steps that a sample does not list count as one step, which has the rest of its policy.
    """
    # Lay the nodes out with a row for each graph, padded to the length of the longest.
    first_node = batch.first_node[: batch.graph_count + 1]
    nodes = first_node[:-1, None] + np.arange(np.diff(first_node).max())
    is_in_graph = nodes < first_node[1:, None]
    nodes = np.where(is_in_graph, nodes, 0)
    targets = torch.from_numpy(np.where(is_in_graph, batch.policy[nodes], np.float32(NO_CHOICE)))

    log_chances = logits[nodes].masked_fill(targets == NO_CHOICE, _NEVER).log_softmax(dim=1)
    shares = targets.clamp(min=0)
    is_unlisted = targets == UNLISTED
    rest_share = torch.where(is_unlisted.any(dim=1), (1 - shares.sum(dim=1)).clamp(min=0), 0)
    rest_log_chance = log_chances.masked_fill(~is_unlisted, _NEVER).logsumexp(dim=1)
    entropy = torch.special.entr(shares).sum(dim=1) + torch.special.entr(rest_share)
    log_likelihood = (shares * log_chances).sum(dim=1) + rest_share * rest_log_chance
    loss: torch.Tensor = -(log_likelihood + entropy).mean()
    return loss


def _ownership_loss(table: torch.Tensor, units: torch.Tensor, batch: Batch) -> torch.Tensor:
    """The cross entropy of the network's guess at whom each node's cell will count for."""
    owners = batch.owners[: batch.node_count]
    if (owners == OWNER_UNKNOWN).all():
        return torch.zeros(())
    classes = torch.from_numpy(owners.astype(np.int64))
    logits = table @ units.T
    return functional.cross_entropy(logits[None], classes[None], ignore_index=OWNER_UNKNOWN)


def _parameters(table: Array) -> Any:
    """A table as a tensor to fit. Muon takes only matrices, so each layer's is kept apart."""
    if table.ndim == 3:
        return [_parameters(matrix) for matrix in table]
    return torch.tensor(table, dtype=torch.float32, requires_grad=True)


def _tensors_in(tables: Tables, names: Iterable[str]) -> list[torch.Tensor]:
    """All the tensors of the tables with these names, in order."""
    tensors = []
    for name in names:
        table = tables[name]
        tensors += table if isinstance(table, list) else [table]
    return tensors


class Learner:
    """A network that is being fitted. What plays is a running mean of it, which is steadier."""

    def __init__(self, tables: Mapping[str, Array], value_loss: ValueLoss = _score_loss) -> None:
        self._value_loss = value_loss
        self._shapes = {name: table.shape for name, table in tables.items()}
        # Play never asks about ownership, so its table is not stored. It is soon learnt again.
        tables = {**tables, "ownership": np.zeros((OWNER_CLASSES, UNITS))}
        self._tables = {name: _parameters(table) for name, table in tables.items()}
        self._means = {
            name: [tensor.detach().clone() for tensor in _tensors_in(self._tables, [name])]
            for name in tables
        }
        others = [name for name in tables if name not in _MATRICES]
        self._optimizers = [
            torch.optim.Muon(
                _tensors_in(self._tables, _MATRICES),
                lr=_MUON_RATE,
                weight_decay=_WEIGHT_DECAY,
                momentum=0.9,
                ns_steps=4,
                adjust_lr_fn="match_rms_adamw",
            ),
            torch.optim.AdamW(
                _tensors_in(self._tables, others),
                lr=_ADAM_RATE,
                betas=(0.9, 0.99),
                weight_decay=_WEIGHT_DECAY,
                fused=True,
            ),
        ]
        self._steps = 0

    def step(self, batch: Batch, pace: float) -> Losses:
        """Learn from a batch. `pace` is the share of the full learning rate to use."""
        self._steps += 1
        values, units = forward(self._tables, batch)
        value = self._value_loss(values, torch.from_numpy(batch.scores[: batch.graph_count]))
        policy = _policy_loss(units @ self._tables["policy"], batch)
        ownership = _ownership_loss(self._tables["ownership"], units, batch)
        total: Any = _VALUE_WEIGHT * value + policy + _OWNERSHIP_WEIGHT * ownership
        total.backward()
        self._descend(pace)
        self._update_means()
        return Losses(value.item(), policy.item(), ownership.item())

    def _descend(self, pace: float) -> None:
        tensors = _tensors_in(self._tables, self._tables)
        torch.nn.utils.clip_grad_norm_(tensors, _MOST_GRADIENT_NORM, foreach=True)
        warmth = min(1.0, self._steps / _WARM_UP_STEPS)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * pace * warmth
            optimizer.step()
            optimizer.zero_grad()

    def _update_means(self) -> None:
        share = max(1 / _AVERAGED_STEPS, _EARLY_AVERAGING / (_EARLY_AVERAGING + self._steps))
        for name, means in self._means.items():
            for mean, tensor in zip(means, _tensors_in(self._tables, [name]), strict=True):
                mean.lerp_(tensor.detach(), share)

    @property
    def tables(self) -> dict[str, Array]:
        """The weights to play with, in half precision, which halves their file."""
        return {
            name: np.array([mean.numpy() for mean in self._means[name]], np.float16).reshape(shape)
            for name, shape in self._shapes.items()
        }
