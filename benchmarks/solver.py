"""Time the solver, with no stored answers. Give the names of some trials, or none for all."""

import json
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import linkboard as lb
from linkboard.engine.compiling import compile_engine
from linkboard.engine.players import bot_for
from linkboard.game.navigation import rewound
from linkboard.lab.claims.verdict import played
from linkboard.search.budget import budget_of
from linkboard.solver.solve import Solver

CASES = Path(__file__).parent.parent / "tests" / "cases" / "solved"
POSITIONS = 20
SECONDS = 60
GLANCE = 0.5
TURN_13 = "e4 t5 v22 s22 s17 v17 x20 u12 u25 z16 z22 p16 o21"


def openings(spec: str) -> Iterator[lb.Game]:
    return (played(spec, [step]) for step in lb.Game(spec).legal_moves())


def endings(spec: str, empty: int) -> Iterator[lb.Game]:
    """Positions from games between modest engines, and from random ones, by turns."""
    for seed in range(10_000):
        game = lb.Game(spec)
        bot = bot_for("nodes=200" if seed % 2 else "random", seed)
        game.play(random.Random(seed).choice(game.legal_moves()))
        while game.outcome is None and len(game.board.cells) - len(game.stones) > empty:
            game.play(bot.choose(game))
        if game.outcome is None:
            yield game


def cases(name: str) -> Iterator[lb.Game]:
    for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        yield played(case["game"], case["steps"].split())


def some(games: Iterator[lb.Game]) -> list[lb.Game]:
    return [game for _, game in zip(range(POSITIONS), games, strict=False)]


TRIALS: dict[str, Callable[[], list[lb.Game]]] = {
    "span-4-empty": lambda: [lb.Game("span")],
    "span-5-20-left": lambda: some(endings("span:size=5", 20)),
    "andantino-cases": lambda: list(cases("andantino")),
    "strands-16-empty": lambda: some(endings("strands", 16)),
    "tangle-16-empty": lambda: some(endings("tangle:seed=1", 16)),
    "torus-20-empty": lambda: some(endings("torus", 20)),
    "torus-2-openings": lambda: list(openings("torus:size=2")),
    "hex-6-openings": lambda: list(openings("hex:size=6,swap=off")),
    "andantino-empty": lambda: [lb.Game("andantino")],
    "mirador-turn-13": lambda: [played("mirador", TURN_13.split())],
}


def run(name: str) -> None:
    games = TRIALS[name]()
    times = []
    proven = 0
    lb.solve(lb.Game(games[0].spec), 0.1)
    for game in games:
        began = time.perf_counter()
        proven += Solver(game, 1, 256, stored=False).solve(budget_of(SECONDS)).proven
        times.append(time.perf_counter() - began)
    print(
        f"{name:<20}{proven:>3} of {len(games):<3} proven. Median {statistics.median(times):.3f} s,"
        f" worst {max(times):.2f} s, all {sum(times):.1f} s",
        flush=True,
    )


def time_span_moves() -> None:
    """Each move of a new engine, in games against a random player."""
    times = []
    for seed in range(POSITIONS):
        game = lb.Game("span")
        bots = [bot_for("level=6", seed), bot_for("random", seed)]
        compile_engine(game)
        while game.outcome is None:
            began = time.perf_counter()
            game.play(bots[(len(game.steps) + seed) % 2].choose(game))
            times.append(time.perf_counter() - began)
    print(f"Span's slowest engine move in {POSITIONS} games: {max(times):.3f} s")


def compare_with_analyze() -> None:
    """Going back from the end of each game until neither proves the position in the same time."""
    for spec in ("mirador", "andantino", "hex", "torus", "span:size=5", "strands"):
        counts = Counter()
        _ = lb.solve(lb.Game(spec), 0.1)
        for seed in range(3):
            game = lb.Game(spec)
            while game.outcome is None:
                game.play(bot_for("level=3", seed).choose(game))
            for length in range(len(game.steps) - 3, 0, -2):
                position = rewound(game, length)
                found = lb.analyze(position, GLANCE).proven, lb.solve(position, GLANCE).proven
                counts[found] += 1
                if not any(found):
                    break
        print(
            f"{spec:<14}both {counts[True, True]}, only solve {counts[False, True]},"
            f" only analyze {counts[True, False]}",
            flush=True,
        )


def time_threads() -> None:
    game = played("torus:size=3", ["c2"])
    lb.solve(game, 0.1)
    for threads in (1, 2):
        began = time.perf_counter()
        status = lb.solve(game, SECONDS, threads=threads).status
        seconds = time.perf_counter() - began
        print(f"Torus size 3 after c2, on {threads} threads: {status} in {seconds:.1f} s")


OTHERS = {"span-moves": time_span_moves, "analyze": compare_with_analyze, "threads": time_threads}

if __name__ == "__main__":
    for name in sys.argv[1:] or [*TRIALS, *OTHERS]:
        OTHERS[name]() if name in OTHERS else run(name)
