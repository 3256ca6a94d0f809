"""The app's pages. They hold no data, so each is rendered once.

A page is `templates/NAME.html` together with its script, `static/NAME.js`. Templates in
`templates/shared` are only parts of pages.
"""

import jinja2
from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from linkboard.server.refusals import NotFound

router = APIRouter(include_in_schema=False)

_templates = jinja2.Environment(loader=jinja2.PackageLoader("linkboard.server"), autoescape=True)
_NAMES = [
    file.removesuffix(".html")
    for file in _templates.list_templates(extensions=["html"])
    if not file.startswith("shared/")
]
_PAGES = {name: _templates.get_template(f"{name}.html").render(page=name) for name in _NAMES}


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
