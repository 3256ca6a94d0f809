"""The app's pages. They hold no data, so each is put together once."""

import jinja2
from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from linkboard.server.refusals import NotFound

router = APIRouter(include_in_schema=False)

_templates = jinja2.Environment(loader=jinja2.PackageLoader("linkboard.server"), autoescape=True)
_PAGES = {
    name: _templates.get_template(f"{name}.html").render(page=name)
    for name in ("index", "play", "analysis", "library", "lab", "labyrinth", "storage")
} | {
    name: _templates.get_template("exercise.html").render(page=name)
    for name in ("learn", "puzzles")
}


@router.api_route("/", methods=["GET", "HEAD"])
async def start_page() -> HTMLResponse:
    """The games on offer."""
    return HTMLResponse(_PAGES["index"])


@router.api_route("/{name}.html", methods=["GET", "HEAD"])
async def page(name: str) -> HTMLResponse:
    """Any page."""
    if name not in _PAGES:
        raise NotFound("there is no such page")
    return HTMLResponse(_PAGES[name])
