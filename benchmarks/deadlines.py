"""How late each search returns, on the largest board of every game, from empty to full."""

import gc
import random
import sys
import time
from collections.abc import Callable, Iterator

import linkboard as lb
from linkboard.engine.players import bot_for

SIDE_10 = "/".join("".join("2345"[at % 4] for at in range(19 - abs(row))) for row in range(-9, 10))
LARGEST = {
    "mirador": "mirador:size=32",
    "torus": "torus:size=8",
    "chicken": "torus:size=8,rules=chicken",
    "span": "span:size=6",
    "andantino": "andantino",
    "strands": f"strands:swap=on,layout={SIDE_10}",
    "tangle": "tangle:seed=1",
    "hex": "hex:size=19",
}
SEARCHES: dict[str, Callable[[lb.Game, float], object]] = {
    "solve": lb.solve,
    "analyze": lb.analyze,
    "two threads": lambda game, seconds: lb.analyze(game, seconds, threads=2, book=False),
    "plain UCT": lambda game, seconds: bot_for(f"uct:seconds={seconds}", 0).choose(game),
}
POSITIONS = 14
SECONDS = (0.02, 0.2)


def positions(spec: str, seed: int) -> Iterator[lb.Game]:
    """From a random game. Nobody declares, so that Mirador's board fills."""
    game = lb.Game(spec)
    chance = random.Random(seed)
    while game.outcome is None:
        game.play(chance.choice([step for step in game.legal_moves() if "declare" not in step]))
    steps = game.steps
    game = lb.Game(spec)
    for number, step in enumerate(steps):
        if number < 3 or number % max(1, len(steps) // POSITIONS) == 0:
            yield game.copy()
        game.play(step)


def lateness(search: Callable[[lb.Game, float], object], game: lb.Game, seconds: float) -> float:
    began = time.perf_counter()
    search(game, seconds)
    return time.perf_counter() - began - seconds


if __name__ == "__main__":
    for name in sys.argv[1:] or LARGEST:
        games = [game for seed in range(2) for game in positions(LARGEST[name], seed)]
        for title, search in SEARCHES.items():
            # Compiling and reading shipped proofs, on first use, are not counted.
            for game in games:
                search(game, 0.03)
            gc.freeze()
            late = [
                (lateness(search, game, seconds), len(game.steps), seconds)
                for game in games
                for seconds in SECONDS
            ]
            worst, steps, seconds = max(late)
            print(
                f"{name}, {title}: at worst {worst * 1000:.0f} ms late in {len(late)} searches, "
                f"given {seconds} s after {steps} steps",
                flush=True,
            )
