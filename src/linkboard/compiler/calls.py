"""Translating calls: each is inlined, or is one of Python's own that needs the emitter."""

import ast
import builtins
import collections
import inspect
import typing
from collections.abc import Callable, Collection, Mapping, Sequence
from types import FunctionType, MethodType
from typing import Any

from linkboard.compiler import operations, prelude, source
from linkboard.compiler.emitter import FLAG, WORD, Emitter, refuse_if_remembered
from linkboard.compiler.expressions import Closure, Context, Field, Method, Module, Scope
from linkboard.compiler.shared_sets import shared_sets
from linkboard.compiler.statements import Frame
from linkboard.compiler.values import (
    NONE,
    Bits,
    Consumer,
    Items,
    Known,
    Scalar,
    Several,
    Span,
    Stream,
    Untranslatable,
    Value,
    describe,
    is_set,
)

_LIBRARY = ("linkboard.rules._", "linkboard.compiler.")


def _range(
    emit: Emitter, first: Value, stop: Value | None = None, by: Value | None = None
) -> Value:
    stride = 1 if by is None else by.value if isinstance(by, Known) else None
    if not isinstance(stride, int) or not 0 < abs(stride) < 1 << 20:
        raise Untranslatable("a range's stride is a constant, such as 2 or -1: or write a while")
    start, stop = (Known(0), first) if stop is None else (first, stop)
    return Span(emit.number(start), emit.number(stop), stride)


def _enumerate(emit: Emitter, items: Value, start: Value | None = None) -> Value:
    def run(each: Consumer) -> None:
        builder, counter = emit.builder, emit.cell(WORD)
        builder.store(emit.number(start or Known(0)), counter)

        def one_round(item: Value) -> None:
            index = builder.load(counter)
            builder.store(builder.add(index, WORD(1)), counter)
            each(Several((Scalar(index), item)))

        operations.iterate(emit, items, one_round)

    return Stream(run)


def _isinstance(emit: Emitter, value: Value, kinds: Value) -> Value:
    wanted: Any = kinds.value if isinstance(kinds, Known) else ()
    if not isinstance(value, Scalar):
        samples = {Bits: frozenset[int](), Items: list[int](), Several: ()}
        sample = value.value if isinstance(value, Known) else samples.get(type(value), range(0))
        return Known(isinstance(sample, wanted))
    number, none, text = (isinstance(sample, wanted) for sample in (0, None, ""))
    if number == none == text:
        return Known(number)
    builder = emit.builder
    is_none = builder.icmp_signed("==", value.word, WORD(NONE))
    otherwise = builder.select(is_none, FLAG(none), FLAG(text))
    return emit.truth(builder.select(emit.is_number(value.word), FLAG(number), otherwise))


def _lowest(emit: Emitter, cells: Bits) -> Value:
    emit.check(emit.flag(cells), "there is nothing to take the min of: give a default")
    bit = emit.builder.trunc(emit.builder.cttz(cells.bits, FLAG(1)), WORD)
    return operations.member_at(emit, bit)


def _pop(emit: Emitter, items: Items) -> Value:
    refuse_if_remembered(items)
    emit.check(emit.flag(items), "the list is empty")
    last = emit.builder.sub(emit.builder.load(items.length), WORD(1))
    emit.builder.store(last, items.length)
    return emit.item(items, last)


_EMITTED: dict[object, Callable[..., Value]] = {
    len: operations.length,
    range: _range,
    enumerate: _enumerate,
    isinstance: _isinstance,
    typing.cast: lambda _emit, _kind, value: value,
}


def _bound(
    name: str, tree: source.Function, given: Sequence[Value], named: Mapping[str, Value]
) -> dict[str, Value | None]:
    """Each parameter's argument, or None where it is left to its default."""
    shape = tree.args
    if shape.vararg or shape.kwarg:
        raise Untranslatable(f"{name} has * or ** among its parameters: write each one out")
    ordered = [parameter.arg for parameter in (*shape.posonlyargs, *shape.args)]
    names = [*ordered, *(parameter.arg for parameter in shape.kwonlyargs)]
    optional = ordered[len(ordered) - len(shape.defaults) :]
    optional += [
        at.arg for at, known in zip(shape.kwonlyargs, shape.kw_defaults, strict=True) if known
    ]
    found = dict(zip(ordered, given, strict=False))
    fits = len(given) <= len(ordered) and named.keys() <= set(names) - found.keys()
    found |= named
    if not fits or any(own not in found and own not in optional for own in names):
        wanted = ", ".join(own for own in names if own != "self") or "nothing"
        raise Untranslatable(f"{name.lstrip('_')} takes {wanted}: check the call")
    return {own: found.get(own) for own in names}


class Translator:
    """Emits calls for one game. Only functions of its `own_files`, and ours, can be inlined."""

    def __init__(
        self, emit: Emitter, rules: object, fields: Mapping[str, Field], own_files: Collection[str]
    ) -> None:
        self._emit, self._own_files = emit, own_files
        self._context = Context(emit, rules, fields, self.call)
        self._open: list[Frame] = []

    def call(
        self, scope: Any, callee: Value, given: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        """Emit a call from a scope."""
        function = callee.value if isinstance(callee, Known) else None
        if isinstance(function, Method):
            return self._call_method(scope, function, given, named)
        if isinstance(function, Closure):
            return self._inline_closure(function, given, named)
        if isinstance(function, MethodType) and self._is_own(function.__func__):
            given, function = [Known(function.__self__), *given], function.__func__
        if isinstance(function, FunctionType) and self._is_own(function):
            return self._inline_function(function, given, named)
        if isinstance(table := getattr(function, "__self__", None), Mapping):
            return self._call_on_table(scope, table, getattr(function, "__name__", ""), given)
        if not callable(function):
            raise Untranslatable(f"{describe(callee)} cannot be called: leave out the brackets")
        return self._call_builtin(scope, function, given, named)

    def _is_own(self, function: object) -> bool:
        if not isinstance(function, FunctionType):
            return False
        is_ours = function.__globals__.get("__name__", "").startswith(_LIBRARY)
        return is_ours or function.__code__.co_filename in self._own_files

    def _call_builtin(
        self, scope: Scope, function: Any, given: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        only = given[0] if len(given) == 1 and not named else None
        if function in (set, frozenset) and only and is_set(only):
            return only
        if function is min and isinstance(only, Bits):
            return _lowest(self._emit, only)
        if function in (min, max):
            items = given[0] if len(given) == 1 else Several(tuple(given))
            return self.call(scope, Known(prelude.extreme), [Known(function is max), items], named)
        if function is super and not given:
            owner = scope.look_up("__class__")
            assert isinstance(owner, Known)
            return Known(super(owner.value, self._context.rules))
        if function in prelude.FUNCTIONS:
            return self.call(scope, Known(prelude.FUNCTIONS[function]), given, named)
        if function not in _EMITTED:
            raise Untranslatable(source.instead_of_call(function))
        try:
            inspect.signature(_EMITTED[function]).bind(self._emit, *given, **named)
        except TypeError:
            raise Untranslatable(f"{function.__name__} is given the wrong arguments") from None
        return _EMITTED[function](self._emit, *given, **named)

    def _call_on_table(
        self, scope: Scope, table: Mapping[Any, Any], name: str, given: Sequence[Value]
    ) -> Value:
        if name == "get":
            return self.call(scope, Known(prelude.get), [Known(table), *given], {})
        if name not in ("items", "keys", "values"):
            raise Untranslatable(
                "a dictionary can only be read: it has get, items, keys and values"
            )
        return Known(tuple(getattr(table, name)()))

    def _call_method(
        self, scope: Scope, method: Method, given: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        owner, name = method.owner, method.node.attr
        if isinstance(owner, Items) and name == "append" and len(given) == 1:
            self._emit.append(owner, given[0])
            return Known(None)
        if isinstance(owner, Items) and name == "pop" and not given:
            return _pop(self._emit, owner)
        known = prelude.LIST_METHODS if isinstance(owner, Items) else prelude.SET_METHODS
        if name in known:
            return self.call(scope, Known(known[name]), [owner, *given], named)
        if isinstance(owner, Items):
            raise Untranslatable(
                "a list has append(item), extend(items), pop(), count(item), sort()"
            )
        if name == "pop" and not given:
            first = _lowest(self._emit, Bits(self._emit.bits(owner)))
            self._change_set(scope, method, prelude.SET_CHANGES["discard"], [first])
            return first
        if name not in prelude.SET_CHANGES:
            raise Untranslatable(f"a set has no {name} here. The helpers belong to self")
        self._change_set(scope, method, prelude.SET_CHANGES[name], given)
        return Known(None)

    def _change_set(
        self, scope: Scope, method: Method, how: object, given: Sequence[Value]
    ) -> None:
        """Sets are values here, so only one that nobody else can see may be changed in place."""
        holder = method.node.value
        is_own = isinstance(holder, ast.Name) and holder.id in scope.locals
        if not (isinstance(holder, ast.Name) and is_own) or holder.id in getattr(
            scope, "parameters", ()
        ):
            raise Untranslatable(
                f"{method.node.attr} works only on a set that this function made. "
                f"Write {ast.unparse(holder)} |= {{cell}}, or -= to remove"
            )
        scope.keep(holder.id, self.call(scope, Known(how), [method.owner, *given], {}))

    def _inline_closure(
        self, closure: Closure, given: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        tree, outer = closure.tree, closure.scope
        parameters = _bound(getattr(tree, "name", "the lambda"), tree, given, named)
        passed = {name: value for name, value in parameters.items() if value}
        if len(passed) < len(parameters):
            raise Untranslatable("an inner function's defaults cannot be compiled: pass each value")
        return self._inline(Frame(self._context, outer.module, tree, outer), passed)

    def _inline_function(
        self, function: FunctionType, given: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        tree, code = source.tree_of(function), function.__code__
        if tree is None:
            raise Untranslatable("two lambdas on one line cannot be told apart: write a def")
        text = source.text_of(function) if code.co_filename in self._own_files else None
        if text is not None and all(frame.module.text is None for frame in self._open):
            # We made this call, so the `def` takes the blame for its parameters and its result.
            self._emit.line = source.line_of(code.co_filename, text, tree.lineno)
        if text is not None and (fault := next(shared_sets(tree), None)):
            statement, message = fault
            self._emit.line = source.line_of(code.co_filename, text, statement.lineno)
            raise Untranslatable(message)
        parameters = _bound(function.__name__, tree, given, named)
        defaults = inspect.signature(function, follow_wrapped=False).parameters
        passed = {own: value or Known(defaults[own].default) for own, value in parameters.items()}
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        names = collections.ChainMap(
            {name: cell.cell_contents for name, cell in cells}, function.__globals__, vars(builtins)
        )
        frame = Frame(self._context, Module(code.co_filename, text, names), tree, None)
        return self._inline(frame, passed)

    def _inline(self, frame: Frame, passed: dict[str, Value]) -> Value:
        if frame.module.text is not None and any(other.tree is frame.tree for other in self._open):
            raise Untranslatable(
                "a function cannot call itself. Write a loop, or use self.reach or self.group"
            )
        self._open.append(frame)
        result = frame.run(passed)
        self._open.pop()
        return result
