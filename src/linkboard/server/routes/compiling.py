"""The progress of the compiles that a visitor is waiting for."""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from linkboard import catalog
from linkboard.precompile import Stage
from linkboard.server.compile_waits import Compile
from linkboard.server.context import Parts, Server

router = APIRouter(prefix="/compiling")


class CompileProgress(BaseModel):
    """`words` says what is being compiled, such as `the rules`. `share` is an estimate, 0 to 1."""

    words: str
    seconds: float
    share: float


class CompileWait(BaseModel):
    """There is no `progress` if there is nothing to wait for."""

    progress: CompileProgress | None


def _wait_for(server: Parts, awaited: Compile | None) -> CompileWait:
    if awaited is None:
        return CompileWait(progress=None)
    progress = server.pool.warmup.progress_of(awaited)
    return CompileWait(progress=CompileProgress(**progress._asdict()))


@router.get("")
def own_wait(server: Server, request: Request) -> CompileWait:
    """The compile that holds up one of this visitor's other requests."""
    return _wait_for(server, server.pool.warmup.awaited_by(request.state.client.name))


@router.post("/{name}")
def compile_engine(server: Server, name: str) -> CompileWait:
    """Have a game's rules and engine compiled before all else, and say how far that is."""
    return _wait_for(server, server.pool.warmup.ask_for(catalog.info_of(name).name, Stage.ENGINE))
