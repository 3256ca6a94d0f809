"""The bot's one address, to which the site posts signed challenges and notices of a turn."""

import base64
import logging
import re
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import Annotated, Literal, NoReturn

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from fastapi import FastAPI, HTTPException, Request, Response
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

import linkboard as lb
from linkboard.abstract_play.games import VARIANTS, can_play
from linkboard.abstract_play.site import Address, GameId

log = logging.getLogger(__name__)

_CLOCK_TOLERANCE_SECONDS = 300
_MOST_BODY_BYTES = 1 << 20
# In SSH's formats an Ed25519 key is a fixed prefix, which names its kind, and then its own bytes.
_SSH_KEY = re.compile("AAAAC3NzaC1lZDI1NTE5[A-Za-z0-9+/]{48}")
_KEY_BYTES = 32


class _Challenge(BaseModel):
    verb: Literal["challenge"]
    name: str = Field(alias="metaGame")
    variants: list[str] = []


class _Notice(BaseModel):
    """Its list of moves may be out of date, so the bot reads the game instead."""

    verb: Literal["move"]
    name: str = Field(alias="metaGame")
    id: GameId = Field(alias="gameid")


_MESSAGE: TypeAdapter[_Challenge | _Notice] = TypeAdapter(
    Annotated[_Challenge | _Notice, Field(discriminator="verb")]
)


def public_key(text: str) -> Ed25519PublicKey:
    """The key in a file as the site publishes it (RFC 4716), or on one line as OpenSSH has it."""
    keys = set(_SSH_KEY.findall("".join(text.split())))
    if len(keys) != 1:
        raise lb.LinkboardError(
            f"--public-key needs a file with one Ed25519 key in SSH's form, and it has {len(keys)}"
        )
    return Ed25519PublicKey.from_public_bytes(base64.b64decode(keys.pop())[-_KEY_BYTES:])


def _refuse(status: HTTPStatus, reason: str) -> NoReturn:
    log.warning("Refused a request: %s", reason)
    raise HTTPException(status, reason)


class Signatures:
    """Lets each request that the site has signed pass once."""

    def __init__(self, key: Ed25519PublicKey) -> None:
        self._key = key
        self._timestamps_by_nonce: dict[str, int] = {}

    def check(self, headers: Mapping[str, str], body: bytes, now: float) -> None:
        """Refuse the request unless it is signed, recent and new."""
        try:
            timestamp = headers["x-signature-timestamp"]
            nonce = headers["x-signature-nonce"]
            signature = base64.b64decode(headers["x-signature"], validate=True)
            self._key.verify(signature, f"{timestamp}.{nonce}.".encode() + body)
            signed_at = int(timestamp)
        except KeyError as header:
            _refuse(HTTPStatus.UNAUTHORIZED, f"it lacks the header {header}")
        except (InvalidSignature, ValueError):
            _refuse(HTTPStatus.UNAUTHORIZED, "its signature does not match the public key")
        if abs(now - signed_at) > _CLOCK_TOLERANCE_SECONDS:
            _refuse(HTTPStatus.UNAUTHORIZED, "its time is too far from this computer's clock")
        if nonce in self._timestamps_by_nonce:
            _refuse(HTTPStatus.UNAUTHORIZED, "its nonce has been used before")
        # An older request is refused for its time, so its nonce need not be kept.
        self._timestamps_by_nonce = {
            used: at
            for used, at in self._timestamps_by_nonce.items()
            if now - at <= _CLOCK_TOLERANCE_SECONDS
        }
        self._timestamps_by_nonce[nonce] = signed_at


async def _body_of(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BODY_BYTES:
            _refuse(HTTPStatus(413), "it is over a megabyte")
    return bytes(body)


def _answer(challenge: _Challenge) -> HTTPStatus:
    """Only 200 accepts, and 400 is the polite refusal."""
    if can_play(challenge.name, challenge.variants):
        log.info("Accepted a challenge to %r %r", challenge.name, challenge.variants)
        return HTTPStatus.OK
    log.info("Declined %r %r: it does not play that", challenge.name, challenge.variants)
    return HTTPStatus.BAD_REQUEST


def endpoint(key: Ed25519PublicKey, on_notice: Callable[[Address], None]) -> FastAPI:
    """The web application. The site waits for `on_notice`, which therefore must not think."""
    app = FastAPI(openapi_url=None)
    signatures = Signatures(key)

    @app.get("/")
    async def health() -> dict[str, bool]:
        return {"operational": True}

    @app.post("/")
    async def receive(request: Request) -> Response:
        body = await _body_of(request)
        signatures.check(request.headers, body, time.time())
        try:
            message = _MESSAGE.validate_json(body)
        except ValidationError:
            _refuse(HTTPStatus.BAD_REQUEST, "it is neither a challenge nor a notice of a turn")
        if isinstance(message, _Challenge):
            return Response(status_code=_answer(message))
        if message.name in VARIANTS:
            on_notice(Address(message.name, message.id))
        else:
            log.info("Ignored a notice about %r: it does not play that", message.name)
        return Response(status_code=HTTPStatus.ACCEPTED)

    return app
