"""The games on offer, and what this server is."""

import functools

from fastapi import APIRouter, Response
from markdown_it import MarkdownIt
from pydantic import BaseModel

from linkboard import catalog
from linkboard.core.spec import GameInfo
from linkboard.engine.levels import DEFAULT_LEVEL, LEVELS
from linkboard.records.files import parse_records
from linkboard.records.web.page import sections_of
from linkboard.server.context import IsOwner, Server, Work
from linkboard.server.pool import BRIEF
from linkboard.server.refusals import NotFound
from linkboard.server.samples import random_sample

router = APIRouter()
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


class About(BaseModel):
    """What every page needs to know of the server."""

    games: list[GameInfo]
    labels: dict[str, dict[str, str]]
    """Each game's words for its options, by the game's name."""
    with_lesson: list[str]
    """The names of the games that have a lesson."""
    with_puzzles: list[str]
    """The names of the games that have puzzles."""
    with_strategy: list[str]
    """The names of the games that have a page of strategy."""
    levels: list[str]
    default_level: int
    address: str | None
    """The address at which friends reach the server, if it is shared."""
    is_owner: bool


class Article(BaseModel):
    """A game's rules, or its strategy."""

    html: str


@router.get("/about")
def about(server: Server, is_owner: IsOwner) -> About:
    """Every game with its options, the levels' names, and the address to share."""
    names = catalog.names()
    return About(
        games=catalog.games(),
        labels={name: catalog.labels_of(name) for name in names},
        with_lesson=[name for name in names if catalog.file_of(name, "lesson.toml")],
        with_puzzles=[name for name in names if catalog.file_of(name, "puzzles.json")],
        with_strategy=[name for name in names if catalog.file_of(name, "strategy.lbr")],
        levels=[level.name for level in LEVELS.values()],
        default_level=DEFAULT_LEVEL,
        address=server.sharing.address,
        is_owner=is_owner,
    )


@router.get("/catalog/{name}/sample.svg", response_class=Response)
async def sample_picture(work: Work, name: str) -> Response:
    """A game in progress."""
    picture = catalog.file_of(name, "sample.svg")
    if not picture:
        picture = await work.run(BRIEF, lambda: random_sample(name))
    return Response(picture, media_type="image/svg+xml")


@functools.cache
def _html_of(page: str) -> str:
    return str(_markdown.render(page))


@router.get("/catalog/{name}/rules")
def rules(name: str) -> Article:
    """The rules page, as HTML."""
    return Article(html=_html_of(catalog.rules_page(name)))


@functools.cache
def _sections_in(records: str) -> str:
    return sections_of(list(parse_records(records)))


@router.get("/catalog/{name}/strategy")
async def strategy(work: Work, name: str) -> Article:
    """The page of strategy, as HTML. Each record of the game's `strategy.lbr` is a section."""
    records = catalog.file_of(name, "strategy.lbr")
    if records is None:
        raise NotFound(f"{catalog.info_of(name).title} has no page of strategy")
    return Article(html=await work.run(BRIEF, lambda: _sections_in(records)))
