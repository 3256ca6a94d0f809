"""Playing from an opening book: its scores as an analysis, with the pie rule applied to them."""

import random
from dataclasses import replace

from linkboard.book.advice import Advice, BookMove
from linkboard.engine.bidding import with_swap
from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.game.game import Game, states_of
from linkboard.game.navigation import game_after
from linkboard.native.rule_hooks import PIE_COMING, PIE_OPEN

# So that its games differ, the engine plays any step that the book puts this near to the best.
_NEARLY_AS_GOOD = 0.03


def _as_offer(move: BookMove) -> BookMove:
    """The other player will take the better side, so an offer is worth the worse one."""
    return replace(move, value=min(move.value, 1.0 - move.value))


def _ranked(advice: Advice, game: Game) -> list[BookMove]:
    """The book's steps from the best, or none if a search would know better."""
    moves = advice.moves_in(game)
    if not moves:
        return []
    if states_of(game)[0].pie != PIE_COMING:
        # Where the book has met the end of the game, a search gives the proof and its line.
        return moves if 0 < moves[0].value < 1 and not moves[0].proven else []
    offers = sorted(map(_as_offer, moves), key=lambda offer: -offer.value)
    # The book's steps within a turn are the strongest, so they do not add up to a fair offer.
    ends_turn = game_after(game, [offers[0].step]).player_to_move != game.player_to_move
    return offers if ends_turn and not game.steps else []


def book_analysis(advice: Advice, game: Game) -> Analysis | None:
    """The book's opinion of a position, if it has one."""
    moves = _ranked(advice, game)
    if not moves:
        return None
    all_positions = sum(1 + move.positions for move in moves)
    shares = {move.step: (1 + move.positions) / all_positions for move in moves}
    lines = [Line(move.line, move.value, shares[move.step]) for move in _one_of_each_kind(moves)]
    found = Analysis(
        best=moves[0].step,
        value=moves[0].value,
        proven=False,
        lines=lines[:MAX_LINES],
        nodes=0,
        shares=shares,
        from_book=True,
    )
    return with_swap(found) if states_of(game)[0].pie == PIE_OPEN else found


def _one_of_each_kind(moves: list[BookMove]) -> list[BookMove]:
    """The steps, without those that are only a mirror image of an earlier one."""
    return [move for move in moves if move.image_of is None]


def varied_step(advice: Advice, game: Game, best: str, seed: int) -> str:
    """The book's best step, or by chance another that it has looked into and finds as good."""
    if best == "swap":
        return best
    moves = _ranked(advice, game)
    least = moves[0].value - _NEARLY_AS_GOOD
    rivals = [move.step for move in moves[1:] if move.positions and move.value >= least]
    return random.Random(seed).choice([best, *rivals])
