"""The `Ruleset` of a game that is written on the public contract, and each of its parts.

All of it is derived from the designer's class, which is `definition.kind`.
"""

import functools
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from linkboard.boards.geometry import Geometry, Permutation
from linkboard.catalog.evaluation import BoardEvaluation
from linkboard.catalog.notation import BoardNotation, Notation
from linkboard.catalog.picture import BoardPicture
from linkboard.catalog.rule_copies import keep_copy
from linkboard.catalog.ruleset import COMMON_REASONS, Reason, RulesetOnBoard
from linkboard.catalog.symmetry import Symmetries, asymmetry_of
from linkboard.catalog.wording import Wording, spoken_list
from linkboard.compiler import designed_features, designed_state, source
from linkboard.compiler.definition import Definition
from linkboard.compiler.designed_state import DesignedPosition, DesignedState
from linkboard.compiler.loaded import LoadedDefinition
from linkboard.compiler.program import Compiled, Program, Uncompiled, set_in, symbols_of
from linkboard.core.scene import Action, Scene
from linkboard.core.spec import VERSION
from linkboard.core.text import visible
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import View
from linkboard.native.rule_hooks import ONGOING
from linkboard.native.structs import Records
from linkboard.rules import Rules

# A designer's rules may never end, so a game is cut short after this many steps for each cell,
# within the two bounds.
_STEPS_FOR_EACH_CELL = 10
_LOWEST_STEP_LIMIT = 200
_HIGHEST_STEP_LIMIT = 2000

_LONGEST_NOTE = 200
_LONGEST_BRIEF_RULES = 1500
_WORD_BITS = 64


def _missing_support(geometry: Geometry, cell: str, stones: Mapping[str, str]) -> str | None:
    """On a board where balls are stacked, why a ball cannot rest on this cell."""
    empty = [under for under in geometry.supports.get(cell, ()) if under not in stones]
    return f"{cell} needs a ball on {spoken_list(empty)} to rest on" if empty else None


def _without_markdown(page: str) -> str:
    from markdown_it import MarkdownIt

    paragraphs = []
    for block in MarkdownIt("commonmark", {"html": False}).parse(page):
        text = ""
        for token in block.children or ():
            text += " " if token.type.endswith("break") else token.content
        paragraphs.append(text)
    return " ".join(paragraphs)


class DesignedWording(Wording):
    """The designer's own goal, rules page and note."""

    def __init__(
        self,
        definition: Definition,
        options: Mapping[str, str],
        geometry: Geometry,
        program: Program,
    ) -> None:
        super().__init__(definition.info, options, tuple(geometry.places))
        self._definition = definition
        self._geometry = geometry
        self._program = program

    @property
    def goals(self) -> tuple[str, str]:
        goal = self._definition.kind.goal or "meet the goal on the rules page"
        return (goal, goal) if isinstance(goal, str) else goal

    @property
    def brief_rules(self) -> str:
        starter = self.info.colors[0].title()
        text = f"{starter} starts. {_without_markdown(self._definition.rules_page)}"
        return textwrap.shorten(text, _LONGEST_BRIEF_RULES, placeholder=" … The rules go on.")

    def why_illegal(self, view: View, step: str) -> str:
        is_known = step in self.cells or step in self._definition.kind.words
        if step in view.stones or not is_known:
            return super().why_illegal(view, step)
        if fault := _missing_support(self._geometry, step, view.stones):
            return fault
        return f"the rules do not allow {step} here"

    def note_on(self, position: Any) -> str:
        if self._definition.kind.note is Rules.note:
            return ""
        with source.running(self._definition.texts, self.info.name):
            text = str(self._program.rules_at(position.slots).note() or "")
        return visible(" ".join(text.split()))[:_LONGEST_NOTE]


class DesignedPicture(BoardPicture):
    """The board's own picture, with a button for each of the designer's words."""

    def __init__(self, definition: Definition, geometry: Geometry, notation: Notation) -> None:
        super().__init__(geometry, definition.info.colors)
        self._words = definition.kind.words
        self._notation = notation

    def draw(self, view: View) -> Scene:
        scene = super().draw(view)
        for word in self._words:
            scene.actions.append(Action(word, word.title(), offered=word in view.legal))
        scene.note = view.note
        if view.open_turn:
            scene.prompt = "It is still your turn."
        return scene

    def winning_cells(self, position: Any) -> list[str]:
        return self._notation.names_of(set_in(position.slots, designed_state.WINNING))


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
        return set(self._ruleset.notation.names_of(set_in(start.slots, first_slot)))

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
        self._program = program_type(definition, rules)

        self.notation = BoardNotation(geometry, self._words())
        self.notation.mirrored_cells = geometry.mirror
        self.wording = DesignedWording(definition, options, geometry, self._program)
        self.picture = DesignedPicture(definition, geometry, self.notation)
        self.evaluation = DesignedEvaluation(self.info.name, geometry)
        self.symmetry = DesignedSymmetries(self)

        self.reasons = (*COMMON_REASONS, *self._own_reasons())
        self.own_planes = sum(field.length or 1 for field in self._program.remembered.values())
        steps = _STEPS_FOR_EACH_CELL * len(geometry.places)
        self.step_limit = min(max(_LOWEST_STEP_LIMIT, steps), _HIGHEST_STEP_LIMIT)

    def _words(self) -> Sequence[str]:
        return ("swap", *self.definition.kind.words)

    def _own_reasons(self) -> list[Reason]:
        """Any short string in the designer's file may be given as a reason, so each has one."""
        phrases = self.definition.kind.reasons
        names = symbols_of(self.definition)[len(COMMON_REASONS) :]
        return [Reason(name, phrases.get(name, f"by {name}")) for name in names]

    def prepare(self, state: Any) -> None:
        program = self._program
        cell_count = len(self.board.cells)
        state.advance = program.advance
        state.explain = program.explain
        state.board_cells = cell_count
        state.slots_used = program.slots_used
        # A set has a bit for each cell and for each of the designer's words.
        set_bits = cell_count + len(self.definition.kind.words)
        state.set_words = (set_bits + _WORD_BITS - 1) // _WORD_BITS
        state.longest = self.step_limit or 2 * cell_count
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
            if fault := _missing_support(self.geometry, cell, stones):
                return fault
        return None

    def twin(self) -> "DesignedRuleset":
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
