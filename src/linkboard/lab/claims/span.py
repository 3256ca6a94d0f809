"""Cameron Browne's notes on Span."""

from collections import Counter
from typing import TypeAlias

import numpy as np

from linkboard.boards.pyramid import Point, Pyramid
from linkboard.core.graphs import groups
from linkboard.game.game import Game, ruleset_of
from linkboard.lab.claims.verdict import ANSWERED, Finding, played, verdict_on
from linkboard.native.structs import Array
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.prover import Prover
from linkboard.solver.result import PROVEN

Graph: TypeAlias = dict[Point, set[Point]]

_PROOF_MEMORY = 256 << 20
# A quarter of the ConHex board: each cell's holes on its 11×11 grid, under the ball that it
# stands for. Turning both gives the other quarters.
_CONHEX_QUARTER = {
    "1a1": "a1 c2 b3",
    "1c1": "c2 d2 e2",
    "1e1": "e2 f2 g2",
    "1g1": "g2 h2 i2",
    "2b2": "b3 c2 d2 d3 c4 b4",
    "2d2": "d2 e2 f2 f3 e3 d3",
    "2f2": "f2 g2 h2 h3 g3 f3",
    "3c3": "c4 d3 e3 e4 d5 c5",
    "3e3": "e3 f3 g3 g4 f4 e4",
    "4d4": "d5 e4 f4 f5 e6 d6",
    "5e5": "f5 e6 f7 g6 f6",
}


def _visible_graph(pyramid: Pyramid) -> Graph:
    visible = set(pyramid.visible)
    return {point: visible.intersection(pyramid.touching(point)) for point in pyramid.visible}


def _spans(pyramid: Pyramid, balls: dict[Point, Array], color: int) -> Array:
    """Flood every colouring at once: a ball's array has one bit for each."""
    graph = _visible_graph(pyramid)
    start = pyramid.side(color, far=False)
    reached = {at: own.copy() if at in start else np.zeros_like(own) for at, own in balls.items()}
    growing = True
    while growing:
        growing = False
        for point, near in graph.items():
            now = np.bitwise_or.reduce([reached[at] for at in (point, *near)]) & balls[point]
            growing |= not np.array_equal(now, reached[point])
            reached[point] = now
    joined: Array = np.bitwise_or.reduce([reached[at] for at in pyramid.side(color, far=True)])
    return joined


def _colourings_without_one_winner(pyramid: Pyramid) -> int:
    numbers = np.arange(1 << len(pyramid.visible), dtype=np.int32)
    white = {at: np.packbits((numbers >> bit) & 1) for bit, at in enumerate(pyramid.visible)}
    black = {at: ~balls for at, balls in white.items()}
    alike = ~(_spans(pyramid, white, 0) ^ _spans(pyramid, black, 1))
    return int(np.bitwise_count(alike).sum())


def _is_triangulated_disc(pyramid: Pyramid) -> bool:
    """Triangles fan round each ball, only the base's rim is a border, and Euler's count is 1."""
    graph = _visible_graph(pyramid)
    edges = {frozenset((one, other)) for one in graph for other in graph[one]}
    triangles = {
        edge | {third}
        for edge in edges
        for third in set.intersection(*map(graph.__getitem__, edge))
    }
    sides = Counter(triangle - {corner} for triangle in triangles for corner in triangle)
    rim = {edge for edge in edges if all(point.level == 0 for point in edge)}
    return (
        all(sides[edge] == (1 if edge in rim else 2) for edge in edges)
        and all(len(groups(near, graph.__getitem__)) == 1 for near in graph.values())
        and len(graph) - len(edges) + len(triangles) == 1
    )


def one_winner() -> Finding:
    """By trying every colouring where that is possible, and by the graph's shape beyond."""
    evidence = []
    held = []
    for size in (2, 3, 4):
        pyramid = Pyramid(size)
        failures = _colourings_without_one_winner(pyramid)
        count = 1 << len(pyramid.visible)
        evidence.append(
            f"Size {size}: {count - failures:,} of {count:,} colourings have one winner."
        )
        held.append(failures == 0)
    for size in (5, 6):
        held.append(_is_triangulated_disc(Pyramid(size)))
        shape = "is a" if held[-1] else "is not a"
        evidence.append(f"Size {size}: the visible graph {shape} disc of triangles, as Hex's is.")
    return Finding("A full pyramid always has exactly one winner.", verdict_on(*held), evidence)


def _conhex_cells(pyramid: Pyramid) -> dict[Point, set[tuple[int, int]]]:
    cells = {}
    for name, text in _CONHEX_QUARTER.items():
        point = pyramid.points[name]
        holes = {(ord(hole[0]) - ord("a"), int(hole[1:]) - 1) for hole in text.split()}
        for _ in range(4):
            cells[point] = holes
            point = Point(point.level, pyramid.width - 1 - point.y, point.x)
            holes = {(10 - y, x) for x, y in holes}
    return cells


def conhex() -> Finding:
    """Build both graphs, and compare them edge by edge."""
    pyramid = Pyramid(5)
    cells = _conhex_cells(pyramid)
    graph = _visible_graph(pyramid)
    sharing = {one: {at for at in cells if at != one and cells[at] & cells[one]} for one in cells}
    holes = set().union(*cells.values())
    full = played("span:size=5", list(pyramid.points))
    return Finding(
        "The visible balls of a 5×5 pyramid touch as the cells of the ConHex board do.",
        verdict_on(sharing == graph),
        [
            f"ConHex has {len(holes)} holes and {len(cells)} cells, of which "
            f"{sum(map(len, sharing.values())) // 2} pairs share a hole.",
            f"The pyramid has {len(graph)} visible balls, of which "
            f"{sum(map(len, graph.values())) // 2} pairs touch.",
            f"Matched ring by ring, {sum(sharing[at] == graph[at] for at in graph)} balls have "
            "the same neighbours as their cells.",
        ],
        full,
    )


def _black_wins(prover: Prover, game: Game) -> bool:
    return prover.ask(game, 1, MAX_PLY, BudgetTracker(Budget())).answer == PROVEN


def winner() -> Finding:
    """Solve every first ball."""
    evidence = []
    for size in (2, 3, 4):
        start = Game(f"span:size={size}")
        prover = Prover(ruleset_of(start), _PROOF_MEMORY)
        steps = start.legal_moves()
        wins = sum(not _black_wins(prover, played(start.spec, [step])) for step in steps)
        who = "White" if wins else "Black"
        evidence.append(f"Size {size}: {who} wins. {wins} of White's {len(steps)} first balls win.")
    return Finding("It is hard to say which player has the advantage.", ANSWERED, evidence)


def _can_wait(game: Game, hidden: set[str], prover: Prover | None, known: dict[int, bool]) -> bool:
    """Whether Black can leave the first hidden point to White; with a prover, and still win."""
    if game.key not in known:
        outcomes = (
            _can_wait(played(game.spec, [*game.steps, step]), hidden, prover, known)
            for step in game.legal_moves()
            if step not in hidden
        )
        winning = prover is None or _black_wins(prover, game)
        if game.to_move == "white":
            known[game.key] = winning and all(outcomes)
        else:
            known[game.key] = winning and any(outcomes)
    return known[game.key]


def hidden_point() -> Finding:
    """Search the play on visible points, with and without the duty to stay winning."""
    game = Game("span")
    pyramid = Pyramid(4)
    hidden = {name for name, point in pyramid.points.items() if point not in pyramid.visible}
    forced = _can_wait(game, hidden, None, {})
    and_wins = _can_wait(game, hidden, Prover(ruleset_of(game), _PROOF_MEMORY), {})
    while visible := set(game.legal_moves()) - hidden:
        game.play(min(visible))
    return Finding(
        "Black can force White to play the first point that will be hidden, by move 13.",
        verdict_on(forced, len(game.steps) == 12),
        [
            f"Only {len(game.steps)} balls fit before one must go on a hidden point.",
            f"Against every play by White, Black can{'' if forced else 'not'} wait for that.",
            f"Black can{'' if and_wins else 'not'} always wait and still keep the win.",
        ],
        game,
    )
