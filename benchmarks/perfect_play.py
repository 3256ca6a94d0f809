"""Whether level 6 wins Andantino as White against every defence, below its stored proof.

The checker asks for each White step, and gets that of level 6's own search for a win, with its own
budget and an empty table. Any step that is not found fails the check.
"""

import linkboard as lb
from linkboard.checker.left_out import LeftOutPart
from linkboard.checker.proof_file import read_proof
from linkboard.checker.stored import StoredPart
from linkboard.engine.endings import find_win
from linkboard.engine.levels import TOP_LEVEL, level_for
from linkboard.game.game import ruleset_of
from linkboard.game.navigation import go_to
from linkboard.native.rule_hooks import NO_STEP
from linkboard.native.structs import Array, as_array
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.solver.best_first import BestFirst
from linkboard.solver.stored import shipped_path
from linkboard.solver.table import ProofTable

game = lb.Game("andantino")
ruleset = ruleset_of(game)
table = ProofTable(1 << 19)
spent = []
search = BestFirst(ruleset, table, ruleset.evaluation.weights)
budget = level_for(TOP_LEVEL, ruleset.tuning).nodes
proof = read_proof(shipped_path(ruleset))


def adviser(codes: Array) -> int:
    go_to(game, line + ruleset.notation.names_of(codes.tolist()))
    as_array(table.entries).view("i8")[:] = 0
    tracker = BudgetTracker(Budget(nodes=budget))
    found = find_win(search, game, tracker)
    spent.append(tracker.nodes)
    return ruleset.notation.code_of(found.best) if found and found.player == 0 else NO_STEP


checker = LeftOutPart(proof.start, proof.strategies[0], 1 << 29)
for line in StoredPart(proof.start, proof.strategies[0]).check():
    go_to(game, line)
    checker.check(game, adviser)
hardest = max(spent) / budget
print(f"It found all {len(spent):,} steps. The hardest took {hardest:.1%} of its nodes.")
