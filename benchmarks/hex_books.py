"""The book's method, checked on Hex against solved openings and a published swap map.

    python benchmarks/hex_books.py FOLDER [MINUTES]

A book is grown for MINUTES on each solved board, and kept in FOLDER. The solutions are those in the
regression tests of benzene, the University of Alberta's solver. The opinions on 11×11 are from
HexWiki's "Openings on 11 x 11" and "Swap rule", and are set beside the book that ships.
"""

import sys
from pathlib import Path

import linkboard as lb
from linkboard.book.advice import Advice
from linkboard.engine.book_play import book_moves
from linkboard.lab.book_growth import Growth, grow
from linkboard.runs.options import RunOptions

NODES = 2000
# For each size, the first moves that lose, with one from each pair of mirror images.
LOSING = {
    6: "a1 a2 b1 c1 d1 e1",
    7: "a1 a2 a3 a5 b1 b2 b7 c1 c7 d1 d2",
    8: "a1 a2 a3 a4 a6 b1 b2 b8 c1 c2 c7 c8 d1 d2 d7 d8",
}
PUBLISHED = {"fair": "a2 b2 c2 a3 i2 a11", "strong": "a4 f6", "losing": "a1 b1"}


def check_solved(size: int, folder: Path, minutes: float) -> str:
    game = lb.Game(f"hex:size={size}")
    growth = Growth(game, NODES, weights=None, seconds=60 * minutes)
    book = grow(growth, RunOptions(1, None, folder / str(size)), lambda _: None)
    moves = Advice(book).moves_in(game)
    kinds = {move.step: move.image_of or move.step for move in moves}
    losing = {kinds[step] for step in LOSING[size].split()}
    distinct = [move for move in moves if move.image_of is None]
    wrong = [move for move in distinct if (move.value < 0.5) != (move.step in losing)]
    named = "".join(f"; {m.step} has {m.value:.0%} ({m.low:.0%}–{m.high:.0%})" for m in wrong)
    right = f"{len(distinct) - len(wrong)} of {len(distinct)}"
    return f"Size {size}, {len(book.entries):,} positions: {right} are on the right side{named}"


def main(folder: Path, minutes: float) -> None:
    for size in LOSING:
        print(check_solved(size, folder, minutes), flush=True)
    moves = book_moves(lb.Game("hex"))
    values = {move.step: move.value for move in moves}
    for opinion, steps in PUBLISHED.items():
        print(f"Said to be {opinion}:", *(f"{step} {values[step]:.0%}" for step in steps.split()))
    fairest = [move for move in moves if move.image_of is None][:10]
    print("The book's fairest:", *(f"{move.step} {move.value:.0%}" for move in fairest))


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 3)
