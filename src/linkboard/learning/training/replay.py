"""The recent games of a run, and batches of their positions as graphs.

Only steps are kept. A position is played again whenever it is drawn, which costs little beside
learning from it, and takes a fiftieth of the space.
"""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from linkboard.catalog import ruleset_for
from linkboard.learning.graph import (
    CONTEXT_SLOTS,
    MAX_EDGES,
    MAX_NODES,
    SLOTS,
    Graph,
    cell_at,
    gather_steps,
    make_graph,
    mark_deciding,
)
from linkboard.learning.training.selfplay import Games, first_position
from linkboard.native.advice import NOBODY, Evaluator
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import NO_STEP, Position, State, StepList, play, restore, save
from linkboard.native.structs import Array, Records, allocate, duplicate
from linkboard.native.vectors import load, store

NO_CHOICE, UNLISTED = -2.0, -1.0
"""A node's target if it stands for no step, or for one that the sample does not list."""
NO_FATE, NEITHER, MOVERS, OTHERS = range(4)
"""Whose deciding cells a node ended among, if that is known."""


class Batch(NamedTuple):
    """Graphs end to end. Graph g has the nodes from `first_node[g]` up to `first_node[g + 1]`.

    `sizes` is how many of the feature slots are used, and how many nodes and graphs there are.
    """

    sizes: Array
    first_node: Array
    scales: Array
    context: Array
    scores: Array
    features: Array
    targets: Array
    fates: Array
    first_edge: Array
    sources: Array
    kinds: Array


def empty_batch(graphs: int) -> Batch:
    """Room for this many graphs."""
    nodes, edges = graphs * MAX_NODES, graphs * MAX_EDGES
    return Batch(
        np.zeros(3, np.int64),
        np.zeros(graphs + 1, np.int32),
        np.zeros(graphs, np.float32),
        np.zeros((graphs, CONTEXT_SLOTS), np.int16),
        np.zeros(graphs, np.float32),
        np.zeros((nodes, SLOTS), np.int16),
        np.zeros(nodes, np.float32),
        np.zeros(nodes, np.int8),
        np.zeros(nodes + 1, np.int32),
        np.zeros(edges, np.int32),
        np.zeros(edges, np.int8),
    )


@jit
def _append_graph(graph: Graph, batch: Batch) -> None:
    first, number = batch.sizes[1], batch.sizes[2]
    first_edge = batch.first_edge[first]
    for node in range(graph.node_count):
        store(batch.features, first + node, load(graph.features, node))
        batch.first_edge[first + node + 1] = first_edge + graph.first_edge[node + 1]
        batch.targets[first + node], batch.fates[first + node] = NO_CHOICE, NO_FATE
    for edge in range(graph.edge_count):
        batch.sources[first_edge + edge] = first + graph.sources[edge]
        batch.kinds[first_edge + edge] = graph.kinds[edge]
    for slot in range(CONTEXT_SLOTS):
        batch.context[number, slot] = graph.context[slot] if slot < graph.context_count else 0
    batch.scales[number], batch.first_node[number + 1] = graph.scale, first + graph.node_count
    batch.sizes[0] = max(batch.sizes[0], graph.slots_used)
    batch.sizes[1], batch.sizes[2] = first + graph.node_count, number + 1


@jit
def _add_fates(state: State, evaluator: Evaluator, rest: Array, fates: Array) -> None:
    cells, marks, color = scratch(MAX_NODES), scratch(MAX_NODES), widened(state.color)
    for node in range(len(fates)):
        cells[node] = cell_at(state, evaluator, node)
    for step in rest:
        play(state, step)
    mark_deciding(state, evaluator, marks)
    for node in range(len(fates)):
        mark = marks[cells[node]]
        fates[node] = NEITHER if mark == NOBODY else MOVERS + (mark ^ color)


@entry
def _append_position(
    states: Records[State],
    evaluators: Records[Evaluator],
    saved: Records[Position],
    lists: Records[StepList],
    graphs: Records[Graph],
    line: Array,
    ply: int,
    detour: int,
    steps: Array,
    shares: Array,
    score: float,
    batch: Batch,
) -> None:
    """Add the position after `ply` steps of a line, unless a search would not ask about it."""
    state, out, graph, first = states[0], lists[0], graphs[0], batch.sizes[1]
    save(state, saved[0])
    for step in line[:ply]:
        play(state, step)
    if detour != NO_STEP:
        play(state, detour)
    gather_steps(state, out, False)
    if out.count > 1:
        make_graph(state, evaluators[0], out, graph)
        batch.scores[batch.sizes[2]] = score
        _append_graph(graph, batch)
        for index in range(out.count if shares[0] else 0):
            target = UNLISTED
            for listed in range(len(steps)):
                if steps[listed] == out.steps[index] and shares[listed]:
                    target = shares[listed]
            batch.targets[first + graph.step_nodes[index]] = target
        if len(line) > ply:
            _add_fates(state, evaluators[0], line[ply:], batch.fates[first : batch.sizes[1]])
    restore(state, saved[0])


class _Board:
    def __init__(self, spec: str) -> None:
        # A designer's state points into its ruleset's code, which must therefore be kept.
        self.ruleset = ruleset = ruleset_for(spec)
        self.work = (
            first_position(ruleset),
            duplicate(ruleset.evaluation.evaluator),
            allocate(ruleset.position_type),
        )


class Replay:
    """The latest games, oldest first."""

    def __init__(self, batch_size: int) -> None:
        self._games: deque[Games] = deque()
        self._boards: dict[str, _Board] = {}
        self._work, self._batch = (allocate(StepList), allocate(Graph)), empty_batch(batch_size)
        self._ends = np.zeros(0, np.int64)

    def __len__(self) -> int:
        return int(self._ends[-1]) if len(self._ends) else 0

    def add(self, played: Iterable[Games], most: int) -> None:
        """Take in games, and drop the oldest until about `most` samples are left."""
        self._games.extend(played)
        count = sum(len(games.samples) for games in self._games)
        while self._games and count - len(self._games[0].samples) >= most:
            count -= len(self._games.popleft().samples)
        self._ends = np.cumsum([len(games.samples) for games in self._games])
        specs = {games.spec for games in self._games}
        self._boards = {spec: self._boards.get(spec) or _Board(spec) for spec in specs}

    def draw(self, chance: np.random.Generator) -> Batch:
        """Samples at random. The next call writes over them."""
        batch = self._batch
        batch.sizes[:] = 0
        picks = np.sort(chance.integers(len(self), size=len(batch.scores)))
        for pick, at in zip(
            picks.tolist(), np.searchsorted(self._ends, picks, "right").tolist(), strict=True
        ):
            games = self._games[at]
            start, ply, detour, score, steps, shares, length = games.samples[
                pick - self._ends[at]
            ].item()
            line, work = (
                games.steps[start : start + max(ply, length)],
                self._boards[games.spec].work,
            )
            _append_position(
                *work,
                *self._work,
                line,
                ply,
                detour,
                steps,
                shares.astype(np.float32),
                score,
                batch,
            )
        return batch
