"""Putting the web app together."""

import contextlib
import importlib.metadata
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path

import sqlalchemy as sa
from fastapi import FastAPI, Request, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from linkboard.core.errors import LinkboardError
from linkboard.server.context import REFUSALS, Parts
from linkboard.server.database import Database
from linkboard.server.guard import Guard, Sharing
from linkboard.server.hub import Hub
from linkboard.server.library import Library
from linkboard.server.routes import (
    analysis,
    catalog,
    games,
    lab,
    learning,
    live,
    offers,
    opponent,
    records,
    seats,
    shelf,
)
from linkboard.server.store import Store
from linkboard.server.studies import Studies
from linkboard.server.workshop import Workshop

# The Windows registry can map .js to plain text, which browsers refuse to run as a module.
mimetypes.add_type("text/javascript", ".js")

_APP_ROUTES = (catalog, seats, offers, opponent, live, analysis, records, shelf, learning, lab)


def _refusal(_request: Request, error: Exception) -> JSONResponse:
    status, detail = 422, str(error)
    if isinstance(error, sa.exc.DBAPIError):
        status, detail = 503, f"the database could not be used: {error.orig}"
    elif isinstance(error, OSError):
        status, detail = 503, f"the disk could not be used: {error.strerror}"
    elif isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        detail = f"{'.'.join(map(str, fault['loc']))[:200]}: {fault['msg']}"
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status)


async def _no_such_socket(socket: WebSocket) -> None:
    await socket.close()


def create_app(data: Path, sharing: Sharing | None = None) -> FastAPI:
    """The app, keeping its games in the folder `data`. By default it is shared with nobody."""
    database, hub, workshop, sharing = Database(data), Hub(), Workshop(), sharing or Sharing()
    studies = Studies(data.resolve() / "studies")

    @contextlib.asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with (
            contextlib.closing(database),
            contextlib.closing(workshop),
            contextlib.closing(studies),
        ):
            yield

    # The stock documentation pages load scripts from another host, so they are off.
    version = importlib.metadata.version("linkboard")
    app = FastAPI(
        title="Linkboard", version=version, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    store = Store(database, hub.publish)
    app.state.parts = Parts(sharing, database, store, Library(database), hub, workshop, studies)
    app.include_router(games.router, prefix="/api/games", tags=["games"], responses=REFUSALS)
    for routes in _APP_ROUTES:
        app.include_router(routes.router, prefix="/api/app", tags=["app"], responses=REFUSALS)
    for kind in (LinkboardError, RequestValidationError, sa.exc.DBAPIError, OSError):
        app.add_exception_handler(kind, _refusal)
    app.add_api_websocket_route("/{_:path}", _no_such_socket)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard, sharing=sharing)
    return app
