"""Reading a designer's class: its name, its options and what it remembers."""

import ast
import inspect
import re
import sys
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from linkboard.boards.geometry import Geometry
from linkboard.compiler import lint, source
from linkboard.compiler.version import WORDING
from linkboard.core.errors import BadRules, quoted
from linkboard.core.spec import VERSION, GameInfo, Option, swap_option
from linkboard.rules import Choice, Number, Rules, Switch
from linkboard.rules._contract import is_word
from linkboard.rules._tables import Tables

MOST_WORDS, MOST_NUMBERS, MOST_SETS, MOST_REASONS = 16, 12, 4, 100

_AnyOption: TypeAlias = Number | Choice | Switch
_SETTINGS = (*WORDING, "name", "colors", "swap", "words", "symmetric")
_UNCOMPILED = ("board", "note")
_HOOKS = (*_UNCOMPILED, "begin", "legal", "play", "judge", "stuck")
# A record or the terminal gives these a meaning of its own.
_NOT_WORDS = ("swap", "resign", "draw", "undo", "help", "hint", "moves", "rules", "save", "quit")
_NOT_REASONS = ("draw", "limit", "resignation", "time", "forfeit", "agreement")


def _nodes_of_play(node: ast.AST) -> Iterator[ast.AST]:
    """Every node but those of the methods that are never compiled."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.FunctionDef) and child.name in _UNCOMPILED):
            yield from _nodes_of_play(child)


def _own_bases(kind: type) -> list[type]:
    return [base for base in kind.__mro__ if base not in Rules.__mro__]


def _option(name: str, value: _AnyOption) -> Option:
    help_text = str(value.help) or name.replace("_", " ").capitalize()
    if isinstance(value, Number):
        return Option(name, help_text, str(value.default), bounds=(value.least, value.most))
    if isinstance(value, Switch):
        return Option(name, help_text, "on" if value.default else "off", ("on", "off"))
    return Option(name, help_text, value.choices[0], value.choices)


class Definition:
    """A checked class. `texts` has the source of it, its bases and any `helpers`, by file.

    `remembered` has the first value of each attribute that the rules assign to. `strings` has
    every word in the source that may be a reason.
    """

    def __init__(self, kind: type[Rules], helpers: Mapping[str, str] | None = None) -> None:
        self.kind = kind
        modules = (sys.modules[base.__module__] for base in _own_bases(kind))
        self._class_texts = {str(module.__file__): source.keep_text(module) for module in modules}
        self.texts = {**self._class_texts, **(helpers or {})}
        trees = list(map(source.parse, self.texts.values()))
        self._nodes = [node for tree in trees for node in _nodes_of_play(tree)]
        self._every_node = {
            node: file
            for file, tree in zip(self.texts, trees, strict=True)
            for node in ast.walk(tree)
        }
        self._check_settings()
        self._check_methods()
        self._lint()
        self.info = self._read_info()
        self.remembered = self._read_remembered()
        self.strings = self._read_strings()

    @property
    def fills_board(self) -> bool:
        """Whether every turn must add a stone that stays."""
        removes = any(getattr(node, "attr", "") == "remove" for node in self._nodes)
        return not removes and set(self.kind.words) <= {"end"}

    def mistake_at(self, name: str, message: str) -> BadRules:
        """The error for a mistake on the line that gives the class an attribute."""
        for node in self._every_node:
            is_set = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            if name in (getattr(node, "name", None), is_set and getattr(node, "id", None)):
                return self._mistake_in(node, message)
        return source.mistake(None, message, self.kind.__name__)

    def _mistake_in(self, node: ast.AST, message: str) -> BadRules:
        file = self._every_node[node]
        line = source.line_of(file, self.texts[file], getattr(node, "lineno", 1))
        return source.mistake(line, message, self.kind.__name__)

    def _require(self, holds: object, name: str, message: str) -> None:
        if not holds:
            raise self.mistake_at(name, message)

    def _check_settings(self) -> None:
        kind, require = self.kind, self._require
        orders = (("black", "white"), ("white", "black"))
        require(kind.colors in orders, "colors", f"colors is {orders[0]} or {orders[1]}")
        for name in ("swap", "symmetric"):
            require(isinstance(getattr(kind, name), bool), name, f"{name} is True or False")
        for name in ("name", "title", "designer"):
            require(isinstance(getattr(kind, name, ""), str), name, f"{name} is a string")
        goals = kind.goal if isinstance(kind.goal, tuple) else (kind.goal, kind.goal)
        are_goals = len(goals) == 2 and all(isinstance(goal, str) for goal in goals)
        require(are_goals, "goal", "goal is a string, or a pair with one for each colour")
        phrases = kind.reasons.values() if isinstance(kind.reasons, Mapping) else [None]
        example = 'reasons is a dictionary, such as {"ring": "with a ring"}'
        require(all(isinstance(phrase, str) for phrase in phrases), "reasons", example)
        require(isinstance(kind.words, tuple | list), "words", 'words is a tuple, as ("pass",) is')
        is_short = len(set(kind.words)) == len(kind.words) <= MOST_WORDS
        require(is_short, "words", f"a game has at most {MOST_WORDS} words, all different")
        for word in kind.words:
            is_good = isinstance(word, str) and is_word(word) and len(word) > 1
            require(is_good, "words", f"a word is 2 to 32 letters from a to z, not {quoted(word)}")
            require(word not in _NOT_WORDS, "words", f"{word} already has a meaning in every game")

    def _check_methods(self) -> None:
        kind, require = self.kind, self._require
        for name in _HOOKS:
            own, usual = getattr(kind, name), inspect.signature(getattr(Rules, name)).parameters
            fits = inspect.isfunction(own) and own.__code__.co_argcount == len(usual)
            require(fits, name, f"write this as: def {name}({', '.join(usual)}):")
        require(kind.__init__ is Rules.__init__, "__init__", "work things out in board(self)")

    def _lint(self) -> None:
        attributes, nodes = self._attributes(), self._every_node
        for name, message in lint.misspelt(attributes, nodes, (*_HOOKS, *_SETTINGS)):
            raise self.mistake_at(name, message)
        idle = lint.never_equal(attributes, nodes, self.kind.words)
        for node, message in (*idle, *lint.always_true(attributes, nodes)):
            raise self._mistake_in(node, message)
        self._require(self.kind.board is not Rules.board, self.kind.__name__, "add board(self)")

    def _attributes(self) -> dict[str, object]:
        """The designer's own, in the order written."""
        bases = reversed(_own_bases(self.kind))
        return {name: value for base in bases for name, value in vars(base).items()}

    def _read_info(self) -> GameInfo:
        kind, options = self.kind, list[Option]()
        parts = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", kind.__name__).replace("_", " ").split()
        name = vars(kind).get("name", "_".join(parts).lower())
        self._require(
            is_word(name, "_0123456789") and name[0].isalpha(),
            "name" if "name" in vars(kind) else kind.__name__,
            f'a game\'s name has only a to z, digits and _: write name = "…", not {quoted(name)}',
        )
        for own, value in self._attributes().items():
            if isinstance(value, _AnyOption):
                is_free = own not in (*_SETTINGS, VERSION) and is_word(own, "_0123456789")
                self._require(is_free, own, f"an option cannot be called {own}")
                options.append(_option(own, value))
        options.append(swap_option("on" if kind.swap else "off"))
        title = vars(kind).get("title", " ".join(parts))
        summary = " ".join(self.rules_page.partition("\n\n")[0].split())
        return GameInfo(name, title, kind.designer, summary, kind.colors, tuple(options))

    @property
    def labels(self) -> dict[str, str]:
        """What menus call each option, and under `name=value` each of its choices."""
        labels = {}
        for option in self.info.options[:-1]:
            title = option.name.replace("_", " ").capitalize()
            labels[option.name] = title if option.bounds else option.help
            labels |= {f"{option.name}={word}": f"{title}: {word}" for word in option.choices}
        return labels

    @property
    def rules_page(self) -> str:
        """The class's docstring."""
        return inspect.cleandoc(self.kind.__doc__ or "")

    def _read_remembered(self) -> dict[str, object]:
        stores = (node for node in self._nodes if isinstance(getattr(node, "ctx", 0), ast.Store))
        targets = (node.value if isinstance(node, ast.Subscript) else node for node in stores)
        assigned = {node.attr for node in targets if isinstance(node, ast.Attribute)}
        found = {
            name: value
            for name, value in self._attributes().items()
            if name in assigned and name not in _SETTINGS
            if not (callable(value) or isinstance(value, _AnyOption | property))
        }
        sets = numbers = 0
        for name, value in found.items():
            is_set = isinstance(value, set | frozenset) and not value
            singles = [] if is_set else value if isinstance(value, list) and value else [value]
            sets, numbers = sets + is_set, numbers + len(singles)
            self._require(
                all(isinstance(single, int | str | None) for single in singles),
                name,
                "what a game remembers starts as a whole number, a truth, a word or None; "
                "as a list of those, such as [0, 0]; or as set()",
            )
            self._require(
                sets <= MOST_SETS and numbers <= MOST_NUMBERS,
                name,
                f"a game remembers at most {MOST_NUMBERS} single values and {MOST_SETS} sets",
            )
        return found

    def _read_strings(self) -> tuple[str, ...]:
        constants = (getattr(node, "value", None) for node in self._every_node)
        words = {
            text for text in constants if isinstance(text, str) and is_word(text, " -_0123456789")
        }
        found = sorted(words - {*_NOT_REASONS, *self.kind.words})
        message = f"a file has at most {MOST_REASONS} different short strings"
        self._require(len(found) <= MOST_REASONS, self.kind.__name__, message)
        return tuple(found)

    def instantiate(self, options: Mapping[str, str]) -> tuple[Rules, Geometry]:
        """The rules with these options, and their board."""
        return self._instantiate(self.kind, options)

    def _instantiate(self, game: type[Rules], options: Mapping[str, str]) -> tuple[Rules, Geometry]:
        rules = game()
        for option in self.info.options[:-1]:
            text, kind = options[option.name], type(getattr(rules, option.name))
            value = int(text) if option.bounds else text == "on" if kind is Switch else text
            setattr(rules, option.name, value)
        with source.running(self.texts, self.info.name):
            geometry = rules.board()
        example = "board must return a board, such as rules.hexagon(5)"
        self._require(isinstance(geometry, Geometry), "board", example)
        rules._board, rules._reasons = Tables(geometry), (*self.kind.words, *self.strings)
        return rules, geometry
