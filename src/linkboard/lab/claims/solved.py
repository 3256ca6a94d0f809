"""The results of long solves. Each proof that ships is checked here, in full or by a sample."""

import json
import shlex
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from linkboard import catalog
from linkboard.game.game import Game, ruleset_of
from linkboard.lab.claims.verdict import ANSWERED, UNSETTLED, Finding, played, verdict_on
from linkboard.runs.options import RunOptions
from linkboard.solver.stored import shipped_path
from linkboard.solver.verification import Verification, verify

_MEMORY = 128 << 20
# From the regression tests of benzene, by the Hex group at the University of Alberta.
_HEX_WINS = "f1 b2 c2 d2 e2 f2 a3 b3 c3 d3 e3 f3 a4 b4 c4 d4 e4 f4 a5 b5 c5 d5 e5 a6"


@dataclass(frozen=True)
class Series:
    """Proofs that ship: the one after some `moves`, or one for each opening.

    Of the parts that each proof leaves out, `sample` are checked, or with None all.
    """

    spec: str
    leaf_nodes: int | None
    sample: int | None = None
    is_by_opening: bool = False
    moves: str = ""

    def positions(self) -> list[Game]:
        """Those that the proofs start from."""
        lines = Game(self.spec).legal_moves() if self.is_by_opening else [self.moves]
        return [played(self.spec, line.split()) for line in lines]

    @property
    def leaf_option(self) -> list[str]:
        """The flag that says how much of each proof is stored, if it needs one."""
        return ["--leaf-nodes", str(self.leaf_nodes)] if self.leaf_nodes else []

    def check(self) -> list[Verification]:
        """Check each proof. One that does not hold raises `BadProof`."""
        paths = (shipped_path(ruleset_of(game), game.steps) for game in self.positions())
        return [verify(path, RunOptions(), _MEMORY, self.sample) for path in paths]

    def account(self, checks: list[Verification]) -> list[str]:
        """The size of the proofs, their time, what was checked, and the commands."""
        moves = "CELL" if self.is_by_opening else self.moves
        position = shlex.join([self.spec, "--moves", moves] if moves else [self.spec])
        proofs = [check.proof for check in checks]
        seconds = [proof.seconds for proof in proofs]
        slowest = f", and {max(seconds):,.1f} s for the slowest" if self.is_by_opening else ""
        stored = sum(check.stored for check in checks)
        parts = sum(check.parts_checked for check in checks)
        left_out = sum(check.left_out for check in checks)
        options = " ".join([*self.leaf_option, "--out DIR"])
        return [
            f"  Found in {sum(proof.nodes for proof in proofs):,} nodes and {sum(seconds):,.1f} s"
            f"{slowest}: linkboard solve {position} {options}",
            f"  Checked now: all {stored:,} stored positions, and {parts:,} of the {left_out:,} "
            f"parts left out. For all of them: linkboard verify {position}",
        ]


UNBOUNDED = Series("andantino", leaf_nodes=64)
TOURNAMENT = Series("andantino:size=10", leaf_nodes=64, sample=1000)
TORUS = Series("torus:size=3", leaf_nodes=30_000, sample=2, is_by_opening=True)
HEX = Series("hex:size=6,swap=off", leaf_nodes=2000, sample=2, is_by_opening=True)
T5_S10 = Series("mirador:swap=off", leaf_nodes=None, sample=20, moves="e4 t5 f12 s10")
SERIES = UNBOUNDED, TOURNAMENT, HEX, TORUS, T5_S10
ATTEMPT = "span:size=5 --workers 1 --memory 6000 --seconds 7500"
ATTEMPT_REPORT = Path(catalog.__file__).with_name("span") / "attempt-size-5.json"


def result_of(check: Verification) -> str:
    """Such as `Blue wins`."""
    proof = check.proof
    return "A draw" if proof.winner is None else f"{proof.start.colors[proof.winner].title()} wins"


def _by_result(checks: list[Verification]) -> dict[str, list[str]]:
    openings = defaultdict[str, list[str]](list)
    for check in checks:
        openings[result_of(check)] += check.proof.start.steps
    return openings


def _map_of(checks: list[Verification]) -> list[str]:
    return [f"{result} after {' '.join(cells)}." for result, cells in _by_result(checks).items()]


def andantino() -> Finding:
    """With no board, and on the tournament board."""
    evidence = []
    for series, place in ((UNBOUNDED, "With no board"), (TOURNAMENT, "On the board of side 10")):
        checks = series.check()
        evidence += [f"{place}: {result_of(checks[0])}.", *series.account(checks)]
    return Finding("Who wins Andantino with perfect play?", ANSWERED, evidence)


def torus_openings() -> Finding:
    """The seams leave the board no symmetry, so each cell has a proof of its own."""
    checks = TORUS.check()
    claim = "What does each opening of the torus game come to at size 3, by the westerly rules?"
    return Finding(claim, ANSWERED, [*_map_of(checks), *TORUS.account(checks)])


def hex_openings() -> Finding:
    """This holds our solver to other people's."""
    checks = HEX.check()
    agrees = sorted(_by_result(checks)["Black wins"]) == sorted(_HEX_WINS.split())
    claim = "The published map of Hex on 6×6 has 24 winning openings."
    return Finding(claim, verdict_on(agrees), [*_map_of(checks), *HEX.account(checks)])


def span_size_5() -> Finding:
    """The run takes hours and leaves no proof, so this only reports it."""
    run = json.loads(ATTEMPT_REPORT.read_bytes())
    work = f"{run['nodes']:,} nodes and {run['seconds'] / 3600:.1f} hours of one core"
    evidence = f"Still open after {work}: linkboard solve {ATTEMPT} --out DIR"
    return Finding("Who wins Span at size 5?", UNSETTLED, [evidence])
