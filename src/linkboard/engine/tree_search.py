"""Driving the tree search from Python, one tree a thread, and reading its findings."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.tuning import Tuning
from linkboard.engine import mcts, puct
from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.engine.tree import (
    DRAW,
    LOSS,
    MAX_DEPTH,
    NO_NODE,
    ROOT_EDGE,
    UNPROVEN,
    WIN,
    Tree,
    Workspace,
    clear,
    is_crowded,
    new_tree,
)
from linkboard.learning.predictor import predictor_for
from linkboard.learning.weights import Weights
from linkboard.native.advice import Evaluator
from linkboard.native.chance import seed_from
from linkboard.native.node_counter import idle_counter
from linkboard.native.rule_hooks import State
from linkboard.native.structs import Array, Records, allocate, duplicate
from linkboard.search.budget import BudgetTracker, Search

MAX_LINE_STEPS = 12
# A network has no chance in it, so without a little in its logits every seed would play one game.
# That little still repeats its likeliest games, which is no way to sample them.
_JITTER, _VARIED_JITTER = 0.3, 1.0
# Its priors were learnt from short searches, and are too sure for a long one.
_SHARPNESS = 0.8
_RANKS = {WIN: 0, UNPROVEN: 1, DRAW: 2, LOSS: 3}
_SCORES = {WIN: 1.0, LOSS: 0.0, DRAW: 0.5}


@dataclass
class _Tally:
    """One root step's figures over all the trees, and the edge that saw most of it."""

    tree: Tree
    edge: int
    visits: float = 0.0
    total: float = 0.0
    proof: int = UNPROVEN

    @property
    def rank(self) -> tuple[int, int, float]:
        """Wins first, and the quickest of them. Losses last, and the slowest of them first."""
        length = int(self.tree.length[self.edge]) * {WIN: 1, LOSS: -1}.get(self.proof, 0)
        return _RANKS[self.proof], length, -self.visits

    @property
    def value(self) -> float:
        return _SCORES.get(self.proof, self.total / self.visits if self.visits else 0.5)


def _edges_after(tree: Tree, edge: int) -> range:
    if tree.target[edge] == NO_NODE:
        return range(0)
    node = tree.nodes[tree.target[edge]]
    return range(node.first_edge, node.first_edge + node.edge_count)


def _preference(tree: Tree, edges: range) -> Array:
    """As `_Tally.rank`, and of steps with as many visits the likeliest first."""
    part = slice(edges.start, edges.stop)
    certainty = (tree.proof[part] == WIN).astype(float) - (tree.proof[part] == LOSS)
    rank: Array = certainty * (1e12 - 1e8 * tree.length[part]) + tree.visits[part]
    return rank + 0.5 * tree.prior[part]


def _expected_steps(tree: Tree, edge: int) -> Iterator[int]:
    """A proven line is followed as far as the tree has it."""
    for _ in range(MAX_LINE_STEPS if tree.proof[edge] == UNPROVEN else MAX_DEPTH):
        yield int(tree.step[edge])
        edges = _edges_after(tree, edge)
        if not edges:
            return
        edge = edges[int(np.argmax(_preference(tree, edges)))]
        if tree.visits[edge] == 0 and tree.proof[edge] == UNPROVEN:
            return


def prepare_for_network(tree: Tree, workspace: Workspace, tuning: Tuning) -> None:
    """Make a tree ready for another search with a network."""
    if is_crowded(tree, workspace):
        clear(tree, workspace)
    workspace.exploration, workspace.first_play_penalty = (
        tuning.network_exploration,
        tuning.first_play_penalty,
    )


class TreeSearch:
    """Trees for one ruleset. Searching later positions of a game reuses what they hold.

    With `weights` a network judges positions, and otherwise playouts do.
    Reading out every line can take longer than a weak level's search, so `brief` gives just one.
    A `varied` search gives up a little strength, so that each seed plays a game of its own.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        threads: int,
        memory: int,
        evaluator: Records[Evaluator],
        weights: Weights | None = None,
        plain: bool = False,
        brief: bool = False,
        varied: bool = False,
    ) -> None:
        self._jitter = _VARIED_JITTER if varied else _JITTER
        self._ruleset, self._plain, self._brief = ruleset, plain, brief
        self._evaluator, self._lines = evaluator, 1 if brief else MAX_LINES
        self._predictors = [predictor_for(evaluator, weights) for _ in range(threads) if weights]
        self._trees = [
            new_tree(memory // threads, with_rave=not self._predictors) for _ in range(threads)
        ]
        self._starts = [allocate(ruleset.position_type) for _ in range(threads)]
        self._thread(0, ruleset.start, 0)(idle_counter())

    def _prepare_for_playouts(self, tree: Tree, workspace: Workspace) -> None:
        tuning = self._ruleset.tuning
        if is_crowded(tree, workspace) or (self._plain and workspace.node_count > 1):
            clear(tree, workspace)
        workspace.plain = self._plain
        workspace.exploration = tuning.plain_exploration if self._plain else tuning.exploration
        workspace.rave_visits = 0.0 if self._plain else tuning.rave_visits
        workspace.expand_after = 1 if self._plain else tuning.expand_after

    def _thread(self, index: int, states: Records[State], seed: int) -> Search:
        (tree, workspaces), own = self._trees[index], duplicate(states)
        own[0].seed = seed_from("tree", seed, index)
        work = self._starts[index], tree, workspaces
        if self._predictors:
            prepare_for_network(tree, workspaces[0], self._ruleset.tuning)
            workspaces[0].jitter, workspaces[0].sharpness = self._jitter, _SHARPNESS
            return functools.partial(puct.search, own, self._predictors[index], *work)
        self._prepare_for_playouts(tree, workspaces[0])
        return functools.partial(mcts.search, own, duplicate(self._evaluator), *work)

    def search(self, states: Records[State], tracker: BudgetTracker, seed: int) -> Analysis:
        """Search an unfinished position."""
        searches = [self._thread(index, states, seed) for index in range(len(self._trees))]
        before = tracker.nodes
        tracker.spend(searches)
        return self._findings(tracker.nodes - before)

    def ranking(self, count: int) -> list[str]:
        """The steps that the latest search liked best, whether or not it tried them."""
        tree = self._trees[0][0]
        edges = _edges_after(tree, ROOT_EDGE)
        preference = _preference(tree, edges)
        if len(tree.rave_visits):
            preference += 0.5 * (tree.rave_total[edges] + 0.5) / (tree.rave_visits[edges] + 1)
        best = np.argsort(-preference, kind="stable")[:count]
        return self._ruleset.notation.names_of(tree.step[edges][best].tolist())

    def _tallies(self) -> list[_Tally]:
        tallies: dict[int, _Tally] = {}
        for tree, _ in self._trees:
            edges = _edges_after(tree, ROOT_EDGE)
            best = np.argsort(-_preference(tree, edges), kind="stable")[: 2 * self._lines]
            for index in dict.fromkeys([*best, *np.flatnonzero(tree.proof[edges] == DRAW)[:1]]):
                edge = edges[index]
                tally = tallies.setdefault(int(tree.step[edge]), _Tally(tree, edge))
                if tree.proof[edge] != UNPROVEN:
                    tally.tree, tally.edge, tally.proof = tree, edge, int(tree.proof[edge])
                tally.visits += float(tree.visits[edge])
                tally.total += float(tree.total[edge])
        return list(tallies.values())

    def _findings(self, nodes: int) -> Analysis:
        proofs = {int(tree.proof[ROOT_EDGE]) for tree, _ in self._trees} - {UNPROVEN}
        ranked = sorted(self._tallies(), key=lambda tally: tally.rank)
        if ranked[0].value < 0.5:
            ranked.sort(key=lambda tally: tally.proof != DRAW)
        visits = sum(float(tree.nodes[tree.target[ROOT_EDGE]].visits) for tree, _ in self._trees)
        lines = [
            Line(
                self._ruleset.notation.names_of(_expected_steps(tally.tree, tally.edge)),
                _SCORES.get(tally.proof, self._ruleset.tuning.calibrated(tally.value)),
                tally.visits / visits,
                tally.proof != UNPROVEN,
            )
            for tally in ranked[: self._lines]
            if tally.visits or tally.proof in (WIN, DRAW) or tally is ranked[0]
        ]
        return Analysis(
            lines[0].steps[0],
            lines[0].value,
            bool(proofs),
            lines,
            nodes,
            None,
            {} if self._brief else self._shares(visits),
        )

    def _shares(self, visits: float) -> dict[str, float]:
        counts: defaultdict[int, float] = defaultdict(float)
        for tree, _ in self._trees:
            edges = _edges_after(tree, ROOT_EDGE)
            for step, count in zip(
                tree.step[edges].tolist(), tree.visits[edges].tolist(), strict=True
            ):
                counts[step] += count / visits
        return {
            name: share
            for name, share in zip(
                self._ruleset.notation.names_of(counts), counts.values(), strict=True
            )
            if share
        }
