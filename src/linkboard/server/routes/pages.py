"""The app's pages and icons. Only the game's page holds any data, for the previews of its links.

A page is `templates/NAME.html` together with its script, `static/NAME.js`. Templates in
`templates/shared` are only parts of pages.
"""

import functools
from importlib import resources
from typing import Literal

import jinja2
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from linkboard.core.errors import LinkboardError
from linkboard.draw import svg
from linkboard.server import previews
from linkboard.server.context import Server
from linkboard.server.refusals import NotFound
from linkboard.server.static_files import LASTING_FOLDER

router = APIRouter(include_in_schema=False)

_templates = jinja2.Environment(loader=jinja2.PackageLoader("linkboard.server"), autoescape=True)
_templates.globals["static"] = LASTING_FOLDER
_NAMES = [
    file.removesuffix(".html")
    for file in _templates.list_templates(extensions=["html"])
    if not file.startswith("shared/")
]
_PAGES = {name: _templates.get_template(f"{name}.html").render(page=name) for name in _NAMES}
_METHODS = ["GET", "HEAD"]


def refusal_page(request: Request, status: int, cause: str) -> HTMLResponse:
    """What someone sees who has opened a wrong address in their browser."""
    # Links are relative, because a proxy may serve the app under a path of its own.
    root = "../" * (request.url.path.count("/") - 1)
    template = _templates.get_template("shared/refusal.html")
    return HTMLResponse(template.render(root=root, status=status, cause=cause), status)


@router.api_route("/", methods=_METHODS)
async def start_page() -> HTMLResponse:
    """The games on offer."""
    return HTMLResponse(_PAGES["index"])


@router.api_route("/play.html", methods=_METHODS)
def game_page(server: Server, request: Request, game: str = "") -> HTMLResponse:
    """A game's page. If the game cannot be opened, the page's script says why."""
    try:
        table = server.store.as_stored(game)
    except (NotFound, LinkboardError):
        return HTMLResponse(_PAGES["play"])
    root = server.sharing.address or request.base_url
    html = _templates.get_template("play.html").render(
        page="play",
        preview=previews.preview_of(table),
        picture=f"{root}api/app/games/{table.id}/preview.png?revision={table.revision}",
        width=previews.WIDTH,
        height=previews.HEIGHT,
    )
    return HTMLResponse(html)


@router.api_route("/{name}.html", methods=_METHODS)
async def page(name: str) -> HTMLResponse:
    """Any other page."""
    if name not in _PAGES:
        raise NotFound("there is no such page")
    return HTMLResponse(_PAGES[name])


@functools.cache
def _icon_of(pixels: str) -> bytes:
    """The icon with a margin, since a phone may cut it to a circle."""
    icon = resources.files("linkboard.server").joinpath("static/icon.svg").read_text("utf-8")
    frame = f'width="{pixels}" height="{pixels}" viewBox="-10 -10 52 52"'
    return svg.as_png(icon.replace('viewBox="0 0 32 32"', frame))


@router.get("/icon-{pixels}.png")
def icon(pixels: Literal["180", "192", "512"]) -> Response:
    """The icon for a home screen, or for a notification."""
    return Response(_icon_of(pixels), media_type="image/png")
