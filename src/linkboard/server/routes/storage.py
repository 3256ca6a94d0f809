"""What fills the server, for its owner."""

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from linkboard.server.context import Asker, IsOwner, Server
from linkboard.server.housekeeping import Group, Holding
from linkboard.server.refusals import Forbidden


def _check_owner(is_owner: IsOwner) -> None:
    if not is_owner:
        raise Forbidden("this page is for the server's owner, whose own link opens it")


router = APIRouter(prefix="/storage", dependencies=[Depends(_check_owner)])


class Storage(BaseModel):
    """What guests hold, and how many game pages are open."""

    holdings: list[Holding]
    pages: int


class Removal(Group):
    """What to delete."""

    only_unplayed: bool


@router.get("")
def read_storage(server: Server, owner: Asker) -> Storage:
    """The addresses and libraries that hold the most."""
    holdings = server.housekeeping.used_by(owner.name).holdings()
    return Storage(holdings=holdings, pages=server.hub.count)


@router.post("/remove", status_code=204)
def remove_holding(server: Server, owner: Asker, body: Removal) -> None:
    """Delete a group's games and analyses."""
    if body.kind == "guests" and not body.only_unplayed:
        raise Forbidden("games with moves are removed for one address or library at a time")
    server.housekeeping.used_by(owner.name).remove(body, body.only_unplayed)
