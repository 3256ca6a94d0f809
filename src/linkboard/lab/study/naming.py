"""What was studied, in words, and the command that studies it again."""

import shlex
from collections.abc import Sequence

from linkboard import catalog
from linkboard.catalog.descriptions import describe_options
from linkboard.game.game import Game, ruleset_of, setup_of
from linkboard.lab.study.design import Design, is_fresh

_STEPS_NAMED = 6


def player_name(player: str) -> str:
    """Such as `level 3`."""
    return player.replace("level=", "level ")


def _circumstances(start: Game) -> str:
    """Such as `on a custom layout of 58 cells, after e4`."""
    board, steps = ruleset_of(start).wording.board_name, start.steps
    moves = " ".join(steps) if len(steps) <= _STEPS_NAMED else f"{len(start.turns)} turns"
    parts = (
        board and f"on {board}",
        "from a setup" * bool(setup_of(start)),
        steps and f"after {moves}",
    )
    return ", ".join(part for part in parts if part)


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


def titles(starts: Sequence[Game]) -> list[str]:
    """A short name for each game, with the options that set it apart from the others."""
    rulesets, named = list(map(ruleset_of, starts)), []
    for letter, start, ruleset in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", starts, rulesets, strict=False):
        kin = [other.options for other in rulesets if other.info.name == ruleset.info.name]
        own = [f"{k}={v}" for k, v in ruleset.options.items() if any(o.get(k) != v for o in kin)]
        name = f"{ruleset.info.title} {_circumstances(start)}".rstrip()
        title = ", ".join([name, *(option for option in own if len(option) < 16)])
        named.append(f"{letter}. {title}" if len(rulesets) > 1 else title)
    return named


def start_files(design: Design) -> dict[str, Game]:
    """The starts that a spec and `--moves` cannot give, by the names of their records."""
    starts = design.starts
    if not any(setup_of(start) or start.steps != starts[0].steps for start in starts):
        return {}
    return {f"start-{n}.lbr": start for n, start in enumerate(starts, 1) if not is_fresh(start)}


def command_for(design: Design) -> str:
    """It names each file as it is called in the study's folder, or beside it, and no other path."""
    files, steps = start_files(design), design.starts[0].steps
    subjects = [
        name if (name := f"start-{number}.lbr") in files else start.spec
        for number, start in enumerate(design.starts, 1)
    ]
    plugins = dict.fromkeys(catalog.file_name_of(start.spec) for start in design.starts)
    flags = [
        *(f"--plugin={name}" for name in plugins if name),
        *[f"--moves={' '.join(steps)}"] * bool(steps and not files),
        f"--player={design.player}" if design.player else f"--top-level={design.top_level}",
        f"--games={design.games}",
        f"--seed={design.seed}",
    ]
    return shlex.join(["linkboard", "study", *subjects, *flags])
