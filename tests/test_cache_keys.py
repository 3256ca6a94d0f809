"""An edit recompiles the entry points that reach it, and no others."""

import dis
import sys
from types import ModuleType

import numba
import numpy as np
import pytest

from linkboard.native import cache, fingerprint
from linkboard.native.jit import entry
from linkboard.native.structs import allocate
from tests.support import ROOT, python

HELPERS = """
from linkboard.native.jit import jit

OFFSET = 100

@jit
def shifted(value):
    return value + OFFSET
"""
SOURCE = '''
from typing import NamedTuple

import numpy as np
from numba import types

import toy_helpers
from linkboard.native.intrinsics import define_intrinsic
from linkboard.native.jit import entry, hook, inline, jit, override
from linkboard.native.structs import I32, I64, Marked, marker_of

FACTOR = 3
STEPS = (1, 2)
TABLE = np.arange(4)

class Toy(Marked):
    count: I64

class Other(Marked):
    total: I64

class Pair(NamedTuple):
    left: int
    right: int

def plain_python():
    return "plain"

@jit
def scaled(value, extra=7):
    """Multiply."""
    # By the factor.
    return FACTOR * value + extra

@hook
def worth(toy):
    return 0

override(worth, marker_of(Toy), lambda toy: toy.count + 11)
override(worth, marker_of(Other), lambda other: other.total + 12)

def _emit(context, builder, kinds, word):
    return builder.neg(word)

@define_intrinsic(lambda kind: types.int64(types.int64), _emit)
def flipped(word):
    pass

def adder(amount):
    return jit(lambda value: value + amount)

add_some = adder(5)

@entry
def by_callee(value):
    return scaled(value)

@entry
def by_data(value):
    return TABLE[value] + STEPS[value] + add_some(value)

@entry
def by_module(value):
    return toy_helpers.shifted(value)

@entry
def by_intrinsic(value):
    return flipped(value)

@entry
def by_hook(toys):
    return worth(toys[0])

@entry
def by_pair(pair):
    return pair.left
'''
EDITS = {
    "a comment": ("# By the factor.", "# By the\n\n    # factor.", []),
    "a docstring": ('"""Multiply."""', '"""Scale.\n\n    Then add.\n    """', []),
    "a new docstring": ("def worth(toy):", 'def worth(toy):\n    """Nothing."""', []),
    "plain Python": ('"plain"', '"still plain"', []),
    "another record's override": ("total + 12", "total + 13", []),
    "a constant": ("FACTOR = 3", "FACTOR = 4", ["by_callee"]),
    "a constant's type": ("FACTOR = 3", "FACTOR = 3.0", ["by_callee"]),
    "a callee": ("value + extra", "value - extra", ["by_callee"]),
    "a default": ("extra=7", "extra=8", ["by_callee"]),
    "inlining": ("@jit\ndef scaled", "@inline\ndef scaled", ["by_callee"]),
    "an array": ("np.arange(4)", "np.arange(1, 5)", ["by_data"]),
    "a tuple": ("(1, 2)", "(2, 1)", ["by_data"]),
    "a closure": ("adder(5)", "adder(6)", ["by_data"]),
    "another module": ("OFFSET = 100", "OFFSET = 101", ["by_module"]),
    "an intrinsic": ("builder.neg", "builder.not_", ["by_intrinsic"]),
    "an override": ("count + 11", "count + 13", ["by_hook"]),
    "a lost override": ("override(worth, marker_of(Toy),", "(", ["by_hook"]),
    "a layout": ("count: I64", "count: I32", ["by_hook"]),
    "the order of fields": ("left: int\n    right:", "right: int\n    left:", ["by_pair"]),
}


def _import_toy(patch, folder, old="", new=""):
    """Run the toy's two modules afresh, with one edit, as if they lay in this folder."""
    for name, source in {"toy_helpers": HELPERS, "toy": SOURCE}.items():
        module = ModuleType(name)
        patch.setitem(sys.modules, name, module)
        exec(compile(source.replace(old, new), f"{folder}/{name}.py", "exec"), vars(module))
    return module


def _calls(toy):
    return {
        toy.by_callee: 1,
        toy.by_data: 1,
        toy.by_module: 1,
        toy.by_intrinsic: 1,
        toy.by_hook: allocate(toy.Toy),
        toy.by_pair: toy.Pair(1, 2),
    }


@pytest.fixture(scope="module")
def _compiled_toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "cache_folder", lambda: folder)
        calls = _calls(_import_toy(patch, "here"))
        assert [call(argument) for call, argument in calls.items()] == [10, 9, 101, -1, 11, 1]
        yield


@pytest.mark.usefixtures("_compiled_toy")
@pytest.mark.parametrize(("old", "new", "expected"), EDITS.values(), ids=EDITS)
def test_an_edit_recompiles_just_what_reaches_it(old, new, expected, monkeypatch):
    assert (HELPERS + SOURCE).count(old) == 1
    calls = _calls(_import_toy(monkeypatch, "elsewhere", old, new))
    missing = [
        call.__name__
        for call, argument in calls.items()
        if not call._cache.has((numba.typeof(argument),), call.targetctx)
    ]
    assert missing == expected


@pytest.mark.parametrize(
    "unknown", [[1], {1: 2}, object(), np.zeros(1, [("field", "i8")]), numba.njit(lambda: 1), cache]
)
def test_a_value_whose_changes_could_not_be_seen_is_refused(unknown):
    @entry
    def use():
        return unknown

    with pytest.raises(TypeError, match=r"\.use: compiled code cannot use"):
        use()


def test_every_process_gets_the_same_hash():
    code = """
from linkboard.native.fingerprint import fingerprint
print(fingerprint(lambda word: word in {"a", "b", "c", "d", "e"}, lambda value: None))
"""
    first, second = (python("-c", code, PYTHONHASHSEED=seed).stdout for seed in (1, 2))
    assert first == second != ""


def test_globals_are_read_from_bytecode_as_dis_reads_them():
    """There are enough names here for their numbers to need a second byte."""
    terms = " + ".join(f"module{n}.inner.call{n}(local.field{n})" for n in range(150))
    code = eval(f"lambda local: {terms}").__code__
    assert "EXTENDED_ARG" in {instruction.opname for instruction in dis.get_instructions(code)}
    expected = [[f"module{n}", "inner", f"call{n}"] for n in range(150)]
    assert fingerprint.read_bytecode(code).global_paths == expected


def test_only_the_code_of_the_set_up_names_a_build():
    source = (ROOT / "src/linkboard/native/numba_setup/dispatchers.py").read_bytes()
    reworded = source.replace(b"# ", b"#\n# Reworded: ").replace(b'    """', b'    """ ')
    changed = source.replace(b"True", b"False")
    assert reworded != source
    assert cache.code_digest(reworded) == cache.code_digest(source) != cache.code_digest(changed)
