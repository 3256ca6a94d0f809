"""The recent games of a run, and batches of their positions as graphs.

Only steps are kept. A position is played again whenever it is drawn, which costs little beside
learning from it, and takes a fiftieth of the space. It also gives old games any new features.
"""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from linkboard.catalog import ruleset_for
from linkboard.learning import shortlist
from linkboard.learning.features import NO_FEATURE
from linkboard.learning.graph import (
    CONTEXT_SLOTS,
    MAX_EDGES,
    MAX_NODES,
    NODE_SLOTS,
    Graph,
    cell_at,
    gather_steps,
    make_graph,
    mark_deciding,
)
from linkboard.learning.predictor import SHORT, WHOLE, Predictor, predictor_for, screen
from linkboard.learning.training.selfplay import Games, first_position
from linkboard.learning.weights import Weights
from linkboard.native.advice import NOBODY, Evaluator
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import entry, jit
from linkboard.native.rule_hooks import NO_STEP, Position, State, StepList, play, restore, save
from linkboard.native.structs import Array, Records, allocate, duplicate
from linkboard.native.vectors import load, store

# A node's policy target is its step's share, or else one of these.
NO_CHOICE = -2.0
"""The node stands for no step, or the sample has no policy."""
UNLISTED = -1.0
"""The node stands for a step that the sample does not list."""

# A node's ownership target says whom its cell counted for when the game ended.
OWNER_UNKNOWN = -1
NO_OWNER = 0
MOVER_OWNS = 1
OPPONENT_OWNS = 2
OWNER_CLASSES = 3

_LEAST_SHARE_LISTED = 0.1

# The places in `Batch.counts`.
_SLOTS = 0
_NODES = 1
_GRAPHS = 2


class Batch(NamedTuple):
    """Graphs end to end, with their targets. The other fields are like those of a `Graph`."""

    counts: Array
    """How much of the batch is filled. It is an array so that compiled code can change it."""
    # For each graph:
    first_node: Array
    """Graph g has the nodes from `first_node[g]` up to `first_node[g + 1]`."""
    scales: Array
    context: Array
    scores: Array
    # For each node:
    features: Array
    policy: Array
    owners: Array
    first_edge: Array
    # For each edge:
    sources: Array
    kinds: Array

    @property
    def slots_used(self) -> int:
        return int(self.counts[_SLOTS])

    @property
    def node_count(self) -> int:
        return int(self.counts[_NODES])

    @property
    def graph_count(self) -> int:
        return int(self.counts[_GRAPHS])


def _empty_batch(graphs: int) -> Batch:
    """A batch with room for this many graphs."""
    nodes = graphs * MAX_NODES
    edges = graphs * MAX_EDGES
    return Batch(
        counts=np.zeros(3, np.int64),
        first_node=np.zeros(graphs + 1, np.int32),
        scales=np.zeros(graphs, np.float32),
        context=np.zeros((graphs, CONTEXT_SLOTS), np.int16),
        scores=np.zeros(graphs, np.float32),
        features=np.zeros((nodes, NODE_SLOTS), np.int16),
        policy=np.zeros(nodes, np.float32),
        owners=np.zeros(nodes, np.int8),
        first_edge=np.zeros(nodes + 1, np.int32),
        sources=np.zeros(edges, np.int32),
        kinds=np.zeros(edges, np.int16),
    )


@jit
def _append_graph(graph: Graph, score: float, batch: Batch) -> None:
    """Add a graph and its score. Its nodes have no targets yet."""
    number = batch.counts[_GRAPHS]
    first_node = batch.counts[_NODES]
    first_edge = batch.first_edge[first_node]
    for node in range(graph.node_count):
        at = first_node + node
        store(batch.features, at, load(graph.features, node))
        # A game's options may give another graph of the batch more slots than this one has filled.
        batch.features[at, graph.slots_used :] = NO_FEATURE
        batch.first_edge[at + 1] = first_edge + graph.first_edge[node + 1]
        batch.policy[at] = NO_CHOICE
        batch.owners[at] = OWNER_UNKNOWN
    for edge in range(graph.edge_count):
        batch.sources[first_edge + edge] = first_node + graph.sources[edge]
        batch.kinds[first_edge + edge] = graph.kinds[edge]
    for slot in range(CONTEXT_SLOTS):
        is_used = slot < graph.context_count
        batch.context[number, slot] = graph.context[slot] if is_used else NO_FEATURE
    batch.scales[number] = graph.scale
    batch.scores[number] = score
    batch.first_node[number + 1] = first_node + graph.node_count
    batch.counts[_SLOTS] = max(batch.counts[_SLOTS], graph.slots_used)
    batch.counts[_NODES] += graph.node_count
    batch.counts[_GRAPHS] += 1


@jit
def _set_policy(graph: Graph, steps: StepList, listed: Array, shares: Array, policy: Array) -> None:
    """Give each step's node the share that a sample lists for that step."""
    for index in range(steps.count):
        if graph.step_nodes[index] != shortlist.UNLISTED:
            policy[graph.step_nodes[index]] = UNLISTED
    for place in range(len(listed)):
        if shares[place]:
            for index in range(steps.count):
                node = graph.step_nodes[index]
                if steps.steps[index] == listed[place] and node != shortlist.UNLISTED:
                    policy[node] = shares[place]


@jit
def _scale_to_one(policy: Array) -> None:
    """Make a shortlist's shares a whole policy. If they are next to none, it has no policy."""
    total = 0.0
    for node in range(len(policy)):
        total += max(policy[node], 0.0)
    for node in range(len(policy)):
        if total < _LEAST_SHARE_LISTED:
            policy[node] = NO_CHOICE
        elif policy[node] > 0:
            policy[node] /= total


@jit
def _set_owners(state: State, evaluator: Evaluator, rest_of_game: Array, owners: Array) -> None:
    """Play the game to its end, and give each node of the latest graph its cell's owner."""
    mover = widened(state.color)
    cells = scratch(MAX_NODES)
    for node in range(len(owners)):
        cells[node] = cell_at(state, evaluator, node)
    for step in rest_of_game:
        play(state, step)
    marks = scratch(MAX_NODES)
    mark_deciding(state, evaluator, marks)
    for node in range(len(owners)):
        mark = marks[cells[node]]
        if mark == NOBODY:
            owners[node] = NO_OWNER
        else:
            owners[node] = MOVER_OWNS if mark == mover else OPPONENT_OWNS


@entry
def _append_position(
    states: Records[State],
    saved: Records[Position],
    lists: Records[StepList],
    predictor: Predictor,
    line: Array,
    ply: int,
    detour: int,
    listed: Array,
    shares: Array,
    score: float,
    batch: Batch,
    short_batch: Batch,
) -> None:
    """Add a sample's position and targets. If the `line` goes on past `ply`, it ends the game.

    A position with only one step is left out, since a search never asks the network about it.
    """
    state = states[0]
    steps = lists[0]
    graph = predictor.graphs[WHOLE]
    save(state, saved[0])
    for step in line[:ply]:
        play(state, step)
    if detour != NO_STEP:
        play(state, detour)
    gather_steps(state, steps, is_thorough=False)
    if steps.count > 1:
        make_graph(state, predictor.evaluators[0], steps, graph)
        first = batch.counts[_NODES]
        _append_graph(graph, score, batch)
        end = batch.counts[_NODES]
        has_policy = shares[0] > 0
        if has_policy:
            _set_policy(graph, steps, listed, shares, batch.policy[first:end])
        if len(predictor.shortlists):
            screen(state, predictor, steps)
            short = predictor.graphs[SHORT]
            first_short = short_batch.counts[_NODES]
            _append_graph(short, score, short_batch)
            if has_policy:
                policy = short_batch.policy[first_short : short_batch.counts[_NODES]]
                _set_policy(short, steps, listed, shares, policy)
                _scale_to_one(policy)
        if len(line) > ply:
            _set_owners(state, predictor.evaluators[0], line[ply:], batch.owners[first:end])
    restore(state, saved[0])


class _Board:
    """What it takes to play the games of one spec again."""

    def __init__(self, spec: str) -> None:
        # A designer's state points into its ruleset's code, so the ruleset must be kept alive.
        self.ruleset = ruleset_for(spec)
        self.states = first_position(self.ruleset)
        self.evaluators = duplicate(self.ruleset.evaluation.evaluator)
        self.saved = allocate(self.ruleset.position_type)


class Replay:
    """The replay buffer: the latest games, oldest first. Its length counts their samples."""

    def __init__(self, batch_size: int) -> None:
        self._games: deque[Games] = deque()
        self._sample_ends = np.zeros(0, np.int64)
        self._boards: dict[str, _Board] = {}
        self._lists = allocate(StepList)
        self._predictor = predictor_for(allocate(Evaluator), None)
        self._batch_size = batch_size
        self._batch = _empty_batch(batch_size)
        self.short_batch = _empty_batch(batch_size)
        """The latest batch's shortlists, if the weights given to `screen_with` make any."""

    def screen_with(self, weights: Weights) -> None:
        """Make shortlists with these weights from now on."""
        self._predictor = predictor_for(allocate(Evaluator), weights)

    def __len__(self) -> int:
        return int(self._sample_ends[-1]) if self._games else 0

    def add(self, played: Iterable[Games], most: int) -> None:
        """Take in games, and drop the oldest until about `most` samples are left."""
        self._games.extend(played)
        count = sum(len(games.samples) for games in self._games)
        while self._games and count - len(self._games[0].samples) >= most:
            count -= len(self._games.popleft().samples)
        self._sample_ends = np.cumsum([len(games.samples) for games in self._games])
        specs = {games.spec for games in self._games}
        self._boards = {spec: self._boards.get(spec) or _Board(spec) for spec in specs}

    def draw(self, chance: np.random.Generator) -> Batch:
        """A batch of samples, drawn at random. The next call writes over it."""
        self._batch.counts[:] = 0
        self.short_batch.counts[:] = 0
        picks = np.sort(chance.integers(len(self), size=self._batch_size))
        holders = np.searchsorted(self._sample_ends, picks, side="right")
        indices_from_end = picks - self._sample_ends[holders]
        for holder, index in zip(holders.tolist(), indices_from_end.tolist(), strict=True):
            self._append_sample(self._games[holder], index)
        return self._batch

    def _append_sample(self, games: Games, index: int) -> None:
        start, ply, detour, score, listed, shares, length = games.samples[index].item()
        line = games.steps[start : start + max(ply, length)]
        board = self._boards[games.spec]
        _append_position(
            board.states,
            board.saved,
            self._lists,
            self._predictor._replace(evaluators=board.evaluators),
            line,
            ply,
            detour,
            listed,
            shares.astype(np.float32),
            score,
            self._batch,
            self.short_batch,
        )
