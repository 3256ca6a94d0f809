"""The version of a designer's rules: a hash of all that can affect play, and of nothing else."""

import ast
import hashlib
import itertools
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

WORDING = ("title", "designer", "goal", "reasons")
_NEVER_PLAYED = frozenset([*WORDING, "note"])
# Python 3.11 has these fields even when they are 0 or empty. A field that a later Python adds is
# left out while it is unused, so that an upgrade changes no version.
_KEPT_WHEN_FALSE = ("value", "level", "is_async", "simple")
_MOST_SUBSETS = 1024


def _hashed(parts: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:8]


def _escaped(text: str) -> str:
    """`repr` escapes the characters that Python does not know yet, so we fix which those are."""
    return "".join(
        ascii(letter)[1:-1] if unicodedata.ucd_3_2_0.category(letter) == "Cn" else letter
        for letter in text
    )


@dataclass(frozen=True)
class _Outliner:
    """Writes out a syntax tree, without docstrings and the members of classes that it `omits`.

    The other two fields give the outlines behind the versions that earlier releases stored.
    """

    omits: frozenset[str] = _NEVER_PLAYED
    keeps_quirks: bool = False
    is_python_315: bool = False

    def _is_omitted(self, child: object, parent: ast.AST) -> bool:
        match parent, child:
            case _, ast.Expr(ast.Constant()):
                return True
            case ast.ClassDef(), ast.Assign([ast.Name(name), *_]):
                return name in self.omits and name in WORDING
            case ast.ClassDef(), ast.FunctionDef("note"):
                return "note" in self.omits
            case ast.JoinedStr(), ast.Constant(""):
                # Only the first releases of Python 3.12 put these in a format.
                return not self.keeps_quirks
        return False

    def attributes_read(self, node: ast.AST) -> Iterator[str]:
        """The names after a dot, in the part that is outlined. `text.title()` reads no title."""
        if isinstance(node, ast.Attribute):
            yield node.attr
        for child in ast.iter_child_nodes(node):
            match node, child:
                case ast.Call(func), ast.Attribute(text, "title") if child is func:
                    yield from self.attributes_read(text)
                case _ if not self._is_omitted(child, node):
                    yield from self.attributes_read(child)

    def _parts(self, node: object) -> Iterator[str]:
        if not isinstance(node, ast.AST):
            yield repr(node) if self.keeps_quirks else _escaped(repr(node))
            return
        yield f"({type(node).__name__}"
        for name, field in ast.iter_fields(node):
            if field or (field is not None and name in _KEPT_WHEN_FALSE):
                yield name
                for child in field if isinstance(field, list) else [field]:
                    if not self._is_omitted(child, node):
                        yield from self._parts(child)
        if self.is_python_315 and isinstance(node, ast.Import | ast.ImportFrom):
            yield "is_lazy 0"
        yield ")"

    def outline(self, tree: ast.Module) -> str:
        """One module's."""
        return " ".join(self._parts(tree))


def version_of(
    near: Sequence[ast.Module], far: Mapping[str, ast.Module], data: Mapping[str, bytes]
) -> str:
    """The version of the modules `near` a game's class, its other helpers, and its data by name.

    Wording counts only if the rules read it, as they might a `goal` that is a number of points.
    Line endings never count, since they differ from one computer to the next.
    """
    read = {name for tree in (*near, *far.values()) for name in _Outliner().attributes_read(tree)}
    outline = _Outliner(omits=_NEVER_PLAYED - read).outline
    parts = list(map(outline, near))
    for name in sorted(far):
        parts += [name, outline(far[name])]
    for name in sorted(data):
        parts += [name, hashlib.sha256(data[name].replace(b"\r\n", b"\n")).hexdigest()]
    return _hashed(parts)


def former_versions(classes: Sequence[ast.Module], beside: Sequence[ast.Module]) -> set[str]:
    """Every version that an earlier release may have stored for these modules.

    It hashed the modules of the game's `classes`, and those of the helpers `beside` the game that
    the program had not imported already. The hash also depended on the Python that made it.
    """
    found = set()
    for is_python_315 in (False, True):
        outliner = _Outliner(keeps_quirks=True, is_python_315=is_python_315)
        first = list(map(outliner.outline, classes))
        helpers = list(map(outliner.outline, beside))
        sizes = range(len(helpers), 0, -1)
        subsets = (subset for size in sizes for subset in itertools.combinations(helpers, size))
        for subset in [(), *itertools.islice(subsets, _MOST_SUBSETS)]:
            found.add(_hashed([*first, *subset]))
    return found
