"""Whether E5 wins Mirador. The solves take hours, so this reports `tools/mirador_e5.py`'s."""

import json
from dataclasses import dataclass
from pathlib import Path

from linkboard import catalog
from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import ruleset_of
from linkboard.game.navigation import game_after
from linkboard.lab.claims.verdict import CONFIRMED, REFUTED, UNSETTLED, Finding, played

SPEC = "mirador:swap=off"
REPORT = Path(catalog.__file__).with_name("mirador") / "attempt-e5.jsonl"
PARTS_CHECKED = 200
"""Of the parts that each proof leaves out, the checker goes over this many."""


@dataclass(frozen=True)
class Attempt:
    """A solve of the position after E5 and a reply. If that stayed open, it has no winner."""

    reply: str
    winner: str | None
    best: str | None
    nodes: int
    seconds: float


def attempts() -> list[Attempt]:
    """Those that have been made, in order."""
    return [Attempt(**json.loads(line)) for line in REPORT.read_bytes().splitlines()]


def blues_replies() -> list[str]:
    """One from each pair of mirror images. A declaration so early is unsound, and loses."""
    start = played(SPEC, ["e5"])
    ruleset = ruleset_of(start)
    forms = CanonicalForms(ruleset)
    replies: dict[bytes, str] = {}
    for step in start.legal_moves():
        if ruleset.notation.cell_of(step) == step:
            replies.setdefault(forms.of(game_after(start, [step])), step)
    return list(replies.values())


def e5_wins() -> Finding:
    """It is confirmed only when every reply is proven to lose."""
    made = attempts()
    replies = blues_replies()
    lost = [attempt.reply for attempt in made if attempt.winner == "green"]
    still_open = [attempt.reply for attempt in made if attempt.winner is None]
    nodes = sum(attempt.nodes for attempt in made)
    hours = sum(attempt.seconds for attempt in made) / 3600
    if any(attempt.winner == "blue" for attempt in made):
        verdict = REFUTED
    else:
        verdict = CONFIRMED if set(lost) == set(replies) else UNSETTLED
    evidence = [
        f"The solver has proven that {len(lost)} of Blue's {len(replies)} distinct replies lose.",
        f"Tried, and still open: {' '.join(still_open) or 'none'}.",
        f"That took {nodes:,} nodes and {hours:.1f} hours of one core. The checker went over "
        f"each proof's stored part, and {PARTS_CHECKED} of the parts left out.",
    ]
    return Finding("After a first move at E5, the second player may be lost.", verdict, evidence)
