"""A proof made of many short jobs, so that workers can share it and a run can go on later."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TypeAlias

from linkboard.checker.proof_file import StoredProof
from linkboard.engine.engine import Engine
from linkboard.game.game import Game, ruleset_of
from linkboard.search.budget import Budget, budget_of
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.jobs import Finding, Job
from linkboard.solver.proof_search import is_wide_open
from linkboard.solver.proof_tree import Node, ProofTree
from linkboard.solver.prover import Proof
from linkboard.solver.table import FORCED, NOTHING, STOPPED

Submit: TypeAlias = Callable[[Job], Future[list[Finding]]]

_LOOK_UP_SECONDS = 0.05
_GLANCE_NODES, _GLANCE_MB, _LEAST_SHARE = 2000, 16, 0.03


def _shares_of_work(start: Game, seconds: float | None) -> tuple[float, float]:
    """By player. Far from the end, most goes to the one whom the engine expects to win."""
    if start.outcome or not is_wide_open(start):
        return 1.0, 1.0
    ruleset = ruleset_of(start)
    engine = Engine(ruleset, memory_mb=_GLANCE_MB, perfect=False, brief=True)
    budget = budget_of(seconds, math.ceil(_GLANCE_NODES * ruleset.tuning.node_scale))
    value = engine.think(start, budget).value
    first = 1 - value if start.player_to_move else value
    return _LEAST_SHARE + first**3, _LEAST_SHARE + (1 - first) ** 3


class LongProof:
    """A tree for each player who may have to be asked about. For `leaf_nodes`, see `Job`.

    Making one asks the engine who is ahead, for at most `glance_seconds`.
    """

    def __init__(
        self,
        start: Game,
        leaf_nodes: float | None = math.inf,
        on_finding: Callable[[Finding], None] = lambda _: None,
        glance_seconds: float | None = None,
    ) -> None:
        self._start, self._leaf_nodes = start, leaf_nodes
        self._can_draw, mover = ruleset_of(start).traits.can_draw, start.player_to_move or 0
        # A best-first search is good only at finding wins.
        attackers = (mover, 1 - mover) if self._can_draw or is_wide_open(start) else (mover,)
        self._trees = {player: ProofTree(start, player, on_finding) for player in attackers}
        self._running: dict[Future[list[Finding]], tuple[ProofTree, list[Node]]] = {}
        self._shares, self.nodes = _shares_of_work(start, glance_seconds), 0

    def recall(self, findings: Iterable[Finding]) -> None:
        """Take in what an earlier run found."""
        for finding in findings:
            self._trees[finding.attacker].recall(finding)
            self.nodes += finding.nodes

    @property
    def seconds(self) -> float:
        """The work so far, added up over the workers."""
        return sum(tree.seconds for tree in self._trees.values())

    def _open_trees(self) -> list[ProofTree]:
        trees = [tree for tree in self._trees.values() if tree.root.answer == NOTHING]
        return [] if self._deciding_trees() else trees

    def _deciding_trees(self) -> list[ProofTree]:
        """The one whose answer is a win, or both if theirs are a draw; or none yet."""
        trees = list(self._trees.values())
        wins = (FORCED,) if self._can_draw else (FORCED, STOPPED)
        is_drawn = all(tree.root.answer == STOPPED for tree in trees)
        return [tree for tree in trees if tree.root.answer in wins][:1] or trees * is_drawn

    @property
    def is_over(self) -> bool:
        """Whether there is nothing more to search."""
        return not self._open_trees()

    def seconds_left(self) -> float:
        """A rough guess at the work to come."""
        trees = self._open_trees()
        if trees and trees[0].root.cost:
            trees = [max(trees, key=lambda tree: self._shares[tree.attacker])]
        return sum(tree.seconds_left() for tree in trees)

    def _next_job(self, seconds: float) -> tuple[ProofTree, list[Node]] | None:
        def turn(tree: ProofTree) -> float:
            running = sum(own is tree for own, _ in self._running.values())
            return (tree.seconds + seconds * (1 + running)) / self._shares[tree.attacker]

        for tree in sorted(self._open_trees(), key=turn):
            if not self.is_over and (path := tree.take()):
                return tree, path
        return None

    def work(
        self, submit: Submit, workers: int, budget: Budget, seconds: Callable[[], float]
    ) -> None:
        """Keep the workers busy, with jobs of so many `seconds`, until the proof or budget ends."""
        while not self.is_over and (left := budget.seconds_left):
            while len(self._running) < workers and (taken := self._next_job(seconds())):
                tree, path = taken
                job = Job(tree.attacker, path[0].line, seconds(), self._leaf_nodes, self.nodes)
                self._running[submit(job)] = taken
            self._take_in(wait(self._running, min(left, _LOOK_UP_SECONDS), FIRST_COMPLETED).done)
            if budget.on_progress:
                budget.on_progress(self.nodes)

    def _take_in(self, futures: Iterable[Future[list[Finding]]]) -> None:
        for future in futures:
            (tree, path), findings = self._running.pop(future), future.result()
            self.nodes += sum(finding.nodes for finding in findings)
            tree.give_back(path, findings)

    def collect(self, seconds: float | None = None) -> None:
        """Wait for the jobs that `work` has left running, or for those that end in time."""
        self._take_in(wait(self._running, seconds).done)

    def result(self) -> Proof | None:
        """Who wins, and the mover's best step, if that has been proven."""
        if not (trees := self._deciding_trees()):
            return None
        winner = trees[0].attacker ^ (trees[0].root.answer == STOPPED) if len(trees) == 1 else None
        steps = [step for tree in trees if tree.root.finding for step in tree.root.finding.steps]
        return Proof(winner, (steps or self._start.legal_moves())[0], MAX_PLY)

    def to_store(self) -> StoredProof | None:
        """The proof, if it is finished."""
        strategies = [tree.strategy(self._can_draw) for tree in self._deciding_trees()]
        if not strategies:
            return None
        return StoredProof(self._start, strategies, self.nodes, self.seconds)
