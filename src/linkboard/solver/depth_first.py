"""Depth-first proof search: can the attacker force a win within some number of steps?"""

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
from linkboard.native.structs import F64, Flag, Records
from linkboard.search.ordering import (
    MAX_PLY,
    Memory,
    bring_forward,
    remember,
    weigh_by_memory,
    weigh_by_playouts,
)
from linkboard.solver.query import Question, answer_for, key_for
from linkboard.solver.table import (
    FORCED,
    NOTHING,
    STOPPED,
    UNDECIDED,
    Entry,
    effort_of,
    look_up,
    store,
)

_FEWEST_STEPS_TO_SAMPLE = 7
_GROWTH, _WIDEST = 1.3, 32
# An entry's content is its best step and, in these low bits, its depth.
_DEPTH_BITS = 16


class DepthQuestion(Question):
    """How to search, and work space."""

    skipped_steps: Flag
    looks_ahead: Flag
    ordering_playouts: F64
    memory: Memory
    spare: StepList


@jit
def _gather(
    state: State,
    evaluator: Evaluator,
    question: DepthQuestion,
    steps: StepList,
    attacking: bool,
    depth: int,
    counter: NodeCounter,
) -> None:
    steps.count, steps.complete = 0, True
    advice.proof_steps(state, evaluator, steps, attacking, depth)
    if attacking:
        advice.narrow_attack(state, steps, depth, counter)
    advice.offer_swap(state, steps)
    question.skipped_steps |= not steps.complete


@jit
def _look_ahead(
    state: State,
    question: DepthQuestion,
    table: Records[Entry],
    steps: StepList,
    here: Position,
    wanted: int,
    counter: NodeCounter,
) -> bool:
    """Put first the cheapest step that is already known to give the mover what it wants, if any."""
    found = False
    for index in range(steps.count):
        if is_stopped(counter):
            break
        play(state, steps.steps[index])
        result = advice.known_result(state)
        if result != ONGOING:
            answer, effort = answer_for(state, question, result), 0
        else:
            answer, effort, _ = look_up(table, key_for(state, question))
        restore(state, here)
        if answer == wanted:
            steps.weights[index], found = 1e9 * (64 - effort), True
            if result != ONGOING:
                break
    return found


@inline
def _order(
    state: State,
    evaluator: Evaluator,
    question: DepthQuestion,
    table: Records[Entry],
    steps: StepList,
    here: Position,
    ply: int,
    hint: int,
    counter: NodeCounter,
) -> None:
    wanted = FORCED if mover(state) == question.attacker else STOPPED
    if steps.count < 2 or (
        question.looks_ahead and _look_ahead(state, question, table, steps, here, wanted, counter)
    ):
        return
    if question.ordering_playouts > 0 and steps.count >= _FEWEST_STEPS_TO_SAMPLE:
        # A wrong first choice costs a whole subtree, so the care taken grows as subtrees do.
        count = 1 + int(question.ordering_playouts * _GROWTH ** min(steps.count, _WIDEST))
        weigh_by_playouts(state, evaluator, here, steps, question.spare, count, counter)
    else:
        weigh_by_memory(question.memory, state.color, ply, hint, steps)


@jit
def _prove(
    state: State,
    evaluator: Evaluator,
    question: DepthQuestion,
    table: Records[Entry],
    lists: Records[StepList],
    saved: Records[Position],
    counter: NodeCounter,
    ply: int,
) -> int:
    steps, depth, began = lists[ply], question.depth - ply, widened(counter.spent)
    counter.spent += 1
    # 1. See whether the game, its verdict or the table has the answer. The root needs a step too.
    result = advice.known_result(state) if ply else state.result
    if result != ONGOING:
        return answer_for(state, question, result)
    if depth <= 0:
        return UNDECIDED
    key = key_for(state, question)
    known, _, content = look_up(table, key)
    if (
        ply
        and known != NOTHING
        and (known != UNDECIDED or content & (1 << _DEPTH_BITS) - 1 >= depth)
    ):
        return known
    # 2. List the steps, and order them.
    attacking = mover(state) == question.attacker
    save(state, saved[ply])
    _gather(state, evaluator, question, steps, attacking, depth, counter)
    if is_stopped(counter):
        return NOTHING
    hint = NO_STEP if known == NOTHING else content >> _DEPTH_BITS
    _order(state, evaluator, question, table, steps, saved[ply], ply, hint, counter)
    # 3. Try each until one gives the mover what it wants.
    answer = (STOPPED if steps.complete else UNDECIDED) if attacking else FORCED
    best = NO_STEP
    for index in range(steps.count):
        step = bring_forward(steps, index)
        play(state, step)
        below = _prove(state, evaluator, question, table, lists, saved, counter, ply + 1)
        restore(state, saved[ply])
        if below == NOTHING or exhausted(counter):
            return NOTHING
        if (below == FORCED) == attacking:
            answer, best = below, step
            remember(
                question.memory,
                state.color,
                ply,
                step,
                1.0 + highest_bit(counter.spent - began) ** 2,
            )
            break
        answer = UNDECIDED if below == UNDECIDED else answer
        best = step if index == 0 else best
    effort, content = effort_of(counter.spent - began), best << _DEPTH_BITS | depth
    question.step, question.effort = best, store(table, key, answer, effort, content)
    return answer


@entry
def ask(
    states: Records[State],
    evaluators: Records[Evaluator],
    questions: Records[DepthQuestion],
    table: Records[Entry],
    lists: Records[StepList],
    saved: Records[Position],
    counters: Records[NodeCounter],
) -> int:
    """Answer the question, or give `NOTHING` if the counter runs out. The state is unchanged."""
    question = questions[0]
    question.depth, question.step = min(question.depth, MAX_PLY - 1), NO_STEP
    if counters[0].limit == 0:
        return NOTHING
    return _prove(states[0], evaluators[0], question, table, lists, saved, counters[0], 0)
