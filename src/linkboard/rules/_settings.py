"""Values for a designer's class: its options, and its rules on a game's length."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from linkboard.core.errors import BadRules, quoted

LONGEST_GAME = 2000
"""No game of a designer's has more steps than this, apart from `swap`."""
_MOST_REPEATS = 9
_LARGEST_OPTION = 10**9
_LONGEST_WORD = 32

# In a game, each option is replaced by its value. The `__get__` methods below say so to type
# checkers, and do not exist when the code runs.


@dataclass(frozen=True)
class Number:
    """An option that is a whole number from `least` to `most`. In a game it reads as its value."""

    default: int
    least: int
    most: int
    help: str = ""

    def __post_init__(self) -> None:
        are_whole = all(type(number) is int for number in (self.default, self.least, self.most))
        if not (are_whole and 0 <= self.least <= self.default <= self.most <= _LARGEST_OPTION):
            raise BadRules(
                "write Number(default, least, most), with whole numbers from 0 to "
                f"{_LARGEST_OPTION:,} and the default between the other two"
            )

    if TYPE_CHECKING:

        def __get__(self, rules: object, kind: object) -> int: ...


class Choice:
    """An option that is one of a few words, the first by default. In a game it is that word."""

    def __init__(self, *choices: str, help: str = "") -> None:
        self.choices = choices
        self.help = help
        for choice in choices:
            if not (isinstance(choice, str) and is_word(choice, "-0123456789")):
                raise BadRules(f"a choice is a short word in lower case, not {quoted(choice)}")
        if len(choices) < 2 or len(set(choices)) < len(choices):
            raise BadRules('a Choice needs two or more different words, as in Choice("on", "off")')

    if TYPE_CHECKING:

        def __get__(self, rules: object, kind: object) -> str: ...


@dataclass(frozen=True)
class Switch:
    """An option that is `on` or `off`. In a game it reads as True or False."""

    default: bool = False
    help: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.default, bool):
            raise BadRules("write Switch(True) or Switch(False), with any help after it")

    if TYPE_CHECKING:

        def __get__(self, rules: object, kind: object) -> bool: ...


@dataclass(frozen=True)
class Limit:
    """The rule that a game is drawn if it has not ended after so many steps."""

    steps: int

    def __post_init__(self) -> None:
        if type(self.steps) is not int or not 1 <= self.steps <= LONGEST_GAME:
            raise BadRules(f"a Limit is 1 to {LONGEST_GAME:,} steps, not {quoted(self.steps)}")


@dataclass(frozen=True)
class Repetition:
    """The rule that a game ends when a position has come up so many times.

    The game is then drawn, or if repeating `loses`, is lost by whoever made the last step.
    """

    times: int = 3
    loses: bool = False

    def __post_init__(self) -> None:
        is_count = type(self.times) is int and 2 <= self.times <= _MOST_REPEATS
        if not (is_count and isinstance(self.loses, bool)):
            raise BadRules(
                f"write Repetition(times), from 2 to {_MOST_REPEATS}, with loses=True if it loses"
            )


def is_word(text: str, others: str = "") -> bool:
    """Whether the text is short, and has only letters from a to z and the `others`.

    Such text is safe in a spec, in a record and on a web page.
    """
    if not 0 < len(text) <= _LONGEST_WORD:
        return False
    return all("a" <= character <= "z" or character in others for character in text)
