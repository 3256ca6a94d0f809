"""The games on offer, and what this server is."""

import functools

from fastapi import APIRouter, Response
from markdown_it import MarkdownIt
from pydantic import BaseModel

from linkboard import catalog
from linkboard.core.spec import GameInfo
from linkboard.engine.levels import DEFAULT_LEVEL, LEVELS
from linkboard.server.context import IsOwner, Server, Work
from linkboard.server.pool import BRIEF
from linkboard.server.samples import random_sample

router = APIRouter()
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


class About(BaseModel):
    """`labels` has each game's words for its options. `address` is the one that friends reach.

    `with_lesson` and `with_puzzles` name the games that have those.
    """

    games: list[GameInfo]
    labels: dict[str, dict[str, str]]
    with_lesson: list[str]
    with_puzzles: list[str]
    levels: list[str]
    default_level: int
    address: str | None
    is_owner: bool


@router.get("/about")
def about(server: Server, is_owner: IsOwner) -> About:
    """Every game with its options, the levels' names, and the address to share."""
    names = catalog.names()
    return About(
        games=catalog.games(),
        labels={name: catalog.labels_of(name) for name in names},
        with_lesson=[name for name in names if catalog.file_of(name, "lesson.toml")],
        with_puzzles=[name for name in names if catalog.file_of(name, "puzzles.json")],
        levels=[level.name for level in LEVELS.values()],
        default_level=DEFAULT_LEVEL,
        address=server.sharing.address,
        is_owner=is_owner,
    )


@router.get("/catalog/{name}/sample.svg", response_class=Response)
async def sample_picture(work: Work, name: str) -> Response:
    """A game in progress."""
    picture = catalog.file_of(name, "sample.svg")
    picture = picture or await work.run(BRIEF, lambda: random_sample(name))
    return Response(picture, media_type="image/svg+xml")


@functools.cache
def _html_of(page: str) -> str:
    return str(_markdown.render(page))


@router.get("/catalog/{name}/rules")
def rules(name: str) -> dict[str, str]:
    """The rules page, as HTML."""
    return {"html": _html_of(catalog.rules_page(name))}


@router.post("/catalog/{name}/engine")
def prepare_engine(server: Server, name: str) -> dict[str, bool]:
    """Start compiling the game's engine if need be, and say whether it is ready."""
    return {"ready": server.pool.warmup.is_ready(catalog.info_of(name).name)}
