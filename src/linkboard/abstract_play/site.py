"""The bot's requests to the site, and the parts of the answers that it uses."""

import contextlib
import ipaddress
import re
import time
from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar
from urllib.parse import urlsplit

import requests
from pydantic import BaseModel, Field, Json, TypeAdapter, ValidationError

import linkboard as lb

_TIMEOUT_SECONDS = 30
_TOKEN_MARGIN_SECONDS = 60
_LONGEST_MESSAGE = 200
# A refusal of a token may quote the secret, so only OAuth's own word for its cause is repeated.
_OAUTH_ERROR = re.compile("invalid_(?:client|grant|request|scope)|unauthorized_client")

T = TypeVar("T")
GameId: TypeAlias = Annotated[str, Field(pattern="^[A-Za-z0-9_-]{1,100}$")]
"""The site's ids are UUIDs. They become names of files, so they may hold no dot or slash."""


class SiteError(Exception):
    """A request that the site refused, or that brought no usable answer."""


class Address(NamedTuple):
    """What the site needs to find a game: its kind, such as `hex`, and its id."""

    name: str
    id: str

    def __str__(self) -> str:
        return f"{self.name}.{self.id}"


class Player(BaseModel):
    id: str
    name: str | None = None


class Seating(BaseModel):
    """Who plays a game. Seat 0 has the first colour, and a swap exchanges the players' seats."""

    id: GameId
    players: list[Player]
    to_move: str | None = Field(alias="toMove")

    @property
    def mover(self) -> str | None:
        """The id of the player to move, or None once the game is over."""
        return self.players[int(self.to_move)].id if self.to_move else None

    def has(self, player_id: str) -> bool:
        """Whether this player has a seat."""
        return any(player.id == player_id for player in self.players)


class _Position(BaseModel):
    lastmove: str = ""


class _Map(BaseModel):
    value: list[tuple[str, int]] = []


class _State(BaseModel):
    name: str = Field(alias="game")
    variants: list[str] = []
    stack: list[_Position]
    winner: list[int] = []
    """The winners' seats, counted from 1. A draw has both, and an abandoned game neither."""
    setup: _Map = _Map()
    """In Strands, each cell's number."""


class SiteGame(Seating):
    """A game as the site has it now."""

    state: Json[_State]
    swapped: bool | None = Field(None, alias="pieInvoked")
    started: datetime | None = Field(None, alias="gameStarted")

    @property
    def moves(self) -> list[str]:
        """Every turn so far, in the site's notation. A swap is not one of them."""
        return [position.lastmove for position in self.state.stack[1:]]


class _GameAnswer(BaseModel):
    game: SiteGame


class _Token(BaseModel):
    access_token: str = Field(pattern="^[!-~]+$")
    expires_in: float = 3600


class _Verdict(BaseModel):
    """The site's real answer to a move, which it wraps in an HTTP 200."""

    status: int = Field(alias="statusCode")
    body: Any = ""


def _is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _private_url(url: str) -> str:
    """Refuse an address to which the secret, or a token, would cross a network in the clear."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        host = parts.hostname or ""
        if (parts.scheme == "https" and host) or (parts.scheme == "http" and _is_loopback(host)):
            return url
    raise lb.LinkboardError(f"the site's addresses must start with https://, unlike {url!r}")


def _parsed(kind: type[T], answer: requests.Response) -> T:
    if answer.status_code != HTTPStatus.OK:
        raise SiteError(f"the site answered {answer.status_code}")
    try:
        return TypeAdapter(kind).validate_json(answer.content)
    except ValidationError as error:
        # Pydantic's own message would quote the answer, which may hold a token.
        fault = error.errors()[0]
        raise SiteError(f"an answer is unreadable at {fault['loc']}: {fault['msg']}") from None


class Site:
    """One stage of the site, as one bot. Every failure of a request is a `SiteError`."""

    def __init__(self, *, api: str, token_url: str, scope: str, bot_id: str, secret: str) -> None:
        self.bot_id = bot_id
        self._api = _private_url(api).rstrip("/")
        self._token_url = _private_url(token_url)
        self._credentials = {
            "grant_type": "client_credentials",
            "client_id": bot_id,
            "client_secret": secret,
            "scope": scope,
        }
        self._token = ""
        self._token_ends = 0.0

    def _request(self, method: str, url: str, **content: Any) -> requests.Response:
        try:
            with requests.Session() as session:
                # The secret goes to the operator's address alone: by no proxy and no redirect.
                session.trust_env = False
                return session.request(
                    method, url, timeout=_TIMEOUT_SECONDS, allow_redirects=False, **content
                )
        except requests.RequestException as error:
            raise SiteError(f"no answer from {url} ({type(error).__name__})") from None

    def _query(self, kind: type[T], **parameters: str) -> T:
        return _parsed(kind, self._request("GET", f"{self._api}/query", params=parameters))

    def running_games(self, name: str) -> list[Seating]:
        """Everyone's unfinished games of one kind. The site cuts a long list short."""
        return self._query(list[Seating], query="games", metaGame=name, type="current")

    def game(self, address: Address) -> SiteGame:
        """One game, running or finished."""
        where = {"metaGame": address.name, "id": address.id, "cbit": "0"}
        return self._query(_GameAnswer, query="get_game", **where).game

    def sign_in(self) -> None:
        """Get a new token."""
        answer = self._request("POST", self._token_url, data=self._credentials)
        if answer.status_code != HTTPStatus.OK:
            cause = _OAUTH_ERROR.search(answer.text)
            hint = f" ({cause[0]}): check the bot's id, its secret and --scope" if cause else ""
            raise SiteError(f"the request for a token was answered {answer.status_code}{hint}")
        token = _parsed(_Token, answer)
        self._token = token.access_token
        self._token_ends = time.time() + token.expires_in - _TOKEN_MARGIN_SECONDS

    def _post_move(self, address: Address, move: str) -> _Verdict:
        answer = self._request(
            "POST",
            f"{self._api}/botQuery",
            headers={"Authorization": f"Bearer {self._token}"},
            json={"verb": "move", "gameid": address.id, "metaGame": address.name, "move": move},
        )
        try:
            return _Verdict.model_validate_json(answer.content)
        except ValidationError:
            return _Verdict(statusCode=answer.status_code, body=answer.text)

    def send(self, address: Address, move: str) -> None:
        """Make a move. After a `SiteError` it may have been made all the same."""
        if time.time() >= self._token_ends:
            self.sign_in()
        verdict = self._post_move(address, move)
        if verdict.status == HTTPStatus.UNAUTHORIZED:
            self.sign_in()
            verdict = self._post_move(address, move)
        if verdict.status != HTTPStatus.OK:
            message = str(verdict.body).replace(self._token, "…")[:_LONGEST_MESSAGE]
            raise SiteError(f"the site refused {move} with {verdict.status}, {message!r}")
