"""Translates calls. Compiled rules make none: the body of each function is emitted in its place."""

import ast
import builtins
import collections
import inspect
from collections.abc import Collection, Mapping, Sequence
from types import FunctionType, MethodType
from typing import Any, TypeAlias

from linkboard.compiler import alternatives, emitted_builtins, lists, prelude, sets, source
from linkboard.compiler.emitter import Emitter
from linkboard.compiler.expressions import Closure, Method
from linkboard.compiler.scopes import Context, Field, Module, Scope
from linkboard.compiler.shared_sets import shared_sets
from linkboard.compiler.statements import Frame
from linkboard.compiler.values import (
    Known,
    ListValue,
    SetValue,
    TupleValue,
    Untranslatable,
    Value,
    describe,
    is_set,
)

Arguments: TypeAlias = Sequence[Value]
Keywords: TypeAlias = Mapping[str, Value]

# The modules of Linkboard whose functions can be inlined have names that start so.
_INLINED_MODULES = ("linkboard.rules._", "linkboard.compiler.")


def _match_parameters(
    name: str, tree: source.Function, arguments: Arguments, keywords: Keywords
) -> dict[str, Value | None]:
    """The argument for each parameter of a function, or None where it is left to its default."""
    signature = tree.args
    if signature.vararg or signature.kwarg:
        raise Untranslatable(f"{name} has * or ** among its parameters: write each one out")
    positional = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
    parameters = positional + [parameter.arg for parameter in signature.kwonlyargs]
    required = positional[: len(positional) - len(signature.defaults)]
    for parameter, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True):
        if default is None:
            required.append(parameter.arg)

    by_position = dict(zip(positional, arguments, strict=False))
    given = {**by_position, **keywords}
    fits = (
        len(arguments) <= len(positional)
        and all(keyword in parameters and keyword not in by_position for keyword in keywords)
        and all(parameter in given for parameter in required)
    )
    if not fits:
        wanted = ", ".join(parameter for parameter in parameters if parameter != "self")
        raise Untranslatable(f"{name.lstrip('_')} takes {wanted or 'nothing'}: check the call")
    return {parameter: given.get(parameter) for parameter in parameters}


def _names_seen_by(function: FunctionType) -> Mapping[str, Any]:
    """The names outside a function that it can use: enclosing, global and built-in."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    enclosing = {name: cell.cell_contents for name, cell in cells}
    return collections.ChainMap(enclosing, function.__globals__, vars(builtins))


class Translator:
    """Translates one game. It inlines the functions of the designer's `own_files`, and ours."""

    def __init__(
        self, emit: Emitter, rules: object, fields: Mapping[str, Field], own_files: Collection[str]
    ) -> None:
        self._emit = emit
        self._own_files = own_files
        self._context = Context(emit, rules, fields, self._call)
        self._call_stack: list[Frame] = []

    def translate(self, function: Any, arguments: Arguments) -> None:
        """Emit the outermost function, and with it everything that it calls."""
        self._inline_function(function, arguments, {})

    def _call(self, scope: Scope, callee: Value, arguments: Arguments, keywords: Keywords) -> Value:
        function = callee.value if isinstance(callee, Known) else None
        if isinstance(function, Method):
            if isinstance(function.owner, ListValue):
                return self._call_list_method(scope, function, arguments, keywords)
            return self._call_set_method(scope, function, arguments, keywords)
        if isinstance(function, Closure):
            return self._inline_closure(function, arguments, keywords)
        if isinstance(function, MethodType) and self._can_inline(function.__func__):
            arguments = [Known(function.__self__), *arguments]
            function = function.__func__
        if isinstance(function, FunctionType) and self._can_inline(function):
            return self._inline_function(function, arguments, keywords)
        if isinstance(getattr(function, "__self__", None), Mapping):
            return self._call_dictionary_method(scope, function, arguments)
        if not callable(function):
            raise Untranslatable(f"{describe(callee)} cannot be called: leave out the brackets")
        return self._call_builtin(scope, function, arguments, keywords)

    # Python's own functions and methods.

    def _call_builtin(
        self, scope: Scope, function: Any, arguments: Arguments, keywords: Keywords
    ) -> Value:
        if len(arguments) == 1 and not keywords:
            # These two short cuts save a loop over a set.
            (only,) = arguments
            if function in (set, frozenset) and is_set(only):
                return only
            if function is min and isinstance(only, SetValue):
                return sets.lowest(self._emit, only)
        if function in (min, max):
            items = arguments[0] if len(arguments) == 1 else TupleValue(tuple(arguments))
            is_highest = Known(function is max)
            return self._call(scope, Known(prelude.extreme), [is_highest, items], keywords)
        if function is super and not arguments:
            calling_class = scope.look_up("__class__")
            assert isinstance(calling_class, Known)
            return Known(super(calling_class.value, self._context.rules))
        if function in prelude.FUNCTIONS:
            return self._call(scope, Known(prelude.FUNCTIONS[function]), arguments, keywords)
        if function not in emitted_builtins.FUNCTIONS:
            raise Untranslatable(alternatives.instead_of_call(function))
        emit_call = emitted_builtins.FUNCTIONS[function]
        try:
            inspect.signature(emit_call).bind(self._emit, *arguments, **keywords)
        except TypeError:
            raise Untranslatable(f"{function.__name__} is given the wrong arguments") from None
        return emit_call(self._emit, *arguments, **keywords)

    def _call_dictionary_method(self, scope: Scope, method: Any, arguments: Arguments) -> Value:
        name = getattr(method, "__name__", "")
        if name == "get":
            return self._call(scope, Known(prelude.get), [Known(method.__self__), *arguments], {})
        if name in ("items", "keys", "values"):
            return Known(tuple(method()))
        raise Untranslatable("a dictionary can only be read: it has get, items, keys and values")

    def _call_list_method(
        self, scope: Scope, method: Method, arguments: Arguments, keywords: Keywords
    ) -> Value:
        items = method.owner
        assert isinstance(items, ListValue)
        name = method.node.attr
        if name == "append" and len(arguments) == 1:
            lists.append(self._emit, items, arguments[0])
            return Known(None)
        if name == "pop" and not arguments:
            return lists.pop(self._emit, items)
        if name not in prelude.LIST_METHODS:
            raise Untranslatable(
                "a list has append(item), extend(items), pop(), count(item), sort()"
            )
        return self._call(scope, Known(prelude.LIST_METHODS[name]), [items, *arguments], keywords)

    def _call_set_method(
        self, scope: Scope, method: Method, arguments: Arguments, keywords: Keywords
    ) -> Value:
        name = method.node.attr
        if name in prelude.SET_METHODS:
            function = Known(prelude.SET_METHODS[name])
            return self._call(scope, function, [method.owner, *arguments], keywords)
        if name == "pop" and not arguments:
            lowest = sets.lowest(self._emit, SetValue(self._emit.bits(method.owner)))
            self._change_set(scope, method, prelude.SET_CHANGES["discard"], [lowest])
            return lowest
        if name not in prelude.SET_CHANGES:
            raise Untranslatable(f"a set has no {name} here. The helpers belong to self")
        self._change_set(scope, method, prelude.SET_CHANGES[name], arguments)
        return Known(None)

    def _change_set(
        self, scope: Scope, method: Method, change: object, arguments: Arguments
    ) -> None:
        """Emit `cells.add(cell)`, or the like, as `cells = change(cells, cell)`.

        That means the same only if no other code can see the set, so it must be a local variable.
        """
        holder = ast.unparse(method.node.value)
        if holder not in scope.locals or holder in scope.parameters:
            raise Untranslatable(
                f"{method.node.attr} works only on a set that this function made. "
                f"Write {holder} |= {{cell}}, or -= to remove"
            )
        scope.store(holder, self._call(scope, Known(change), [method.owner, *arguments], {}))

    # Inlining.

    def _can_inline(self, function: object) -> bool:
        if not isinstance(function, FunctionType):
            return False
        is_ours = function.__globals__.get("__name__", "").startswith(_INLINED_MODULES)
        return is_ours or function.__code__.co_filename in self._own_files

    def _inline_closure(self, closure: Closure, arguments: Arguments, keywords: Keywords) -> Value:
        name = getattr(closure.tree, "name", "the lambda")
        matched = _match_parameters(name, closure.tree, arguments, keywords)
        parameters = {parameter: value for parameter, value in matched.items() if value is not None}
        if len(parameters) < len(matched):
            raise Untranslatable("an inner function's defaults cannot be compiled: pass each value")
        frame = Frame(self._context, closure.scope.module, closure.tree, outer=closure.scope)
        return self._inline(frame, parameters)

    def _inline_function(
        self, function: FunctionType, arguments: Arguments, keywords: Keywords
    ) -> Value:
        tree = source.tree_of(function)
        if tree is None:
            raise Untranslatable("two lambdas on one line cannot be told apart: write a def")
        file = function.__code__.co_filename
        text = None
        if file in self._own_files:
            text = source.text_of(function)
            self._enter_designers_function(file, text, tree)

        matched = _match_parameters(function.__name__, tree, arguments, keywords)
        declared = inspect.signature(function, follow_wrapped=False).parameters
        parameters = {
            parameter: Known(declared[parameter].default) if value is None else value
            for parameter, value in matched.items()
        }
        module = Module(file, text, _names_seen_by(function))
        return self._inline(Frame(self._context, module, tree, outer=None), parameters)

    def _enter_designers_function(self, file: str, text: str, tree: source.Function) -> None:
        if not any(frame.module.is_designers for frame in self._call_stack):
            # Linkboard made this call, so the `def` takes the blame for its parameters and result.
            self._emit.line = source.line_of(file, text, tree.lineno)
        for statement, message in shared_sets(tree):
            self._emit.line = source.line_of(file, text, statement.lineno)
            raise Untranslatable(message)

    def _inline(self, frame: Frame, parameters: Mapping[str, Value]) -> Value:
        # One of our functions may be open twice with no recursion, as in `sum(sum(…) for …)`.
        is_open = any(caller.tree is frame.tree for caller in self._call_stack)
        if is_open and frame.module.is_designers:
            raise Untranslatable(
                "a function cannot call itself. Write a loop, or use self.reach or self.group"
            )
        self._call_stack.append(frame)
        result = frame.run(parameters)
        self._call_stack.pop()
        return result
