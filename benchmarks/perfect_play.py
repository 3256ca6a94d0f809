"""Whether level 6 wins Andantino as White against every defence, below its stored proof.

The checker asks for each White step, and gets that of a new player at level 6. If any step throws
the win away, the check fails.
"""

import linkboard as lb
from linkboard.checker.left_out import LeftOutPart
from linkboard.checker.proof_file import read_proof
from linkboard.checker.stored import StoredPart
from linkboard.engine.levels import TOP_LEVEL, level_for
from linkboard.engine.players import Effort, SearchBot
from linkboard.game.game import ruleset_of
from linkboard.game.navigation import go_to
from linkboard.native.structs import Array
from linkboard.solver.stored import shipped_path

game = lb.Game("andantino")
ruleset = ruleset_of(game)
proof = read_proof(shipped_path(ruleset))
(strategy,) = proof.strategies
nodes_spent = []


def adviser(codes: Array) -> int:
    go_to(game, line + ruleset.notation.names_of(codes.tolist()))
    player = SearchBot(Effort(level=TOP_LEVEL), seed=0)
    step = player.choose(game)
    nodes_spent.append(player.latest.nodes if player.latest else 0)
    return ruleset.notation.code_of(step)


checker = LeftOutPart(proof.start, strategy, memory=1 << 29)
for line in StoredPart(proof.start, strategy).check():
    go_to(game, line)
    checker.check(game, adviser)
hardest = max(nodes_spent) / level_for(TOP_LEVEL, ruleset.tuning).nodes
print(f"All {len(nodes_spent):,} steps keep the win. The hardest took {hardest:.1%} of its nodes.")
