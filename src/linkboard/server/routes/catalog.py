"""The games on offer, and what this server is."""

import functools

from fastapi import APIRouter, Response
from markdown_it import MarkdownIt
from pydantic import BaseModel

from linkboard import catalog
from linkboard.core.spec import GameInfo
from linkboard.engine.levels import DEFAULT_LEVEL, LEVELS
from linkboard.server.context import IsOwner, Server

router = APIRouter()
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


class About(BaseModel):
    """`labels` has each game's words for its options. `address` is the one that friends reach."""

    games: list[GameInfo]
    labels: dict[str, dict[str, str]]
    levels: list[str]
    default_level: int
    address: str | None
    is_owner: bool


@router.get("/about")
def about(server: Server, is_owner: IsOwner) -> About:
    """Every game with its options, the levels' names, and the address to share."""
    return About(
        games=catalog.games(),
        labels={name: catalog.labels_of(name) for name in catalog.NAMES},
        levels=[level.name for level in LEVELS.values()],
        default_level=DEFAULT_LEVEL,
        address=server.sharing.address,
        is_owner=is_owner,
    )


@router.get("/catalog/{name}/sample.svg", response_class=Response)
def sample_picture(name: str) -> Response:
    """A game in progress."""
    picture = catalog.file_of(name, "sample.svg")
    return Response(picture, 200 if picture else 404, media_type="image/svg+xml")


@functools.cache
def _rules_of(name: str) -> str:
    return str(_markdown.render(catalog.rules_page(name)))


@router.get("/catalog/{name}/rules")
def rules(name: str) -> dict[str, str]:
    """The rules page, as HTML."""
    return {"html": _rules_of(name)}


@router.post("/catalog/{name}/engine")
def prepare_engine(server: Server, name: str) -> dict[str, bool]:
    """Start compiling the game's engine if need be, and say whether it is ready."""
    return {"ready": server.pool.warmup.is_ready(catalog.info_of(name).name)}
