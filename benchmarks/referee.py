"""Time Mirador's referee, tidy refutation included, and the solver's wins in three placements."""

import itertools
import random
import statistics
import time
from collections.abc import Iterator

import linkboard as lb
from linkboard.engine.players import bot_for
from linkboard.game.game import ruleset_of, states_of
from linkboard.solver.stored import exact_proof

EACH = 5000
WINS = 20


def games(player: str) -> Iterator[list[str]]:
    """Engine games to their end, and random ones until the board is nearly full."""
    for seed in itertools.count():
        game = lb.Game("mirador:swap=off")
        bot = bot_for(player, seed)
        chance = random.Random(seed)
        while game.phase == "play" and (
            places := [s for s in game.legal_moves() if s[-1].isdigit()]
        ):
            at_random = player == "random" or len(game.steps) < 2
            game.play(chance.choice(places) if at_random else bot.choose(game))
        yield [step.removesuffix("+declare") for step in game.steps if step != "declare"]


def declarations(player: str) -> Iterator[lb.Game]:
    """A declaration after each placement."""
    for steps in games(player):
        game = lb.Game("mirador:swap=off")
        for step in steps:
            game.play(step + "+declare")
            yield game
            game.undo()
            game.play(step)


def time_referee(player: str) -> None:
    times = []
    sound = 0
    for game in itertools.islice(declarations(player), EACH + 1):
        ruleset = ruleset_of(game)
        states = states_of(game)
        began = time.perf_counter()
        winner = ruleset.solving.exact_line(states).winner
        times.append(1000 * (time.perf_counter() - began))
        sound += game.colors[winner] != game.to_move
    median = statistics.median(times[1:])
    worst = max(times[1:])
    print(
        f"{EACH:,} declarations by {player}, {sound} sound: "
        f"median {median:.3f} ms, worst {worst:.1f} ms"
    )


def time_wins() -> None:
    """From five turns before the end of engine games. Not all of those are forced wins yet."""
    times = []
    tried = 0
    lb.solve(lb.Game("mirador"), 0.001)
    for steps in itertools.islice(games("nodes=1000"), WINS):
        game = lb.Game("mirador:swap=off")
        for step in steps[:-5]:
            game.play(step)
        began = time.perf_counter()
        tried = tried + (exact_proof(game) is None)
        if exact_proof(game) is None and lb.solve(game, 10).proven:
            times.append(time.perf_counter() - began)
    print(
        f"{len(times)} of {tried} proven: "
        f"median {statistics.median(times):.2f} s, worst {max(times):.1f} s"
    )


if __name__ == "__main__":
    time_referee("nodes=100")
    time_referee("random")
    time_wins()
