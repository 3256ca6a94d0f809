"""What players can do to a table. Each function gives the table after, or refuses."""

import time

from fastapi import HTTPException

from linkboard.game.game import Game, status_of
from linkboard.game.takeback import rewound, take_back
from linkboard.game.wording import describe_outcome
from linkboard.server.table import Clock, Ending, Offer, OfferKind, Table

MOVED_ON = "the game has moved on since this request was made"
# As at lichess, nobody's time runs until each player has made a turn.
_FREE_TURNS = 2


def changed(table: Table, game: Game, **fields: object) -> Table:
    """The next revision, with the game's steps, and with the clock charged up to now."""
    now, after = time.time(), table.model_copy(update=fields)
    outcome = after.outcome(game)
    mover = None if outcome else game.player_to_move
    clock = table.clock
    if clock:
        left = list(clock.left_at(now, table.mover))
        if clock.since and table.mover is not None and len(game.steps) > len(table.steps):
            left[table.mover] += clock.increment * (game.player_to_move != table.mover)
        runs = mover is not None and not after.invitation and len(game.turns) >= _FREE_TURNS
        clock = clock.model_copy(update={"left": tuple(left), "since": now if runs else None})
    status = describe_outcome(outcome) if outcome else status_of(game)
    facts = {"steps": game.steps, "mover": mover, "status": status, "clock": clock}
    return after.model_copy(update=facts | {"revision": table.revision + 1, "updated": now})


def seconds_to_flag(table: Table) -> float | None:
    """How long the mover has, if a clock is running."""
    if table.clock is None or table.clock.since is None or table.mover is None:
        return None
    return table.clock.left_at(time.time(), table.mover)[table.mover]


def with_flag(table: Table) -> Table:
    """The table, lost on time if it is."""
    if seconds_to_flag(table) != 0:
        return table
    return changed(
        table, table.game(), ending=Ending(player=int(table.mover == 0), reason="time"), offer=None
    )


def _refuse_if_over(table: Table) -> None:
    if table.mover is None:
        raise HTTPException(422, f"the game is over. {table.status}")


def play(table: Table, player: int, index: int, step: str, revision: int | None) -> Table:
    """Play a step. One that is already there changes nothing."""
    game = table.game()
    if table.steps[index : index + 1] == [step.strip().lower()]:
        if rewound(game, index).player_to_move != player:
            raise HTTPException(403, "that step was the other player's")
        return table
    if index != len(table.steps) or not (
        revision is None or table.rewound <= revision <= table.revision
    ):
        raise HTTPException(409, MOVED_ON)
    _refuse_if_over(table)
    if table.mover != player:
        raise HTTPException(403, "it is the other player's turn")
    game.play(step)
    # A draw stays on offer while its maker moves. Any other step declines what was asked.
    stays = (
        table.offer
        and (table.offer.kind, table.offer.player) == ("draw", player)
        and not game.outcome
    )
    return changed(table, game, offer=table.offer if stays else None)


def resign(table: Table, player: int) -> Table:
    """Give up."""
    _refuse_if_over(table)
    return changed(
        table, table.game(), ending=Ending(player=1 - player, reason="resignation"), offer=None
    )


def agree_draw(table: Table) -> Table:
    """End the game in a draw."""
    _refuse_if_over(table)
    return changed(table, table.game(), ending=Ending(player=None, reason="agreement"), offer=None)


def go_back(table: Table, player: int | None) -> Table:
    """Take back a player's own turn, or at one screen the last. A resignation goes first."""
    game = table.game()
    if table.ending is None:
        take_back(game, player)
    return changed(table, game, ending=None, offer=None, rewound=table.revision + 1)


def offer(table: Table, player: int, kind: OfferKind) -> Table:
    """Ask a friend to agree to something."""
    if kind != "rematch":
        _refuse_if_over(table)
    if kind == "takeback":
        take_back(table.game(), player)
    return changed(
        table, table.game(), offer=Offer(kind=kind, player=player, revision=table.revision + 1)
    )


def rematch_of(table: Table) -> Table:
    """A new game on the same board, with the seats exchanged."""
    clock, engine = table.clock, table.engine
    fresh = Table(
        spec=table.spec,
        start=table.start,
        opponent=table.opponent,
        names=table.names[::-1],
        engine=engine and engine.model_copy(update={"player": 1 - engine.player}),
        clock=clock
        and Clock(
            initial=clock.initial, increment=clock.increment, left=(clock.initial, clock.initial)
        ),
    )
    return changed(fresh, fresh.game())
