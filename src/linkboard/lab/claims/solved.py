"""The results whose proofs ship. Each proof is checked here, in full or by a sample."""

from collections import defaultdict
from dataclasses import dataclass

from linkboard.engine.stored_strategy import shipped_path
from linkboard.game.game import Game, ruleset_of
from linkboard.lab.claims.verdict import ANSWERED, Finding, played, verdict_on
from linkboard.lab.proofs.verification import Verification, verify
from linkboard.lab.runs import RunOptions

_MEMORY = 128 << 20
# From the regression tests of benzene, by the Hex group at the University of Alberta.
_HEX_WINS = "f1 b2 c2 d2 e2 f2 a3 b3 c3 d3 e3 f3 a4 b4 c4 d4 e4 f4 a5 b5 c5 d5 e5 a6"


@dataclass(frozen=True)
class Series:
    """The proofs of a first position, or else of each opening. `sample` is for each proof."""

    spec: str
    leaf_nodes: int
    sample: int | None = None
    is_by_opening: bool = False

    def positions(self) -> list[Game]:
        """Those that the proofs start from."""
        start = Game(self.spec)
        openings = [[step] for step in start.legal_moves()] if self.is_by_opening else [[]]
        return [played(self.spec, steps) for steps in openings]

    def check(self) -> list[Verification]:
        """Check each proof. One that does not hold raises `BadProof`."""
        paths = (shipped_path(ruleset_of(game), game.steps) for game in self.positions())
        return [verify(path, RunOptions(), _MEMORY, self.sample) for path in paths]

    def account(self, checks: list[Verification]) -> list[str]:
        """The size of the proofs, their time, what was checked, and the commands."""
        proofs, moves = [check.proof for check in checks], " --moves CELL" * self.is_by_opening
        seconds, stored = [proof.seconds for proof in proofs], sum(c.stored for c in checks)
        slowest = f", and {max(seconds):,.1f} s for the slowest" * self.is_by_opening
        parts, left_out = sum(c.parts_checked for c in checks), sum(c.left_out for c in checks)
        options = f"--leaf-nodes {self.leaf_nodes} --out DIR"
        return [
            f"  Found in {sum(proof.nodes for proof in proofs):,} nodes and {sum(seconds):,.1f} s"
            f"{slowest}: linkboard solve {self.spec}{moves} {options}",
            f"  Checked now: all {stored:,} stored positions, and {parts:,} of the {left_out:,} "
            f"parts left out. For all of them: linkboard verify {self.spec}{moves}",
        ]


UNBOUNDED, TOURNAMENT = Series("andantino", 64), Series("andantino:size=10", 64, 1000)
TORUS, HEX = Series("torus:size=3", 30_000, 2, True), Series("hex:size=6,swap=off", 2000, 2, True)
SERIES = UNBOUNDED, TOURNAMENT, HEX, TORUS


def _winner(check: Verification) -> str:
    proof = check.proof
    return "A draw" if proof.winner is None else f"{proof.start.colors[proof.winner].title()} wins"


def _by_result(checks: list[Verification]) -> dict[str, list[str]]:
    openings = defaultdict[str, list[str]](list)
    for check in checks:
        openings[_winner(check)] += check.proof.start.steps
    return openings


def _map_of(checks: list[Verification]) -> list[str]:
    return [f"{result} after {' '.join(cells)}." for result, cells in _by_result(checks).items()]


def andantino() -> Finding:
    """With no board, and on the tournament board."""
    evidence = []
    for series, place in ((UNBOUNDED, "With no board"), (TOURNAMENT, "On the board of side 10")):
        checks = series.check()
        evidence += [f"{place}: {_winner(checks[0])}.", *series.account(checks)]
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
