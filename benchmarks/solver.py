"""Time the solver on one core. Give the names of some trials, or none for all the quick ones."""

import json
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import linkboard as lb
from linkboard.engine.analysis import compile_engine
from linkboard.engine.players import bot_for

CASES = Path(__file__).parent.parent / "tests" / "cases" / "solved"
POSITIONS = 20
SECONDS = 60


def played(spec: str, steps: list[str]) -> lb.Game:
    game = lb.Game(spec)
    for step in steps:
        game.play(step)
    return game


def openings(spec: str) -> Iterator[lb.Game]:
    return (played(spec, [step]) for step in lb.Game(spec).legal_moves())


def endings(spec: str, empty: int) -> Iterator[lb.Game]:
    """Positions from games between modest engines, and from random ones, by turns."""
    for seed in range(10_000):
        game, bot = lb.Game(spec), bot_for("nodes=200" if seed % 2 else "random", seed)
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
    "hex-5-openings": lambda: list(openings("hex:size=5,swap=off")),
}


def run(name: str) -> None:
    games, times, proven = TRIALS[name](), [], 0
    compile_engine(games[0])
    lb.solve(games[0], 0.001)
    for game in games:
        began = time.perf_counter()
        proven += lb.solve(game, SECONDS).proven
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
        game, bots = lb.Game("span"), [bot_for("level=6", seed), bot_for("random", seed)]
        compile_engine(game)
        while game.outcome is None:
            began = time.perf_counter()
            game.play(bots[(len(game.steps) + seed) % 2].choose(game))
            times.append(time.perf_counter() - began)
    print(f"Span's slowest engine move in {POSITIONS} games: {max(times):.3f} s")


if __name__ == "__main__":
    for trial in sys.argv[1:] or TRIALS:
        run(trial)
    if not sys.argv[1:]:
        time_span_moves()
