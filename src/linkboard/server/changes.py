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
from linkboard.server.table import (
    CALLED_OFF,
    Clock,
    Ending,
    News,
    Offer,
    OfferKind,
    Table,
    new_token,
)
from linkboard.server.wording import NO_RESULT

MOVED_ON = "the game has moved on since this request was made"
SEAT_IS_TAKEN = "someone has already taken that seat"
# As at lichess, nobody's time runs until each player has finished a turn.
_FREE_TURNS = 2


def _movers_of_finished_turns(game: Game) -> list[int]:
    movers = movers_of(game)
    return movers[:-1] if turn_is_open(game) else movers


def has_begun(game: Game) -> bool:
    """Whether each player has finished a turn."""
    return len(_movers_of_finished_turns(game)) >= _FREE_TURNS


def _clock_after(clock: Clock, before: Table, game: Game, now: float, *, runs: bool) -> Clock:
    """The clock once a table has come to `game`, by a step, a takeback or neither."""
    steps_gained = len(game.steps) - len(before.steps)
    if steps_gained > 0 and before.mover is not None:
        ends_turn = game.player_to_move == 1 - before.mover
        clock = clock.after_step(now, before.mover, ends_turn=ends_turn)
    elif steps_gained < 0:
        turns_kept = max(_FREE_TURNS, len(_movers_of_finished_turns(game)))
        undone_movers = _movers_of_finished_turns(before.game())[turns_kept:]
        clock = clock.taken_back(-steps_gained, undone_movers)
    if not runs:
        return clock.stopped(now, before.mover)
    if clock.since is None:
        return clock.but(since=now)
    return clock


def changed(table: Table, game: Game, **fields: object) -> Table:
    """The next revision, with these fields, the game's steps, and all that follows from them."""
    now = time.time()
    after = table.but(news=None).but(**fields)
    outcome = after.outcome(game)
    mover = None if outcome else game.player_to_move
    clock = table.clock
    if clock:
        runs = mover is not None and not after.is_waiting and has_begun(game)
        clock = _clock_after(clock, table, game, now, runs=runs)
    if after.is_called_off:
        status = NO_RESULT
    elif outcome:
        status = describe_outcome(outcome, ruleset_of(game))
    else:
        status = status_of(game)
    after = after.but(steps=game.steps, mover=mover, status=status).with_clock(clock)
    return after.but(position=after.position_of(game), revision=table.revision + 1, updated=now)


def _ended(table: Table, ending: Ending) -> Table:
    return changed(table, table.game(), ending=ending, offer=None)


def with_flag(table: Table) -> Table:
    """The game lost on time, if the mover's time is up. Otherwise the very same table."""
    if table.deadline is None or time.time() < table.deadline:
        return table
    winner = 1 if table.mover == 0 else 0
    return _ended(table, Ending(player=winner, reason="time"))


def _refuse_if_over(table: Table) -> None:
    if table.mover is None:
        raise LinkboardError(f"the game is over. {table.status}")


def _refuse_if_alone(table: Table) -> None:
    if table.is_waiting:
        raise Conflict("nobody has joined this game yet. You can cancel the invitation")


def play(table: Table, player: int, index: int, step: str, revision: int | None) -> Table:
    """Play a step. One that is already there changes nothing."""
    game = table.game()
    is_a_repeat = table.steps[index : index + 1] == [step.strip().lower()]
    if is_a_repeat:
        if rewound(game, index).player_to_move != player:
            raise Forbidden("that step was the other player's")
        return table
    has_seen_this_line = revision is None or table.rewound <= revision <= table.revision
    if index != len(table.steps) or not has_seen_this_line:
        raise Conflict(MOVED_ON)
    _refuse_if_over(table)
    if table.mover != player:
        raise Forbidden("it is the other player's turn")
    game.play(step)
    offer = table.offer
    if offer is None:
        return changed(table, game)
    # These two stay on offer while their maker moves. Any other step answers what was asked.
    if offer.kind in ("draw", "show") and offer.player == player and not game.outcome:
        return changed(table, game)
    return changed(table, game, offer=None, news=_refusal_of(offer, player))


def _unlisted(table: Table) -> Table:
    return table.but(listing=None) if table.listing == "listed" else table


def _refuse_if_barred(table: Table) -> None:
    if table.listing == "barred":
        raise Forbidden("the server's owner has taken this off the start page")


def show(table: Table) -> Table:
    """Put a table on the start page. This answers any request to do so."""
    _refuse_if_over(table)
    _refuse_if_barred(table)
    return changed(table, table.game(), listing="listed", offer=None)


def post(table: Table) -> Table:
    """Let anyone take the free seat."""
    if not table.is_waiting:
        raise Conflict(SEAT_IS_TAKEN)
    return show(table)


def hide(table: Table) -> Table:
    """Take a table off the start page. Either player may, without asking."""
    return changed(_unlisted(table), table.game())


def bar_from_lists(table: Table) -> Table:
    """Take a table off the start page for good."""
    return changed(table, table.game(), listing="barred")


def join(table: Table, name: str) -> Table:
    """Take the seat that an invitation offers."""
    invitation = table.invitation
    if invitation is None or not table.is_waiting:
        raise Conflict(SEAT_IS_TAKEN)
    if table.mover is None:
        raise Conflict("this invitation was cancelled")
    names = list(table.names)
    names[invitation.player] = name
    news = News(kind="joined", player=invitation.player)
    taken = invitation.but(is_taken=True)
    return changed(_unlisted(table), table.game(), invitation=taken, names=names, news=news)


def can_leave(table: Table, game: Game) -> bool:
    """Whether the invited player has joined, and has yet to move."""
    invitation = table.invitation
    if invitation is None or table.is_waiting or table.mover is None:
        return False
    return invitation.player not in movers_of(game)


def leave(table: Table, player: int) -> Table:
    """Give back a seat that was taken by mistake. The same invitation works again."""
    game = table.game()
    invitation = table.invitation
    if not (invitation and invitation.player == player and can_leave(table, game)):
        raise Conflict("a seat can be given back only before its first move")
    names = list(table.names)
    names[player] = ""
    tokens = list(table.tokens)
    tokens[player] = new_token()
    reopened = invitation.but(is_taken=False)
    return changed(
        _unlisted(table), game, invitation=reopened, names=names, tokens=tokens, offer=None
    )


def resign(table: Table, player: int) -> Table:
    """Give up."""
    _refuse_if_over(table)
    _refuse_if_alone(table)
    return _ended(table, Ending(player=1 - player, reason="resignation"))


def can_call_off(table: Table, game: Game) -> bool:
    """Whether two friends have sat down, and one has yet to finish a turn."""
    return table.is_running_between_friends and not table.is_waiting and not has_begun(game)


def call_off(table: Table, player: int) -> Table:
    """End a game that has not begun, with no result."""
    game = table.game()
    if not can_call_off(table, game):
        raise Conflict("a game with a friend can be called off only until both have moved")
    ending = Ending(player=None, reason=CALLED_OFF)
    news = News(kind="called off", player=player)
    return changed(table, game, ending=ending, offer=None, news=news)


def deleted_by(table: Table, player: int) -> Table:
    """Tell a player's opponent that there will be no rematch. This needs none of the rules."""
    news = News(kind="deleted", player=player)
    return table.but(offer=None, news=news, revision=table.revision + 1)


def agree_draw(table: Table) -> Table:
    """End the game in a draw."""
    _refuse_if_over(table)
    return _ended(table, Ending(player=None, reason="agreement"))


def go_back(table: Table, player: int | None) -> Table:
    """Take back a player's last turn, or with no `player` anyone's.

    If the game has ended off the board, as by a resignation, only that ending is taken back.
    """
    game = table.game()
    news = None if player is None else News(kind="took back", player=player)
    if table.ending is None:
        take_back(game, player)
    return changed(table, game, ending=None, offer=None, news=news, rewound=table.revision + 1)


def offer(table: Table, player: int, kind: OfferKind) -> Table:
    """Ask a friend to agree to something."""
    _refuse_if_alone(table)
    if kind != "rematch":
        _refuse_if_over(table)
    if kind == "show":
        _refuse_if_barred(table)
    if kind == "takeback":
        # This is tried on a copy, and refuses if there is nothing to take back.
        take_back(table.game(), player)
    made = Offer(kind=kind, player=player, revision=table.revision + 1)
    return changed(table, table.game(), offer=made)


def _refusal_of(offer: Offer, player: int) -> News:
    is_own = offer.player == player
    return News(kind="withdrew" if is_own else "declined", player=player, offer=offer.kind)


def decline(table: Table, player: int, offer: Offer) -> Table:
    """Say no to an offer, or withdraw one's own."""
    return changed(table, table.game(), offer=None, news=_refusal_of(offer, player))


def rematch_of(table: Table) -> Table:
    """A new game on the same board, with the seats exchanged."""
    clock = table.clock
    engine = table.engine
    fresh = Table(
        spec=table.spec,
        start=table.start,
        opponent=table.opponent,
        names=table.names[::-1],
        engine=engine.but(player=1 - engine.player) if engine else None,
        clock=clock.fresh() if clock else None,
    )
    return changed(fresh, fresh.game())
