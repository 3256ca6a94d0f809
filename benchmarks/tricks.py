"""Cheap tricks that must not beat the engine, such as benchmarks/tricks.py:Mirror in a match."""

import itertools
import random
from collections.abc import Iterator
from string import ascii_lowercase

import linkboard as lb


def declaring_if_sound(game: lb.Game, step: str) -> str:
    """Mirador cannot be won without declaring, so the tricks have the referee."""
    if f"{step}+declare" not in game.legal_moves():
        return step
    player = game.player_to_move
    after = game.copy()
    after.play(f"{step}+declare")
    return f"{step}+declare" if lb.solve(after).player == player else step


class Trick(lb.Bot):
    """Plays the first of its `wishes` that is legal, or else any cell."""

    def wishes(self, game: lb.Game) -> list[str]:
        raise NotImplementedError

    def choose(self, game: lb.Game) -> str:
        if game.phase == "challenge":
            return lb.solve(game).line[0]
        legal = game.legal_moves()
        cells = [cell for cell in game.board.cells if cell in legal] or legal
        wished = next((cell for cell in self.wishes(game) if cell in legal), None)
        return declaring_if_sound(game, wished or random.choice(cells))


class Mirror(Trick):
    """Answers each stone with the one opposite, and otherwise takes the middle."""

    def wishes(self, game: lb.Game) -> list[str]:
        cells = game.board.cells
        theirs = [
            step
            for step in reversed(game.steps)
            if game.stones.get(step) not in (None, game.to_move)
        ]
        return [*(cells[-1 - cells.index(cell)] for cell in theirs), cells[len(cells) // 2]]


class EdgeRunner(Trick):
    """Goes along the rim, beside its own stones where it can."""

    def wishes(self, game: lb.Game) -> list[str]:
        near = game.board.neighbours

        def priority(cell: str) -> tuple[int, int, float]:
            friends = sum(game.stones.get(other) == game.to_move for other in near[cell])
            return len(near[cell]) // 5, -min(friends, 1), random.random()

        return sorted(game.board.cells, key=priority)


def four_move_connections() -> Iterator[list[str]]:
    shapes = ((0, 1, 0, 1), (1, 0, 1, 0), (0, 1, 1, 0), (1, 0, 0, 1))
    for row, shape in itertools.product(range(25), shapes):
        places = [(x, row + offset) for x, offset in zip((4, 9, 16, 21), shape, strict=True)]
        yield [f"{ascii_lowercase[x]}{y + 1}" for x, y in places]
        yield [f"{ascii_lowercase[y]}{x + 1}" for x, y in places]


class Racer(Trick):
    """Races for whichever of Mirador's four-move connections it is furthest along."""

    def wishes(self, game: lb.Game) -> list[str]:
        own = {cell for cell, color in game.stones.items() if color == game.to_move}
        possible = own.union(game.legal_moves())
        alive = list(filter(possible.issuperset, four_move_connections()))
        random.shuffle(alive)
        return max(alive, key=lambda four: len(own.intersection(four)), default=[])
