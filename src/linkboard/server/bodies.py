"""The parts that several requests' bodies share, with their limits."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from linkboard.core.spec import MAX_SPEC_LENGTH
from linkboard.game.game import Game
from linkboard.server.table import Start

MAX_STEPS = 2001
"""The longest game that a designer's rules can have, and its `swap`."""
MAX_NAME_LENGTH = 40


def _one_line(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(printable.split())


Token = Annotated[str, Field(max_length=200)]
Step = Annotated[str, Field(max_length=200)]
Steps = Annotated[list[Step], Field(max_length=MAX_STEPS)]
Spec = Annotated[str, Field(max_length=MAX_SPEC_LENGTH, examples=["torus:size=3"])]
Count = Annotated[int, Field(ge=0, le=2**31, strict=True)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_one_line)]
Title = Annotated[str, Field(max_length=200), AfterValidator(_one_line)]
Overlays = Annotated[list[Step], Field(max_length=20)]
Paper = Literal["a4", "letter"]


class Action(BaseModel):
    """A request by a player who has seen one revision of the game."""

    token: Token
    revision: Count


class Where(BaseModel):
    """A position: a game, how it starts, and the steps since."""

    game: Spec
    start: Start = Start()
    steps: Steps = []

    @property
    def length(self) -> int:
        """How many steps and set-up stones there are to place."""
        setup = self.start.setup or {}
        return len(self.steps) + sum(len(stones) for stones in setup.values())

    def played(self) -> Game:
        """The game at that position."""
        game = Game(self.game, setup=self.start.setup, to_move=self.start.to_move)
        for step in self.steps:
            game.play(step)
        return game
