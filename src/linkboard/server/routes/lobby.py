"""The start page's lists, and the owner's say in them."""

import time

from fastapi import APIRouter
from pydantic import BaseModel

from linkboard.catalog import ruleset_for
from linkboard.catalog.descriptions import describe_options
from linkboard.server import changes
from linkboard.server.context import IsOwner, Parts, Server, Visitor, Work
from linkboard.server.library import Seated
from linkboard.server.pool import BRIEF
from linkboard.server.refusals import Forbidden
from linkboard.server.table import Table
from linkboard.server.wording import ASKS, describe_clock, describe_time_left, title_of

router = APIRouter(prefix="/lobby")


class Notice(BaseModel):
    """A line about a table. Its `revision` tells when its picture has changed."""

    id: str
    revision: int
    game: str
    who: str
    facts: list[str]


class Waiting(Notice):
    """A table that waits for the visitor. `who` is their opponent."""

    is_with_friend: bool


class Post(Notice):
    """An invitation for anyone. `who` is its host."""

    is_own: bool


class Lists(BaseModel):
    """All that the start page lists. A server that is not shared has only `waiting`."""

    waiting: list[Waiting]
    posts: list[Post] = []
    shown: list[Notice] = []


def _notice(table: Table, who: str, *facts: str) -> Notice:
    return Notice(
        id=table.id,
        revision=table.revision,
        game=title_of(table.spec),
        who=who,
        facts=[fact for fact in facts if fact],
    )


def _waiting(seated: Seated) -> Waiting:
    table, (player,) = seated
    is_own_turn = table.mover == player
    offer = table.offer_to(player)
    time_left = ""
    if is_own_turn and table.deadline:
        time_left = describe_time_left(table.deadline - time.time())
    elif is_own_turn and table.clock:
        time_left = "The clock has not started"
    notice = _notice(
        table,
        table.shown_names[1 - player],
        "Your turn" if is_own_turn else "",
        ASKS[offer.kind].capitalize() if offer else "",
        time_left,
    )
    return Waiting(**dict(notice), is_with_friend=table.opponent == "friend")


def _post(server: Parts, table: Table, *, is_own: bool) -> Post:
    assert table.invitation
    host = 1 - table.invitation.player
    notice = _notice(
        table,
        table.names[host] or "Someone",
        describe_clock(table.clock),
        *describe_options(ruleset_for(table.spec)),
        "Here now" if server.hub.present(table.id)[host] else "",
    )
    return Post(**dict(notice), is_own=is_own)


def _shown(table: Table) -> Notice:
    return _notice(table, " – ".join(table.shown_names), describe_clock(table.clock), table.status)


def _lists(server: Parts, visitor: str, with_public: bool) -> Lists:
    lists = Lists(waiting=list(map(_waiting, server.lobby.waiting_for(visitor))))
    if with_public and server.sharing.address:
        posts = server.lobby.posts()
        own = server.lobby.seated_at(visitor, posts)
        lists.posts = [_post(server, table, is_own=table.id in own) for table in posts]
        lists.shown = list(map(_shown, server.lobby.shown()))
    return lists


@router.get("")
async def read_lists(
    server: Server, work: Work, visitor: Visitor, with_public: bool = True
) -> Lists:
    """What waits for the visitor, the invitations for anyone, and the games on show."""
    return await work.run(BRIEF, lambda: _lists(server, visitor.name, with_public))


@router.delete("/{id}", status_code=204)
def remove_listing(server: Server, is_owner: IsOwner, id: str) -> None:
    """Take a post or a game off the start page for good. Its players keep it."""
    if not is_owner:
        raise Forbidden("only the server's owner removes what others have posted")
    server.store.change(id, changes.bar_from_lists)
