"""Driving alpha-beta from Python, all threads on one table, and reading its findings."""

import functools
import itertools

from linkboard.catalog.ruleset import Ruleset
from linkboard.engine import alphabeta
from linkboard.engine.alphabeta import SCALE, Root, Work
from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.engine.score_table import SURE, new_table
from linkboard.native.advice import Evaluator
from linkboard.native.chance import seed_from
from linkboard.native.node_counter import idle_counter
from linkboard.native.rule_hooks import NO_STEP, State
from linkboard.native.structs import Records, allocate, duplicate
from linkboard.search.budget import BudgetTracker
from linkboard.search.ordering import MAX_PLY

# A first, short search scores every step exactly, so that the other lines have values to show.
_EVERY_LINE_SHARE = 0.08
_DEEPEST = 100
# Fresh memory is slow to touch, so a search gets no larger a table than it can fill.
_BYTES_A_NODE, _NODES_A_SECOND, _SMALLEST_TABLE = 8, 3_000_000, 1 << 16


class DeepSearch:
    """Alpha-beta for one ruleset. Its table carries over to later positions."""

    def __init__(
        self, ruleset: Ruleset, threads: int, memory: int, evaluator: Records[Evaluator]
    ) -> None:
        self._ruleset, self._memory, self._evaluator = ruleset, memory, evaluator
        self._table = new_table(_SMALLEST_TABLE)
        self._threads = [
            (allocate(Root), allocate(Work), allocate(ruleset.position_type, MAX_PLY))
            for _ in range(threads)
        ]
        roots, works, saved = self._threads[0]
        alphabeta.search(
            ruleset.start, self._evaluator, roots, works, self._table, saved, idle_counter()
        )

    def _fit_table(self, tracker: BudgetTracker) -> None:
        rate = _NODES_A_SECOND * len(self._threads)
        nodes = min(tracker.budget.nodes, tracker.budget.seconds_left * rate)
        wanted = int(min(self._memory * 0.75, _BYTES_A_NODE * nodes))
        if wanted >= 2 * self._table.nbytes:
            self._table = new_table(wanted)

    def search(self, states: Records[State], tracker: BudgetTracker, seed: int) -> Analysis:
        """Search an unfinished position."""
        self._fit_table(tracker)
        searches, before = [], tracker.nodes
        for roots, works, saved in self._threads:
            roots[0].depth, roots[0].deepest, roots[0].exact = 0, _DEEPEST, True
            works[0].reduction, works[0].seed = self._ruleset.tuning.reduction, seed_from(seed)
            own = duplicate(states), duplicate(self._evaluator)
            searches.append(
                functools.partial(alphabeta.search, *own, roots, works, self._table, saved)
            )
        with tracker.portion(_EVERY_LINE_SHARE) as part:
            part.spend(searches)
        for number, (roots, _, _) in enumerate(self._threads):
            # Threads at different depths fill the table for each other.
            roots[0].exact, roots[0].depth = False, roots[0].depth + number % 2
        tracker.spend(searches)
        root = max((roots[0] for roots, _, _ in self._threads), key=_progress)
        return self._findings(root, tracker.nodes - before)

    def ranking(self, count: int) -> list[str]:
        """The steps that the latest search liked best."""
        root = self._threads[0][0][0]
        return self._ruleset.notation.names_of(
            int(root.steps.steps[at]) for at in _ranked(root)[:count]
        )

    def _findings(self, root: Root, nodes: int) -> Analysis:
        count = int(root.steps.count)
        spent = int(root.nodes[:count].sum())
        best = int(root.scores[root.best])
        lines = []
        for index in _ranked(root):
            codes = itertools.takewhile(lambda code: code != NO_STEP, root.lines[index].tolist())
            score = min(best, int(root.scores[index]))
            value = self._ruleset.tuning.calibrated(0.5 + 0.5 * score / SCALE)
            share = int(root.nodes[index]) / spent if spent else 1 / count
            lines.append(
                Line(self._ruleset.notation.names_of(codes), value, share, abs(score) > SURE)
            )
        first = lines[0]
        depth, shares = int(root.depth), {line.steps[0]: line.share for line in lines}
        return Analysis(
            first.steps[0], first.value, first.proven, lines[:MAX_LINES], nodes, depth, shares
        )


def _progress(root: Root) -> tuple[bool, int]:
    return abs(int(root.scores[root.best])) > SURE, int(root.depth)


def _ranked(root: Root) -> list[int]:
    return sorted(range(root.steps.count), key=lambda at: (at != root.best, -root.scores[at]))
