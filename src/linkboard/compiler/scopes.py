"""What each name stands for in the code that is being translated."""

import ast
import collections
import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from linkboard.compiler import source
from linkboard.compiler.emitter import FLAG, Emitter
from linkboard.compiler.values import Known, Untranslatable, Value
from linkboard.compiler.variables import Variable, variable_for


class Field(NamedTuple):
    """Where the position keeps one attribute of the rules."""

    slot: int
    is_set: bool = False
    length: int = 0
    """How many items the attribute has if it is a list, and otherwise 0."""


@dataclass(frozen=True)
class Module:
    """The file that a function comes from, and the outer `names` that the function can see."""

    file: str
    text: str | None
    """None for Linkboard's own code, whose lines a message never shows."""
    names: Mapping[str, Any]

    @property
    def is_designers(self) -> bool:
        """Whether the designer wrote this code."""
        return self.text is not None


@dataclass
class Context:
    """What all the scopes of one game share."""

    emit: Emitter
    rules: object
    """The instance of the designer's class, which the rules know as `self`."""
    fields: Mapping[str, Field]
    """The attributes of `rules` that lie in the position. Every other one is a constant."""
    call: Callable[["Scope", Value, Sequence[Value], Mapping[str, Value]], Value]
    """Emits a call, given the caller's scope, the function, its arguments and its keywords."""


def _assignments_in(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The name in each assignment that belongs to one scope, other than by `+=` and its like."""
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                yield name
            case ast.Lambda():
                pass
            case ast.AugAssign(ast.Name(), _, value):
                yield from _assignments_in([value])
            case ast.comprehension(_, members, tests):
                # A comprehension's targets are its own, but a `:=` in it belongs to the function.
                yield from _assignments_in([members, *tests])
            case _:
                yield from _assignments_in(ast.iter_child_nodes(node))


def _updates_in(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The name in each `+=`, or its like, that belongs to one scope."""
    for node in nodes:
        match node:
            case ast.AugAssign(ast.Name(name)):
                yield name
            case ast.FunctionDef() | ast.expr():
                pass
            case _:
                yield from _updates_in(ast.iter_child_nodes(node))


class Scope:
    """The names of one function or comprehension.

    A name that is given a value in only one place may be `fixed`: it stands for that value itself,
    so a constant stays known. Every other name is one of the `locals`, and lives in a variable.
    """

    def __init__(
        self, context: Context, module: Module, body: Sequence[ast.AST], outer: "Scope | None"
    ) -> None:
        self.context = context
        self.emit = context.emit
        self.module = module
        self.assignments = collections.Counter(_assignments_in(body))
        """How many places give each name a new value."""
        self.updated = set(_updates_in(body))
        """The names that are changed by `+=` or its like."""
        self.parameters: Mapping[str, Value] = {}
        self.fixed: dict[str, Value] = {}
        self.locals: dict[str, Variable] = {}
        self._outer = outer
        own_names = sorted({*self.assignments, *self.updated})
        self._is_bound = {name: self.emit.allocate(FLAG) for name in own_names}
        """For each name of this scope, the address of a flag that says whether it has a value."""
        for flag in self._is_bound.values():
            # A call in a loop must not find the values that the previous call left.
            self.emit.builder.store(FLAG(0), flag)

    def is_assigned_once(self, name: str) -> bool:
        """Whether only one place in this scope gives the name a value."""
        return self.assignments[name] == 1 and name not in self.updated

    @contextlib.contextmanager
    def blaming(self, node: ast.stmt | ast.expr) -> Iterator[None]:
        """Blame the node's line for any mistake in the code that is translated inside.

        In Linkboard's own code the blame stays on the designer's line that called it.
        """
        if self.module.text is None:
            yield
            return
        before = self.emit.line
        self.emit.line = source.line_of(self.module.file, self.module.text, node.lineno)
        yield
        # There is no `finally`, so that after an error the emitter still has the line at fault.
        self.emit.line = before

    def store(self, name: str, value: Value) -> None:
        """Store a value in the variable of this name, which is made if need be."""
        self.fixed.pop(name, None)
        if name not in self.locals:
            self.locals[name] = variable_for(self.emit, value)
        self.locals[name].store(value, name)
        self.emit.builder.store(FLAG(1), self._is_bound[name])

    def look_up(self, name: str) -> Value:
        """What a name stands for at this point of the code."""
        if name in self.fixed:
            return self.fixed[name]
        if name in self.locals:
            is_bound = self.emit.builder.load(self._is_bound[name])
            self.emit.check(is_bound, f"{name} has no value yet")
            return self.locals[name].load()
        if name in self._is_bound:
            raise Untranslatable(f"{name} has no value yet: give it one on an earlier line")
        if self._outer is not None:
            return self._outer.look_up(name)
        if name in self.module.names:
            return Known(self.module.names[name])
        if hasattr(self.context.rules, name):
            raise Untranslatable(f"{name} is not defined. Did you mean self.{name}?")
        raise Untranslatable(f"{name} is not defined")
