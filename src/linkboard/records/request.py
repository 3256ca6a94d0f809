"""What a caller asks of a file, and how that is put together with what the file says."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from linkboard.catalog import read_spec
from linkboard.core.errors import BadRecord, BadSpec, UnnamedGame
from linkboard.core.spec import split_spec, split_version
from linkboard.game.game import Game

if TYPE_CHECKING:
    from linkboard.catalog.ruleset import Ruleset

_Options = Mapping[str, str]
_LONGEST_VALUE = 60


class Contradiction(BadRecord):
    """A file's game is not the one that was asked for. `stated` is the file's own spec."""

    def __init__(self, message: str, stated: str = "") -> None:
        super().__init__(message)
        self.stated = stated


def _has_version(spec: str) -> bool:
    return split_version(split_spec(spec)[1])[1] is not None


def _joined(kind: "type[Ruleset]", stated: _Options, asked: _Options) -> str:
    for name, value in stated.items():
        if asked.get(name, value) != value:
            raise BadSpec(
                f"it gives {name} as {value:.{_LONGEST_VALUE}}, "
                f"which contradicts {asked[name]:.{_LONGEST_VALUE}}"
            )
    options = {**asked, **stated}
    kind.complete(options)
    return kind.spec_with(options)


def _with_board(kind: "type[Ruleset]", options: _Options) -> _Options:
    """The options with their board written out, so that a seed can be compared with a layout."""
    defaults = {option.name for option in kind.info.options if option.default} - options.keys()
    return {name: value for name, value in kind.complete(options).items() if name not in defaults}


@dataclass(frozen=True)
class Request:
    """`spec` is the game that is asked for. It adds the options that a file does not state.

    A file that disagrees with it is refused, unless the spec `is_a_default`. With
    `needs_every_move`, so is a file that has moves which a record cannot hold.
    """

    spec: str | None = None
    is_a_default: bool = False
    needs_every_move: bool = False

    def spec_for(self, stated: str) -> str:
        """The game to read a file as, given the spec that holds just what the file says."""
        if self.spec is None:
            return stated
        listing, options = read_spec(stated)
        asked_listing, asked = read_spec(self.spec)
        if listing.info.name != asked_listing.info.name:
            titles = f"{listing.info.title}, not of {asked_listing.info.title}"
            raise Contradiction(f"it is a game of {titles}", stated)
        kind = (listing if _has_version(stated) else asked_listing).ruleset_type
        try:
            # A designer's version depends on the options, so compare the rules at the same ones.
            asked_rules = asked_listing.ruleset_type.spec_with(options)
            if _has_version(self.spec) and kind.spec_with(options) != asked_rules:
                raise BadSpec("it was played under another version of the rules")
            try:
                return _joined(kind, options, asked)
            except BadSpec:
                with contextlib.suppress(BadSpec):
                    return _joined(kind, _with_board(kind, options), _with_board(kind, asked))
                raise
        except BadSpec as conflict:
            if not self.is_a_default:
                message = f"it does not fit the game that was given: {conflict}"
                raise Contradiction(message, stated) from None
        with contextlib.suppress(BadSpec):
            return _joined(kind, options, {**asked, **options})
        return stated

    def game_for(self, stated: str) -> Game:
        """A new game of that spec."""
        return on_a_known_board(self.spec_for(stated))


def on_a_known_board(spec: str) -> Game:
    """A new game, unless its board is left to chance: the moves were not played on that one."""
    game = Game(spec)
    if game.spec != spec and Game(spec).spec != game.spec:
        raise UnnamedGame("it does not say which board it is. Give its seed or its board")
    return game
