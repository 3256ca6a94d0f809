"""Time the generation of 1,000 distinct Tangle boards, and the puzzle's hints."""

import itertools
import random
import statistics
import time
from collections.abc import Iterator

from linkboard.catalog.tangle.boards import pattern_of
from linkboard.catalog.tangle.labyrinth import complete, distinct_solutions, find_solution
from linkboard.catalog.tangle.puzzle import GRADES, hint, make_puzzle

COUNT = 1000
PUZZLES = 50


def hint_times() -> Iterator[float]:
    """Each puzzle is partly solved at random. In every other one, the last tile is a wrong one."""
    for lifted, seed in itertools.product(GRADES, range(PUZZLES)):
        (fixed, solution) = make_puzzle(lifted, seed)
        chance = random.Random(seed)
        gone = [(place, pattern_of(place, solution)) for place in sorted(solution - fixed.keys())]
        chance.shuffle(gone)
        laid = gone[: chance.randrange(1, lifted)]
        if seed % 2:
            laid[-1] = laid[-1][0], gone[-1][1]
        began = time.perf_counter()
        hint(fixed, laid, [solution])
        yield time.perf_counter() - began


if __name__ == "__main__":
    find_solution(0)
    complete({}, 1)
    began = time.perf_counter()
    boards = list(itertools.islice(distinct_solutions(1, 2), COUNT))
    print(f"{len(boards):,} distinct Tangle boards in {time.perf_counter() - began:.2f} s")
    times = list(hint_times())
    print(f"{len(times)} hints: median {statistics.median(times):.4f} s, worst {max(times):.2f} s")
