"""The free text that people put above a game."""

import re

from linkboard.catalog import NAMES
from linkboard.core.errors import UnnamedGame
from linkboard.game.game import Game, ruleset_of

_WORD = re.compile(
    r"-[0-9]+,-?[0-9]+|[0-9]+,-?[0-9]+(?![0-9]|,[0-9])|[0-9]+[.)](?![0-9])|[^\s,;:\"!?()]+"
)
_NUMBER = re.compile(r"[0-9]+[.)]?")
_LIKE_A_STEP = re.compile(r"[0-9]?[a-z]{1,2}[0-9]+([-+].*)?|-?[0-9]+,-?[0-9]+")


def holds_moves(line: str, game: Game | None = None) -> bool:
    """Whether a line is moves, even mistyped ones, which must never pass for a title."""
    if re.match(r"\s*1[.)]\s*(?:[0-9]|[a-z]{1,2}[0-9])(?![0-9]*\.[0-9]{4})", line.lower()):
        return True
    words = _WORD.findall(line.lower())
    steps = [
        bool(_LIKE_A_STEP.fullmatch(word))
        or (game is not None and ruleset_of(game).code_of(word) is not None)
        for word in words
    ]
    if words[:1] in (["1."], ["1)"]) and (len(words) <= 2 or steps[1]):
        return True
    others = sum(
        not step and not _NUMBER.fullmatch(word) for word, step in zip(words, steps, strict=True)
    )
    return any(steps) and sum(steps) >= others and not line.lstrip().startswith("#")


def game_named_in(title: str) -> Game:
    """The one game that a title names, by a spec or by its name."""
    specs = re.findall(rf"\b((?:{'|'.join(NAMES)})(?::\w+=\S+)?)(?!\w)", title.lower())
    if len(set(specs)) != 1:
        raise UnnamedGame("it does not say which game it is. Name one, as with --game mirador")
    return Game(specs[0].rstrip(",;"))


def title_tags(lines: list[str]) -> dict[str, str]:
    """The tags that keep a title."""
    title = " ".join(filter(None, (line.strip(' \t,;#"') for line in lines)))
    return {"Title": title} if title else {}
