"""The games on offer, and what this server is."""

from fastapi import APIRouter, Response
from markdown_it import MarkdownIt
from pydantic import BaseModel

from linkboard import catalog
from linkboard.core.spec import GameInfo
from linkboard.engine.levels import DEFAULT_LEVEL, LEVELS
from linkboard.server.context import Server

router = APIRouter()
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


class About(BaseModel):
    """`address` is the one that friends can reach, if there is one."""

    games: list[GameInfo]
    levels: list[str]
    default_level: int
    address: str | None


@router.get("/about")
def about(server: Server) -> About:
    """Every game with its options, the levels' names, and the address to share."""
    return About(
        games=catalog.games(),
        levels=[level.name for level in LEVELS.values()],
        default_level=DEFAULT_LEVEL,
        address=server.sharing.address,
    )


@router.get("/catalog/{name}/sample.svg", response_class=Response)
def sample_picture(name: str) -> Response:
    """A game in progress."""
    picture = catalog.file_of(name, "sample.svg")
    return Response(picture, 200 if picture else 404, media_type="image/svg+xml")


@router.get("/catalog/{name}/rules")
def rules(name: str) -> dict[str, str]:
    """The rules page, as HTML."""
    return {"html": _markdown.render(catalog.rules_page(name))}


@router.post("/catalog/{name}/engine")
def prepare_engine(server: Server, name: str) -> dict[str, bool]:
    """Start compiling the game's engine if need be, and say whether it is ready."""
    return {"ready": server.workshop.warmup.is_ready(catalog.info_of(name).name)}
