"""What decided a finished torus game: in words, and as the loops that the picture draws."""

from typing import NamedTuple

from linkboard.boards.torus import N_S, NE_SW, NW_SE, Copy, Torus, Trip
from linkboard.catalog.torus.loops import shortest_loop, trip_of, westerly_loop
from linkboard.core.view import View

_EAST_WEST: Trip = (1, -1)


class Result(NamedTuple):
    """The sentences, the loop that won, and any other loops that the sentences speak of."""

    words: str
    winning_loop: list[Copy]
    other_loops: list[list[Copy]]


def goals(chicken: bool) -> dict[Trip, str]:
    """Whose loop runs in each direction."""
    if chicken:
        return {N_S: "white", NW_SE: "black", NE_SW: "black"}
    return {NW_SE: "white", NE_SW: "black"}


def _by_own_loop(board: Torus, chicken: bool, view: View, winner: str) -> Result:
    if chicken:
        kind = "an upright loop" if winner == "white" else "a slanted loop"
    else:
        slant = "north-west to south-east" if winner == "white" else "north-east to south-west"
        kind = f"a loop from {slant}"
    trips = [trip for trip, color in goals(chicken).items() if color == winner]
    loop = shortest_loop(board, set(view.cells_of(winner)), trips)
    return Result(f"{winner.title()} wins with {kind}.", loop, [])


def _by_westerly_rule(board: Torus, view: View, winner: str) -> Result:
    """The loser may have a loop that counts, one that does not, or none as yet."""
    loser = "black" if winner == "white" else "white"
    theirs = set(view.cells_of(loser))
    if rival := westerly_loop(board, theirs):
        how = "the most westerly loop that crosses no slanted seam"
    elif rival := shortest_loop(board, theirs, [N_S]):
        how = f"an upright loop, since {loser.title()}'s crosses a slanted seam"
    else:
        how = f"an upright loop, and {loser.title()} has none"
    loop = westerly_loop(board, set(view.cells_of(winner)))
    return Result(f"{winner.title()} wins with {how}.", loop, [rival] if rival else [])


def _drawn(board: Torus, view: View) -> Result:
    """A draw is fixed only once both colours have loops, and then all of them run one way."""
    sides = [set(view.cells_of(color)) for color in ("white", "black")]
    trip = trip_of(board, sides[0])
    assert trip, "if White had no loop, Black could still win with all the empty cells"
    if trip == N_S:
        why = "are upright, but cross a slanted seam"
    elif trip == _EAST_WEST:
        why = "run east to west, which wins for neither"
    else:
        why = "wind in a spiral, which wins for neither"
    loops = [shortest_loop(board, own, [trip]) for own in sides]
    return Result(f"Drawn: both colours' loops {why}.", [], loops)


def result_of(board: Torus, chicken: bool, view: View) -> Result:
    """That of a game which is over."""
    assert view.outcome
    if view.winner is None:
        result = _drawn(board, view)
    elif view.outcome.reason == "west":
        result = _by_westerly_rule(board, view, view.winner)
    else:
        result = _by_own_loop(board, chicken, view, view.winner)
    if empty := len(board.places) - len(view.stones):
        cells = "empty cell" if empty == 1 else f"{empty} empty cells"
        return result._replace(words=f"{result.words} The {cells} cannot change the result.")
    return result
