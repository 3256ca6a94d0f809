"""Print the nodes and the chosen steps of seeded searches and proofs, in every game.

A change that should not affect play must leave every line as it was, so compare the output before
and after it. Compare on one machine, since processors round a network's sums differently. Only
the public interface is used, so the script also runs against an earlier commit's source.
"""

import random
import sys
from pathlib import Path

import linkboard as lb

EXAMPLES = Path(__file__).parent.parent / "examples" / "games"
SPECS = {
    "mirador": "mirador",
    "torus": "torus",
    "span": "span",
    "andantino": "andantino",
    "strands": "strands",
    "tangle": "tangle:seed=1",
    "hex": "hex",
    "y": "y:size=7",
}
PLAYERS = ("random", "level=1", "level=2", "level=3", "level=4", "uct:nodes=200")
STEPS_FOR_EACH_PLAYER = 8
STEPS_BEFORE_THE_END = (2, 4, 6)


def random_game(spec: str, seed: int) -> lb.Game:
    """A whole game. It declares only when it must, or Mirador's would end at once."""
    game = lb.Game(spec)
    chance = random.Random(seed)
    while game.outcome is None:
        legal = sorted(game.legal_moves())
        quiet = [step for step in legal if not step.endswith("declare")]
        game.play(chance.choice(quiet or legal))
    return game


def after(game: lb.Game, length: int) -> lb.Game:
    """The game as it stood after so many steps."""
    earlier = lb.Game(game.spec)
    for step in game.steps[: max(length, 0)]:
        earlier.play(step)
    return earlier


def print_searches(name: str, game: lb.Game) -> None:
    steps = len(game.steps)
    for length in sorted({0, 1, 2, steps // 4, steps // 2, 3 * steps // 4, steps - 2}):
        found = lb.analyze(after(game, length), nodes=1500, seed=length, book=False)
        line = " ".join(found.lines[0].steps)
        print(f"{name} search after {length}: {found.nodes} nodes, {found.value:.4f}, {line}")


def print_players(name: str, spec: str) -> None:
    for player in PLAYERS:
        game = lb.Game(spec)
        bot = lb.bot(player, seed=1)
        while game.outcome is None and len(game.steps) < STEPS_FOR_EACH_PLAYER:
            game.play(bot.choose(game))
        print(f"{name} {player}: {' '.join(game.steps)}")


def print_proofs(name: str, game: lb.Game) -> None:
    """These positions are so easy that the clock plays no part in solving them."""
    for steps_left in STEPS_BEFORE_THE_END:
        position = after(game, len(game.steps) - steps_left)
        found = lb.solve(position, threads=1)
        line = " ".join(found.line)
        print(
            f"{name} proof {steps_left} from the end: {found.nodes} nodes, {found.status}, {line}"
        )


def main(names: list[str]) -> None:
    lb.load_game(EXAMPLES / "y.py")
    for name in names or SPECS:
        spec = SPECS[name]
        game = random_game(spec, seed=1)
        print(f"{name} playouts: {lb.playouts(lb.Game(spec), 200, seed=1)}")
        print_searches(name, game)
        print_players(name, spec)
        print_proofs(name, game)


if __name__ == "__main__":
    main(sys.argv[1:])
