"""Alpha-beta: principal variation search, with late move reductions and forced-step extensions.

Late steps are first searched short, but none is pruned, so a win's score is a proof. A score is
for the player to move, and changes sign only where the player does. Several threads search the
same root and share one table, as in Lazy SMP.
"""

import functools
import itertools
from typing import Annotated, NamedTuple

from linkboard.catalog.ruleset import Ruleset
from linkboard.engine.findings import MAX_LINES, Analysis, Line, is_unsettled
from linkboard.engine.score_table import (
    EXACT,
    LEAST_WIN,
    LOWER_BOUND,
    NO_ENTRY,
    UPPER_BOUND,
    WIN,
    look_up,
    new_table,
    score_in,
    step_in,
    store,
    suffices,
)
from linkboard.native import advice
from linkboard.native.advice import Evaluator
from linkboard.native.chance import mix, seed_from
from linkboard.native.intrinsics import highest_bit, widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.node_counter import NodeCounter, exhausted, idle_counter
from linkboard.native.rule_hooks import (
    DRAWN,
    MAX_STEPS,
    NO_STEP,
    ONGOING,
    Position,
    State,
    StepList,
    mover,
    play,
    restore,
    save,
)
from linkboard.native.structs import F64, I64, Array, Flag, Records, allocate, duplicate
from linkboard.search.budget import BudgetTracker, Search
from linkboard.search.ordering import MAX_PLY, History, note_cutoff, pick_next, weigh_by_history

# The score of a position that the evaluation is certain of.
_SCALE = 10_000
_MOST_NOISE = 256
_LINE_STEPS = 16
_DEEPEST = 100
# A first, short search scores every step exactly, so that the other lines have values to show.
_EVERY_LINE_SHARE = 0.08

# Fresh memory is slow to touch, so a search gets no larger a table than it can fill.
_BYTES_FOR_A_NODE = 8
_NODES_A_SECOND = 3_000_000
_SMALLEST_TABLE_BYTES = 1 << 16
# While the table grows, the old one and the new are both in memory.
_SHARE_OF_MEMORY = 0.75


class Root:
    """The steps of the position searched, and what each came to. `best` is an index."""

    depth: I64
    scores_every_step: Flag
    """If not, only the best step's score is exact, and the others are upper bounds."""
    best: I64
    steps: StepList
    scores: Annotated[Array, "i4", MAX_STEPS]
    nodes: Annotated[Array, "i8", MAX_STEPS]
    lines: Annotated[Array, "i4", MAX_STEPS, _LINE_STEPS]


class Work:
    """One thread's settings and work space."""

    reduction: F64
    seed: I64
    history: History
    spare: StepList
    lists: Annotated[Records[StepList], StepList, MAX_PLY]


@inline
def _static_score(state: State, evaluator: Evaluator, work: Work) -> int:
    """A little seeded noise varies the play, so that one winning line cannot be used for ever."""
    first_colors_score = advice.evaluate(state, evaluator, work.spare)
    first_colors_lead = 2.0 * first_colors_score - 1.0
    lead = first_colors_lead if state.color == 0 else -first_colors_lead
    random_bits = mix(advice.search_key(state) ^ work.seed)
    noise = (random_bits & (2 * _MOST_NOISE - 1)) - _MOST_NOISE
    return int(_SCALE * lead) + noise


@jit
def _score_of_result(state: State, result: int, ply: int) -> int:
    """Nearer wins score more. A verdict's win is still a step away."""
    if result >= DRAWN:
        return 0
    distance = ply + 1 if state.result == ONGOING else ply
    return WIN - distance if result == state.color else distance - WIN


@inline
def _reduction(state: State, work: Work, index: int, depth: int) -> int:
    """How short to search the step just played: more if it is late, or far from the horizon."""
    if state.result != ONGOING or advice.is_forced(state):
        return 0
    reduction = int(work.reduction * highest_bit(index | 1) * highest_bit(depth | 1))
    return min(reduction, max(depth - 2, 0))


@inline
def _bound_of(score: int, alpha: int, beta: int) -> int:
    if score >= beta:
        return LOWER_BOUND
    return EXACT if score > alpha else UPPER_BOUND


@jit
def _score(
    state: State,
    evaluator: Evaluator,
    work: Work,
    table: Array,
    saved: Records[Position],
    counter: NodeCounter,
    player: int,
    ply: int,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    """The score for `player`, who need not be the one to move."""
    if mover(state) != player:
        return -_score(
            state, evaluator, work, table, saved, counter, 1 - player, ply, depth, -beta, -alpha
        )
    counter.spent += 1

    # 1. Stop at a known result, or at the horizon once no threat is pending.
    result = advice.known_result(state)
    if result != ONGOING:
        return _score_of_result(state, result, ply)
    is_forced = advice.is_forced(state)
    if (depth <= 0 and not is_forced) or ply == MAX_PLY - 1:
        return _static_score(state, evaluator, work)

    # 2. Ask the table. A forced step is quicker to play than to look up.
    key = advice.search_key(state)
    known = NO_ENTRY if is_forced else look_up(table, key)
    if suffices(known, ply, depth, alpha, beta):
        return score_in(known, ply)
    steps = work.lists[ply]
    advice.gather_candidates(state, evaluator, steps)
    weigh_by_history(work.history, state.color, ply, step_in(known), steps)
    save(state, saved[ply])

    # 3. Search the first step in full. Search the others short and with a null window, and again
    #    in full only if they may beat it. A forced step costs no depth.
    best_score = -WIN
    best_step = NO_STEP
    floor = alpha
    full = depth if is_forced else depth - 1
    for index in range(steps.count):
        step = pick_next(steps, index)
        play(state, step)
        ceiling = beta if index == 0 else floor + 1
        short = full - _reduction(state, work, index, depth)
        score = _score(
            state, evaluator, work, table, saved, counter, player, ply + 1, short, floor, ceiling
        )
        is_in_doubt = score < beta or (short < full and score < LEAST_WIN)
        if score >= ceiling and is_in_doubt:
            score = _score(
                state, evaluator, work, table, saved, counter, player, ply + 1, full, floor, beta
            )
        restore(state, saved[ply])
        if exhausted(counter):
            return 0
        best_step = step if score > best_score else best_step
        best_score = max(best_score, score)
        floor = max(floor, score)
        if score >= beta:
            credit = 0.0 if is_forced else float(depth * depth)
            note_cutoff(work.history, state.color, ply, step, credit)
            break

    # 4. Remember the answer.
    if not is_forced:
        store(table, key, best_step, best_score, ply, depth, _bound_of(best_score, alpha, beta))
    return best_score


@inline
def _note_line(state: State, evaluator: Evaluator, work: Work, table: Array, line: Array) -> None:
    """Write the line after its first step, by following forced steps and the table's choices."""
    for index in range(1, _LINE_STEPS):
        line[index] = NO_STEP
        if state.result != ONGOING:
            return
        candidates = work.spare
        advice.gather_candidates(state, evaluator, candidates)
        table_step = step_in(look_up(table, advice.search_key(state)))
        for other in range(candidates.count):
            if candidates.count == 1 or candidates.steps[other] == table_step:
                line[index] = candidates.steps[other]
        if line[index] == NO_STEP:
            return
        play(state, line[index])


@inline
def _deepen(
    state: State,
    evaluator: Evaluator,
    root: Root,
    work: Work,
    table: Array,
    saved: Records[Position],
    counter: NodeCounter,
) -> None:
    """Search every root step one deeper, the best so far first. What is finished is kept."""
    player = mover(state)
    first = widened(root.best)
    best_score = -WIN
    ply = 1
    for offset in range(root.steps.count):
        index = (first + offset) % root.steps.count
        if root.scores[index] < -LEAST_WIN:
            continue
        spent_before = widened(counter.spent)
        play(state, root.steps.steps[index])
        alpha = -WIN if root.scores_every_step else best_score
        beta = WIN if alpha == -WIN else alpha + 1
        score = _score(
            state, evaluator, work, table, saved, counter, player, ply, root.depth, alpha, beta
        )
        if beta <= score < WIN:
            score = _score(
                state, evaluator, work, table, saved, counter, player, ply, root.depth, alpha, WIN
            )
        is_finished = not exhausted(counter)
        is_exact = score > alpha
        if is_finished and is_exact:
            _note_line(state, evaluator, work, table, root.lines[index])
        restore(state, saved[0])
        root.nodes[index] += counter.spent - spent_before
        if not is_finished:
            return
        root.scores[index] = score if is_exact else min(score, root.scores[index])
        if score > best_score:
            root.best = index
            best_score = score
    root.depth += 1


@jit
def _open_root(state: State, evaluator: Evaluator, root: Root) -> None:
    advice.gather_candidates(state, evaluator, root.steps)
    root.best = 0
    for index in range(root.steps.count):
        root.lines[index, 0] = pick_next(root.steps, index)
        root.lines[index, 1] = NO_STEP
        root.scores[index] = 0
        root.nodes[index] = 0


@entry
def _search(
    states: Records[State],
    evaluators: Records[Evaluator],
    roots: Records[Root],
    works: Records[Work],
    table: Array,
    saved: Records[Position],
    counters: Records[NodeCounter],
) -> None:
    """Deepen until the result is proven or the counter runs out. A root of depth 0 starts anew."""
    state = states[0]
    root = roots[0]
    counter = counters[0]
    if counter.limit == 0:
        return
    save(state, saved[0])
    if root.depth == 0:
        _open_root(state, evaluators[0], root)
    while root.depth < _DEEPEST and abs(root.scores[root.best]) < LEAST_WIN:
        if exhausted(counter):
            return
        _deepen(state, evaluators[0], root, works[0], table, saved, counter)


class _Thread(NamedTuple):
    roots: Records[Root]
    works: Records[Work]
    saved: Records[Position]

    @property
    def root(self) -> Root:
        return self.roots[0]


def _progress(root: Root) -> tuple[bool, int]:
    """A thread with a proof has come furthest, and after that the deepest."""
    is_proven = abs(int(root.scores[root.best])) > LEAST_WIN
    return is_proven, int(root.depth)


def _indices_from_the_best(root: Root) -> list[int]:
    others = [index for index in range(root.steps.count) if index != root.best]
    return [int(root.best), *sorted(others, key=lambda index: -root.scores[index])]


class AlphaBetaSearch:
    """Drives the search for one ruleset. Its table carries over to later positions."""

    def __init__(
        self, ruleset: Ruleset, threads: int, memory: int, evaluators: Records[Evaluator]
    ) -> None:
        self._ruleset = ruleset
        self._memory = memory
        self._evaluators = evaluators
        self._table = new_table(_SMALLEST_TABLE_BYTES)
        self._threads = [
            _Thread(allocate(Root), allocate(Work), allocate(ruleset.position_type, MAX_PLY))
            for _ in range(threads)
        ]
        # A search with no nodes to spend only gets compiled.
        self._ready(self._threads[0], ruleset.start, seed=0)(idle_counter())

    def _fit_table(self, tracker: BudgetTracker) -> None:
        nodes_in_time = tracker.budget.seconds_left * _NODES_A_SECOND * len(self._threads)
        nodes = min(tracker.budget.nodes, nodes_in_time)
        wanted = int(min(self._memory * _SHARE_OF_MEMORY, _BYTES_FOR_A_NODE * nodes))
        if wanted >= 2 * self._table.nbytes:
            self._table = new_table(wanted)

    def _ready(self, thread: _Thread, states: Records[State], seed: int) -> Search:
        thread.root.depth = 0
        thread.root.scores_every_step = True
        thread.works[0].reduction = self._ruleset.tuning.reduction
        thread.works[0].seed = seed_from(seed)
        return functools.partial(
            _search,
            duplicate(states),
            duplicate(self._evaluators),
            thread.roots,
            thread.works,
            self._table,
            thread.saved,
        )

    def search(self, states: Records[State], tracker: BudgetTracker, seed: int) -> Analysis:
        """Search an unfinished position."""
        self._fit_table(tracker)
        nodes_before = tracker.nodes
        searches = [self._ready(thread, states, seed) for thread in self._threads]
        with tracker.portion(_EVERY_LINE_SHARE) as part:
            part.spend(searches)
        first = self._threads[0].root
        earlier_score = self._score_of(int(first.scores[first.best]))
        for number, thread in enumerate(self._threads):
            thread.root.scores_every_step = False
            # Threads at different depths fill the table for each other.
            thread.root.depth += number % 2
        tracker.spend(searches)
        furthest = max((thread.root for thread in self._threads), key=_progress)
        return self._analysis(furthest, tracker.nodes - nodes_before, earlier_score)

    def ranking(self, count: int) -> list[str]:
        """The steps that the latest search liked best."""
        root = self._threads[0].root
        codes = [int(root.steps.steps[index]) for index in _indices_from_the_best(root)[:count]]
        return self._ruleset.notation.names_of(codes)

    def _score_of(self, score: int) -> float:
        return self._ruleset.tuning.calibrated(0.5 + 0.5 * score / _SCALE)

    def _line(self, root: Root, index: int, share: float) -> Line:
        codes = itertools.takewhile(lambda code: code != NO_STEP, root.lines[index].tolist())
        # Another step's score may be left from a shallower search, and so seem to beat the best.
        score = min(int(root.scores[root.best]), int(root.scores[index]))
        steps = self._ruleset.notation.names_of(codes)
        return Line(steps, self._score_of(score), share, proven=abs(score) > LEAST_WIN)

    def _analysis(self, root: Root, nodes: int, earlier_score: float) -> Analysis:
        count = int(root.steps.count)
        all_nodes = int(root.nodes[:count].sum())
        lines = [
            self._line(root, index, int(root.nodes[index]) / all_nodes if all_nodes else 1 / count)
            for index in _indices_from_the_best(root)
        ]
        return Analysis(
            best=lines[0].steps[0],
            value=lines[0].value,
            proven=lines[0].proven,
            lines=lines[:MAX_LINES],
            nodes=nodes,
            depth=int(root.depth),
            shares={line.steps[0]: line.share for line in lines},
            unsettled=not lines[0].proven and is_unsettled([earlier_score, lines[0].value]),
        )
