"""The whole `Ruleset` of a game that is written on the public contract."""

import functools
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from linkboard.boards.geometry import Permutation
from linkboard.catalog import earlier_rules
from linkboard.catalog.ruleset import COMMON_REASONS, Reason, RulesetOnBoard, spoken_list
from linkboard.catalog.symmetry import asymmetry_of
from linkboard.compiler import designed_state, source
from linkboard.compiler.definition import Definition
from linkboard.compiler.designed_state import DesignedPosition, DesignedState
from linkboard.compiler.loaded import LoadedDefinition
from linkboard.compiler.program import Compiled, Uncompiled, set_in, symbols_of
from linkboard.core.scene import Action, Scene
from linkboard.core.spec import VERSION
from linkboard.core.text import visible
from linkboard.core.tuning import Traits, Tuning
from linkboard.core.view import View
from linkboard.native.rule_hooks import ONGOING
from linkboard.native.structs import Records
from linkboard.rules import Rules

STEPS_A_CELL, LIMIT_BOUNDS = 10, (200, 2000)
MOST_NOTE = 200
_BRIEF_LETTERS = 1500


class DesignedRuleset(RulesetOnBoard):
    """A subclass gives the `definition`, and with it the `info`."""

    definition: ClassVar[Definition]
    is_compiled: ClassVar[bool] = True
    position_type = DesignedPosition
    state_type: ClassVar[type[DesignedState]] = DesignedState
    features = designed_state.FEATURES
    tuning = Tuning(exploration=0.3, rave_visits=300, expand_after=4, node_scale=0.5)

    def __init__(self, options: Mapping[str, str]) -> None:
        definition = self.definition
        rules, geometry = definition.instantiate(options)
        super().__init__(options, geometry)
        self.mirrored_cells = geometry.mirror
        self._program = (Compiled if self.is_compiled else Uncompiled)(definition, rules)
        self.own_planes = sum(field.length or 1 for field in self._program.remembered.values())
        phrases = definition.kind.reasons
        own = symbols_of(definition)[len(COMMON_REASONS) :]
        self.reasons = (*COMMON_REASONS, *(Reason(r, phrases.get(r, f"by {r}")) for r in own))

    @property
    def step_limit(self) -> int | None:
        least, most = LIMIT_BOUNDS
        return min(max(least, STEPS_A_CELL * len(self.board.cells)), most)

    def prepare(self, state: Any) -> None:
        program, cells = self._program, len(self.board.cells)
        state.advance, state.explain = program.advance, program.explain
        state.board_cells, state.slots_used = cells, program.slots_used
        state.set_words = (cells + len(self.definition.kind.words) + 63) // 64
        state.longest = self.step_limit or 2 * cells
        sets = (field.slot for field in program.remembered.values() if field.is_set)
        state.remembered_sets = sum(1 << slot - designed_state.REMEMBERED for slot in sets)
        program.fill_in_first_values(state.slots)

    def begin(self, states: Records[Any]) -> None:
        designed_state.begin(states)
        if states[0].result != ONGOING:
            message = "the game is over before its first step. Does legal offer anything?"
            raise self.definition.mistake_at("legal", message)

    def winning_cells(self, position: Any) -> list[str]:
        return self.names_of(set_in(position.slots, designed_state.WINNING))

    def note_on(self, position: Any) -> str:
        definition = self.definition
        if definition.kind.note is Rules.note:
            return ""
        with source.running(definition.texts, self.info.name):
            text = str(self._program.rules_at(position.slots).note() or "")
        return visible(" ".join(text.split()))[:MOST_NOTE]

    @property
    def goals(self) -> tuple[str, str]:
        goal = self.definition.kind.goal or "meet the goal on the rules page"
        return (goal, goal) if isinstance(goal, str) else goal

    @property
    def brief_rules(self) -> str:
        """The designer's rules page, without its Markdown."""
        from markdown_it import MarkdownIt

        blocks = MarkdownIt("commonmark", {"html": False}).parse(self.definition.rules_page)
        lines = (
            "".join(own.content or " " * ("break" in own.type) for own in block.children or ())
            for block in blocks
        )
        text = f"{self.info.colors[0].title()} starts. {' '.join(lines)}"
        return textwrap.shorten(text, _BRIEF_LETTERS, placeholder=" … The rules go on.")

    @functools.cached_property
    def symmetries(self) -> Sequence[Permutation]:
        """The board's own, of those that leave any stones of the first position as they are."""
        if not self.definition.kind.symmetric:
            return ()
        firsts = (designed_state.STONES + color * designed_state.SET_WORDS for color in range(2))
        start: Any = self.start[0]
        held = [set(self.names_of(set_in(start.slots, first))) for first in firsts]
        images = self.geometry.symmetries
        return [image for image in images if all({image[at] for at in own} == own for own in held)]

    @functools.cached_property
    def trusted_symmetries(self) -> Sequence[Permutation]:
        """One wrong claim would spoil a study's map, or a student's data."""
        return () if asymmetry_of(self, self.symmetries) else self.symmetries

    def twin(self) -> "DesignedRuleset":
        return ruleset_type_for(self.definition, not self.is_compiled)(self.options)

    def _lacking(self, cell: str, stones: Mapping[str, str]) -> str | None:
        empty = [under for under in self.geometry.supports.get(cell, ()) if under not in stones]
        return f"{cell} needs a ball on {spoken_list(empty)} to rest on" if empty else None

    def setup_fault(self, stones: Mapping[str, str]) -> str | None:
        return next(filter(None, (self._lacking(cell, stones) for cell in stones)), None)

    def why_illegal(self, view: View, step: str) -> str:
        if step in view.stones or step not in (*self.board.cells, *self.definition.kind.words):
            return super().why_illegal(view, step)
        return self._lacking(step, view.stones) or f"the rules do not allow {step} here"

    def draw(self, view: View) -> Scene:
        scene, words = super().draw(view), self.definition.kind.words
        scene.actions += [Action(word, word.title(), word in view.legal) for word in words]
        scene.note = view.note
        if view.open_turn:
            scene.prompt = "It is still your turn."
        return scene


class _PluginRuleset(DesignedRuleset):
    definition: ClassVar[LoadedDefinition]
    is_unfamiliar = True

    def __init__(self, options: Mapping[str, str]) -> None:
        super().__init__(options)
        version = self.definition.version_with(options)
        earlier_rules.keep(self.info.name, version, self.definition.files_with(options))

    @classmethod
    def spec_with(cls, options: Mapping[str, str]) -> str:
        start = super().spec_with(options)
        return f"{start}{',' * bool(options)}{VERSION}={cls.definition.version_with(options)}"

    def is_named(self, name: str) -> bool:
        former = (f"{self.info.name}:{VERSION}={own}" for own in self.definition.former_versions)
        return super().is_named(name) or name in former


def ruleset_type_for(definition: Definition, is_compiled: bool) -> type[DesignedRuleset]:
    """The class for a designer's rules. Nothing is assumed of them that a proof would rely on."""
    facts = {
        "definition": definition,
        "info": definition.info,
        "is_compiled": is_compiled,
        "words": ("swap", *definition.kind.words),
        "traits": Traits(deepens=not definition.fills_board),
    }
    base = _PluginRuleset if isinstance(definition, LoadedDefinition) else DesignedRuleset
    return type(definition.kind.__name__, (base,), facts)
