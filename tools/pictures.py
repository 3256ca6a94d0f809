"""Draw each game's `sample.svg`, which the start page and the README show."""

from pathlib import Path

import linkboard as lb
from linkboard import catalog


def sample_picture(name: str) -> str:
    """The SVG of a game's sample position."""
    sample = catalog.ruleset_for(catalog.fixed_spec(name)).picture.sample
    game = lb.Game(sample.spec)
    for step in sample.steps.split():
        game.play(step)
    return game._repr_svg_() + "\n"


if __name__ == "__main__":
    for name in catalog.NAMES:
        path = Path(catalog.__file__).parent / name / "sample.svg"
        path.write_text(sample_picture(name), encoding="utf-8")
