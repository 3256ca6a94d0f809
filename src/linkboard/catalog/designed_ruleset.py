"""The `Ruleset` of a game that is written on the public contract.

All of it is derived from the designer's class, which is `definition.kind`.
"""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from linkboard.boards.geometry import Geometry, Permutation
from linkboard.catalog.designed_picture import DesignedPicture
from linkboard.catalog.designed_wording import DesignedWording, missing_support
from linkboard.catalog.evaluation import BoardEvaluation
from linkboard.catalog.notation import BoardNotation, MoveNotation
from linkboard.catalog.rule_copies import keep_copy
from linkboard.catalog.ruleset import COMMON_REASONS, Reason, RulesetOnBoard
from linkboard.catalog.symmetry import Symmetries, asymmetry_of
from linkboard.compiler import designed_features, designed_state
from linkboard.compiler.definition import Definition
from linkboard.compiler.designed_state import DesignedPosition, DesignedState
from linkboard.compiler.loaded import LoadedDefinition
from linkboard.compiler.program import Compiled, Uncompiled, symbols_of
from linkboard.core.spec import VERSION
from linkboard.core.tuning import Traits, Tuning
from linkboard.native.rule_hooks import BY_LIMIT, CUT_SHORT, DRAWN, ONGOING
from linkboard.native.structs import Records
from linkboard.rules._settings import LONGEST_GAME

# A designer's rules may never end, so unless they have a limit of their own, a game is cut short
# after this many steps for each cell. That is raised to the lowest limit, and kept to the longest.
_STEPS_FOR_EACH_CELL = 10
_LOWEST_STEP_LIMIT = 200

_BY_REPETITION = Reason("repetition", "by repetition")
_BY_LENGTH = Reason("length", "at the limit on the game's length")


class DesignedEvaluation(BoardEvaluation):
    """The one set of features that serves every game on the contract."""

    features = designed_features.FEATURES


class DesignedSymmetries(Symmetries):
    """The symmetries that a designer claims. They are tested before they are trusted."""

    def __init__(self, ruleset: "DesignedRuleset") -> None:
        self._ruleset = ruleset

    def _starting_cells(self, color: int) -> set[str]:
        """The cells that a colour holds in the first position."""
        start: Any = self._ruleset.start[0]
        first_slot = designed_state.STONES + color * designed_state.SET_WORDS
        return set(map(str, self._ruleset.program.set_in(start.slots, first_slot)))

    @functools.cached_property
    def symmetries(self) -> Sequence[Permutation]:
        """Those of the board's symmetries that leave the first position as it is."""
        if not self._ruleset.definition.kind.symmetric:
            return ()
        holdings = [self._starting_cells(color) for color in range(2)]
        return [
            image
            for image in self._ruleset.geometry.symmetries
            if all({image[cell] for cell in cells} == cells for cells in holdings)
        ]

    @functools.cached_property
    def trusted_symmetries(self) -> Sequence[Permutation]:
        """One wrong claim would spoil a study's map of first moves, or a learner's data."""
        if asymmetry_of(self._ruleset, self.symmetries):
            return ()
        return self.symmetries


class DesignedRuleset(RulesetOnBoard):
    """A subclass gives the `definition`, and that definition's `info`."""

    definition: ClassVar[Definition]
    is_compiled: ClassVar[bool] = True
    position_type = DesignedPosition
    state_type: ClassVar[type[DesignedState]] = DesignedState
    tuning = Tuning(exploration=0.3, rave_visits=300, expand_after=4, node_scale=0.5)

    def __init__(self, options: Mapping[str, str]) -> None:
        definition = self.definition
        rules, geometry = definition.instantiate(options)
        super().__init__(options, geometry)
        program_type = Compiled if self.is_compiled else Uncompiled
        program = program_type(definition, rules)
        self.program = program

        notation_type = MoveNotation if definition.has_moves else BoardNotation
        self.notation = notation_type(geometry, self._words())
        self.notation.mirrored_cells = geometry.mirror
        self.wording = DesignedWording(program, options, geometry, self.notation)
        self.picture = DesignedPicture(program, geometry, self.notation)
        self.evaluation = DesignedEvaluation(self.info.name, geometry)
        self.symmetry = DesignedSymmetries(self)

        self.reasons = [*COMMON_REASONS, *self._own_reasons()]
        if program.repetition:
            self.reasons.append(_BY_REPETITION)
        if program.limit:
            self.reasons.append(_BY_LENGTH)
        self.own_planes = sum(field.length or 1 for field in program.remembered.values())
        steps = _STEPS_FOR_EACH_CELL * len(geometry.places)
        usual_limit = min(max(_LOWEST_STEP_LIMIT, steps), LONGEST_GAME)
        self.step_limit = program.limit.steps if program.limit else usual_limit
        self.has_history = program.repetition is not None

    def _words(self) -> Sequence[str]:
        return ("swap", *self.definition.kind.words)

    def _own_reasons(self) -> list[Reason]:
        """Any short string in the designer's file may be given as a reason, so each has one."""
        phrases = self.definition.kind.reasons
        names = symbols_of(self.definition)[len(COMMON_REASONS) :]
        return [Reason(name, phrases.get(name, f"by {name}")) for name in names]

    def prepare(self, state: Any) -> None:
        program = self.program
        cell_count = len(self.board.cells)
        state.advance = program.advance
        state.explain = program.explain
        state.board_cells = cell_count
        state.slots_used = program.slots_used
        state.set_words = program.set_words
        state.has_moves = self.definition.has_moves
        state.longest = self.step_limit or 2 * cell_count
        state.limit_result = DRAWN if program.limit else CUT_SHORT
        state.limit_reason = self.reasons.index(_BY_LENGTH) if program.limit else BY_LIMIT
        if program.repetition:
            state.most_times = program.repetition.times
            state.repeating_loses = program.repetition.loses
            state.repetition_reason = self.reasons.index(_BY_REPETITION)
        set_slots = [field.slot for field in program.remembered.values() if field.is_set]
        state.remembered_sets = sum(1 << (slot - designed_state.REMEMBERED) for slot in set_slots)
        program.fill_in_first_values(state.slots)

    def begin(self, states: Records[Any]) -> None:
        designed_state.begin(states)
        if states[0].result != ONGOING:
            message = "the game is over before its first step. Does legal offer anything?"
            raise self.definition.mistake_at("legal", message)

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        for cell in stones:
            if fault := missing_support(self.geometry, cell, stones):
                return fault
        return None

    def twin(self) -> "DesignedRuleset":
        return self._twin

    @functools.cached_property
    def _twin(self) -> "DesignedRuleset":
        twin_type = ruleset_type_for(self.definition, is_compiled=not self.is_compiled)
        return twin_type(self.options)


class _PluginEvaluation(DesignedEvaluation):
    """No weights ship with a plug-in, and those that a designer trains name its version."""

    is_unfamiliar = True

    def __init__(self, definition: LoadedDefinition, geometry: Geometry) -> None:
        super().__init__(definition.info.name, geometry)
        self._definition = definition

    def _name_with(self, version: str) -> str:
        return f"{self.game_name}:{VERSION}={version}"

    @property
    def weights_name(self) -> str:
        return self._name_with(self._definition.version_with({}))

    def is_named(self, name: str) -> bool:
        former_names = map(self._name_with, self._definition.former_versions)
        return super().is_named(name) or name in former_names


class _PluginRuleset(DesignedRuleset):
    """A designer's own game, whose file may be edited. So its specs name a version of its rules."""

    definition: ClassVar[LoadedDefinition]

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__(options)
        self.evaluation = _PluginEvaluation(self.definition, self.geometry)
        version = self.definition.version_with(options)
        keep_copy(self.info.name, version, self.definition.files_with(options))

    @classmethod
    def stated_options(cls, options: Mapping[str, str]) -> dict[str, str]:
        """A new option makes a new version of the rules in any case, so a spec states them all."""
        return dict(options)

    @classmethod
    def spec_with(cls, options: Mapping[str, str]) -> str:
        separator = "," if options else ""
        version = cls.definition.version_with(options)
        return f"{super().spec_with(options)}{separator}{VERSION}={version}"


def ruleset_type_for(definition: Definition, *, is_compiled: bool) -> type[DesignedRuleset]:
    """The class for a designer's rules. Nothing is assumed of them that a proof would rely on."""
    attributes = {
        "definition": definition,
        "info": definition.info,
        "is_compiled": is_compiled,
        "traits": Traits(deepens=not definition.fills_board),
    }
    base = _PluginRuleset if isinstance(definition, LoadedDefinition) else DesignedRuleset
    return type(definition.kind.__name__, (base,), attributes)
