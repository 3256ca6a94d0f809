"""Ways in which compiled code and its cache could give wrong answers in silence."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, NamedTuple

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher
from numba.core.errors import NumbaError

from linkboard.native import cache, entries, rule_hooks
from linkboard.native.jit import entry, jit
from linkboard.native.structs import I64, allocate, dtype_of
from tests.support import ROOT, every_game, python

TOY = """
from linkboard.native import rule_hooks
from linkboard.native.structs import I64
from toy_{name}.constants import ANSWER

class Toy(rule_hooks.State):
    extra: I64

@rule_hooks.implements(rule_hooks.turn_key, Toy)
def turn_key(state):
    return ANSWER
"""
PRINT_KEYS = """
import importlib, sys
from linkboard.native import entries, structs
for name in sys.argv[1:]:
    print(entries.key_of(structs.allocate(importlib.import_module(f"toy_{name}.rules").Toy)))
print(sum(entries.key_of.stats.cache_hits.values()))
"""


class ToyRun(NamedTuple):
    keys: list[int]
    cache_hits: int


@pytest.fixture
def keys(tmp_path):
    """Runs toy games, which have the same layout but different rules, in a new process."""
    for answer, name in enumerate("ab"):
        (tmp_path / f"toy_{name}").mkdir()
        (tmp_path / f"toy_{name}/rules.py").write_text(TOY.format(name=name))
        (tmp_path / f"toy_{name}/constants.py").write_text(f"ANSWER = {answer}")

    def run(*names, cache="cache", **environment):
        done = python(
            "-B",
            "-c",
            PRINT_KEYS,
            *names,
            cwd=tmp_path,
            LINKBOARD_CACHE=tmp_path / cache,
            **environment,
        )
        assert done.returncode == 0, done.stderr
        *found, hits = map(int, done.stdout.split())
        return ToyRun(found, hits)

    return run


@pytest.mark.slow
def test_games_with_the_same_layout_keep_their_own_rules(keys):
    first, second = keys("a", "b").keys
    assert first != second


@pytest.mark.slow
def test_games_compiled_at_once_by_separate_processes_load_together(keys):
    with ThreadPoolExecutor() as pool:
        first, second, again = (run.keys for run in pool.map(keys, ["a", "b", "a"]))
    assert first == again != second
    assert keys("a", "b") == ToyRun(first + second, cache_hits=2)


@pytest.mark.slow
def test_the_cache_sees_an_edit_to_another_file_and_the_bounds_flag(keys, tmp_path):
    before = keys("a").keys
    assert keys("a", NUMBA_BOUNDSCHECK=1) == ToyRun(before, cache_hits=0)
    (tmp_path / "toy_a/constants.py").write_text("ANSWER = 5")
    after = keys("a")
    assert after.keys != before
    assert after.cache_hits == 0


@pytest.mark.slow
def test_a_damaged_or_unwritable_cache_is_survived(keys, tmp_path):
    expected = keys("a").keys
    (stored,) = (tmp_path / "cache").rglob("*.bin")
    stored.write_bytes(stored.read_bytes()[:-99] + bytes(99))
    assert keys("a") == ToyRun(expected, cache_hits=0)
    assert keys("a") == ToyRun(expected, cache_hits=1)
    assert keys("a", cache="toy_a/rules.py/cache") == ToyRun(expected, cache_hits=0)


class Toy(rule_hooks.State):
    extra: I64


def test_a_hook_is_implemented_once():
    rule_hooks.implements(rule_hooks.turn_key, Toy)(lambda state: 1)
    with pytest.raises(TypeError, match="already implemented"):
        rule_hooks.implements(rule_hooks.turn_key, Toy)(lambda state: 2)


@entry
def _turn_key_of(states):
    return rule_hooks.turn_key(states[0])


@pytest.mark.filterwarnings("error")
def test_the_most_derived_class_that_implements_a_hook_wins():
    class Base(rule_hooks.State):
        extra: I64

    class Left(Base):
        pass

    class Right(Base):
        pass

    class Both(Left, Right):
        pass

    class Turned(Right, Left):
        pass

    class Own(Both):
        more: I64

    class Plain(Base):
        pass

    # Out of order, so that neither the first nor the last to be implemented can win by that.
    rule_hooks.implements(rule_hooks.turn_key, Left)(lambda state: 2)
    rule_hooks.implements(rule_hooks.turn_key, Own)(lambda state: 4)
    rule_hooks.implements(rule_hooks.turn_key, Base)(lambda state: 1)
    rule_hooks.implements(rule_hooks.turn_key, Right)(lambda state: 3)
    expected = {Base: 1, Left: 2, Right: 3, Both: 2, Turned: 3, Own: 4, Plain: 1}
    assert {kind: _turn_key_of(allocate(kind)) for kind in expected} == expected


def test_a_class_with_no_field_of_its_own_keeps_its_hooks():
    class Bare(rule_hooks.State):
        pass

    rule_hooks.implements(rule_hooks.turn_key, Bare)(lambda state: 7)
    assert [_turn_key_of(allocate(kind)) for kind in (rule_hooks.State, Bare)] == [0, 7]


def test_a_missing_hook_is_named_with_its_class():
    with pytest.raises(TypeError, match=r"test_compiling\.Toy must implement the hook list_steps"):
        entries.list_legal(allocate(Toy), allocate(rule_hooks.StepList), np.zeros(1, np.int32))


def test_compiled_code_cannot_allocate_an_array_for_a_record_to_outlive():
    @entry
    def dangling(states):
        return states.copy()[0].extra

    with pytest.raises(NumbaError, match="NRT"):
        dangling(allocate(Toy))


def test_unsigned_fields_are_refused():
    class Mixed:
        bits: Annotated[int, "u8"]

    with pytest.raises(TypeError, match="unsigned"):
        dtype_of(Mixed)


def test_a_field_that_numpy_would_hide_is_refused():
    class Hidden:
        size: Annotated[int, "i8"]

    with pytest.raises(TypeError, match="size cannot be a field"):
        dtype_of(Hidden)


def test_an_inner_function_is_compiled_once_and_cannot_be_called_from_python(monkeypatch):
    monkeypatch.setattr(cache, "read", lambda _name: None)

    @jit
    def double(value):
        return 2 * value

    @entry
    def total(values):
        return double(1) + double(2) + double(values[0])

    assert total(np.array([4], np.int8)) == 14
    assert len(double.overloads) == 1
    with pytest.raises(TypeError, match="compiled callers"):
        double(1)


@pytest.mark.skipif(sys.platform != "linux", reason="counts one thread's page faults")
def test_calls_at_any_depth_of_a_compile_take_no_new_memory(monkeypatch):
    import resource

    def call_often(depth):
        if depth == 0:
            return
        for _ in range(1000):
            call_often(0)
        call_often(depth - 1)

    def count_faults(*_):
        before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
        call_often(500)
        return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before

    monkeypatch.setattr(Dispatcher, "compile", count_faults)
    assert _turn_key_of.compile(()) < 200


@pytest.mark.slow
def test_playouts_repeat_on_a_processor_without_bit_instructions():
    code = "import linkboard as lb; print(lb.playouts(lb.Game('span'), 2000))"
    native = python("-c", code).stdout
    assert "white" in native
    assert python("-c", code, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="").stdout == native


@pytest.mark.slow
def test_bounds_checks_catch_a_deliberate_overrun():
    code = """
import numpy as np, linkboard as lb
from linkboard.native import entries
entries.set_up(lb.Game("hex")._states, np.array([[5000, 0]]))
"""
    assert "IndexError" in python("-c", code, NUMBA_BOUNDSCHECK=1).stderr


# Groups are dealt out first. Left to the end, this long test would leave the other cores idle.
@pytest.mark.slow
def test_conformance_with_bounds_checks_on():
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-qx",
            "-p",
            "no:cacheprovider",
            "tests/rules/test_conformance.py",
        ],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]


PRINT_LATE_COMPILES = """
import sys
import linkboard as lb
from linkboard.engine.compiling import compile_engine
from numba.core.dispatcher import Dispatcher

compile_quietly = Dispatcher.compile

def compile_and_print(dispatcher, signature):
    print(dispatcher.__name__)
    return compile_quietly(dispatcher, signature)

game = lb.Game(sys.argv[1])
compile_engine(game)
Dispatcher.compile = compile_and_print
while game.outcome is None:
    game.play(lb.analyze(game, nodes=300).best)
"""


@pytest.mark.slow
@every_game
def test_nothing_is_left_to_compile_on_the_clock(name):
    done = python("-c", PRINT_LATE_COMPILES, name)
    assert (done.stdout, done.stderr, done.returncode) == ("", "", 0)
