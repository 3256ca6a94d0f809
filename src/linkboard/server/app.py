"""Putting the web app together."""

import contextlib
import importlib.metadata
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path

import sqlalchemy as sa
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from linkboard.core.errors import LinkboardError
from linkboard.server.guard import Guard
from linkboard.server.routes import board_routes, catalog_routes, game_routes
from linkboard.server.store import Store
from linkboard.server.tables import Tables
from linkboard.server.warmup import Warmup

# The Windows registry can map .js to plain text, which browsers refuse to run as a module.
mimetypes.add_type("text/javascript", ".js")


def _refusal(_request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, sa.exc.DBAPIError):
        return JSONResponse({"detail": f"the game could not be stored or read: {error.orig}"}, 503)
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        return JSONResponse({"detail": f"{where}: {fault['msg']}"}, 422)
    return JSONResponse({"detail": str(error)}, 422)


def create_app(data: Path, loopback_only: bool = True) -> FastAPI:
    """The app, keeping its games in the folder `data`."""
    store, warmup = Store(data), Warmup()

    @contextlib.asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with contextlib.closing(store), contextlib.closing(warmup):
            yield

    # The stock documentation pages load scripts from another host, so they are off.
    version = importlib.metadata.version("linkboard")
    app = FastAPI(
        title="Linkboard", version=version, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    tables = Tables(store)
    for router in (game_routes(tables), board_routes(tables), catalog_routes(warmup)):
        app.include_router(router)
    for kind in (LinkboardError, RequestValidationError, sa.exc.DBAPIError):
        app.add_exception_handler(kind, _refusal)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard, loopback_only=loopback_only)
    return app
