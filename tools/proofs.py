"""Make those of the shipped proofs that are missing, for the games that are named or for all.

Each is solved on one core and checked in full, and only then put in its game's folder.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from linkboard.checker.proof_file import FILE_NAME
from linkboard.engine.stored_strategy import shipped_path
from linkboard.game.game import ruleset_of
from linkboard.lab.claims.solved import SERIES


def linkboard(*arguments: object) -> None:
    options = "--workers", 1, "--memory", 2000
    subprocess.run([sys.executable, "-m", "linkboard", *map(str, arguments + options)], check=True)


for series in SERIES:
    is_wanted = series.spec.partition(":")[0] in sys.argv[1:] or not sys.argv[1:]
    for game in series.positions() if is_wanted else ():
        path = shipped_path(ruleset_of(game), game.steps)
        folder = Path("build", "proofs", path.parent.parent.name, path.name.partition(".")[0])
        if not path.exists():
            moves = "--moves", " ".join(game.steps)
            linkboard(
                "solve", game.spec, *moves, "--leaf-nodes", series.leaf_nodes, "--out", folder
            )
            linkboard("verify", folder)
            path.parent.mkdir(exist_ok=True)
            shutil.copy(folder / FILE_NAME, path)
