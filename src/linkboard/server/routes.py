"""The HTTP API. Routes under `/api/app` serve the app's own pages, and may change with them."""

from importlib import resources
from typing import Any

from fastapi import APIRouter, Response
from markdown_it import MarkdownIt

from linkboard import catalog
from linkboard.core.spec import GameInfo
from linkboard.engine.levels import DEFAULT_LEVEL, LEVELS
from linkboard.records.lbr_writer import write_lbr
from linkboard.records.record import record_of
from linkboard.server.present import page_of, state_of
from linkboard.server.schemas import GameState, NewGame, NewStep, Page, Refusal, Request, Seats
from linkboard.server.tables import Tables, replay
from linkboard.server.warmup import Warmup

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        403: "The token is not the mover's",
        404: "No such game",
        409: "The index or the revision is stale",
        422: "An illegal step, a bad spec or a malformed body",
    }.items()
}


def game_routes(tables: Tables) -> APIRouter:
    """The routes that other programs can rely on."""
    router = APIRouter(prefix="/api/games", tags=["games"], responses=_REFUSALS)

    @router.post("")
    def create_game(request: NewGame) -> Seats:
        """Start a game, and get both seats' tokens."""
        stored = tables.create(request)
        return Seats(id=stored.id, tokens=stored.tokens)

    @router.get("/{id}")
    def read_game(id: str) -> GameState:
        """A game's spec and steps. No token is needed, and none is shown."""
        stored = tables.find(id)
        return state_of(stored, replay(stored))

    @router.post("/{id}/steps")
    def play_step(id: str, request: NewStep) -> GameState:
        """Play a step. The answer comes once it is on disk, and a repeat changes nothing."""
        stored = tables.step(id, request)
        return state_of(stored, replay(stored))

    return router


def board_routes(tables: Tables) -> APIRouter:
    """What the board page adds to those."""
    router = APIRouter(prefix="/api/app/games", tags=["app"], responses=_REFUSALS)

    @router.get("/{id}")
    def read_page(id: str) -> Page:
        """A game with its picture."""
        stored = tables.find(id)
        return page_of(stored, replay(stored))

    @router.post("/{id}/undo", status_code=204)
    def undo(id: str, request: Request) -> None:
        """Take back a move."""
        tables.undo(id, request)

    @router.post("/{id}/engine", status_code=204)
    def engine_step(id: str, request: Request) -> None:
        """Have the engine take its next step."""
        tables.engine_step(id, request)

    @router.get("/{id}/record", response_class=Response)
    def download_record(id: str) -> Response:
        """The game as an .lbr file."""
        stored = tables.find(id)
        headers = {"Content-Disposition": f'attachment; filename="linkboard-{stored.id}.lbr"'}
        return Response(write_lbr(record_of(replay(stored))), 200, headers, "text/plain")

    return router


def catalog_routes(warmup: Warmup) -> APIRouter:
    """The games on offer."""
    router = APIRouter(prefix="/api/app", tags=["app"], responses=_REFUSALS)
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")

    @router.get("/catalog")
    def list_games() -> list[GameInfo]:
        """Every game, with its options."""
        return catalog.games()

    @router.get("/levels")
    def list_levels() -> dict[str, int | list[str]]:
        """The levels' names, from level 1."""
        return {"names": [level.name for level in LEVELS.values()], "default": DEFAULT_LEVEL}

    @router.get("/catalog/{name}/sample.svg", response_class=Response)
    def sample_picture(name: str) -> Response:
        """A game in progress."""
        picture = resources.files(f"{catalog.__name__}.{catalog.info_of(name).name}") / "sample.svg"
        if not picture.is_file():
            return Response(status_code=404)
        return Response(picture.read_bytes(), media_type="image/svg+xml")

    @router.get("/catalog/{name}/rules")
    def rules(name: str) -> dict[str, str]:
        """The rules page, as HTML."""
        return {"html": markdown.render(catalog.rules_page(name))}

    @router.post("/catalog/{name}/engine")
    def prepare_engine(name: str) -> dict[str, bool]:
        """Start compiling the game's engine if need be, and say whether it is ready."""
        return {"ready": warmup.is_ready(catalog.info_of(name).name)}

    return router
