"""How far Mirador's score moves from a short search to a long one, beside another install's.

    python benchmarks/steadiness.py OTHER_LINKBOARD [OPENINGS]

Each opening has three to six moves, and is in no book. Its first move is random, and level 4 plays
the rest. Many such games are decided already, and have a steady score whoever judges them. So a
second set has only openings that a short search still finds open.
"""

import itertools
import json
import random
import subprocess
import sys
from collections.abc import Iterator

import numpy as np

import linkboard as lb
from linkboard.engine.book_play import book_moves
from linkboard.game.game import ruleset_of

SPEC = "mirador:swap=off"
SECONDS = (0.5, 5)
JUDGING_NODES = 100
MOST_LEADS = {"Any opening": 0.5, "Open games": 0.35}


def openings(most_lead: float) -> Iterator[list[str]]:
    for seed in itertools.count():
        chance = random.Random(seed)
        game = lb.Game(SPEC)
        game.play(chance.choice(list(filter(ruleset_of(game).is_offer, game.legal_moves()))))
        player = lb.bot("level=4", seed)
        for _ in range(chance.randint(2, 5)):
            game.play(player.choose(game))
        lead = abs(lb.analyze(game, nodes=JUDGING_NODES, book=False).value - 0.5)
        if lead <= most_lead and not book_moves(game):
            yield game.steps


def analysis(program: list[str], steps: list[str], seconds: float) -> dict[str, float]:
    line = [*program, "analyze", SPEC, "--moves", " ".join(steps), "--seconds", str(seconds)]
    return dict(json.loads(subprocess.check_output([*line, "--json"])))


def compare(other: str, most_lead: float, count: int) -> None:
    programs = {"This one": [sys.executable, "-m", "linkboard"], "The other": [other]}
    changes: dict[str, list[float]] = {name: [] for name in programs}
    speeds: dict[str, list[float]] = {name: [] for name in programs}
    for steps in itertools.islice(openings(most_lead), count):
        for name, program in programs.items():
            short, long = (analysis(program, steps, seconds) for seconds in SECONDS)
            changes[name].append(100 * abs(long["value"] - short["value"]))
            if not long["proven"]:
                speeds[name].append(long["nodes"] / SECONDS[-1])
    for name, found in changes.items():
        error = 1.96 * np.std(found) / np.sqrt(len(found))
        print(
            f"  {name}: {np.mean(found):.1f} ± {error:.1f} points on average, {max(found):.0f} at "
            f"most, and {np.median(speeds[name]):,.0f} nodes a second"
        )


def main(other: str, count: int) -> None:
    for title, most_lead in MOST_LEADS.items():
        print(title, flush=True)
        compare(other, most_lead, count)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 48)
