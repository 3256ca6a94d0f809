"""This checkout beside an earlier commit, in one run: `compare.py COMMIT [searches|rates|starts]`.

`searches` prints any line of `seeded_searches.py` that differs. `rates` times playouts, the engine
and the solver. `starts` times each game's first engine move with an empty cache. Times are those of
the processor, and each trial is paired with the other side's, since the machine's speed drifts.
"""

import difflib
import io
import os
import resource
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from seeded_searches import EXAMPLES, SPECS, after, random_game

import linkboard as lb

ROOT = Path(__file__).resolve().parent.parent
# With fewer pairs, noise alone often moves a median by a twentieth.
PAIRS = 30
TRIAL_SECONDS = 0.2
# So far from the end of a random game, no trial is long enough to finish the proof.
STEPS_TO_PROVE = 40


class Side(NamedTuple):
    """A folder with the package's source, and a compile cache for it."""

    source: Path
    cache: Path

    def python(self, *arguments: str | Path, **options: int) -> subprocess.Popen[str]:
        paths = {"PYTHONPATH": str(self.source), "LINKBOARD_CACHE": str(self.cache)}
        command = [sys.executable, *arguments]
        return subprocess.Popen(
            command, env=os.environ | paths, stdout=subprocess.PIPE, text=True, **options
        )


def searches(earlier: Side, now: Side) -> None:
    script = Path(__file__).with_name("seeded_searches.py")
    before, since = (side.python(script).communicate()[0].splitlines() for side in (earlier, now))
    print(*difflib.unified_diff(before, since, "earlier", "now", n=0, lineterm=""), sep="\n")
    print(f"Of {len(before)} lines, {len(set(before) & set(since))} are the same.")


def playouts_of(game: lb.Game) -> int:
    began = time.process_time()
    count = 0
    batch = 10
    while time.process_time() - began < TRIAL_SECONDS:
        lb.playouts(game, batch)
        count += batch
        batch *= 2
    return count


def work_of(name: str, kind: str) -> Callable[[], int]:
    """A trial, which returns the number of playouts or nodes that it did."""
    played = random_game(SPECS[name], seed=1)
    if kind == "playouts":
        return lambda: playouts_of(after(played, 0))
    if kind == "engine":
        # Span's usual size is solved, so its engine searches only on a larger one.
        game = after(random_game("span:size=6", seed=1) if name == "span" else played, 6)
        return lambda: lb.analyze(game, TRIAL_SECONDS).nodes
    game = after(played, max(2, min(len(played.steps) - STEPS_TO_PROVE, 10)))
    return lambda: lb.solve(game, TRIAL_SECONDS, threads=1).nodes


def serve_trials() -> None:
    """Each side runs this, and answers each line that names a trial with a rate."""
    lb.load_game(EXAMPLES / "y.py")
    for line in sys.stdin:
        work = work_of(*line.split())
        began = time.process_time()
        count = work()
        print(count / (time.process_time() - began), flush=True)


def rate_on(worker: subprocess.Popen[str], trial: str) -> float:
    print(trial, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def ratios_of(
    before: subprocess.Popen[str], since: subprocess.Popen[str], trial: str
) -> list[float]:
    """The rate now over the earlier rate, for each pair. The sides take turns to go first."""
    workers = [before, since]
    # The first trial on each side compiles, so it is not counted.
    for worker in workers:
        rate_on(worker, trial)
    ratios = []
    for _ in range(PAIRS):
        rate = {worker: rate_on(worker, trial) for worker in workers}
        if rate[before]:
            ratios.append(rate[since] / rate[before])
        workers.reverse()
    return ratios


def rates(earlier: Side, now: Side) -> None:
    with (
        earlier.python(__file__, "--trials", stdin=subprocess.PIPE) as before,
        now.python(__file__, "--trials", stdin=subprocess.PIPE) as since,
    ):
        for name in SPECS:
            for kind in ("playouts", "engine", "solver"):
                trial = f"{name} {kind}"
                if ratios := ratios_of(before, since, trial):
                    low, median, high = statistics.quantiles(ratios)
                    spread = f"(quartiles {low:.2f} and {high:.2f})"
                    print(f"{trial:<20}{median:.2f} times the earlier rate {spread}", flush=True)


def first_move_seconds(side: Side, spec: str) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as empty:
        before = spent()
        cold = side._replace(cache=Path(empty))
        cold.python("-m", "linkboard", "analyze", spec, "--seconds", "0.01").communicate()
        return spent() - before


def starts(earlier: Side, now: Side) -> None:
    for name, spec in SPECS.items():
        subject = str(EXAMPLES / "y.py") if name == "y" else spec
        before, since = (first_move_seconds(side, subject) for side in (earlier, now))
        print(f"{name:<10}{before:5.1f} s, now {since:5.1f} s: {since / before:.2f}", flush=True)


def main(commit: str, *names: str) -> None:
    trials = {trial.__name__: trial for trial in (searches, rates, starts)}
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit, "src"])
    with (
        tempfile.TemporaryDirectory() as temporary,
        tarfile.open(fileobj=io.BytesIO(archive)) as tar,
    ):
        folder = Path(temporary)
        tar.extractall(folder)
        earlier = Side(folder / "src", folder / "earlier")
        now = Side(ROOT / "src", folder / "now")
        for name in names or trials:
            trials[name](earlier, now)


if __name__ == "__main__":
    if sys.argv[1:] == ["--trials"]:
        serve_trials()
    else:
        main(*sys.argv[1:])
