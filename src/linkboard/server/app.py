"""Putting the web app together."""

import contextlib
import importlib.metadata
from collections.abc import AsyncIterator
from pathlib import Path

import sqlalchemy as sa
from fastapi import FastAPI, Request, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from linkboard.core.errors import LinkboardError, OptionConflict, UnnamedGame
from linkboard.server.context import REFUSALS, Parts
from linkboard.server.crowds import MAX_CONNECTIONS, Connections
from linkboard.server.database import Database
from linkboard.server.guard import Guard, Sharing, wants_a_page
from linkboard.server.housekeeping import Housekeeping
from linkboard.server.hub import MAX_PAGES, Hub
from linkboard.server.library import Library
from linkboard.server.lobby import Lobby
from linkboard.server.notifier import Notifier
from linkboard.server.pool import Pool
from linkboard.server.push import Push
from linkboard.server.reception import Reception
from linkboard.server.refusals import Refusal
from linkboard.server.routes import (
    analysis,
    catalog,
    coaching,
    compiling,
    games,
    lab,
    labyrinth,
    learning,
    library,
    links,
    live,
    lobby,
    offers,
    opponent,
    pages,
    pictures,
    push,
    records,
    seats,
    storage,
)
from linkboard.server.static_files import LASTING_FOLDER, LastingFiles, WholeFiles
from linkboard.server.store import Store
from linkboard.server.studies import Studies
from linkboard.server.table import Table
from linkboard.server.timekeeper import Timekeeper
from linkboard.server.wording import describe_fault

# The routes under /api/app. A new module of routes is added here.
_APP_ROUTES = (
    catalog,
    compiling,
    seats,
    offers,
    opponent,
    live,
    lobby,
    pictures,
    push,
    analysis,
    coaching,
    records,
    library,
    links,
    learning,
    lab,
    labyrinth,
    storage,
)
_REFUSED = (
    Refusal,
    HTTPException,
    LinkboardError,
    RequestValidationError,
    sa.exc.DBAPIError,
    OSError,
)
_LONGEST_FIELD_NAME = 200


def _status_and_cause(error: Exception, *, is_for_a_player: bool) -> tuple[int, str]:
    """A player is told the cause in plain words. A program is told which field was wrong."""
    match error:
        case Refusal():
            return error.status, str(error)
        case HTTPException():
            return error.status_code, error.detail
        case sa.exc.DBAPIError():
            return 503, f"the database could not be used: {error.orig}"
        case OSError():
            return 503, f"the disk could not be used: {error.strerror}"
        case RequestValidationError() if is_for_a_player:
            return 422, describe_fault(error.errors()[0])
        case RequestValidationError():
            fault = error.errors()[0]
            field = ".".join(map(str, fault["loc"]))
            return 422, f"{field[:_LONGEST_FIELD_NAME]}: {fault['msg']}"
        case OptionConflict() if is_for_a_player:
            return 422, error.plain
    return 422, str(error)


def _refusal(request: Request, error: Exception) -> Response:
    # The app sends its steps by the public route, but only the app names a visitor.
    is_for_a_player = request.url.path.startswith("/api/app") or "x-visitor" in request.headers
    status, cause = _status_and_cause(error, is_for_a_player=is_for_a_player)
    # The cause may quote half of a surrogate pair, which cannot be sent as UTF-8.
    cause = cause.encode(errors="replace").decode()
    if wants_a_page(request.headers) or not request.url.path.startswith("/api/"):
        return pages.refusal_page(request, status, cause)
    body = records.RecordRefusal(detail=cause, needs_game=isinstance(error, UnnamedGame))
    headers = error.headers if isinstance(error, HTTPException) else None
    return JSONResponse(body.model_dump(exclude_defaults=True), status, headers)


async def _no_such_socket(socket: WebSocket) -> None:
    await socket.close()


def add_api_routes(app: FastAPI) -> None:
    """Add every route under /api. This starts nothing, so it is enough to get their schema."""
    app.include_router(games.router, prefix="/api/games", tags=["games"], responses=REFUSALS)
    for routes in _APP_ROUTES:
        app.include_router(routes.router, prefix="/api/app", tags=["app"], responses=REFUSALS)


def create_app(
    data: Path, sharing: Sharing | None = None, most_connections: int = MAX_CONNECTIONS
) -> FastAPI:
    """The app, keeping its games in the folder `data`. By default it is shared with nobody."""
    sharing = sharing or Sharing()
    database = Database(data)
    pool = Pool()
    connections = Connections(most_connections)
    # Open pages must leave connections for the requests that they make.
    hub = Hub(min(MAX_PAGES, most_connections * 3 // 4))
    housekeeping = Housekeeping(database, hub)
    browsers = Push(database, sharing.address)
    notifier = Notifier(database, hub, browsers)

    def announce(table: Table) -> None:
        hub.publish(table)
        notifier.note(table)

    store = Store(database, announce)
    studies = Studies(data.resolve() / "studies")

    @contextlib.asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with (
            contextlib.closing(database),
            contextlib.closing(Timekeeper(database, store, housekeeping)),
            contextlib.closing(notifier.start()),
            contextlib.closing(pool),
            contextlib.closing(studies),
        ):
            yield

    version = importlib.metadata.version("linkboard")
    # The stock documentation pages load scripts from another host, so they are off.
    app = FastAPI(
        title="Linkboard", version=version, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.state.parts = Parts(
        sharing=sharing,
        database=database,
        store=store,
        library=Library(database),
        lobby=Lobby(database),
        push=browsers,
        notifier=notifier,
        hub=hub,
        pool=pool,
        studies=studies,
        housekeeping=housekeeping,
        connections=connections,
    )
    add_api_routes(app)
    for kind in _REFUSED:
        app.add_exception_handler(kind, _refusal)
    app.include_router(pages.router)
    app.add_api_websocket_route("/{_:path}", _no_such_socket)
    app.mount(f"/{LASTING_FOLDER}", LastingFiles())
    # The manifest and the service worker must keep their addresses from one version to the next.
    app.mount("/", WholeFiles())
    app.add_middleware(
        Reception, sharing=sharing, owner_key=database.owner_key, connections=connections
    )
    app.add_middleware(Guard, sharing=sharing)
    return app
