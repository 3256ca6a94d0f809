"""Alpha-beta with a principal variation, a transposition table and extensions for forced steps.

Late steps are first searched short, but none is pruned, so a win's score is a proof. A score is
for the player to move, and changes sign only where the player does.
"""

from typing import Annotated

from linkboard.engine.score_table import (
    EXACT,
    LOWER,
    SURE,
    UPPER,
    WIN,
    look_up,
    score_in,
    step_in,
    store,
    suffices,
)
from linkboard.native import advice
from linkboard.native.advice import Evaluator
from linkboard.native.chance import mix
from linkboard.native.intrinsics import highest_bit, widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.node_counter import NodeCounter, exhausted
from linkboard.native.rule_hooks import (
    DRAWN,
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
from linkboard.native.structs import F64, I64, Array, Flag, Records
from linkboard.search.ordering import MAX_PLY, Memory, bring_forward, remember, weigh_by_memory

SCALE = 10_000
"""The score of a position that the evaluation is certain of."""
MAX_ROOT_STEPS = 2048
LINE_STEPS = 16
_NOISE = 256


class Root:
    """The steps of the position searched, and what each came to.

    Unless `exact` is set, only the best step's score is exact, and the others are upper bounds.
    """

    depth: I64
    deepest: I64
    exact: Flag
    best: I64
    steps: StepList
    scores: Annotated[Array, "i4", MAX_ROOT_STEPS]
    nodes: Annotated[Array, "i8", MAX_ROOT_STEPS]
    lines: Annotated[Array, "i4", MAX_ROOT_STEPS, LINE_STEPS]


class Work:
    """One thread's work space."""

    reduction: F64
    seed: I64
    memory: Memory
    spare: StepList
    lists: Annotated[Records[StepList], StepList, MAX_PLY]


@inline
def _static_score(state: State, evaluator: Evaluator, work: Work) -> int:
    """A little seeded noise varies the play, so that one winning line cannot be used for ever."""
    score = advice.evaluate(state, evaluator, work.spare)
    noise = (mix(advice.search_key(state) ^ work.seed) & 2 * _NOISE - 1) - _NOISE
    return int(SCALE * (1.0 - 2.0 * score if state.color else 2.0 * score - 1.0)) + noise


@jit
def _score_of_result(state: State, result: int, ply: int) -> int:
    """Nearer wins score more. A verdict's win is still a step away."""
    if result >= DRAWN:
        return 0
    distance = ply + int(state.result == ONGOING)
    return WIN - distance if result == state.color else distance - WIN


@inline
def _reduction(state: State, work: Work, index: int, depth: int) -> int:
    """How short to search the step just played: more if it is late, or far from the horizon."""
    if state.result != ONGOING or advice.is_forced(state):
        return 0
    cut = int(work.reduction * highest_bit(index | 1) * highest_bit(depth | 1))
    return min(cut, max(depth - 2, 0))


@jit
def _search(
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
        return -_search(
            state, evaluator, work, table, saved, counter, 1 - player, ply, depth, -beta, -alpha
        )
    counter.spent += 1
    # 1. Stop at a known result, or at the horizon once no threat is pending.
    result = advice.known_result(state)
    if result != ONGOING:
        return _score_of_result(state, result, ply)
    forced = advice.is_forced(state)
    if (depth <= 0 and not forced) or ply == MAX_PLY - 1:
        return _static_score(state, evaluator, work)
    # 2. Ask the table. A forced step is quicker to play than to look up.
    key = advice.search_key(state)
    known = 0 if forced else look_up(table, key)
    if suffices(known, ply, depth, alpha, beta):
        return score_in(known, ply)
    steps = work.lists[ply]
    advice.gather_candidates(state, evaluator, steps)
    weigh_by_memory(work.memory, state.color, ply, step_in(known), steps)
    save(state, saved[ply])
    # 3. Search the first step in full, and the others short, to see whether they may beat it.
    best, best_step, floor = -WIN, NO_STEP, alpha
    below = depth - int(not forced)
    for index in range(steps.count):
        step = bring_forward(steps, index)
        play(state, step)
        ceiling = floor + 1 if index else beta
        short = below - _reduction(state, work, index, depth)
        score = _search(
            state, evaluator, work, table, saved, counter, player, ply + 1, short, floor, ceiling
        )
        if ceiling <= score and (score < beta or (short < below and score < SURE)):
            score = _search(
                state, evaluator, work, table, saved, counter, player, ply + 1, below, floor, beta
            )
        restore(state, saved[ply])
        if exhausted(counter):
            return 0
        best_step = step if score > best else best_step
        best, floor = max(best, score), max(floor, score)
        if score >= beta:
            remember(work.memory, state.color, ply, step, 1.0 * depth * depth * (not forced))
            break
    # 4. Remember the answer.
    if not forced:
        bound = LOWER if best >= beta else EXACT if best > alpha else UPPER
        store(table, key, best_step, best, ply, depth, bound)
    return best


@inline
def _note_line(state: State, evaluator: Evaluator, work: Work, table: Array, line: Array) -> None:
    """Follow forced steps and the table's choices."""
    for index in range(1, LINE_STEPS):
        line[index] = NO_STEP
        if state.result != ONGOING:
            return
        advice.gather_candidates(state, evaluator, work.spare)
        hint = step_in(look_up(table, advice.search_key(state)))
        for other in range(work.spare.count):
            if work.spare.count == 1 or work.spare.steps[other] == hint:
                line[index] = work.spare.steps[other]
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
    player, first, floor = mover(state), widened(root.best), -WIN
    for turn in range(root.steps.count):
        index, began = (first + turn) % root.steps.count, widened(counter.spent)
        if root.scores[index] < -SURE:
            continue
        play(state, root.steps.steps[index])
        low = -WIN if root.exact else floor
        high = WIN if low == -WIN else low + 1
        score = _search(
            state, evaluator, work, table, saved, counter, player, 1, root.depth, low, high
        )
        if high <= score < WIN:
            score = _search(
                state, evaluator, work, table, saved, counter, player, 1, root.depth, low, WIN
            )
        finished = not exhausted(counter)
        if finished and score > low:
            _note_line(state, evaluator, work, table, root.lines[index])
        restore(state, saved[0])
        root.nodes[index] += counter.spent - began
        if not finished:
            return
        root.scores[index] = score if score > low else min(score, root.scores[index])
        if score > floor:
            root.best, floor = index, score
    root.depth += 1


@jit
def _open_root(state: State, evaluator: Evaluator, root: Root) -> None:
    advice.gather_candidates(state, evaluator, root.steps)
    root.best = 0
    for index in range(root.steps.count):
        root.lines[index, 0], root.lines[index, 1] = bring_forward(root.steps, index), NO_STEP
        root.scores[index] = root.nodes[index] = 0


@entry
def search(
    states: Records[State],
    evaluators: Records[Evaluator],
    roots: Records[Root],
    works: Records[Work],
    table: Array,
    saved: Records[Position],
    counters: Records[NodeCounter],
) -> None:
    """Deepen until the result is proven or the counter runs out. A root of depth 0 starts afresh."""
    state, evaluator, root, counter = states[0], evaluators[0], roots[0], counters[0]
    if counter.limit == 0:
        return
    save(state, saved[0])
    if root.depth == 0:
        _open_root(state, evaluator, root)
    while (
        root.depth < root.deepest and abs(root.scores[root.best]) < SURE and not exhausted(counter)
    ):
        _deepen(state, evaluator, root, works[0], table, saved, counter)
