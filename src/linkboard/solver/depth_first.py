"""Depth-first proof search: can the attacker force a win within some number of steps?"""

from linkboard.catalog.ruleset import Ruleset
from linkboard.game.game import Game, live_states_of
from linkboard.learning.weights import Weights
from linkboard.native import advice
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import highest_bit, widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.node_counter import NodeCounter, exhausted, is_stopped
from linkboard.native.rule_hooks import (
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
from linkboard.native.structs import F64, Flag, Records, allocate, uninitialized
from linkboard.search.ordering import (
    MAX_PLY,
    History,
    note_cutoff,
    pick_next,
    weigh_by_history,
    weigh_by_playouts,
)
from linkboard.solver.proof_search import ProofSearch, Ranking, ranked_by_weight
from linkboard.solver.query import Query, answer_for, key_for
from linkboard.solver.result import DISPROVEN, NO_ANSWER, PROVEN, UNDECIDED
from linkboard.solver.table import Entry, ProofTable, effort_of, look_up, store

_FEWEST_STEPS_FOR_PLAYOUTS = 7
# A wrong first choice costs a whole subtree, so the playouts grow with the steps, as subtrees do.
_PLAYOUT_GROWTH = 1.3
_MOST_STEPS_FOR_GROWTH = 32
_KNOWN_STEP_WEIGHT = 1e9
_MOST_EFFORT = 64
# An entry's content is its best step and, in these low bits, the depth that it was searched to.
_DEPTH_BITS = 16
_DEPTH_MASK = (1 << _DEPTH_BITS) - 1


class DepthFirstQuery(Query):
    """A query, with this search's settings and work space."""

    skipped_steps: Flag
    """The search sets this if the game left any step out of a list."""
    probes_children: Flag
    """Whether to look up every step's position before any is searched."""
    ordering_playouts: F64
    history: History
    spare: StepList


@jit
def _list_steps(
    state: State,
    evaluator: Evaluator,
    query: DepthFirstQuery,
    steps: StepList,
    attacking: bool,
    depth: int,
    counter: NodeCounter,
) -> None:
    steps.count = 0
    steps.complete = True
    advice.proof_steps(state, evaluator, steps, attacking, depth)
    if attacking:
        advice.narrow_attack(state, steps, depth, counter)
    advice.offer_swap(state, steps)
    if not steps.complete:
        query.skipped_steps = True


@jit
def _probe_children(
    state: State,
    query: DepthFirstQuery,
    table: Records[Entry],
    steps: StepList,
    here: Position,
    counter: NodeCounter,
) -> bool:
    """Favour the steps that are already known to give the mover what it wants, cheapest first.

    This is the enhanced transposition cutoff. Returns whether there is such a step.
    """
    wanted = PROVEN if mover(state) == query.attacker else DISPROVEN
    has_found = False
    for index in range(steps.count):
        if is_stopped(counter):
            break
        play(state, steps.steps[index])
        result = advice.known_result(state)
        if result == ONGOING:
            answer, effort, _ = look_up(table, key_for(state, query))
        else:
            answer = answer_for(state, query, result)
            effort = 0
        restore(state, here)
        if answer == wanted:
            steps.weights[index] = _KNOWN_STEP_WEIGHT * (_MOST_EFFORT - effort)
            has_found = True
            if result != ONGOING:
                break
    return has_found


@inline
def _order(
    state: State,
    evaluator: Evaluator,
    query: DepthFirstQuery,
    table: Records[Entry],
    steps: StepList,
    here: Position,
    ply: int,
    table_step: int,
    counter: NodeCounter,
) -> None:
    if steps.count < 2:
        return
    if query.probes_children and _probe_children(state, query, table, steps, here, counter):
        return
    if query.ordering_playouts > 0 and steps.count >= _FEWEST_STEPS_FOR_PLAYOUTS:
        growth = _PLAYOUT_GROWTH ** min(steps.count, _MOST_STEPS_FOR_GROWTH)
        playouts = 1 + int(query.ordering_playouts * growth)
        weigh_by_playouts(state, evaluator, here, steps, query.spare, playouts, counter)
    else:
        weigh_by_history(query.history, state.color, ply, table_step, steps)


@inline
def _answer_if_every_step_fails(steps: StepList, attacking: bool) -> int:
    if not attacking:
        return PROVEN
    return DISPROVEN if steps.complete else UNDECIDED


@jit
def _prove(
    state: State,
    evaluator: Evaluator,
    query: DepthFirstQuery,
    table: Records[Entry],
    lists: Records[StepList],
    saved: Records[Position],
    counter: NodeCounter,
    ply: int,
) -> int:
    depth = query.depth - ply
    spent_before = widened(counter.spent)
    counter.spent += 1

    # 1. See whether the game, its verdict or the table has the answer. The root is searched even
    #    then, since its best step is wanted too.
    result = state.result if ply == 0 else advice.known_result(state)
    if result != ONGOING:
        return answer_for(state, query, result)
    if depth <= 0:
        return UNDECIDED
    key = key_for(state, query)
    known = look_up(table, key)
    is_deep_enough = known.answer != UNDECIDED or (known.content & _DEPTH_MASK) >= depth
    if ply > 0 and known.answer != NO_ANSWER and is_deep_enough:
        return known.answer

    # 2. List the steps, and order them.
    steps = lists[ply]
    attacking = mover(state) == query.attacker
    save(state, saved[ply])
    _list_steps(state, evaluator, query, steps, attacking, depth, counter)
    if is_stopped(counter):
        return NO_ANSWER
    table_step = NO_STEP if known.answer == NO_ANSWER else known.content >> _DEPTH_BITS
    _order(state, evaluator, query, table, steps, saved[ply], ply, table_step, counter)

    # 3. Try each until one gives the mover what it wants.
    answer = _answer_if_every_step_fails(steps, attacking)
    best = NO_STEP
    for index in range(steps.count):
        step = pick_next(steps, index)
        play(state, step)
        answer_after = _prove(state, evaluator, query, table, lists, saved, counter, ply + 1)
        restore(state, saved[ply])
        if answer_after == NO_ANSWER or exhausted(counter):
            return NO_ANSWER
        if (answer_after == PROVEN) == attacking:
            answer = answer_after
            best = step
            credit = 1.0 + highest_bit(counter.spent - spent_before) ** 2
            note_cutoff(query.history, state.color, ply, step, credit)
            break
        answer = UNDECIDED if answer_after == UNDECIDED else answer
        best = step if index == 0 else best

    # 4. Store the answer. The root returns last, so the query ends with the root's step.
    effort = effort_of(counter.spent - spent_before)
    query.effort = store(table, key, answer, effort, (best << _DEPTH_BITS) | depth)
    query.step = best
    return answer


@entry
def _search(
    states: Records[State],
    evaluators: Records[Evaluator],
    queries: Records[DepthFirstQuery],
    table: Records[Entry],
    lists: Records[StepList],
    saved: Records[Position],
    counters: Records[NodeCounter],
) -> int:
    """Answer the query, unless the counter runs out. The state is left as it was."""
    query = queries[0]
    query.depth = min(query.depth, MAX_PLY - 1)
    query.step = NO_STEP
    if counters[0].limit == 0:
        return NO_ANSWER
    return _prove(states[0], evaluators[0], query, table, lists, saved, counters[0], 0)


class DepthFirst(ProofSearch):
    """Drives the search.

    Ordering steps by playouts makes a node on an open board cost thousands of times one in an
    ending. With `playouts_only_in_endings`, a budget of nodes also bounds the time.
    """

    query: DepthFirstQuery

    def __init__(
        self,
        ruleset: Ruleset,
        table: ProofTable,
        weights: Weights | None,
        *,
        playouts_only_in_endings: bool = False,
    ) -> None:
        self._evaluators = ruleset.evaluation.own_evaluator(weights)
        self._playouts_only_in_endings = playouts_only_in_endings
        self._lists = uninitialized(StepList, MAX_PLY)
        self._queries = allocate(DepthFirstQuery)
        self.query = self._queries[0]
        self.query.probes_children = not ruleset.traits.deepens
        super().__init__(ruleset, table)

    def prepare(self, game: Game, attacker: int, depth: int = MAX_PLY) -> None:
        super().prepare(game, attacker, depth)
        ruleset = self.ruleset
        self.query.ordering_playouts = ruleset.tuning.ordering_playouts
        state = live_states_of(game)[0]
        if self._playouts_only_in_endings and not ruleset.solving.is_ending(state):
            self.query.ordering_playouts = 0
        self.query.skipped_steps = False
        self._lists[0].count = 0

    def run(self, states: Records[State], counters: Records[NodeCounter]) -> int:
        table = self._table.entries
        return _search(
            states, self._evaluators, self._queries, table, self._lists, self._saved, counters
        )

    def ranking(self) -> Ranking:
        return ranked_by_weight(self._lists[0])
