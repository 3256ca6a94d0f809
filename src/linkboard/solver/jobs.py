"""One job of a long proof: a short search of one position, on any thread of any worker."""

import math
import queue
import threading
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import Game
from linkboard.game.navigation import game_after
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.proof_search import ProofSearch, ProofTable, Reply, search_for
from linkboard.solver.table import FORCED, NOTHING, STOPPED

# Reading a finished proof back mostly asks the table, and gives up on a part that has left it.
_READING_NODES = 2000
_LEAVES_A_PROOF, _SMALLEST_LEAF = 256, 16
# Listing a defender's steps is worth it only if the proof is much larger than the list.
_NODES_A_STORED_STEP = 4
_NEEDLESS_COST = 1e15


@dataclass(slots=True)
class Finding:
    """What is known of one question about the position after a `line` of steps.

    With no `answer` yet, `steps` are all the legal ones from the best, perhaps with their `costs`.
    With one, they are the step that gets it, if the mover has one. A proof that `is_left_out` has
    no findings about the positions that follow.
    """

    attacker: int
    line: str
    answer: int
    steps: list[str] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)
    is_left_out: bool = False
    nodes: int = 0
    seconds: float = 0.0


class Job(NamedTuple):
    """A proof's positions are reported down to those that take `leaf_nodes`.

    If that is None, it grows with the `nodes` of the whole run, so that the report stays small.
    """

    attacker: int
    line: str
    seconds: float
    leaf_nodes: float | None = math.inf
    nodes: int = 0


def _own_steps(game: Game, attacker: int, reply: Reply) -> list[str]:
    """The reply's step, if its answer is the one that the mover wants."""
    wanted = FORCED if game.player_to_move == attacker else STOPPED
    return [reply.step] if reply.step and reply.answer == wanted else []


class _Reading:
    """Reads the upper part of a proof that a search has just made."""

    def __init__(self, search: ProofSearch, game: Game, job: Job, leaf_nodes: float) -> None:
        self._search, self._game, self._job, self._leaf_nodes = search, game, job, leaf_nodes
        self._forms, self._seen = CanonicalForms(search.ruleset), set[tuple[bytes, int | None]]()
        self.findings: list[Finding] = []

    def read(self, line: list[str], answer: int) -> None:
        """Add the findings that follow a position, and then its own."""
        game, attacker = self._game, self._job.attacker
        position = self._forms.of(game), game.player_to_move
        if game.outcome or position in self._seen:
            return
        self._seen.add(position)
        tracker = BudgetTracker(Budget(nodes=_READING_NODES))
        again = self._search.ask(game, attacker, MAX_PLY, tracker)
        own = _own_steps(game, attacker, again) if again.answer == answer else []
        steps = own or game.legal_moves()
        least = max(self._leaf_nodes, _NODES_A_STORED_STEP * len(steps))
        is_large = 2 ** int(self._search.question.effort) > least
        is_kept = again.answer == answer and (is_large or not line)
        for step in steps if is_kept else ():
            game.play(step)
            self.read([*line, step], answer)
            game.undo()
        self.findings.append(Finding(attacker, " ".join(line), answer, own, [], not is_kept))


def _answered(search: ProofSearch, game: Game, job: Job, reply: Reply, nodes: int) -> list[Finding]:
    """The upper part of the job's proof if it can be read back, or else just its answer."""
    leaf_nodes = job.leaf_nodes or max(_SMALLEST_LEAF, (job.nodes + nodes) / _LEAVES_A_PROOF)
    if reply.answer in (FORCED, STOPPED) and leaf_nodes < math.inf:
        reading = _Reading(search, game, job, leaf_nodes)
        reading.read(job.line.split(), reply.answer)
        if not reading.findings[-1].is_left_out:
            return reading.findings
    own = _own_steps(game, job.attacker, reply)
    return [Finding(job.attacker, job.line, reply.answer, own, is_left_out=True)]


def _open_finding(search: ProofSearch, game: Game, job: Job) -> Finding:
    """Steps that the search found needless come last: they never win, and are quick to beat."""
    codes, costs = search.ranking()
    ranked = search.ruleset.notation.names_of(codes.tolist())
    steps = list(dict.fromkeys([*ranked, *game.legal_moves()]))
    if costs is None:
        return Finding(job.attacker, job.line, NOTHING, steps)
    needless = _NEEDLESS_COST if game.player_to_move == job.attacker else 1.0
    known = [float(f"{cost:.3g}") for cost in costs.tolist()]
    known += [needless] * (len(steps) - len(known))
    return Finding(job.attacker, job.line, NOTHING, steps, known)


class JobRunner:
    """Does jobs that follow from one position. Any number of threads may, and share one table."""

    def __init__(self, start: Game, table: ProofTable) -> None:
        self._start, self._table, self.cancel = start, table, threading.Event()
        self._idle = queue.SimpleQueue[ProofSearch]()
        self._idle.put(self._new_search())

    def _new_search(self) -> ProofSearch:
        search = search_for(self._start, self._table)
        search.prepare(self._start, 0)
        return search

    def run(self, job: Job) -> list[Finding]:
        """The findings, each after those that it rests on. The last is the job's own.

        A job that is cancelled has none, since it has not shown that its position must be split.
        """
        try:
            search = self._idle.get_nowait()
        except queue.Empty:
            search = self._new_search()
        findings = self._search(search, job)
        self._idle.put(search)
        return findings

    def _search(self, search: ProofSearch, job: Job) -> list[Finding]:
        game, began = game_after(self._start, job.line.split()), time.perf_counter()
        tracker = BudgetTracker(Budget(began + job.seconds, cancel=self.cancel))
        reply = search.ask(game, job.attacker, MAX_PLY, tracker)
        if reply.answer == NOTHING and self.cancel.is_set():
            return []
        if reply.answer == NOTHING:
            findings = [_open_finding(search, game, job)]
        else:
            findings = _answered(search, game, job, reply, tracker.nodes)
        findings[-1].nodes = tracker.nodes
        findings[-1].seconds = round(time.perf_counter() - began, 4)
        return findings
