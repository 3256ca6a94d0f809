"""The time and the peak memory of reading a file of many Andantino games. It needs Linux."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

import linkboard as lb

COUNTS = (1, 5_000, 20_000)
# A child's `ru_maxrss` starts from its parent's, so the peak comes from /proc.
READER = """
import pathlib, re, sys, time, linkboard as lb
lb.Game("andantino").play("0,0")
began = time.perf_counter()
results = [record.result for record in lb.read_records(sys.argv[1])]
seconds = time.perf_counter() - began
peak = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]
print(f"{seconds:.1f} s and {int(peak) / 1024:.0f} MB at the peak", end="")
"""


def random_game(seed: int) -> lb.Game:
    game = lb.Game("andantino")
    chance = random.Random(seed)
    while game.outcome is None:
        game.play(chance.choice(game.legal_moves()))
    return game


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "games.lbr"
        for count in COUNTS:
            lb.write_record(map(random_game, range(count)), path)
            cost = subprocess.check_output([sys.executable, "-c", READER, path], text=True)
            print(f"{count:,} games in {path.stat().st_size / 1e6:.1f} MB: {cost}", flush=True)
