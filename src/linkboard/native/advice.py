"""What a game may tell the engines, beyond its rules. Every hook has a default that works.

The hooks speak of colours, not players, and never offer `swap`: the engines handle the pie rule.
"""

from linkboard.native.jit import hook, jit
from linkboard.native.node_counter import NodeCounter
from linkboard.native.rule_hooks import (
    DRAWN,
    ONGOING,
    PIE_OFF,
    PIE_OPEN,
    SWAP,
    State,
    StepList,
    add,
    list_steps,
    playout,
    position_key,
)
from linkboard.native.structs import Marked

NOBODY = -1


class Evaluator(Marked):
    """The tables, weights and work space of the hooks that judge a position. This base has none.

    An evaluator is passed beside the state, and is not part of it, so that engines with different
    weights can play one game. Each search has its own copy, and may write to it.
    """


@hook
def candidates(state: State, evaluator: Evaluator, out: StepList) -> None:
    """`offer` the steps worth searching, at least one, each with a positive weight as its prior.

    Clear `out.complete` unless every step left out is provably no better than one that is offered.
    """
    offer_all(state, out)


@hook
def evaluate(state: State, evaluator: Evaluator, spare: StepList) -> float:
    """The first colour's expected score, by a playout policy or by a formula.

    The caller restores the position.
    """
    return score_of(playout(state, spare))


@hook
def careless_playout(state: State, evaluator: Evaluator, spare: StepList) -> float:
    """Like `evaluate`, but between careless players.

    When several steps have the same proven result, this finds the one that invites a mistake.
    """
    return score_of(playout(state, spare))


@hook
def owner(state: State, step: int) -> int:
    """After `evaluate`, the colour that got to play a step, or `NOBODY`. This feeds RAVE."""
    return NOBODY


@hook
def verdict(state: State) -> int:
    """The result under perfect play, where that is certain and quick to see, or else `ONGOING`."""
    return ONGOING


@hook
def proof_steps(
    state: State, evaluator: Evaluator, out: StepList, attacking: bool, depth: int
) -> None:
    """Like `candidates`, for a proof that may look `depth` steps further.

    The defender's list must be complete. The attacker's may leave out steps, even all of them, at
    the price of missing a win.
    """
    offer_all(state, out)


@hook
def narrow_attack(state: State, out: StepList, depth: int, counter: NodeCounter) -> None:
    """Drop more of the attacker's `proof_steps`, by tests that are too slow to run unwatched.

    Ask `is_stopped(counter)` often. Once it is true, return, with the list in any state.
    """


@hook
def search_key(state: State) -> int:
    """A hash under which searches share what they find.

    No two positions in one game may have the same key, or a search would go round in a cycle.
    """
    return position_key(state)


@hook
def proof_key(state: State) -> int:
    """A hash that is equal only for positions with the same result, such as mirror images."""
    return search_key(state)


@hook
def is_forced(state: State) -> bool:
    """Whether the mover faces a threat with one answer, so that `evaluate` cannot be trusted."""
    return False


@hook
def plain_steps(state: State, out: StepList) -> None:
    """`add` the steps that a player with no knowledge picks among, as `playout` does."""
    list_steps(state, out)


@hook
def plain_form(state: State, step: int) -> int:
    """The step that is really played when `step` has been picked from the `plain_steps`."""
    return step


@jit
def offer(out: StepList, step: int, weight: float) -> None:
    """Append a candidate."""
    out.weights[out.count] = weight
    add(out, step)


@jit
def weigh_equally(out: StepList) -> None:
    """Give every step in the list the same weight."""
    for index in range(out.count):
        out.weights[index] = 1.0


@jit
def offer_all(state: State, out: StepList) -> None:
    """Offer every legal step, with equal weights."""
    list_steps(state, out)
    weigh_equally(out)


@jit
def score_of(result: int) -> float:
    """The first colour's score for a result: 1 for its win, 0 for its loss, or else a half."""
    return 0.5 if result >= DRAWN else 1.0 - result


@jit
def known_result(state: State) -> int:
    """The game's result, or else its `verdict`.

    While a swap may still come, no verdict is given, since either player could get that colour.
    """
    if state.result != ONGOING or state.pie != PIE_OFF:
        return state.result
    return verdict(state)


@jit
def offer_swap(state: State, out: StepList) -> None:
    """Add `swap`, if it is legal, with as much weight as all the other steps together."""
    if state.pie == PIE_OPEN:
        total = 0.0
        for index in range(out.count):
            total += out.weights[index]
        offer(out, SWAP, total)


@jit
def gather_candidates(state: State, evaluator: Evaluator, out: StepList) -> None:
    """Fill `out` with the game's candidates, and `swap`."""
    out.count = 0
    out.complete = True
    candidates(state, evaluator, out)
    offer_swap(state, out)
