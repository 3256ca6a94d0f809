"""The network of `compiled/network.py` in PyTorch, and how it is fitted."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from linkboard.learning.graph import CONTEXT_SLOTS
from linkboard.learning.network import UNITS, shapes_of
from linkboard.learning.training.replay import NEITHER, NO_CHOICE, NO_FATE, OTHERS, UNLISTED, Batch
from linkboard.learning.training.sparse import embed_nodes, hear_edges, pool_graphs
from linkboard.native.structs import Array

Tables = Mapping[str, Any]
"""Each is a tensor, or a list of them with one for each layer."""

_RATE, _MATRIX_RATE, _WARM_UP, _DECAY = 0.004, 0.008, 30, 0.02
_MATRICES = ("own", "near", "change", "summary")
_VALUE_WEIGHT, _FATE_WEIGHT, _LONGEST_SLOPE = 3.0, 3.0, 2.0
_AVERAGED_STEPS = 150
_NEVER = -1e4


def random_tables(features: int, layers: int, seed: int) -> dict[str, Array]:
    """A network that has learnt nothing."""
    chance, unit = np.random.default_rng(seed), UNITS**-0.5
    spreads = {"edges": 0.1, "own": unit, "near": unit, "change": 0.3 * unit}
    spreads |= {"summary": 0.4 * unit, "policy": 0.3 * unit, "value": unit}
    tables = {
        name: chance.normal(0, spreads.get(name, 0), shape)
        for name, shape in shapes_of(features, layers).items()
    }
    tables["edges"] += 0.25
    tables["features"][1:] = chance.normal(0, 0.02, (features - 1, UNITS))
    return tables


def forward(tables: Tables, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
    """Each graph's log-odds for its mover, and each node's units."""
    slots, nodes, graphs = batch.sizes.tolist()
    first, scales = batch.first_node[: graphs + 1], batch.scales[:graphs]
    owners = torch.from_numpy(np.arange(graphs).repeat(np.diff(first)))
    context = embed_nodes(tables["features"], batch.context[:graphs], CONTEXT_SLOTS)
    units = embed_nodes(tables["features"], batch.features[:nodes], slots).relu_()

    def summary(layer: int) -> torch.Tensor:
        pooled = torch.cat([pool_graphs(units, first, scales), context], 1)
        return torch.addmm(tables["bias"][layer], pooled, tables["summary"][layer])

    for layer in range(len(tables["own"])):
        hidden = summary(layer).index_select(0, owners).addmm_(units, tables["own"][layer])
        if batch.first_edge[nodes]:
            edges = batch.first_edge, batch.sources, batch.kinds
            hidden.addmm_(hear_edges(units, tables["edges"][layer], *edges), tables["near"][layer])
        units = torch.addmm(units, hidden.relu_(), tables["change"][layer])
    return summary(-1).relu() @ tables["value"], units


class Losses(NamedTuple):
    """How far the network is from its targets, as relative or cross entropies."""

    value: Any
    policy: Any
    fate: Any


def _policy_loss(logits: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Steps that a sample does not list share whatever is left of its policy, in any way."""
    first = batch.first_node[: batch.sizes[2] + 1]
    places = first[:-1, None] + np.arange(np.diff(first).max())
    inside = places < first[1:, None]
    places = np.where(inside, places, 0)
    targets = torch.from_numpy(np.where(inside, batch.targets[places], np.float32(NO_CHOICE)))
    chances = logits[places].masked_fill(targets == NO_CHOICE, _NEVER).log_softmax(1)
    shares, is_unlisted = targets.clamp(min=0), targets == UNLISTED
    rest = (1 - shares.sum(1)).clamp(min=0) * is_unlisted.any(1)
    of_rest = chances.masked_fill(~is_unlisted, _NEVER).logsumexp(1)
    entropy = torch.special.entr(shares).sum(1) + torch.special.entr(rest)
    loss: torch.Tensor = -((shares * chances).sum(1) + rest * of_rest + entropy).mean()
    return loss


def _fate_loss(tables: Tables, units: torch.Tensor, batch: Batch) -> torch.Tensor:
    fates = batch.fates[: len(units)]
    if not fates.any():
        return torch.zeros(())
    classes = torch.from_numpy(fates.astype(np.int64) - NEITHER)
    logits = tables["fate"] @ units.T
    return functional.cross_entropy(logits[None], classes[None], ignore_index=NO_FATE - NEITHER)


ValueLoss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def _score_loss(leads: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
    entropy = (torch.special.entr(scores) + torch.special.entr(1 - scores)).mean()
    loss: torch.Tensor = functional.binary_cross_entropy_with_logits(leads, scores) - entropy
    return loss


def losses_of(tables: Tables, batch: Batch, value_loss: ValueLoss = _score_loss) -> Losses:
    """The losses, as tensors."""
    leads, units = forward(tables, batch)
    value = value_loss(leads, torch.from_numpy(batch.scores[: len(leads)]))
    return Losses(
        value, _policy_loss(units @ tables["policy"], batch), _fate_loss(tables, units, batch)
    )


def _parameters(table: Array) -> Any:
    if table.ndim == 3:
        return list(map(_parameters, table))
    return torch.tensor(table, dtype=torch.float32, requires_grad=True)


def _flattened(tables: Iterable[Any]) -> list[torch.Tensor]:
    return [part for table in tables for part in (table if isinstance(table, list) else [table])]


class Learner:
    """A network being fitted. What plays is a running mean of it, which is steadier."""

    def __init__(self, tables: Mapping[str, Array], value_loss: ValueLoss = _score_loss) -> None:
        self._value_loss = value_loss
        self._shapes = {name: table.shape for name, table in tables.items()}
        # Play never asks for a cell's fate, so that table is not kept. It is soon learnt again.
        tables = {**tables, "fate": np.zeros((OTHERS, UNITS))}
        self._tables = {name: _parameters(table) for name, table in tables.items()}
        self._all = _flattened(self._tables.values())
        self._means = [part.detach().clone() for part in self._all]
        matrices = _flattened(self._tables[name] for name in _MATRICES)
        others = _flattened(self._tables[name] for name in tables if name not in _MATRICES)
        self._optimizers = [
            torch.optim.Muon(
                matrices, _MATRIX_RATE, _DECAY, 0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"
            ),
            torch.optim.AdamW(others, _RATE, (0.9, 0.99), weight_decay=_DECAY, fused=True),
        ]
        self._steps = 0

    def step(self, batch: Batch, pace: float) -> Losses:
        """Learn from a batch, at a share of the full rate."""
        self._steps += 1
        losses = losses_of(self._tables, batch, self._value_loss)
        (_VALUE_WEIGHT * losses.value + losses.policy + _FATE_WEIGHT * losses.fate).backward()
        torch.nn.utils.clip_grad_norm_(self._all, _LONGEST_SLOPE, foreach=True)
        for optimizer in self._optimizers:
            rate = optimizer.defaults["lr"] * pace * min(1.0, self._steps / _WARM_UP)
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        for mean, part in zip(self._means, self._all, strict=True):
            mean.lerp_(part.detach(), max(1 / _AVERAGED_STEPS, 8 / (8 + self._steps)))
        return Losses(*(loss.item() for loss in losses))

    @property
    def tables(self) -> dict[str, Array]:
        """The weights to play with, in half precision, which halves their file."""
        means = (mean.numpy() for mean in self._means)
        parts = {
            name: [next(means) for _ in _flattened([table])] for name, table in self._tables.items()
        }
        return {
            name: np.array(parts[name], np.float16).reshape(s) for name, s in self._shapes.items()
        }
