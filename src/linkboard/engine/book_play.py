"""Playing from an opening book: its scores as an analysis, with the pie rule applied to them."""

import random
from dataclasses import replace

from linkboard.book.advice import BookMove
from linkboard.book.file import BookChoice, advice_for
from linkboard.engine.findings import MAX_LINES, Analysis, Line
from linkboard.game.game import Game, states_of, turn_is_open
from linkboard.game.navigation import game_after
from linkboard.native.rule_hooks import PIE_COMING, PIE_OPEN

# So that its games differ, the engine plays any step that the book puts this near to the best.
_NEARLY_AS_GOOD = 0.03


def _swap_after(best: BookMove) -> BookMove:
    """A swap hands the same position to the other player, who then plays its best step."""
    return replace(
        best,
        step="swap",
        value=1.0 - best.value,
        low=1.0 - best.high,
        high=1.0 - best.low,
        proven=best.proven and best.value == 1,
        line=["swap", *best.line],
    )


def is_offering(game: Game) -> bool:
    """Whether the turn that is being played may be swapped."""
    return bool(states_of(game)[0].pie == PIE_COMING)


def _worth(move: BookMove, is_offer: bool) -> float:
    """The mover's score. The other player takes the better side of an offer."""
    return min(move.value, 1.0 - move.value) if is_offer else move.value


def book_moves(game: Game, book: BookChoice = True) -> list[BookMove]:
    """The book's steps, with any swap, from the best under the game's own pie rule."""
    advice = advice_for(game, book)
    moves = advice.moves_in(game) if advice and not game.outcome else []
    if moves and states_of(game)[0].pie == PIE_OPEN:
        moves.append(_swap_after(moves[0]))
    is_offer = is_offering(game)
    return sorted(moves, key=lambda move: -_worth(move, is_offer))


def _knows_best(game: Game, best: BookMove) -> bool:
    """Whether the book's best step is to be trusted over a search."""
    if is_offering(game):
        # The book's steps within a turn are the strongest, so they do not add up to a fair offer.
        return not game.steps and not turn_is_open(game_after(game, [best.step]))
    # Where all of the book's steps lose, one that it lacks may not.
    return best.value > 0


def book_analysis(game: Game, book: BookChoice = True) -> Analysis | None:
    """The book's opinion of a position, if it has one."""
    moves = book_moves(game, book)
    if not (moves and _knows_best(game, moves[0])):
        return None
    all_positions = sum(1 + move.positions for move in moves)
    shares = {move.step: (1 + move.positions) / all_positions for move in moves}
    distinct = [move for move in moves if move.image_of is None]
    lines = [
        Line(list(move.line), _worth(move, is_offering(game)), shares[move.step], move.proven)
        for move in distinct[:MAX_LINES]
    ]
    return Analysis(
        best=moves[0].step,
        value=lines[0].value,
        proven=lines[0].proven and lines[0].value == 1,
        lines=lines,
        nodes=0,
        shares=shares,
        from_book=True,
    )


def varied_step(game: Game, book: BookChoice, seed: int) -> str:
    """The book's best step, or by chance another that it has looked into and finds as good."""
    best, *others = book_moves(game, book)
    if best.step == "swap":
        return best.step
    is_offer = is_offering(game)
    least = _worth(best, is_offer) - (0.0 if best.proven else _NEARLY_AS_GOOD)
    known = [move for move in others if move.positions or move.image_of == best.step]
    rivals = [
        move.step for move in known if move.step != "swap" and _worth(move, is_offer) >= least
    ]
    return random.Random(seed).choice([best.step, *rivals])
