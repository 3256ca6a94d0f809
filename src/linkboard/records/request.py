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
    """Whether a spec names one version of a designer's rules."""
    _, options = split_spec(spec)
    _, version = split_version(options)
    return version is not None


def _joined(kind: "type[Ruleset]", stated: _Options, asked: _Options) -> str:
    """The spec with both sets of options. It raises `BadSpec` if they do not go together."""
    for name, value in stated.items():
        if asked.get(name, value) != value:
            raise BadSpec(
                f"it gives {name} as {value:.{_LONGEST_VALUE}}, "
                f"which contradicts {asked[name]:.{_LONGEST_VALUE}}"
            )
    options = {**asked, **stated}
    kind.complete(options)  # This refuses options that rule each other out.
    return kind.spec_with(options)


def _with_board(kind: "type[Ruleset]", options: _Options) -> _Options:
    """The options with their board written out, but with no other default filled in."""
    defaults = {option.name for option in kind.info.options if option.default} - options.keys()
    return {name: value for name, value in kind.complete(options).items() if name not in defaults}


def _joined_by_board(kind: "type[Ruleset]", stated: _Options, asked: _Options) -> str:
    """As `_joined`, but one side may give a board by its seed and the other by its layout."""
    try:
        return _joined(kind, stated, asked)
    except BadSpec:
        with contextlib.suppress(BadSpec):
            return _joined(kind, _with_board(kind, stated), _with_board(kind, asked))
        raise


@dataclass(frozen=True)
class Request:
    """What a caller wants from a file."""

    spec: str | None = None
    """The game that is asked for, if any. It adds the options that a file does not state."""
    is_a_default: bool = False
    """Whether a file's own options overrule the spec's. If not, a disagreement is refused."""
    needs_every_move: bool = False
    """Whether to refuse a file that has moves which a record cannot hold."""

    def spec_for(self, stated: str) -> str:
        """The spec to read a file under. `stated` is a spec with just what the file says."""
        if self.spec is None:
            return stated
        stated_listing, stated_options = read_spec(stated)
        asked_listing, asked_options = read_spec(self.spec)
        if stated_listing.info.name != asked_listing.info.name:
            titles = f"{stated_listing.info.title}, not of {asked_listing.info.title}"
            raise Contradiction(f"it is a game of {titles}", stated)
        kind = (stated_listing if _has_version(stated) else asked_listing).ruleset_type
        try:
            # A designer's version depends on the options, so compare the rules at the same ones.
            asked_rules = asked_listing.ruleset_type.spec_with(stated_options)
            if _has_version(self.spec) and kind.spec_with(stated_options) != asked_rules:
                raise BadSpec("it was played under another version of the rules")
            return _joined_by_board(kind, stated_options, asked_options)
        except BadSpec as conflict:
            if not self.is_a_default:
                message = f"it does not fit the game that was given: {conflict}"
                raise Contradiction(message, stated) from None
        # The file wins. The defaults add what they can, or nothing if even that would conflict.
        try:
            return _joined(kind, stated_options, {**asked_options, **stated_options})
        except BadSpec:
            return stated

    def game_for(self, stated: str) -> Game:
        """A new game under the spec that `spec_for` gives."""
        return on_a_known_board(self.spec_for(stated))


def on_a_known_board(spec: str) -> Game:
    """A new game for a file's moves.

    A spec that leaves the board to chance is refused, since the moves were played on another board.
    """
    game = Game(spec)
    if game.spec != spec and Game(spec).spec != game.spec:
        raise UnnamedGame("it does not say which board it is. Give its seed or its board")
    return game
