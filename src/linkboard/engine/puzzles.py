"""Judging play in a won position: whether a step keeps the win, and how best to resist."""

from linkboard.compiled import advice
from linkboard.compiled.contract import DRAWN, ONGOING, State
from linkboard.compiled.jit import entry
from linkboard.compiled.structs import Records
from linkboard.engine.budget import Account
from linkboard.engine.endings import most_stubborn
from linkboard.engine.prover import Proof, Prover
from linkboard.engine.solving import exact_steps
from linkboard.game.game import Game, ruleset_of, states_of
from linkboard.search.ordering import MAX_PLY
from linkboard.search.proof_table import FORCED, NOTHING, STOPPED


@entry
def _known_result(states: Records[State]) -> int:
    return advice.known_result(states[0])


def is_settled(game: Game, player: int) -> bool:
    """Whether a player has won, or has handed over a position that is plainly lost."""
    result = _known_result(states_of(game))
    if result == ONGOING or result >= DRAWN or game.player_to_move == player:
        return False
    return game.colors[result] == game.player_colors[player]


def depth_of_win(
    prover: Prover, game: Game, player: int, account: Account, deepest: int
) -> int | None:
    """Within how many steps a player forces a win, or None if it is not proven.

    In a game that fills its board, any win has the depth `MAX_PLY`.
    """
    if exact := exact_steps(game) if game.outcome is None else None:
        return 0 if exact[0] == player else None
    first = 1 + (game.player_to_move == player)
    for depth in range(first, deepest + 1, 2) if ruleset_of(game).tuning.deepens else [MAX_PLY]:
        answer = prover.ask(game, player, depth, account).answer
        if answer in (FORCED, STOPPED, NOTHING):
            return depth if answer == FORCED else None
    return None


def winning_step(prover: Prover, game: Game, depth: int, account: Account) -> str:
    """A step that keeps the mover's proven win."""
    if exact := exact_steps(game):
        return exact[1][0]
    return prover.ask(game, game.player_to_move or 0, depth, account).step or game.legal_moves()[0]


def resistance(prover: Prover, game: Game, depth: int, account: Account) -> str:
    """The loser's best step: the one that lasts longest, or else leaves fewest ways to win."""
    winner, fallback = int(game.player_to_move == 0), game.legal_moves()[0]
    if not ruleset_of(game).tuning.deepens:
        first = prover.ask(game, winner, depth, account).step or fallback
        return most_stubborn(prover, game, Proof(winner, first, depth), account)
    # A step that holds out for two steps less than the win needs is the longest defence.
    return prover.ask(game, winner, max(depth - 2, 1), account).step or fallback
