"""One job of a long proof: a short search of one position, on any thread of any worker."""

import contextlib
import math
import queue
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import Game, ruleset_of
from linkboard.game.navigation import game_after
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.proof_search import ProofSearch
from linkboard.solver.prover import search_for
from linkboard.solver.result import DISPROVEN, NO_ANSWER, PROVEN, Reply
from linkboard.solver.table import ProofTable

# Reading a finished proof back mostly asks the table. This gives up on a part that has left it.
_READING_NODES = 2000
# Unless the user says otherwise, a proof is stored down to parts of about this share of the whole.
_LEAVES_IN_A_PROOF = 256
_SMALLEST_LEAF_NODES = 16
# Listing a defender's steps is worth it only if the proof is much larger than the list.
_NODES_FOR_A_STORED_STEP = 4
# The search leaves out steps that it can see are needless. They never win, and are quick to beat.
_COST_OF_A_NEEDLESS_ATTACK = 1e15
_COST_OF_A_NEEDLESS_DEFENCE = 1.0


@dataclass(slots=True)
class Finding:
    """What is known of one query about the position after a `line` of steps.

    It is also one line of a run's journal, so its fields are a stored format.
    """

    attacker: int
    line: str
    answer: int
    steps: list[str] = field(default_factory=list)
    """With an answer, the step that gets it, if the mover has one. Otherwise all, from the best."""
    costs: list[float] = field(default_factory=list)
    """With no answer, each step's cost, if the search was best first."""
    is_left_out: bool = False
    """There is an answer, but no findings about the positions that follow."""
    nodes: int = 0
    seconds: float = 0.0


class Job(NamedTuple):
    """A search of the position after `line`."""

    attacker: int
    line: str
    seconds: float
    leaf_nodes: float | None = math.inf
    """A proof's positions are reported down to this size. None lets the size grow with the run."""
    run_nodes: int = 0
    """The nodes that the whole run has spent so far."""


def _steps_that_succeed(game: Game, attacker: int, reply: Reply) -> list[str]:
    """The reply's step, if its answer is the one that the mover wants."""
    wanted = PROVEN if game.player_to_move == attacker else DISPROVEN
    return [reply.step] if reply.step and reply.answer == wanted else []


class _ProofReader:
    """Reads the upper part of a proof out of the table of the search that has just made it."""

    def __init__(self, search: ProofSearch, game: Game, attacker: int, leaf_nodes: float) -> None:
        self._search = search
        self._game = game
        self._attacker = attacker
        self._leaf_nodes = leaf_nodes
        self._forms = CanonicalForms(search.ruleset)
        self._seen: set[tuple[bytes, int | None]] = set()
        self.findings: list[Finding] = []

    def read(self, line: list[str], answer: int) -> None:
        """Add the findings that follow the game's position, and then the position's own."""
        game = self._game
        position = self._forms.of(game), game.player_to_move
        if game.outcome or position in self._seen:
            return
        self._seen.add(position)

        tracker = BudgetTracker(Budget(nodes=_READING_NODES))
        reply = self._search.ask(game, self._attacker, MAX_PLY, tracker)
        is_in_table = reply.answer == answer
        chosen = _steps_that_succeed(game, self._attacker, reply) if is_in_table else []
        steps = chosen or game.legal_moves()
        proof_nodes = 2 ** int(self._search.query.effort)
        is_large = proof_nodes > max(self._leaf_nodes, _NODES_FOR_A_STORED_STEP * len(steps))
        is_stored = is_in_table and (is_large or not line)
        if is_stored:
            for step in steps:
                game.play(step)
                self.read([*line, step], answer)
                game.undo()
        finding = Finding(self._attacker, " ".join(line), answer, chosen, is_left_out=not is_stored)
        self.findings.append(finding)


def _findings_with_answer(
    search: ProofSearch, game: Game, job: Job, reply: Reply, nodes: int
) -> list[Finding]:
    """The upper part of the job's proof if it can be read back, or else just its answer."""
    leaf_nodes = job.leaf_nodes
    if not leaf_nodes:
        leaf_nodes = max(_SMALLEST_LEAF_NODES, (job.run_nodes + nodes) / _LEAVES_IN_A_PROOF)
    if reply.answer in (PROVEN, DISPROVEN) and leaf_nodes < math.inf:
        reader = _ProofReader(search, game, job.attacker, leaf_nodes)
        reader.read(job.line.split(), reply.answer)
        if not reader.findings[-1].is_left_out:
            return reader.findings
    chosen = _steps_that_succeed(game, job.attacker, reply)
    return [Finding(job.attacker, job.line, reply.answer, chosen, is_left_out=True)]


def _finding_without_answer(search: ProofSearch, game: Game, job: Job) -> Finding:
    """Every legal step, in the search's order, with those that it left out at the end."""
    ranking = search.ranking()
    ranked = search.ruleset.notation.names_of(ranking.codes.tolist())
    steps = list(dict.fromkeys([*ranked, *game.legal_moves()]))
    if ranking.costs is None:
        return Finding(job.attacker, job.line, NO_ANSWER, steps)
    # Three digits are enough, and keep the journal small.
    costs = [float(f"{cost:.3g}") for cost in ranking.costs.tolist()]
    attacking = game.player_to_move == job.attacker
    needless = _COST_OF_A_NEEDLESS_ATTACK if attacking else _COST_OF_A_NEEDLESS_DEFENCE
    costs += [needless] * (len(steps) - len(costs))
    return Finding(job.attacker, job.line, NO_ANSWER, steps, costs)


class JobRunner:
    """Does jobs that follow from one position. Any number of threads may, and share one table."""

    def __init__(self, start: Game, table: ProofTable) -> None:
        self.cancel = threading.Event()
        self._start = start
        self._table = table
        self._idle_searches = queue.SimpleQueue[ProofSearch]()
        self._idle_searches.put(self._new_search())

    def _new_search(self) -> ProofSearch:
        search = search_for(ruleset_of(self._start), self._start, self._table)
        # Every thread must number the cells from the same position, to share the table.
        search.prepare(self._start, attacker=0)
        return search

    def run(self, job: Job) -> list[Finding]:
        """The findings, each after those that it rests on. The last is the job's own.

        A job that is cancelled has none, since it has not shown that its position must be split.
        """
        try:
            search = self._idle_searches.get_nowait()
        except queue.Empty:
            search = self._new_search()
        findings = self._run_with(search, job)
        self._idle_searches.put(search)
        return findings

    def _run_with(self, search: ProofSearch, job: Job) -> list[Finding]:
        game = game_after(self._start, job.line.split())
        began = time.perf_counter()
        tracker = BudgetTracker(Budget(began + job.seconds, cancel=self.cancel))
        reply = search.ask(game, job.attacker, MAX_PLY, tracker)
        if reply.answer != NO_ANSWER:
            findings = _findings_with_answer(search, game, job, reply, tracker.nodes)
        elif self.cancel.is_set():
            return []
        else:
            findings = [_finding_without_answer(search, game, job)]
        findings[-1].nodes = tracker.nodes
        findings[-1].seconds = round(time.perf_counter() - began, 4)
        return findings


class Workers(NamedTuple):
    """Somewhere to run jobs: threads, or a cluster whose processes each have a `JobRunner`."""

    submit: Callable[[Job], Future[list[Finding]]]
    size: int
    cancel: threading.Event
    """While it is set, jobs on threads stop at once. A cluster's jobs run to their end."""
    is_connected: Callable[[], bool] = lambda: True


@contextlib.contextmanager
def job_threads(start: Game, table: ProofTable, threads: int) -> Iterator[Workers]:
    """Searches release the GIL and gain much from one table, so threads beat processes."""
    if threads > 1:
        table.grow_to_full_size()
    runner = JobRunner(start, table)
    with ThreadPoolExecutor(threads, "linkboard-job") as pool:
        try:
            yield Workers(lambda job: pool.submit(runner.run, job), threads, runner.cancel)
        finally:
            runner.cancel.set()
