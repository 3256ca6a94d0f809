"""What each name stands for in the code that is being translated."""

import ast
import collections
import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from linkboard.compiler import source
from linkboard.compiler.emitter import FLAG, Emitter
from linkboard.compiler.values import IRValue, Known, Untranslatable, Value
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


class Local(NamedTuple):
    """A local variable, and the address of a flag that says whether it has a value yet."""

    variable: Variable
    is_bound: IRValue


def _count_assignments(body: Iterable[ast.AST]) -> collections.Counter[str]:
    """How many places give each name of one scope a value."""
    counts = collections.Counter[str]()
    waiting = list(body)
    while waiting:
        node = waiting.pop()
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                counts[name] += 1
            case ast.AugAssign(ast.Name(name)):
                counts[name] += 1
        if not isinstance(node, source.Function | ast.SetComp | ast.ListComp | ast.GeneratorExp):
            waiting += ast.iter_child_nodes(node)
    return counts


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
        self.assignments = _count_assignments(body)
        self.parameters: Mapping[str, Value] = {}
        self.fixed: dict[str, Value] = {}
        self.locals: dict[str, Local] = {}
        self._outer = outer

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
            self.locals[name] = Local(variable_for(self.emit, value), self.emit.allocate(FLAG))
        local = self.locals[name]
        local.variable.store(value, name)
        self.emit.builder.store(FLAG(1), local.is_bound)

    def look_up(self, name: str) -> Value:
        """What a name stands for at this point of the code."""
        if name in self.fixed:
            return self.fixed[name]
        if name in self.locals:
            local = self.locals[name]
            self.emit.check(self.emit.builder.load(local.is_bound), f"{name} has no value yet")
            return local.variable.load()
        if name in self.assignments:
            raise Untranslatable(f"{name} has no value yet: give it one on an earlier line")
        if self._outer is not None:
            return self._outer.look_up(name)
        if name in self.module.names:
            return Known(self.module.names[name])
        if hasattr(self.context.rules, name):
            raise Untranslatable(f"{name} is not defined. Did you mean self.{name}?")
        raise Untranslatable(f"{name} is not defined")
