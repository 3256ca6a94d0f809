"""Our speed beside OpenSpiel's C++ on Hex 11×11, in one run.

The machine's speed drifts, so each trial is paired with one of OpenSpiel's, and the median ratio
is reported.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyspiel

import linkboard as lb
from linkboard.engine.tree_search import TreeSearch
from linkboard.game.game import ruleset_of, states_of
from linkboard.native.jit import entry
from linkboard.native.rule_hooks import Position, State, StepList, play_at_random, restore, save
from linkboard.native.structs import Array, Records, allocate
from linkboard.search.budget import BudgetTracker, budget_of

ROUNDS = 9
EXAMPLES = Path(__file__).parent.parent / "examples" / "games"
HEX = pyspiel.load_game("hex", {"board_size": 11})
PLAYOUTS = {
    "hex": 1_000_000,
    "span": 1_000_000,
    "torus": 250_000,
    "strands": 250_000,
    "tangle:seed=1": 250_000,
    "andantino": 150_000,
    "mirador": 3_000,
}

Rate = Callable[[], float]


def rate(count: float, work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return count / (time.perf_counter() - began)


def their_search(rollouts: int, iterations: int, game: pyspiel.Game = HEX) -> float:
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2, iterations, 1000, False, 1, False)
    return rate(rollouts * iterations, lambda: bot.mcts_search(game.new_initial_state()))


def compare(title: str, ours: Rate, theirs: Rate) -> None:
    ours()
    pairs = [(ours(), theirs()) for _ in range(ROUNDS)]
    ratios = sorted(one / other for one, other in pairs)
    speed = statistics.median(one for one, _ in pairs)
    ratio = statistics.median(ratios)
    spread = f"({ratios[1]:.3g} to {ratios[-2]:.3g})"
    print(f"{title:<26}{speed:>12,.0f} a second {ratio:>7.3g} times {spread}", flush=True)


def their_playouts() -> float:
    return their_search(200, 15)


@entry
def _play_move_by_move(
    states: Records[State], starts: Records[Position], lists: Records[StepList], winners: Array
) -> None:
    save(states[0], starts[0])
    for game in range(len(winners)):
        winners[game] = play_at_random(states[0], lists[0])
        restore(states[0], starts[0])


def moves() -> None:
    """As OpenSpiel plays: list the legal moves, make one, and look for a winner after each."""
    print(f"OpenSpiel plays {statistics.median(their_playouts() for _ in range(ROUNDS)):,.0f}")
    game = lb.Game("hex:swap=off")
    winners = np.zeros(50_000, np.int64)
    records = states_of(game), allocate(ruleset_of(game).position_type), allocate(StepList)

    def ours() -> float:
        return rate(len(winners), lambda: _play_move_by_move(*records, winners))

    compare("Hex, move by move", ours, their_playouts)


def playouts() -> None:
    for spec, count in PLAYOUTS.items():

        def ours(game: lb.Game = lb.Game(spec), count: int = count) -> float:  # noqa: B008
            return rate(count, lambda: lb.playouts(game, count))

        compare(f"{spec} playouts", ours, their_playouts)


def designed() -> None:
    """Each example beside OpenSpiel's own form of the same game."""
    for name, size in (("y", 11), ("y", 19), ("havannah", 5), ("havannah", 8), ("havannah", 10)):
        game = lb.Game(f"{lb.load_game(EXAMPLES / f'{name}.py')}:size={size}")
        theirs = pyspiel.load_game(name, {"board_size": size})
        compare(
            f"{name}:size={size} playouts",
            lambda game=game: rate(5000, lambda: lb.playouts(game, 5000)),
            lambda theirs=theirs: their_search(200, 15, theirs),
        )


def searches() -> None:
    game = lb.Game("hex:swap=off")

    def plain() -> float:
        search = TreeSearch(
            ruleset_of(game), 1, 256 << 20, ruleset_of(game).evaluation.evaluator, plain=True
        )
        return rate(
            100_000,
            lambda: search.search(states_of(game), BudgetTracker(budget_of(None, 100_000)), 0),
        )

    compare("plain UCT on Hex", plain, lambda: their_search(1, 3000))

    def nodes_a_second(threads: int) -> float:
        return lb.analyze(game, 0.4, threads, book=False).nodes / 0.4

    compare("two threads, over one", lambda: nodes_a_second(2), lambda: nodes_a_second(1))


def batches() -> None:
    env = lb.BatchEnv("hex:swap=off", 4096)
    rng = np.random.default_rng(0)
    orders = rng.permuted(np.tile(np.arange(121), (env.count, 1)), axis=1)[:, :20].T.copy()

    def ours() -> None:
        env.reset()
        for actions in orders:
            env.step(actions)

    def theirs() -> None:
        for actions in orders.T[:200].tolist():
            state = HEX.new_initial_state()
            for action in actions:
                state.apply_action(action)
                state.legal_actions_mask(), state.observation_tensor(), state.is_terminal()

    compare("batched Hex steps", lambda: rate(orders.size, ours), lambda: rate(200 * 20, theirs))


def calls() -> None:
    times = []
    for seed in range(50):
        game = lb.Game("strands")
        chance = random.Random(seed)
        steps = game.legal_moves()
        while steps:
            step = chance.choice(steps)
            began = time.perf_counter()
            game.play(step)
            steps = game.legal_moves()
            times.append(time.perf_counter() - began)
    print(f"play and legal_moves on Strands: {statistics.median(times) * 1e6:.1f} µs")


def depth() -> None:
    depths = []
    for seed in range(60):
        game = lb.Game("andantino")
        chance = random.Random(seed)
        while game.outcome is None and len(game.steps) < 12:
            game.play(chance.choice(game.legal_moves()))
        if game.outcome is None and len(depths) < 15 and not (found := lb.analyze(game, 1)).proven:
            depths.append(found.depth)
    print(f"Andantino from 12 tiles, in a second: depths {sorted(depths)}")


def _first_move(game: str, cache: str) -> float:
    command = [sys.executable, "-m", "linkboard", "analyze", game, "--seconds", "0.01"]
    settings = {"env": os.environ | {"LINKBOARD_CACHE": cache}, "capture_output": True}
    return 1 / rate(1, lambda: subprocess.run(command, check=True, **settings))


def starts() -> None:
    with tempfile.TemporaryDirectory() as cache:
        for spec in (spec for spec in PLAYOUTS if not spec.startswith("tangle")):
            cold, *warm = (_first_move(spec, cache) for _ in range(4))
            print(
                f"{spec}: a first move in {cold:.1f} s cold, {statistics.median(warm):.2f} s warm"
            )


def compiles() -> None:
    """An engine's first move in a designer's game: with an empty cache, and after another game."""
    with tempfile.TemporaryDirectory() as shared:
        _first_move(f"{EXAMPLES / 'y.py'}:size=2", shared)
        for path in sorted(EXAMPLES.glob("*.py")):
            with tempfile.TemporaryDirectory() as empty:
                first, later = (_first_move(str(path), cache) for cache in (empty, shared))
            print(f"{path.name}: {first:.1f} s as the first game, {later:.1f} s as a later one")


TRIALS = {
    trial.__name__: trial
    for trial in (moves, playouts, designed, searches, batches, calls, depth, starts, compiles)
}

if __name__ == "__main__":
    for name in sys.argv[1:] or TRIALS:
        TRIALS[name]()
