"""A browser asks for notifications, or asks to have no more."""

from fastapi import APIRouter

from linkboard.server.context import Server, Visitor
from linkboard.server.push import Endpoint, Subscription

router = APIRouter(prefix="/push")


@router.get("/key")
def read_key(server: Server) -> list[int]:
    """The bytes of the server's public key."""
    return server.push.public_key


@router.post("/subscribe", status_code=204)
def subscribe(server: Server, visitor: Visitor, body: Subscription) -> None:
    """Have this browser told when one of the visitor's games waits for them."""
    # Every page repeats its browser's subscription.
    if server.push.subscribe(visitor, body):
        server.notifier.note_library(visitor.name)


@router.post("/unsubscribe", status_code=204)
def unsubscribe(server: Server, body: Endpoint) -> None:
    """Have this browser told nothing more."""
    server.push.unsubscribe(body.endpoint)
