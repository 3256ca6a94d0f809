"""The visitor's library."""

from fastapi import APIRouter, Query
from pydantic import BaseModel

from linkboard.server.bodies import Token
from linkboard.server.context import Server, Visitor, visitor_for
from linkboard.server.library import Shelf

router = APIRouter(prefix="/library")


class Merge(BaseModel):
    """The secret that this browser had before."""

    former: Token


@router.get("")
def read_library(server: Server, visitor: Visitor, page: int = Query(1, ge=1, le=10**6)) -> Shelf:
    """One page of games and analyses."""
    return server.library.page(visitor, page)


@router.delete("/{id}", status_code=204)
def remove(server: Server, visitor: Visitor, id: str) -> None:
    """Take a game or an analysis out of the library."""
    server.library.remove(visitor, id)


@router.post("/merge", status_code=204)
def merge(server: Server, visitor: Visitor, body: Merge) -> None:
    """Bring in the library that a browser had before it opened the owner's link."""
    server.library.hand_over(visitor_for(body.former), visitor)
