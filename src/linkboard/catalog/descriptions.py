"""A game's options and its designer, in words."""

from linkboard import catalog
from linkboard.catalog.ruleset import Ruleset


def describe_options(ruleset: Ruleset) -> list[str]:
    """Such as `Size 4` and `Pie rule`."""
    labels, phrases = catalog.labels_of(ruleset.info.name), list[str | None]()
    for option in ruleset.info.options:
        name, value = option.name, ruleset.settings.get(option.name, "")
        is_number = name == "size" or (option.bounds and option.default)
        otherwise = f"{labels.get(name, name)} {value}" if is_number else labels.get(f"{name}=*")
        phrases.append(labels.get(f"{name}={value}", otherwise if value else None))
    return list(filter(None, phrases))


def credit_for(ruleset: Ruleset) -> str:
    """Who made the game, and where its board comes from if it has many."""
    info = ruleset.info
    return f"{f'A game by {info.designer}.' * bool(info.designer)} {ruleset.wording.board_credit}".strip()
