"""Time the generation of 1,000 distinct Tangle boards."""

import itertools
import time

from linkboard.catalog.tangle.labyrinth import distinct_solutions, find_solution

COUNT = 1000

if __name__ == "__main__":
    find_solution(0)
    began = time.perf_counter()
    boards = list(itertools.islice(distinct_solutions(1, 2), COUNT))
    print(f"{len(boards):,} distinct Tangle boards in {time.perf_counter() - began:.2f} s")
