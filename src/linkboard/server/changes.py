"""What players can do to a table. Each function gives the table after, or refuses."""

import time

from linkboard.core.errors import LinkboardError
from linkboard.game.game import (
    Game,
    describe_outcome,
    movers_of,
    ruleset_of,
    status_of,
    turn_is_open,
)
from linkboard.game.navigation import rewound, take_back
from linkboard.server.refusals import Conflict, Forbidden
from linkboard.server.table import Clock, Ending, News, Offer, OfferKind, Table, new_token

MOVED_ON = "the game has moved on since this request was made"
# As at lichess, nobody's time runs until each player has finished a turn.
_FREE_TURNS = 2


def _finished_turns(game: Game) -> list[int]:
    """Who made each."""
    return movers_of(game)[: -1 if turn_is_open(game) else None]


def _clock_after(clock: Clock, table: Table, game: Game, runs: bool, now: float) -> Clock:
    gained = len(game.steps) - len(table.steps)
    if gained > 0 and table.mover is not None:
        clock = clock.after_step(now, table.mover, game.player_to_move == 1 - table.mover)
    elif gained < 0:
        kept = max(_FREE_TURNS, len(_finished_turns(game)))
        clock = clock.taken_back(-gained, _finished_turns(table.game())[kept:])
    if not runs:
        return clock.stopped(now, table.mover)
    return clock if clock.since is not None else clock.but(since=now)


def changed(table: Table, game: Game, **fields: object) -> Table:
    """The next revision, with the game's steps and all that follows from them."""
    now, after = time.time(), table.but(**{"news": None} | fields)
    outcome = after.outcome(game)
    mover, clock = None if outcome else game.player_to_move, table.clock
    if clock:
        has_begun = not after.is_waiting and len(_finished_turns(game)) >= _FREE_TURNS
        clock = _clock_after(clock, table, game, has_begun and mover is not None, now)
    status = describe_outcome(outcome, ruleset_of(game)) if outcome else status_of(game)
    after = after.but(steps=game.steps, mover=mover, status=status).with_clock(clock)
    return after.but(position=after.position_of(game), revision=table.revision + 1, updated=now)


def with_flag(table: Table) -> Table:
    """The table, lost on time if it is."""
    if table.deadline is None or time.time() < table.deadline:
        return table
    return changed(
        table, table.game(), ending=Ending(player=int(table.mover == 0), reason="time"), offer=None
    )


def _refuse_if_over(table: Table) -> None:
    if table.mover is None:
        raise LinkboardError(f"the game is over. {table.status}")


def _refuse_if_alone(table: Table) -> None:
    if table.is_waiting:
        raise Conflict("nobody has joined this game yet. You can cancel the invitation")


def play(table: Table, player: int, index: int, step: str, revision: int | None) -> Table:
    """Play a step. One that is already there changes nothing."""
    game, offer = table.game(), table.offer
    if table.steps[index : index + 1] == [step.strip().lower()]:
        if rewound(game, index).player_to_move != player:
            raise Forbidden("that step was the other player's")
        return table
    if index != len(table.steps) or not (
        revision is None or table.rewound <= revision <= table.revision
    ):
        raise Conflict(MOVED_ON)
    _refuse_if_over(table)
    if table.mover != player:
        raise Forbidden("it is the other player's turn")
    game.play(step)
    # A draw stays on offer while its maker moves. Any other step answers what was asked.
    if offer is None or ((offer.kind, offer.player) == ("draw", player) and not game.outcome):
        return changed(table, game)
    return changed(table, game, offer=None, news=_refusal_of(offer, player))


def join(table: Table, name: str) -> Table:
    """Take the seat that an invitation offers."""
    invitation = table.invitation
    if invitation is None or not table.is_waiting:
        raise Conflict("someone has already taken that seat")
    if table.mover is None:
        raise Conflict("this invitation was cancelled")
    names = [name if at == invitation.player else own for at, own in enumerate(table.names)]
    news = News(kind="joined", player=invitation.player)
    return changed(
        table, table.game(), invitation=invitation.but(is_taken=True), names=names, news=news
    )


def can_leave(table: Table, game: Game) -> bool:
    """Whether the invited player has joined, and has yet to move."""
    invitation = table.invitation
    if invitation is None or table.is_waiting or table.mover is None:
        return False
    return invitation.player not in movers_of(game)


def leave(table: Table, player: int) -> Table:
    """Give back a seat that was taken by mistake. The same invitation works again."""
    game, invitation = table.game(), table.invitation
    if not (invitation and invitation.player == player and can_leave(table, game)):
        raise Conflict("a seat can be given back only before its first move")
    names, tokens = list(table.names), list(table.tokens)
    names[player], tokens[player] = "", new_token()
    reopened = invitation.but(is_taken=False)
    return changed(table, game, invitation=reopened, names=names, tokens=tokens, offer=None)


def resign(table: Table, player: int) -> Table:
    """Give up."""
    _refuse_if_over(table)
    _refuse_if_alone(table)
    return changed(
        table, table.game(), ending=Ending(player=1 - player, reason="resignation"), offer=None
    )


def agree_draw(table: Table) -> Table:
    """End the game in a draw."""
    _refuse_if_over(table)
    return changed(table, table.game(), ending=Ending(player=None, reason="agreement"), offer=None)


def go_back(table: Table, player: int | None) -> Table:
    """Take back a player's own turn, or at one screen the last. A resignation goes first."""
    game, news = table.game(), None if player is None else News(kind="took back", player=player)
    if table.ending is None:
        take_back(game, player)
    return changed(table, game, ending=None, offer=None, news=news, rewound=table.revision + 1)


def offer(table: Table, player: int, kind: OfferKind) -> Table:
    """Ask a friend to agree to something."""
    _refuse_if_alone(table)
    if kind != "rematch":
        _refuse_if_over(table)
    if kind == "takeback":
        take_back(table.game(), player)
    return changed(
        table, table.game(), offer=Offer(kind=kind, player=player, revision=table.revision + 1)
    )


def _refusal_of(offer: Offer, player: int) -> News:
    is_own = offer.player == player
    return News(kind="withdrew" if is_own else "declined", player=player, offer=offer.kind)


def decline(table: Table, player: int, offer: Offer) -> Table:
    """Say no to an offer, or withdraw one's own."""
    return changed(table, table.game(), offer=None, news=_refusal_of(offer, player))


def rematch_of(table: Table) -> Table:
    """A new game on the same board, with the seats exchanged."""
    clock, engine = table.clock, table.engine
    fresh = Table(
        spec=table.spec,
        start=table.start,
        opponent=table.opponent,
        names=table.names[::-1],
        engine=engine and engine.but(player=1 - engine.player),
        clock=clock and clock.fresh(),
    )
    return changed(fresh, fresh.game())
