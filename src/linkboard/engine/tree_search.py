"""Driving the tree search from Python, one tree a thread, and reading its findings."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linkboard.catalog.ruleset import Ruleset
from linkboard.compiled.advice import Evaluator
from linkboard.compiled.chance import seed_from
from linkboard.compiled.contract import State
from linkboard.compiled.meter import idle_meter
from linkboard.compiled.structs import Array, Records, allocate, duplicate
from linkboard.engine.budget import BudgetTracker
from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.search import mcts
from linkboard.search.tree import DRAW, LOSS, NO_NODE, ROOT_EDGE, UNPROVEN, WIN, Tree, new_tree

MAX_LINE_STEPS = 12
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
    def value(self) -> float:
        return _SCORES.get(self.proof, self.total / self.visits if self.visits else 0.5)


def _edges_after(tree: Tree, edge: int) -> range:
    if tree.target[edge] == NO_NODE:
        return range(0)
    node = tree.nodes[tree.target[edge]]
    return range(node.first_edge, node.first_edge + node.edge_count)


def _preference(tree: Tree, edges: range) -> Array:
    """Proven wins first and proven losses last; otherwise the most visited, then the likeliest."""
    proofs = tree.proof[edges.start : edges.stop]
    certainty = (proofs == WIN).astype(float) - (proofs == LOSS)
    rank: Array = 1e12 * certainty + tree.visits[edges.start : edges.stop]
    return rank + 0.5 * tree.prior[edges.start : edges.stop]


def _expected_steps(tree: Tree, edge: int) -> Iterator[int]:
    for _ in range(MAX_LINE_STEPS):
        yield int(tree.step[edge])
        edges = _edges_after(tree, edge)
        if not edges:
            return
        edge = edges[int(np.argmax(_preference(tree, edges)))]
        if tree.visits[edge] == 0:
            return


class TreeSearch:
    """Trees for one ruleset. Searching later positions of a game reuses what they hold.

    Reading out every line can take longer than a weak level's search, so `brief` gives just one.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        threads: int,
        memory: int,
        plain: bool = False,
        brief: bool = False,
        evaluator: Records[Evaluator] | None = None,
    ) -> None:
        self._ruleset, self._plain, self._brief = ruleset, plain, brief
        self._evaluator = ruleset.evaluator if evaluator is None else evaluator
        self._lines = 1 if brief else MAX_LINES
        self._memory = memory // threads
        self._trees = [new_tree(self._memory) for _ in range(threads)]
        self._starts = [allocate(ruleset.position_type) for _ in range(threads)]
        mcts.search(ruleset.start, self._evaluator, self._starts[0], *self._trees[0], idle_meter())

    def _prepare(self, index: int) -> None:
        tree, walks = self._trees[index]
        walk, tuning = walks[0], self._ruleset.tuning
        crowded = 2 * walk.edge_count > len(tree.step) or 2 * walk.node_count > len(tree.nodes)
        if crowded or (self._plain and walk.node_count > 1):
            tree.table[:] = NO_NODE
            walk.node_count = walk.edge_count = 1
        walk.plain = self._plain
        walk.exploration = tuning.plain_exploration if self._plain else tuning.exploration
        walk.rave_visits = 0.0 if self._plain else tuning.rave_visits
        walk.expand_after = 1 if self._plain else tuning.expand_after
        walk.first_play_penalty = tuning.first_play_penalty

    def search(self, states: Records[State], tracker: BudgetTracker, seed: int) -> Analysis:
        """Search an unfinished position."""
        searches = []
        for index, (tree, walks) in enumerate(self._trees):
            self._prepare(index)
            own, evaluator = duplicate(states), duplicate(self._evaluator)
            own[0].seed = seed_from("tree", seed, index)
            work = self._starts[index], tree, walks
            searches.append(functools.partial(mcts.search, own, evaluator, *work))
        before = tracker.nodes
        tracker.spend(searches)
        return self._findings(tracker.nodes - before)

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
        ranked = sorted(self._tallies(), key=lambda tally: (_RANKS[tally.proof], -tally.visits))
        if ranked[0].value < 0.5:
            ranked.sort(key=lambda tally: tally.proof != DRAW)
        visits = sum(float(tree.nodes[tree.target[ROOT_EDGE]].visits) for tree, _ in self._trees)
        lines = [
            Line(
                self._ruleset.names_of(_expected_steps(tally.tree, tally.edge)),
                tally.value,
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
            for name, share in zip(self._ruleset.names_of(counts), counts.values(), strict=True)
            if share
        }
