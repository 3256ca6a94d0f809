"""Go on with the attempt to prove that E5 wins Mirador, for about HOURS.

    python tools/mirador_e5.py HOURS

One long `solve` would share its time among all of Blue's replies, and finish none of them for many
hours. So each reply is solved alone, on one core, from the engine's favourite down. The report gets
each result as it comes, and the same command goes on from there.
"""

import json
import sys
import time
from dataclasses import asdict
from pathlib import Path

from proofs import ONE_CORE, linkboard

import linkboard as lb
from linkboard.core.files import write_atomically
from linkboard.lab.claims.e5 import PARTS_CHECKED, REPORT, SPEC, Attempt, attempts, blues_replies
from linkboard.lab.claims.verdict import played

RANKING_NODES = 2000
SECONDS_FOR_A_REPLY = 600


def greens_score(reply: str) -> float:
    game = played(SPEC, ["e5", reply])
    return lb.analyze(game, nodes=RANKING_NODES, book=False).value


def attempt_on(reply: str) -> Attempt:
    folder = Path("build", "proofs", "mirador-e5", reply)
    position = SPEC, "--moves", f"e5 {reply}"
    limits = "--seconds", str(SECONDS_FOR_A_REPLY), *ONE_CORE
    run = json.loads(linkboard("solve", *position, *limits, "--out", folder, "--json"))
    if run["proven"]:
        linkboard("verify", folder, "--sample", str(PARTS_CHECKED), *ONE_CORE)
    return Attempt(reply, run["winner"], run["best"], run["nodes"], run["seconds"])


def main(hours: float) -> None:
    end = time.monotonic() + 3600 * hours
    done = attempts() if REPORT.exists() else []
    untried = set(blues_replies()) - {attempt.reply for attempt in done}
    for reply in sorted(sorted(untried), key=greens_score):
        if time.monotonic() > end:
            break
        done.append(attempt_on(reply))
        lines = (json.dumps(asdict(attempt)) + "\n" for attempt in done)
        write_atomically(REPORT, "".join(lines).encode())


if __name__ == "__main__":
    main(float(sys.argv[1]))
