"""The version of a designer's rules: a hash of all that can affect play, and of nothing else.

Code is hashed as an outline of its syntax tree, so comments and spacing do not count. Records and
runs store the version, so the outline of the same code must never change, here or with Python.
"""

import ast
import hashlib
import itertools
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

WORDING = ("title", "designer", "goal", "reasons")
"""The settings of a game that are only for people to read."""
_NOT_PART_OF_PLAY = frozenset([*WORDING, "note"])
SHOWING = ("marks", "why_illegal")
"""The other methods that are only for people, unless a file has a helper of the same name."""
_VERSION_LENGTH = 8
_MOST_SUBSETS = 1024
# A field of a node is left out while it is empty or 0, so that a field which a later Python adds
# changes no version. These fields of Python 3.11 mean something even then.
_KEPT_WHEN_FALSE = ("value", "level", "is_async", "simple")


def _hashed(parts: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:_VERSION_LENGTH]


def _stable_repr(value: object) -> str:
    """Like `repr`, but the same in every Python.

    `repr` escapes the characters that its Python does not know, and each Python knows more. So
    this escapes all those that Unicode 3.2 lacks, which is a list that every Python has.
    """
    letters = []
    for letter in repr(value):
        is_unassigned = unicodedata.ucd_3_2_0.category(letter) == "Cn"
        letters.append(ascii(letter).strip("'") if is_unassigned else letter)
    return "".join(letters)


@dataclass(frozen=True)
class _Outliner:
    """Writes out a syntax tree as text, without its docstrings."""

    omits: frozenset[str] = _NOT_PART_OF_PLAY
    """The members of classes that are left out."""
    is_former: bool = False
    """Whether to write what earlier releases did, which depended on the Python that ran them."""
    is_python_315: bool = False
    """Whether to add the field that those releases wrote for each import under Python 3.15."""

    def outline(self, tree: ast.Module) -> str:
        """The outline of one module."""
        return " ".join(self._tokens(tree))

    def attributes_read(self, node: ast.AST) -> Iterator[str]:
        """Each name that follows a dot, in the part of the tree that is outlined."""
        if isinstance(node, ast.Attribute):
            yield node.attr
        for child in ast.iter_child_nodes(node):
            match node, child:
                case ast.Call(function), ast.Attribute(text, "title") if child is function:
                    # `text.title()` is the method of strings, and not the game's title.
                    yield from self.attributes_read(text)
                case _ if not self._is_omitted(child, node):
                    yield from self.attributes_read(child)

    def _is_omitted(self, child: object, parent: ast.AST) -> bool:
        match parent, child:
            case _, ast.Expr(ast.Constant()):
                return True
            case ast.ClassDef(), ast.Assign([ast.Name(name), *_]):
                return name in self.omits and name in WORDING
            case ast.ClassDef(), ast.FunctionDef(name):
                return name in self.omits and name not in WORDING
            case ast.JoinedStr(), ast.Constant(""):
                # Only the first releases of Python 3.12 put empty strings into an f-string's tree.
                return not self.is_former
        return False

    def _tokens(self, node: object) -> Iterator[str]:
        if not isinstance(node, ast.AST):
            yield repr(node) if self.is_former else _stable_repr(node)
            return
        yield f"({type(node).__name__}"
        for name, field in ast.iter_fields(node):
            if field is None or (not field and name not in _KEPT_WHEN_FALSE):
                continue
            yield name
            children = field if isinstance(field, list) else [field]
            for child in children:
                if not self._is_omitted(child, node):
                    yield from self._tokens(child)
        if self.is_python_315 and isinstance(node, ast.Import | ast.ImportFrom):
            yield "is_lazy 0"
        yield ")"


def _uses(node: ast.AST, name: str) -> bool:
    """Whether the name follows a dot anywhere but in a method of that name, as after `super()`."""
    match node:
        case ast.FunctionDef() if node.name == name:
            return False
        case ast.Attribute() if node.attr == name:
            return True
    return any(_uses(child, name) for child in ast.iter_child_nodes(node))


def showing_methods(trees: Iterable[ast.Module]) -> frozenset[str]:
    """Those of `SHOWING` that are left for Linkboard to call, since the game's code does not."""
    used = {name for tree in trees for name in SHOWING if _uses(tree, name)}
    return frozenset(SHOWING) - used


def version_of(
    main_modules: Sequence[ast.Module],
    other_modules: Mapping[str, ast.Module],
    data: Mapping[str, bytes],
) -> str:
    """The version of a game's code and data.

    The main modules are those of the game's classes, and the helpers beside the game's file. The
    other modules and the data files are given by name, and their names count too.

    Wording counts only if the rules read it, as they might a `goal` that is a number of points.
    Line endings never count, since they differ from one computer to the next.
    """
    trees = [*main_modules, *other_modules.values()]
    for_people = _NOT_PART_OF_PLAY | showing_methods(trees)
    read = {name for tree in trees for name in _Outliner(for_people).attributes_read(tree)}
    outliner = _Outliner(omits=for_people - read)
    parts = [outliner.outline(tree) for tree in main_modules]
    for name in sorted(other_modules):
        parts += [name, outliner.outline(other_modules[name])]
    for name in sorted(data):
        content = data[name].replace(b"\r\n", b"\n")
        parts += [name, hashlib.sha256(content).hexdigest()]
    return _hashed(parts)


def _subsets_largest_first(outlines: Sequence[str]) -> Iterator[tuple[str, ...]]:
    for size in range(len(outlines), 0, -1):
        yield from itertools.combinations(outlines, size)


def former_versions(classes: Sequence[ast.Module], beside: Sequence[ast.Module]) -> set[str]:
    """Every version that an earlier release may have stored for these modules.

    Such a release hashed the modules of the game's `classes`, and of the helpers `beside` the game
    only those that the program had not imported already. That may have been any subset of them.
    """
    versions = set()
    for is_python_315 in (False, True):
        outliner = _Outliner(is_former=True, is_python_315=is_python_315)
        class_outlines = [outliner.outline(tree) for tree in classes]
        helper_outlines = [outliner.outline(tree) for tree in beside]
        versions.add(_hashed(class_outlines))
        for subset in itertools.islice(_subsets_largest_first(helper_outlines), _MOST_SUBSETS):
            versions.add(_hashed([*class_outlines, *subset]))
    return versions
