"""Going on from another device: a library's link, and any link as a QR code."""

import segno
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from linkboard.server.context import Secret, Server, Visitor, Work
from linkboard.server.library import Contents, link_for, secret_in, visitor_for
from linkboard.server.pool import BRIEF
from linkboard.server.refusals import Forbidden

router = APIRouter(prefix="/links")


class Link(BaseModel):
    """A library's link, or for a QR code a whole address."""

    link: str = Field(max_length=500)


class Destination(BaseModel):
    """The library that a link opens, beside the one that this browser has now."""

    secret: str
    is_owners: bool
    there: Contents
    here: Contents
    can_bring: bool


@router.get("/own")
def read_own_link(server: Server, secret: Secret) -> Link:
    """The link to the visitor's library."""
    return Link(link=link_for(secret, server.database.owner_key))


@router.post("/check")
def check_link(server: Server, visitor: Visitor, body: Link) -> Destination:
    """What a link would open. This changes nothing."""
    owner_key = server.database.owner_key
    secret = secret_in(body.link, owner_key)
    return Destination(
        secret=secret,
        is_owners=secret == owner_key,
        there=server.library.contents(visitor_for(secret)),
        here=server.library.contents(visitor),
        can_bring=visitor != visitor_for(owner_key),
    )


@router.post("/bring", status_code=204)
def bring_library(server: Server, visitor: Visitor, body: Link) -> None:
    """Move the visitor's library into the one that a link opens."""
    owner_key = server.database.owner_key
    if visitor == visitor_for(owner_key):
        raise Forbidden("the owner's library is never moved into another")
    server.library.hand_over(visitor, visitor_for(secret_in(body.link, owner_key)))


@router.post("/qr", response_class=Response)
async def draw_qr_code(work: Work, body: Link) -> Response:
    """Dark on white in either theme, since not every camera reads the reverse."""

    def draw() -> str:
        code = segno.make_qr(body.link.encode(errors="replace"))
        return str(code.svg_inline(omitsize=True, light="#fff"))

    return Response(await work.run(BRIEF, draw), media_type="image/svg+xml")
