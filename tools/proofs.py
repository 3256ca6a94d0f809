"""Make those of the shipped proofs that are missing, for the games that are named or for all.

Each is solved on one core and checked in full, and only then put in its game's folder. Span's
attempt at size 5 leaves only its report.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from linkboard.checker.proof_file import FILE_NAME
from linkboard.game.game import ruleset_of
from linkboard.lab.claims.solved import ATTEMPT, ATTEMPT_REPORT, SERIES
from linkboard.solver.stored import shipped_path

ONE_CORE = "--workers", "1", "--memory", "2000"


def linkboard(*arguments: str | Path) -> bytes:
    return subprocess.check_output([sys.executable, "-m", "linkboard", *arguments])


def is_wanted(spec: str) -> bool:
    return spec.partition(":")[0] in sys.argv[1:] or not sys.argv[1:]


def main() -> None:
    for series in SERIES:
        for game in series.positions() if is_wanted(series.spec) else ():
            path = shipped_path(ruleset_of(game), game.steps)
            folder = Path("build", "proofs", path.parent.parent.name, path.name.partition(".")[0])
            if not path.exists():
                moves = "--moves", " ".join(game.steps)
                linkboard(
                    "solve", game.spec, *moves, *series.leaf_option, "--out", folder, *ONE_CORE
                )
                print(linkboard("verify", folder, *ONE_CORE).decode(), end="")
                path.parent.mkdir(exist_ok=True)
                shutil.copy(folder / FILE_NAME, path)

    if is_wanted(ATTEMPT) and not ATTEMPT_REPORT.exists():
        folder = Path("build", "proofs", "span", ATTEMPT_REPORT.stem)
        ATTEMPT_REPORT.write_bytes(linkboard("solve", *ATTEMPT.split(), "--out", folder, "--json"))


if __name__ == "__main__":
    main()
