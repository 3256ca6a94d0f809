"""What decided a finished torus game: in words, and as the loops that the picture draws."""

from typing import NamedTuple

from linkboard.boards.torus import E_W, N_S, NE_SW, NW_SE, Copy, Torus, Trip
from linkboard.catalog.torus.loops import shortest_loop, trip_of, westerly_loop
from linkboard.core.view import View


class Result(NamedTuple):
    """The sentences, the loop that won, and any other loops that the sentences speak of."""

    words: str
    winning_loop: list[Copy]
    other_loops: list[list[Copy]]


_KINDS = {
    NW_SE: "a loop from north-west to south-east",
    NE_SW: "a loop from north-east to south-west",
    E_W: "a loop from east to west",
}


def owners_of_directions(rules: str) -> dict[Trip, str]:
    """The colour that wins outright with a loop in each direction, spirals aside."""
    if rules == "chicken":
        return {N_S: "white", NW_SE: "black", NE_SW: "black"}
    if rules == "decisive":
        return {NW_SE: "white", NE_SW: "black", E_W: "black"}
    return {NW_SE: "white", NE_SW: "black"}


def _won_by_own_loop(board: Torus, view: View, winner: str, rules: str) -> Result | None:
    """The win by a direction that the winner owns outright, if it has such a loop."""
    trips = [trip for trip, color in owners_of_directions(rules).items() if color == winner]
    loop = shortest_loop(board, set(view.cells_of(winner)), trips)
    if not loop:
        return None
    if rules == "chicken":
        kind = "an upright loop" if winner == "white" else "a slanted loop"
    else:
        _cell, trip = loop[-1]
        kind = _KINDS[trip]
    return Result(f"{winner.title()} wins with {kind}.", winning_loop=loop, other_loops=[])


def _won_by_decisive_rule(board: Torus, view: View, winner: str) -> Result:
    """White has an upright loop that counts, or else Black has left White no room for one."""
    white = set(view.cells_of("white"))
    if winner == "white":
        words = "White wins with an upright loop that crosses no slanted seam."
        return Result(words, winning_loop=westerly_loop(board, white), other_loops=[])
    black = set(view.cells_of("black"))
    trip = trip_of(board, black)
    assert trip, "if Black had no loop, White could still win with all the empty cells"
    if trip == N_S:
        how = "an upright loop, since any of White's must cross a slanted seam"
    else:
        how = "a spiral loop, which shuts out White's"
    rival = shortest_loop(board, white, [trip])
    return Result(
        f"Black wins with {how}.",
        winning_loop=shortest_loop(board, black, [trip]),
        other_loops=[rival] if rival else [],
    )


def _won_by_westerly_rule(board: Torus, view: View, winner: str) -> Result:
    """The loser may have an upright loop that counts, one that does not count, or none as yet."""
    loser = "black" if winner == "white" else "white"
    losers_cells = set(view.cells_of(loser))
    if rival := westerly_loop(board, losers_cells):
        how = "the most westerly loop that crosses no slanted seam"
    elif rival := shortest_loop(board, losers_cells, [N_S]):
        how = f"an upright loop, since {loser.title()}'s crosses a slanted seam"
    else:
        how = f"an upright loop, and {loser.title()} has none"
    return Result(
        f"{winner.title()} wins with {how}.",
        winning_loop=westerly_loop(board, set(view.cells_of(winner))),
        other_loops=[rival] if rival else [],
    )


def _drawn(board: Torus, view: View) -> Result:
    """A draw is fixed only once both colours have loops, and then all of them run one way."""
    white = set(view.cells_of("white"))
    black = set(view.cells_of("black"))
    trip = trip_of(board, white)
    assert trip, "if White had no loop, Black could still win with all the empty cells"
    if trip == N_S:
        why = "are upright, but cross a slanted seam"
    elif trip == E_W:
        why = "run east to west, which wins for neither"
    else:
        why = "wind in a spiral, which wins for neither"
    loops = [shortest_loop(board, cells, [trip]) for cells in (white, black)]
    return Result(f"Drawn: both colours' loops {why}.", winning_loop=[], other_loops=loops)


def result_of(board: Torus, view: View, rules: str) -> Result:
    """The result of a game that is over."""
    assert view.outcome
    if view.winner is None:
        result = _drawn(board, view)
    elif view.outcome.reason == "west":
        result = _won_by_westerly_rule(board, view, view.winner)
    else:
        outright = _won_by_own_loop(board, view, view.winner, rules)
        result = outright or _won_by_decisive_rule(board, view, view.winner)
    empty_count = len(board.places) - len(view.stones)
    if empty_count == 0:
        return result
    cells = "empty cell" if empty_count == 1 else f"{empty_count} empty cells"
    return result._replace(words=f"{result.words} The {cells} cannot change the result.")
