"""The bodies of requests and answers."""

from typing import Annotated

from pydantic import BaseModel, Field

from linkboard.core.spec import MAX_SPEC_LENGTH
from linkboard.core.view import Outcome
from linkboard.engine.levels import LEVELS

Token = Annotated[str, Field(max_length=200)]
Count = Annotated[int, Field(ge=0, strict=True)]


class EngineSeat(BaseModel):
    """Which player the engine is, and how strong."""

    player: int = Field(ge=0, le=1)
    level: int = Field(ge=1, le=len(LEVELS))


class NewGame(BaseModel):
    """A game to create."""

    game: str = Field(max_length=MAX_SPEC_LENGTH, examples=["torus:size=3"])
    engine: EngineSeat | None = None


class Seats(BaseModel):
    """A new game's id, and the tokens of players 0 and 1."""

    id: str
    tokens: list[str]


class NewStep(BaseModel):
    """`index` counts the steps before this one. `revision` guards against a late copy."""

    token: Token
    index: Count
    step: str = Field(max_length=200)
    revision: Count | None = None


class Request(BaseModel):
    """A request from whoever holds these seats, about one revision of a game."""

    tokens: list[Token] = Field(max_length=2)
    revision: Count


class GameState(BaseModel):
    """A game as anyone may see it."""

    id: str
    game: str
    steps: list[str]
    revision: int
    to_move: str | None
    player_to_move: int | None
    outcome: Outcome | None
    engine: EngineSeat | None


class Spot(BaseModel):
    """A place to click, in the picture's coordinates."""

    step: str
    x: float
    y: float
    legal: bool


class Button(BaseModel):
    """A step, or with a leading `+` a suffix for the next click's step."""

    step: str
    label: str


class TurnText(BaseModel):
    """A line of the list of moves. A turn that is no colour's, such as a swap, has no colour."""

    text: str
    color: str | None


class Page(GameState):
    """All that the board page shows."""

    name: str
    title: str
    status: str
    note: str
    player_colors: list[str] | None
    turns: list[TurnText]
    svg: str
    preview: str
    spots: list[Spot]
    reach: float
    buttons: list[Button]


class Refusal(BaseModel):
    """Why a request was refused."""

    detail: str
