"""What was studied, in words, and the command that studies it again."""

import shlex
import string
from collections.abc import Sequence

from linkboard import catalog
from linkboard.catalog.descriptions import describe_options
from linkboard.game.game import Game, ruleset_of, setup_of
from linkboard.lab.study.design import Design, is_fresh

_STEPS_NAMED = 6
_LONGEST_OPTION = 15
"""A longer option, such as a layout, is left out of a title."""


def player_name(player: str) -> str:
    """Such as `level 3`."""
    return player.replace("level=", "level ")


def _circumstances(start: Game) -> str:
    """Such as `on a custom layout of 58 cells, after e4`."""
    parts = []
    if board := ruleset_of(start).wording.board_name:
        parts.append(f"on {board}")
    if setup_of(start):
        parts.append("from a setup")
    if len(start.steps) > _STEPS_NAMED:
        parts.append(f"after {len(start.turns)} turns")
    elif start.steps:
        parts.append(f"after {' '.join(start.steps)}")
    return ", ".join(parts)


def question(design: Design) -> str:
    """The report's heading."""
    if design.title:
        return design.title
    if len(design.starts) > 1:
        names = dict.fromkeys(ruleset_of(start).info.title for start in design.starts)
        return f"{len(design.starts)} games side by side: {', '.join(names)}"
    (start,) = design.starts
    return f"Is {ruleset_of(start).info.title} fair {_circumstances(start)}".rstrip() + "?"


def options_of(start: Game) -> str:
    """Such as `Size 4 · Pie rule`."""
    return " · ".join(describe_options(ruleset_of(start)))


def _title_among(start: Game, starts: Sequence[Game]) -> str:
    """The game's name, and the options that set it apart from others of the same game."""
    ruleset = ruleset_of(start)
    kin = [other for other in map(ruleset_of, starts) if other.info.name == ruleset.info.name]
    parts = [f"{ruleset.info.title} {_circumstances(start)}".rstrip()]
    for name, value in ruleset.options.items():
        option = f"{name}={value}"
        differs = any(other.options.get(name) != value for other in kin)
        if differs and len(option) <= _LONGEST_OPTION:
            parts.append(option)
    return ", ".join(parts)


def titles(starts: Sequence[Game]) -> list[str]:
    """A short name for each position. Several are lettered, as in `A. Hex, size=7`."""
    names = [_title_among(start, starts) for start in starts]
    if len(names) == 1:
        return names
    lettered = zip(string.ascii_uppercase, names, strict=False)
    return [f"{letter}. {name}" for letter, name in lettered]


def _start_file_name(number: int) -> str:
    return f"start-{number}.lbr"


def start_files(design: Design) -> dict[str, Game]:
    """The positions that must be saved as records, by their files' names.

    None need be if specs and one `--moves` can give them all.
    """
    starts = design.starts
    if not any(setup_of(start) or start.steps != starts[0].steps for start in starts):
        return {}
    return {
        _start_file_name(number): start
        for number, start in enumerate(starts, 1)
        if not is_fresh(start)
    }


def command_for(design: Design) -> str:
    """The command that repeats the study.

    Reports are shared, so it gives each file by its bare name and shows none of the author's paths.
    """
    words = ["linkboard", "study"]
    files = start_files(design)
    for number, start in enumerate(design.starts, 1):
        file_name = _start_file_name(number)
        words.append(file_name if file_name in files else start.spec)
    for plugin in dict.fromkeys(catalog.file_name_of(start.spec) for start in design.starts):
        if plugin:
            words.append(f"--plugin={plugin}")
    steps = design.starts[0].steps
    if steps and not files:
        words.append(f"--moves={' '.join(steps)}")
    if design.player:
        words.append(f"--player={design.player}")
    else:
        words.append(f"--top-level={design.top_level}")
    words += [f"--games={design.games}", f"--seed={design.seed}"]
    return shlex.join(words)
