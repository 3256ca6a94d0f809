"""Keeping the way to a library: its cookie, its link, and any link as a QR code."""

from typing import Annotated

import segno
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, ValidationError

from linkboard.server.context import Secret, Server, Visitor, Work
from linkboard.server.keys import COOKIE_SEPARATOR, cookie_name, link_for, secret_in, visitor_for
from linkboard.server.library import Contents
from linkboard.server.pool import BRIEF
from linkboard.server.refusals import Forbidden
from linkboard.server.table import DAY

router = APIRouter(prefix="/links")

# Browsers keep no cookie for longer than this.
_COOKIE_DAYS = 400
# More links than this could take the cookie over the 4 kB that browsers allow.
_FORMER_LINKS_KEPT = 12

Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_=.-]{16,250}$")]


class Keys(BaseModel):
    """A browser's secret, and the links of the libraries that it has left."""

    secret: Key
    former: list[Key]


class Link(BaseModel):
    """A library's link, or for a QR code a whole address."""

    link: str = Field(max_length=500)


class Destination(BaseModel):
    """The library that a link opens, `there`, and the one that this browser has now, `here`.

    `can_bring` says whether this browser's library may be moved into the other.
    """

    secret: str
    is_same: bool
    is_owners: bool
    there: Contents
    here: Contents
    can_bring: bool


@router.post("/keep", status_code=204)
def keep_keys(server: Server, request: Request, response: Response, body: Keys) -> None:
    """Put the browser's keys in a cookie, which outlasts its local storage."""
    # Behind a proxy, only the browser knows whether it came by TLS.
    origin = request.headers.get("origin") or server.sharing.address or str(request.url)
    response.set_cookie(
        cookie_name(server.database.owner_key),
        COOKIE_SEPARATOR.join([body.secret, *body.former[-_FORMER_LINKS_KEPT:]]),
        max_age=_COOKIE_DAYS * DAY,
        secure=origin.startswith("https:"),
        httponly=True,
        samesite="lax",
    )


@router.post("/recover")
def recover_keys(server: Server, request: Request) -> Keys | None:
    """The keys in the cookie, if any. The cookie does nothing else, so no other site can use it."""
    cookie = request.cookies.get(cookie_name(server.database.owner_key), "")
    secret, *former = cookie.split(COOKIE_SEPARATOR)
    try:
        return Keys(secret=secret, former=former)
    except ValidationError:
        return None


@router.get("/own")
def read_own_link(server: Server, secret: Secret) -> Link:
    """The link to the visitor's library."""
    return Link(link=link_for(secret, server.database.owner_key))


@router.post("/check")
def check_link(server: Server, visitor: Visitor, body: Link) -> Destination:
    """What a link would open. This changes nothing."""
    owner_key = server.database.owner_key
    secret = secret_in(body.link, owner_key)
    there = server.library.heir_of(visitor_for(secret))
    return Destination(
        secret=secret,
        is_same=there == visitor.name,
        is_owners=there == visitor_for(owner_key),
        there=server.library.contents(there),
        here=server.library.contents(visitor.name),
        can_bring=visitor.name != visitor_for(owner_key),
    )


@router.post("/bring", status_code=204)
def bring_library(server: Server, visitor: Visitor, body: Link) -> None:
    """Move the visitor's library into the one that a link opens."""
    owner_key = server.database.owner_key
    heir = server.library.heir_of(visitor_for(secret_in(body.link, owner_key)))
    owner = visitor_for(owner_key)
    if visitor.name == owner and heir != owner:
        raise Forbidden("the owner's library is never moved into another")
    server.library.hand_over(visitor, heir)
    server.notifier.note_library(heir)


@router.post("/qr", response_class=Response)
async def draw_qr_code(work: Work, body: Link) -> Response:
    """A link as a QR code. It is dark on white in both themes, as some cameras need."""

    def draw() -> str:
        code = segno.make_qr(body.link.encode(errors="replace"))
        return str(code.svg_inline(omitsize=True, light="#fff"))

    return Response(await work.run(BRIEF, draw), media_type="image/svg+xml")
