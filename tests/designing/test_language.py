"""Compiled, the rules mean what Python means by them."""

import textwrap

import pytest

import linkboard as lb
from tests.designing.support import play_both_ways, remembered, write_game
from tests.support import played

pytestmark = pytest.mark.slow

TOP = (
    "WEIGHTS = (3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5); NAMES = {0: 'low', 1: 'mid', 2: 'high'}; "
    "PAIRS = [(0, 1), (2, 5), (7, 7)]; import math"
)
# Each is the body of `value(self, cell, own)`, which gives a number.
BODIES = {
    "division": "n = cell - 7\nreturn n // 3 + 10 * (n % 3) + 100 * (n // -2) + 1000 * (n % -4)",
    "divmod": "a, b = divmod(cell - 9, 4)\nreturn 10 * a + abs(b) - abs(a)",
    "bits": "return (cell << 3 ^ 21) & ~4 | -cell >> 1",
    "chained": "return (2 < cell <= 9) + 2 * (cell == len(own) != 3) + 4 * (not cell - 1)",
    "and-or": "return (cell % 3 or 7) + 10 * (cell % 2 and 5) + 100 * bool(own and cell > 4)",
    "none": "near = self.toward(cell, 2)\nreturn -1 if near is None else self.owner(near) == 0",
    "none-is-false": "return 1 if self.owner(3) else 2 if self.owner(3) is not None else 3",
    "walrus": "if (n := len(self.group(cell))) > 1:\n    return n * n\nreturn 0",
    "while": "n = steps = 0\nwhile n < cell:\n    n += 3\n    steps += 1\nreturn steps",
    "break-else": """
        for at in sorted(own):
            if at < 3:
                continue
            if at > cell:
                break
        else:
            return -1
        return at
    """,
    "while-true": "while True:\n    cell += 5\n    if cell % 3 == 0:\n        return cell",
    "ranges": "return sum(range(cell, 2, -2)) + sum(n for n in range(cell) if n in range(3, 9))",
    "nested": "return sum(a * b for a in own for b in self.neighbors(a) if b in own if a < b)",
    "enumerate": "return sum(i * at for i, at in enumerate(sorted(own), 1))",
    "any-all": "return any(at > 12 for at in own) + 2 * all([at % 5 for at in own])",
    "min-max": "return min(own) + max(own) * max(cell, 4, len(own)) + min(own - {cell}, default=9)",
    "key": "return max(sorted(own), key=lambda at: len(self.group(at)))",
    "largest": "return len(max(self.groups(own), key=len))",
    "largest-or-none": "return len(max(self.groups(own - {cell}), key=len, default=set()))",
    "sorted": "return sorted(map(len, self.groups(own)), reverse=True)[0] + sorted(own)[-1]",
    "lists-compare": """
        mine = sorted((len(g) for g in self.groups(own)), reverse=True)
        other = sorted([len(g) for g in self.groups(self.stones(self.opponent))], reverse=True)
        return (mine > other) + 2 * (mine == other) + 4 * (mine <= other)
    """,
    "list-methods": """
        items = [cell, 2]
        items.extend(sorted(own))
        items += [7]
        items.append(items.pop() + 1)
        items[0] += items[-2]
        return sum(items) + items.count(2) + len(items) + (8 in items)
    """,
    "sort": "items = list(own)\nitems.sort(reverse=True)\nreturn items[0] - 2 * items[-1]",
    "list-by-cell": """
        counts = [0] * len(self.cells)
        for at in own:
            for near in self.neighbors(at):
                counts[near] += 1
        return max(counts) + counts[cell]
    """,
    "queue": """
        queue, seen = [cell], {cell}
        while queue:
            for near in self.neighbors(queue.pop()):
                if near in own and near not in seen:
                    seen.add(near)
                    queue.append(near)
        return len(seen)
    """,
    "set-methods": """
        cells = set(own)
        cells.update(self.neighbors(cell))
        cells.discard(0)
        cells.remove(cell) if cell > 0 else None
        return len(cells.union([1, 2]).difference(self.rim)) + cells.isdisjoint(self.corners)
    """,
    "set-order": "return (own <= self.rim) + 2 * (own > {cell}) + 4 * len(own ^ self.corners)",
    "tuples": "a, b = cell, len(own)\na, b = b, a + b\nreturn a * b + ((a, 1) == (2, 1))",
    "tuples-compare": "return ((len(own), cell) < (3, 8)) + 2 * ((cell % 2, 1) >= (1, len(own)))",
    "tuple-key": "return min(own, key=lambda at: (-len(self.group(at)), at))",
    "pair-by-color": "sizes = (len(own), cell)\nreturn sizes[self.mover]",
    "constants": "return WEIGHTS[cell % 11] + sum(WEIGHTS) + sum(b for a, b in PAIRS if a < cell)",
    "strings": "return (NAMES[cell % 3] == 'mid') + 2 * (NAMES[cell % 2] in ('low', 'high'))",
    "dictionary-methods": """
        total = sum(key for key, name in NAMES.items() if name != 'mid' and key <= cell)
        return total + (NAMES.get(cell) is None) + 2 * (NAMES.get(cell, 'mid') == 'mid')
    """,
    "sides": """
        near, far = ('top', 'bottom') if self.mover else ('left', 'right')
        return len(own & self.side(near)) + 5 * len(own & self.side(far))
    """,
    "inner-function": """
        def score(at):
            return at + len(own)
        return score(cell) * score(1)
    """,
    "next": "return next((at for at in sorted(own) if at > cell), -1)",
    "zip": "return sum(a * b for a, b in zip(sorted(own), WEIGHTS))",
    "reversed": "return next(at for at in reversed(sorted(own)) if at <= cell)",
    "map": "return sum(map(len, self.groups(own))) + max(map(self.owner, own))",
    "filter": "return sum(filter(lambda at: at % 2, own))",
    "starred": "return len({*own, 0, *self.corners}) + [cell, *sorted(own), 1][-2]",
    "list-plus": "return sum(sorted(own) + [cell] + [2] * cell)",
    "written-list": "return sum(n for name, n in [('a1', 1), ('b1', 2)] if self.cell(name) in own)",
    "annotated": "total: int = 0\nfor n in (1, 2, 3):\n    total += n * cell\nreturn total",
    "named-cell": "return self.cell('b2') in own",
    "unused-message": "assert cell >= 0, f'{[1][cell + 1]}'\nreturn cell",
    "list-doubles-itself": "items = [cell]\nitems += items\nitems.extend(items)\nreturn sum(items)",
    "index-computed-once": "items = [3, 4, cell % 2]\nitems[items.pop()] += 9\nreturn items[0]",
    "callers-list-changes": """
        def grow(items):
            items += [cell]
            items *= 2
        mine = [1]
        grow(mine)
        return sum(mine)
    """,
    "lists-with-none": "return [self.owner(3), self.owner(cell)] == [None, 0]",
    "lists-of-sets": "return self.groups(own) == [own]",
    "tuples-with-none": "return (cell, None) < (7, None)",
    "discard-anything": "cells = set(own)\ncells.discard(cell - 5)\nreturn len(cells)",
    "variable-after-break": "for n in (2, cell):\n    if cell > 7:\n        break\nreturn n",
    "constant-after-loop": "for n in (3, 9, 20):\n    if n > cell:\n        break\nreturn n",
    "walrus-in-generator": "n = 0\nany((n := at) > 5 for at in sorted(own))\nreturn n",
    "list-replaced-in-its-loop": """
        items = [1, 2, cell]
        total = 0
        for item in items:
            total += item
            if item == 1:
                items.append(50)
            items = [7]
        return total
    """,
    "list-copied-above-its-first-item": """
        items = []
        total = 0
        for n in range(3):
            total += sum(items or [100])
            items.append(cell + n)
        return total
    """,
    "in-stops-at-a-match": "return cell + (1 in (1 // n for n in (1, 0)))",
    "in-with-a-star": "return cell in {*self.corners, 5}",
    "generator-starts-at-once": """
        items = [0, cell]
        return next((n for n in [items[-1]]), items.pop())
    """,
    "key-called-once": """
        calls = []
        max(own, key=lambda at: calls.append(at) or 0)
        return len(calls)
    """,
    "list-as-key": "return max(sorted(own), key=lambda at: [at % 3, at % 5])",
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_compiled_code_gives_what_python_gives(body, tmp_path):
    method = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    text = (
        "last = 0\ndef play(self, cell):\n    self.place(cell)\n"
        "    self.last = self.value(cell, self.stones(self.mover))\n"
        f"def value(self, cell, own):\n{method}"
    )
    name = lb.load_game(write_game(tmp_path, text, top=TOP))
    pairs = [(remembered(game), remembered(twin)) for game, twin in play_both_ways(name)]
    assert [one for one, _ in pairs] == [other for _, other in pairs]
    assert len({one[0] for one, _ in pairs}) > 1


def test_a_remembered_list_is_part_of_the_position(tmp_path):
    text = """
        is_doubled = rules.Switch(True)
        score, seen = [0, 5], set()
        def play(self, cell):
            self.place(cell)
            self.score[self.mover] += cell * (2 if self.is_doubled else 1)
            self.seen |= {cell}
            if cell == 3:
                self.score = [self.score[1], max(self.score)]
        def note(self):
            return f"{self.score}\\n{sorted(self.seen)}"
    """
    name = lb.load_game(write_game(tmp_path, text))
    assert all(remembered(game) == remembered(twin) for game, twin in play_both_ways(name))
    assert "[2, 9] [b1, c1]" in str(played(name, "b1 c1"))
    assert "[7, 7] [b1, c1, d1]" in str(played(f"{name}:is_doubled=off", "b1 c1 d1"))
    env = lb.BatchEnv(name, 1)
    planes = env.step([env.steps.index("c1")]).observations[0, -3:]
    assert (planes[0, 0, 0], planes[1, 0, 0], planes[2].sum()) == (4, 5, 1)


def test_an_observation_tells_none_and_negative_numbers_from_zero(tmp_path):
    text = "kept = None\ndef play(self, cell):\n    self.kept = (0, -3, -500, 500)[cell % 4]"
    env = lb.pettingzoo_env(lb.load_game(write_game(tmp_path, text)))
    env.reset()
    seen = []
    for action in range(5):
        observed = env.last()[0]
        assert env.observation_space(env.agent_selection).contains(observed)
        seen.append(observed["observation"].ravel()[-1])
        env.step(action)
    assert seen == [-128, 0, -3, -127, 127]
