"""What a designer is told to write in place of code that cannot be compiled."""

import ast

_NO_DICTIONARY = (
    "a dictionary cannot be made here. Use a list by cell, or a set. "
    "Make a constant at the top of the file, or in board()"
)
_ONLY_UNCOMPILED = "runs only uncompiled. Take it out, or start with: linkboard --uncompiled"

_FOR_SYNTAX: dict[type, str] = {
    ast.Dict: _NO_DICTIONARY,
    ast.DictComp: _NO_DICTIONARY,
    ast.JoinedStr: "strings cannot be built: write each one out whole",
    ast.Slice: "a slice cannot be compiled: loop over a range of indices",
    ast.Starred: "* compiles only inside [ ] or { }: write the items out",
    ast.Yield: "yield cannot be compiled: return a set or a list",
    ast.YieldFrom: "yield cannot be compiled: return a set or a list",
    ast.Try: "try cannot be compiled: test first, with if",
    ast.Match: "match cannot be compiled: write if and elif",
    ast.Global: "rules cannot change a global. Give the class an attribute, and set self.name",
    ast.Nonlocal: "nonlocal cannot be compiled: return the new value",
    ast.Import: "an import goes at the top of the file",
    ast.ImportFrom: "an import goes at the top of the file",
    ast.Delete: "del cannot be compiled: write items.pop(), or cells -= {cell}",
}
_FOR_CALLS = {
    "print": f"print {_ONLY_UNCOMPILED}",
    "breakpoint": f"breakpoint {_ONLY_UNCOMPILED}",
    "tuple": "tuple cannot be compiled: write list",
    "dict": _NO_DICTIONARY,
}


def instead_of_syntax(node: ast.AST) -> str:
    """What to write in place of this kind of statement or expression."""
    usual = "this cannot be compiled. Rules have if, for, while, numbers, sets, lists and tuples"
    return _FOR_SYNTAX.get(type(node), usual)


def instead_of_call(function: object) -> str:
    """What to write in place of a call of this function or bound method."""
    name = getattr(function, "__name__", type(function).__name__)
    owner_type = type(getattr(function, "__self__", None)).__name__
    module = getattr(function, "__module__", "")
    if "random" in f"{owner_type} {module}".lower():
        return "rules have no chance in them. Draw the board from a Number option, in board()"
    if owner_type == "list":
        return "a list of the class cannot grow. To remember cells, use a set"
    usual = (
        f"{name} cannot be compiled. Call the helpers on self, or a plain function of this file. "
        "Anything else can be worked out once, in board()"
    )
    return _FOR_CALLS.get(name, usual)


def stray_member(shown: str) -> str:
    """Why a set cannot hold a value, which the message shows as `shown`."""
    return (
        f"a set holds this board's cells and the game's `words`, and {shown} is neither. "
        'A cell by name is self.cell("a1"), other values go in a list, and None is left out with: '
        "if cell is not None"
    )
