"""Checks a designer's class, and reads its name, its options and what it remembers."""

import ast
import inspect
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypeAlias

from linkboard.boards.geometry import Geometry
from linkboard.compiler import lint, source
from linkboard.compiler.version import WORDING, showing_methods
from linkboard.core.errors import BadRules, quoted
from linkboard.core.spec import VERSION, GameInfo, Option, swap_option
from linkboard.rules import Choice, Limit, MovingRules, Number, Repetition, Rules, Switch
from linkboard.rules._settings import is_word
from linkboard.rules._tables import Tables

# `designed_state` has room for this many words, remembered single values and remembered sets.
MOST_WORDS = 16
MOST_NUMBERS = 12
MOST_SETS = 4
MOST_REASONS = 100

_AnyOption: TypeAlias = Number | Choice | Switch
_SETTINGS = (*WORDING, "name", "colors", "swap", "words", "symmetric")
_UNCOMPILED_METHODS = ("board", "note")
_METHODS = (*_UNCOMPILED_METHODS, "begin", "legal", "play", "judge", "stuck")
_METHODS_OF_MOVES = ("targets", "move")
_COLORS = (("black", "white"), ("white", "black"), ("green", "blue"), ("blue", "green"))
# A record or the terminal gives each of these a meaning of its own.
_NOT_WORDS = ("swap", "resign", "draw", "undo", "help", "hint", "moves", "rules", "save", "quit")
_NOT_REASONS = ("draw", "limit", "resignation", "time", "forfeit", "agreement")
# What a name or a reason may have besides the letters from a to z.
_ALSO_IN_NAMES = "_0123456789"
_ALSO_IN_REASONS = " -_0123456789"


def _compiled_nodes(node: ast.AST, uncompiled: Collection[str]) -> Iterator[ast.AST]:
    """Every node of a tree, except those in the methods that are never compiled."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.FunctionDef) and child.name in uncompiled):
            yield from _compiled_nodes(child, uncompiled)


def _own_classes(kind: type) -> list[type]:
    """The game's class, and those of its bases that the designer wrote."""
    return [base for base in kind.__mro__ if base not in MovingRules.__mro__]


def _defines(node: ast.AST, name: str) -> bool:
    """Whether a node gives this name a value, by an assignment, a `def`, a `class` or an import."""
    if isinstance(node, ast.Name):
        return node.id == name and isinstance(node.ctx, ast.Store)
    return getattr(node, "name", None) == name


def _attributes_assigned(nodes: Sequence[ast.AST]) -> Iterator[str]:
    """The name in each `self.name = …` and `self.name[index] = …`."""
    for node in nodes:
        match node:
            case ast.Attribute(attr=name, ctx=ast.Store()):
                yield name
            case ast.Subscript(value=ast.Attribute(attr=name), ctx=ast.Store()):
                yield name


def _words_in(class_name: str) -> list[str]:
    """The parts of a name such as `MisereSpan` or `misere_span`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", class_name)
    return spaced.replace("_", " ").split()


def _title_of(option_name: str) -> str:
    return option_name.replace("_", " ").capitalize()


def _on_or_off(is_on: bool) -> str:
    return "on" if is_on else "off"


def _spec_option(name: str, declared: _AnyOption) -> Option:
    """A designer's option in the form that specs and menus use."""
    help_text = str(declared.help) or _title_of(name)
    if isinstance(declared, Number):
        bounds = (declared.least, declared.most)
        return Option(name, help_text, str(declared.default), bounds=bounds)
    if isinstance(declared, Switch):
        return Option(name, help_text, _on_or_off(declared.default), choices=("on", "off"))
    return Option(name, help_text, declared.choices[0], choices=declared.choices)


class Definition:
    """A designer's class, `kind`, that has passed its checks.

    `helpers` has the text of any further modules whose functions the rules may call, by path.
    """

    def __init__(self, kind: type[Rules], helpers: Mapping[str, str] | None = None) -> None:
        self.kind = kind
        modules = (sys.modules[base.__module__] for base in _own_classes(kind))
        self._class_texts = {str(module.__file__): source.keep_text(module) for module in modules}
        self.texts = {**self._class_texts, **(helpers or {})}
        """The text of each of the game's modules, by path."""
        trees = {file: source.parse(text) for file, text in self.texts.items()}
        self._file_of = {node: file for file, tree in trees.items() for node in ast.walk(tree)}
        self._attributes: dict[str, object] = {}
        """The class attributes that the designer wrote, in the order of the source."""
        for base in reversed(_own_classes(kind)):
            self._attributes.update(vars(base))
        self.shows = {
            name
            for name in showing_methods(trees.values())
            if inspect.isfunction(self._attributes.get(name))
        }
        """Which of the methods `marks` and `why_illegal` the game has."""
        self.has_moves = issubclass(kind, MovingRules)
        uncompiled = (*_UNCOMPILED_METHODS, *self.shows)
        self._compiled_nodes = [
            node for tree in trees.values() for node in _compiled_nodes(tree, uncompiled)
        ]

        self._check_settings()
        self._check_words()
        self._check_methods()
        self._lint()
        self._require(kind.board is not Rules.board, kind.__name__, "add board(self)")
        if self.has_moves:
            self._require("targets" in self._attributes, kind.__name__, "add targets(self, cell)")

        name = self._read_name()
        self.own_options = self._read_options()
        """The options that the class declares. `info` also has `swap`, which every game has."""
        self.info = self._read_info(name)
        self.remembered = self._read_remembered()
        """The first value of each attribute that the rules assign to."""
        self.strings = self._read_strings()
        """Every short string in the source, since any of them may be used as a reason."""

    @property
    def fills_board(self) -> bool:
        """Whether every turn must add a stone that stays."""
        removes_stones = any(
            isinstance(node, ast.Attribute) and node.attr == "remove"
            for node in self._compiled_nodes
        )
        return not (removes_stones or self.has_moves) and set(self.kind.words) <= {"end"}

    @property
    def labels(self) -> dict[str, str]:
        """What menus call each option, by its name, and each of its choices, by `name=choice`."""
        labels = {}
        for option in self.own_options:
            title = _title_of(option.name)
            labels[option.name] = title if option.bounds else option.help
            for choice in option.choices:
                labels[f"{option.name}={choice}"] = f"{title}: {choice}"
        return labels

    @property
    def rules_page(self) -> str:
        """The class's docstring."""
        return inspect.cleandoc(self.kind.__doc__ or "")

    def instantiate(self, options: Mapping[str, str]) -> tuple[Rules, Geometry]:
        """An instance of the class with these options, and its board."""
        return self._instantiate(self.kind, options)

    def _instantiate(self, kind: type[Rules], options: Mapping[str, str]) -> tuple[Rules, Geometry]:
        rules = kind()
        for option in self.own_options:
            text = options[option.name]
            if option.bounds:
                setattr(rules, option.name, int(text))
            elif isinstance(getattr(kind, option.name), Switch):
                setattr(rules, option.name, text == "on")
            else:
                setattr(rules, option.name, text)
        with source.running(self.texts, self.info.name):
            geometry = rules.board()
        advice = "board must return a board, such as rules.hexagon(5)"
        self._require(isinstance(geometry, Geometry), "board", advice)
        for name in geometry.places.keys() & {*self.kind.words, *_NOT_WORDS, "end"}:
            raise self.mistake_at("board", f"{name} is a word, so it cannot also name a cell")
        rules._board = Tables(geometry)
        rules._reasons = (*self.kind.words, *self.strings)
        return rules, geometry

    # Checks.

    def mistake_at(self, name: str, message: str) -> BadRules:
        """The error for a mistake on the line that defines a name, such as one of the settings."""
        for node in self._file_of:
            if _defines(node, name):
                return self._mistake_in(node, message)
        return source.mistake(None, message, self.kind.__name__)

    def _mistake_in(self, node: ast.AST, message: str) -> BadRules:
        file = self._file_of[node]
        line = source.line_of(file, self.texts[file], getattr(node, "lineno", 1))
        return source.mistake(line, message, self.kind.__name__)

    def _require(self, holds: bool, name: str, message: str) -> None:
        if not holds:
            raise self.mistake_at(name, message)

    def _check_settings(self) -> None:
        kind = self.kind
        self._require(
            kind.colors in _COLORS,
            "colors",
            "colors is ('black', 'white') or ('green', 'blue'), in either order",
        )
        for name in ("swap", "symmetric"):
            self._require(isinstance(getattr(kind, name), bool), name, f"{name} is True or False")
        for name in ("name", "title", "designer"):
            self._require(isinstance(getattr(kind, name, ""), str), name, f"{name} is a string")
        goals = kind.goal if isinstance(kind.goal, tuple) else (kind.goal, kind.goal)
        self._require(
            len(goals) == 2 and all(isinstance(goal, str) for goal in goals),
            "goal",
            "goal is a string, or a pair with one for each colour",
        )
        self._require(
            isinstance(kind.reasons, Mapping)
            and all(isinstance(phrase, str) for phrase in kind.reasons.values()),
            "reasons",
            'reasons is a dictionary, such as {"ring": "with a ring"}',
        )

    def _check_words(self) -> None:
        def require(holds: bool, message: str) -> None:
            self._require(holds, "words", message)

        words = self.kind.words
        require(isinstance(words, tuple | list), 'words is a tuple, as ("pass",) is')
        require(
            len(set(words)) == len(words) and len(words) <= MOST_WORDS,
            f"a game has at most {MOST_WORDS} words, all different",
        )
        for word in words:
            require(
                isinstance(word, str) and is_word(word) and len(word) > 1,
                f"a word is 2 to 32 letters from a to z, not {quoted(word)}",
            )
            require(word not in _NOT_WORDS, f"{word} already has a meaning in every game")

    @property
    def _methods(self) -> tuple[str, ...]:
        """The methods that Linkboard calls in every game of this kind."""
        return (*_METHODS, *_METHODS_OF_MOVES) if self.has_moves else _METHODS

    def _check_methods(self) -> None:
        for name in (*self._methods, *self.shows):
            method = getattr(self.kind, name)
            parameters = inspect.signature(getattr(MovingRules, name)).parameters
            fits = inspect.isfunction(method) and method.__code__.co_argcount == len(parameters)
            self._require(fits, name, f"write this as: def {name}({', '.join(parameters)}):")
        keeps_init = self.kind.__init__ is Rules.__init__
        self._require(keeps_init, "__init__", "work things out in board(self)")

    def _lint(self) -> None:
        """Raise the first mistake that `lint` finds."""
        nodes = self._file_of.keys()
        checked = {
            name: value
            for name, value in self._attributes.items()
            if name not in self.shows and not isinstance(value, Limit | Repetition)
        }
        for name, message in lint.misspelt(checked, nodes, (*self._methods, *_SETTINGS)):
            raise self.mistake_at(name, message)
        for node, message in lint.impossible_options(self._attributes, nodes, only_words=True):
            raise self._mistake_in(node, message)
        for node, message in lint.never_equal(self._attributes, nodes, self.kind.words):
            raise self._mistake_in(node, message)
        for node, message in lint.always_true(self._attributes, nodes):
            raise self._mistake_in(node, message)

    def lint_strictly(self) -> None:
        """Raise a mistake that stops only `linkboard check`, since stored games may have it."""
        nodes = self._file_of.keys()
        for node, message in lint.impossible_options(self._attributes, nodes, only_words=False):
            raise self._mistake_in(node, message)
        if not self.has_moves:
            for name, message in lint.unused_targets(self._attributes, nodes):
                raise self.mistake_at(name, message)

    # Reading the class.

    def _read_name(self) -> str:
        # A name is not inherited: a game that extends another is a different game.
        settings = vars(self.kind)
        name: str = settings.get("name", "_".join(_words_in(self.kind.__name__)).lower())
        self._require(
            is_word(name, _ALSO_IN_NAMES) and name[0].isalpha(),
            "name" if "name" in settings else self.kind.__name__,
            f'a game\'s name has only a to z, digits and _: write name = "…", not {quoted(name)}',
        )
        return name

    def _read_options(self) -> tuple[Option, ...]:
        options = []
        for name, value in self._attributes.items():
            if isinstance(value, _AnyOption):
                is_free = name not in (*_SETTINGS, VERSION) and is_word(name, _ALSO_IN_NAMES)
                self._require(is_free, name, f"an option cannot be called {name}")
                options.append(_spec_option(name, value))
        return tuple(options)

    def _read_info(self, name: str) -> GameInfo:
        kind = self.kind
        title = vars(kind).get("title", " ".join(_words_in(kind.__name__)))
        first_paragraph, _, _ = self.rules_page.partition("\n\n")
        summary = " ".join(first_paragraph.split())
        options = (*self.own_options, swap_option(_on_or_off(kind.swap)))
        return GameInfo(name, title, kind.designer, summary, kind.colors, options)

    def _read_remembered(self) -> dict[str, object]:
        assigned = set(_attributes_assigned(self._compiled_nodes)) - set(_SETTINGS)
        remembered = {
            name: value
            for name, value in self._attributes.items()
            if name in assigned
            if not (callable(value) or isinstance(value, _AnyOption | property))
        }
        set_count = 0
        scalar_count = 0
        for name, value in remembered.items():
            if isinstance(value, set | frozenset) and not value:
                set_count += 1
            else:
                scalars = value if isinstance(value, list) and value else [value]
                scalar_count += len(scalars)
                self._require(
                    all(isinstance(scalar, int | str | None) for scalar in scalars),
                    name,
                    "what a game remembers starts as a whole number, a truth, a word or None; "
                    "as a list of those, such as [0, 0]; or as set()",
                )
            self._require(
                set_count <= MOST_SETS and scalar_count <= MOST_NUMBERS,
                name,
                f"a game remembers at most {MOST_NUMBERS} single values and {MOST_SETS} sets",
            )
        return remembered

    def _read_strings(self) -> tuple[str, ...]:
        constants = (node.value for node in self._file_of if isinstance(node, ast.Constant))
        strings = {text for text in constants if isinstance(text, str)}
        short = {text for text in strings if is_word(text, _ALSO_IN_REASONS)}
        found = sorted(short - {*_NOT_REASONS, *self.kind.words})
        if len(found) > MOST_REASONS:
            # A large graph may be written out cell by cell, and those names are not reasons.
            found = [text for text in found if not text[-1].isdigit()]
        message = f"a file has at most {MOST_REASONS} different short strings"
        self._require(len(found) <= MOST_REASONS, self.kind.__name__, message)
        return tuple(found)
