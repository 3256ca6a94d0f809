"""A game's options and its designer, in words."""

from collections.abc import Mapping

from linkboard import catalog
from linkboard.catalog.ruleset import Ruleset
from linkboard.core.spec import Option


def _describe_option(option: Option, value: str, labels: Mapping[str, str]) -> str | None:
    """The phrase for one option, if it has one. The `value` of an option left out is empty."""
    name = option.name
    if f"{name}={value}" in labels:
        return labels[f"{name}={value}"]
    if not value:
        return None
    # A seed has bounds too, but no default, and is not worth showing.
    if name == "size" or (option.bounds and option.default):
        return f"{labels.get(name, name)} {value}"
    if option.choices:
        return f"{name} {value}"
    return labels.get(f"{name}=*")


def describe_options(ruleset: Ruleset) -> list[str]:
    """Phrases for the game's options, such as `Size 4` and `Pie rule`."""
    labels = catalog.labels_of(ruleset.info.name)
    settings = ruleset.settings
    phrases = []
    for option in ruleset.info.options:
        phrase = _describe_option(option, settings.get(option.name, ""), labels)
        if phrase:
            phrases.append(phrase)
    return phrases


def credit_for(ruleset: Ruleset) -> str:
    """Who made the game, and where its board comes from if it has many."""
    designer = ruleset.info.designer
    game_credit = f"A game by {designer}." if designer else ""
    return f"{game_credit} {ruleset.wording.board_credit}".strip()
