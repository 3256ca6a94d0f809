"""Bill Taylor's post about the torus game."""

import itertools

from linkboard.boards.torus import N_S, Torus, Trip
from linkboard.core.graphs import groups
from linkboard.game.game import Game
from linkboard.lab.claims.verdict import Finding, verdict_on

_SIZE = 4
_FIRST = {"white": "h2 g2 f1 f2 e2 d3 c2 b2 a2", "black": "h3 g4 f5 e5 d5 c4 b4 a4"}
_SECOND = {
    "white": "h2 g2 f1 f2 e6 e7 d6 c6 c7 b1 b2 a2",
    "black": "h3 g4 f5 e1 e5 d1 d2 d3 d4 d5 d7 d8 c1 c4 b4 a4",
}
# Two of the six directions in a cell's links.
_EAST = 2
_SOUTH_EAST = 3


def _next_cell(board: Torus, cell: str, direction: int) -> str:
    neighbour, _trip = board.links[cell][direction]
    return neighbour


def _walk(board: Torus, cell: str, direction: int) -> list[str]:
    """The cells straight on from one, until it comes round again."""
    cells = [cell]
    while (cell := _next_cell(board, cell, direction)) != cells[0]:
        cells.append(cell)
    return cells


def shape() -> Finding:
    """Look for the board's two periods, by walking it."""
    board = Torus(_SIZE)
    first = next(iter(board.links))
    lengths = {len(_walk(board, cell, way)) for cell in board.links for way in range(6)}
    rows = [_walk(board, first, _EAST)]
    while (below := _next_cell(board, rows[-1][0], _SOUTH_EAST)) not in rows[0]:
        rows.append(_walk(board, below, _EAST))
    covered = sorted(cell for row in rows for cell in row) == sorted(board.links)
    return Finding(
        "The board is a 4×12 torus of hexagons, drawn another way.",
        verdict_on(covered and (len(rows), len(rows[0])) == (4, 12)),
        [
            f"Unrolled, its {len(board.links)} cells are {len(rows)} rings of {len(rows[0])}:",
            *(f"  {' ' * number}{' '.join(row)}" for number, row in enumerate(rows)),
            f"The last ring is glued to the first with a twist: {below} follows {rows[-1][0]}.",
            f"So a straight line in any direction closes after {', '.join(map(str, lengths))} "
            "cells, where an untwisted 4×12 torus has lines of 4.",
        ],
    )


def _has_north_south_loop(cells: list[str]) -> bool:
    """Walk the stones over nine by nine copies of the board, and look for a cell's own copy."""
    links = Torus(_SIZE).links
    copies = list(itertools.product(range(-4, 5), repeat=2))

    def near(node: tuple[str, Trip]) -> list[tuple[str, Trip]]:
        cell, (east, west) = node
        return [
            (other, (east + more_east, west + more_west))
            for other, (more_east, more_west) in links[cell]
        ]

    found = map(set, groups(((cell, (a, b)) for cell in cells for a, b in copies), near))
    return any({(cell, (0, 0)), (cell, N_S)} <= group for group in found for cell in cells)


def _diagram(claim: str, stones: dict[str, str], winner: str) -> Finding:
    game = Game(f"torus:size={_SIZE}", setup=stones)
    loops = {color: _has_north_south_loop(cells.split()) for color, cells in stones.items()}
    found = game.outcome.winner if game.outcome else None
    evidence = [f"{c.title()} has {'a' if has else 'no'} N/S loop." for c, has in loops.items()]
    evidence.append(f"{found.title()} has won." if found else "Nobody has won.")
    return Finding(claim, verdict_on(*loops.values(), found == winner), evidence, game)


def first_diagram() -> Finding:
    """The simple case of two loops."""
    claim = "In the first diagram both have a N/S loop, and White's is further west and wins."
    return _diagram(claim, _FIRST, "white")


def second_diagram() -> Finding:
    """The case that is meant to show loops on both sides of the board."""
    return _diagram("In the second diagram both have a N/S loop, and Black wins.", _SECOND, "black")
