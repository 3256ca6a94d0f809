"""Specs such as `torus:size=3,rules=chicken`, and the description of a game's options."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from linkboard.core.errors import BadSpec, quoted

MAX_SPEC_LENGTH = 5000
MAX_SEED = 2**64 - 1
VERSION = "version"
"""The spec of a designer's game has this among its options. Its value is a hash of the rules."""
COMMON_LABELS = {
    "size": "Size",
    "swap": "May the second player swap colours?",
    "swap=on": "Pie rule",
    "swap=off": "No pie rule",
}
"""The words in the app's menus for the options and values that most games have."""

# Longer input is not read in full, so that nobody can make reading a spec slow.
_LONGEST_NAME_COMPARED = 50
_MOST_DIGITS = 29


@dataclass(frozen=True)
class Option:
    """One option of a game. It takes one of `choices`, a number within `bounds`, or else text."""

    name: str
    help: str
    default: str | None = None
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None


@dataclass(frozen=True)
class GameInfo:
    """A game on offer. `colors` has the starter's first."""

    name: str
    title: str
    designer: str
    summary: str
    colors: tuple[str, str]
    options: tuple[Option, ...]


def swap_option(default: str) -> Option:
    """The pie rule, which every game offers."""
    help_text = "Pie rule: the second player may swap colours"
    return Option("swap", help_text, default, choices=("on", "off"))


def seed_option(help_text: str) -> Option:
    """A seed that stands for a board."""
    return Option("seed", help_text, bounds=(0, MAX_SEED))


def unknown(kind: str, word: str, known: Iterable[str]) -> str:
    """The message for a name that is not among `known`, with the nearest one if it is near."""
    names = list(known)
    near = difflib.get_close_matches(word[:_LONGEST_NAME_COMPARED], names, n=1)
    if near:
        hint = f"Did you mean {near[0]}?"
    elif names:
        hint = f"Choose from {', '.join(names)}."
    else:
        hint = "There are none."
    return f"{quoted(word)} is not {kind}. {hint}"


def split_spec(spec: object) -> tuple[str, str]:
    """A spec's game name and the text of its options."""
    if not isinstance(spec, str):
        raise BadSpec(f'a game is named by text, such as "mirador", not by {quoted(spec)}')
    if len(spec) > MAX_SPEC_LENGTH:
        raise BadSpec(f"a spec is at most {MAX_SPEC_LENGTH} characters long")
    name, _, options = spec.lower().partition(":")
    return name.strip(), options.strip()


def _name_and_value(part: str) -> tuple[str, str]:
    """The two sides of `name=value`. Whatever is missing is empty."""
    name, _, value = part.partition("=")
    return name.strip(), value.strip()


def split_version(text: str) -> tuple[str, str | None]:
    """The text of a spec's options without its version, and that version."""
    options = []
    versions = set()
    for part in text.split(","):
        name, value = _name_and_value(part)
        if name == VERSION and value:
            versions.add(value)
        else:
            options.append(part)
    if len(versions) > 1:
        raise BadSpec(f"{VERSION} is given twice, with different values")
    version = versions.pop() if versions else None
    return ",".join(options), version


def read_options(info: GameInfo, text: str) -> dict[str, str]:
    """The options that `text` sets, each checked alone. Defaults are not filled in."""
    if not text:
        return {}
    known = {option.name: option for option in info.options}
    given: dict[str, str] = {}
    for part in text.split(","):
        name, value = _name_and_value(part)
        if not (name and value):
            raise BadSpec(f"write an option as name=value, not {quoted(part.strip())}")
        if name not in known:
            raise BadSpec(unknown(f"an option of {info.name}", name, known))
        value = _checked(known[name], value)
        if name in given and given[name] != value:
            raise BadSpec(f"{name} is given twice, with different values")
        given[name] = value
    return given


def _checked(option: Option, value: str) -> str:
    """A value in its standard form, which for a number has no leading zeros."""
    if option.choices and value not in option.choices:
        raise BadSpec(f"{option.name} is {' or '.join(option.choices)}, not {quoted(value)}")
    if option.bounds is None:
        return value
    low, high = option.bounds
    is_number = value.isascii() and value.isdigit() and len(value) <= _MOST_DIGITS
    if not (is_number and low <= int(value) <= high):
        raise BadSpec(f"{option.name} is a whole number from {low} to {high}, not {quoted(value)}")
    return str(int(value))


def write_spec(info: GameInfo, options: Mapping[str, str]) -> str:
    """The spec with these options, in the game's own order."""
    named = (option.name for option in info.options if option.name in options)
    return f"{info.name}:" + ",".join(f"{name}={options[name]}" for name in named)
