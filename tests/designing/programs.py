"""Random programs in the part of Python that a designer's rules may use.

A program grows from templates. In a template, `$number` is a hole that is filled with a random
expression of that kind, `$block` with a few statements, and so on.

The templates keep clear of the differences from Python that docs/contract.md lists. Numbers and
lists stay small, sets hold only cells and are sorted before a loop, and no set or list gets a
second name. They do not keep clear of errors, such as a division by zero or a bad index.
"""

import ast
import random
import re
import textwrap
from dataclasses import dataclass, replace

CONSTANTS = """
SHORT = (3, -1, 4)
LONG = (3, 1, -4, 1, 5, -9, 2, 6, 5, 0, 5)
TABLE = {0: 7, 1: -2, 3: 0}
"""

# Every function has these variables. `late` may have no value, and `ys` has had no item yet.
# `rounds` counts the rounds of all loops, so that a wrong jump always shows in the result.
FUNCTION = """
def $name(n, cells, items):
    a = n
    b = $constant
    s = set(cells)
    xs = [n, len(cells)]
    ys = []
    pair = (n, b)
    rounds = 0
    if n % 8:
        late = n
    $block
    $block
    in_lists = sum(at * item for at, item in enumerate(xs + ys + items, 1))
    return (a + 3 * b + 5 * sum(s) + 7 * pair[0] + 11 * pair[1] + in_lists + 13 * rounds) % 1009
"""

# These have no holes, so they end an expression that is deep enough. `late` never starts a line,
# since Python 3.11 may then blame the line before for its having no value.
LEAVES = {
    "number": ["n", "a", "b", "a", "b", "0 + late", "0", "1", "2", "-3", "7"],
    "truth": ["a > b", "n % 2 == 0", "n < 0", "a", "xs", "s", "True", "False"],
    "set": ["s", "cells", "{0, 63, 70}", "set()"],
    "list": ["xs", "xs", "ys", "items"],
    "pair": ["pair", "(1, 2)", "(n, a)"],
    "optional": ["None", "a", "TABLE.get(n % 4)"],
}

# In `$of_item` and `$test_of_item`, the variable `item` may be used too.
EXPRESSIONS = {
    "number": [
        "$number + $number",
        "$number - $number",
        "$number * $small",
        "$number // $number",
        "$number // ($number or -2)",
        "$number % $number",
        "$number % ($number or -5)",
        "$number << $small",
        "$number >> $small",
        "$number & $number",
        "$number | $number",
        "$number ^ $number",
        "-$number",
        "~$number",
        "abs($number)",
        "int(bool($truth))",
        "$number and $number",
        "$number or $number or $number",
        "$optional or $number",
        "$number if $truth else $number",
        "min($number, $number)",
        "max($number, $number, $number)",
        "len($set)",
        "min($set)",
        "max($set, default=$number)",
        "sum($set)",
        "len($list)",
        "sum($list, $number)",
        "max($list)",
        "min($list, key=lambda item: $of_item, default=$number)",
        "max($list, key=lambda item: ($of_item, item), default=0)",
        "$list[$small]",
        "$list[-1]",
        "$list.count($number)",
        "$pair[$number % 2]",
        "SHORT[$number % 7 - 3]",
        "LONG[$small]",
        "TABLE[$number % 4]",
        "TABLE.get($small, $number)",
        "sum($of_item for item in $iterable)",
        "next(($of_item for item in $iterable if $test_of_item), $number)",
        "next(item for item in $iterable if $test_of_item)",
        "len(max([$set, $set], key=len))",
        "$call",
        "$call",
    ],
    "truth": [
        "$number < $number",
        "$number >= $number",
        "$number != $number",
        "$number <= $number < $number",
        "$number == $number > $number",
        "not $truth",
        "bool($truth and $truth)",
        "bool($truth or $truth)",
        "$number in $set",
        "$optional not in $set",
        "$number in $iterable",
        "$number in {$number, $number}",
        "$optional is None",
        "$optional == $optional",
        "$set <= $set",
        "$set > $set",
        "$set == $set",
        "$set.isdisjoint($set)",
        "$set.issubset($set)",
        "$list == $list",
        "$list < $list",
        "[$optional, $number] != [$optional, $number]",
        "$pair == $pair",
        "$pair <= $pair",
        "($number, $optional) > ($number, $optional)",
        "any($test_of_item for item in $iterable)",
        "all($test_of_item for item in $iterable)",
    ],
    "set": [
        "{$cell, $cell}",
        "{*$set, $cell}",
        "$set | $set",
        "$set & $set",
        "$set - $set",
        "$set ^ $set",
        "$set or $set",
        "$set if $truth else $set",
        "$set.union([$cell])",
        "$set.intersection($set)",
        "$set.difference($set)",
        "{$of_item % 12 * 7 for item in $iterable if $test_of_item}",
    ],
    "list": [
        "[$number]",
        "[$number, *$iterable, $number]",
        "$list + $list",
        "$list * ($number % 4 - 1)",
        "list($list if $truth else $list)",
        "list($list or $list)",
        "list($iterable)",
        "sorted($list, reverse=bool($truth))",
        "sorted($list, key=lambda item: $of_item)",
        "sorted($list, key=lambda item: item % 3, reverse=True)",
        "[$of_item for item in $iterable if $test_of_item]",
        "[item - other for item in $iterable for other in range(item % 3)]",
    ],
    "iterable": [
        "$list",
        "$list",
        "sorted($set)",
        "$pair",
        "SHORT",
        "LONG",
        "range($small)",
        "range($small, $small, 2)",
        "range($small, $small, -1)",
        "reversed(list($list))",
        "map(lambda item: $of_item, $list)",
        "filter(lambda item: $test_of_item, $list)",
        "(at * item for at, item in enumerate($list, $small))",
        "(one - other for one, other in zip(list($list), list($list)))",
    ],
    "pair": [
        "($number, $number)",
        "divmod($number, $number)",
        "$pair if $truth else $pair",
        "max($pair, $pair)",
    ],
    "optional": ["$number if $truth else None", "TABLE.get($small)"],
}

# These bring an expression into a range.
ABBREVIATIONS = {
    "small": "$number % 9 - 1",
    "bounded": "$number % 211 - 105",
    "cell": "$number % 12 * 7",
    "short_list": "[item % 50 - 9 for at, item in enumerate($list) if at < 6]",
}

# `$new` is a variable of the statement's own, and `$own_list` is one list throughout it.
STATEMENTS = [
    "a = $bounded",
    "b = $bounded",
    "b = $constant",
    "a += $small",
    "b ^= $bounded",
    "a //= $small",
    "a, b = b, $bounded",
    "a, b = (item % 50 for item in $pair)",
    "pair = ($bounded, pair[0])",
    "s = set($set)",
    "s |= $set",
    "s -= $set",
    "s.add($cell)",
    "s.discard($number % 99 - 9)",
    "s.remove($cell)",
    "s.update($set)",
    "xs = $short_list",
    "ys = $short_list",
    "if len($own_list) < 8:\n    $own_list.append($bounded)",
    "if len($own_list) < 8:\n    $own_list.extend($short_list)",
    "if len($own_list) < 8:\n    $own_list += $short_list",
    "if len($own_list) < 8:\n    $own_list += $own_list",
    "if len($own_list) < 8:\n    $own_list *= 2",
    "if $own_list:\n    a = $own_list.pop()",
    "$own_list[$number % 3 - 1] = $bounded",
    "xs[$number % 2] += $small",
    "xs[xs.pop() % 2 - 1] -= $small",
    "$own_list.sort(reverse=bool($truth))",
    "assert $truth or n % 4, f'{$number}'",
    "if $truth:\n    return $bounded",
    "if n % 4 == 0 and $truth:\n    raise ValueError('on purpose')",
    "def $new(item):\n    return $of_item\nb = ($new($small) + $new(a)) % 211",
    "if any((b := item % 50) > $number for item in $iterable):\n    a += 1",
]
COMPOUND_STATEMENTS = [
    "if $truth:\n    $block",
    "if $truth:\n    $block\nelif (b := $bounded) > 0:\n    $block\nelse:\n    $block",
    "for $new in $iterable:\n    $loop_body",
    "for $new in $own_list:\n    $loop_body",
    "for $new in $iterable:\n    $loop_body\nelse:\n    $block",
    "for $new in $iterable:\n    $loop_body\n    if $new % 2:\n        break\nelse:\n    $block",
    "for $new in ($constant, $small):\n    $loop_body\na += $new",
    "$new = $small\nwhile $new > 0:\n    $new -= 1\n    $loop_body",
    "$new = 4\nwhile $new and $truth:\n    $new -= 1\n    $loop_body\nelse:\n    $block",
]
JUMPS = ["if $truth:\n    break", "if $truth:\n    continue"]

HOLE = re.compile(r"\$([a-z_]+)")


@dataclass(frozen=True)
class Place:
    """Where in a function a hole is, which decides what may fill it."""

    expression_depth: int = 3
    block_depth: int = 2
    is_in_loop: bool = False
    loop_variables: tuple[str, ...] = ()


class Writer:
    """Writes the functions of one program. Each may call the one before it."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variable_count = 0
        self.callee = None

    def function(self, name, place):
        text = self.fill(FUNCTION.replace("$name", name), place)
        self.callee = name
        return text

    def fill(self, template, place, new_variable=None):
        lines = []
        for line in template.split("\n"):
            indent = line.removesuffix(line.lstrip())
            if line.strip() == "$block":
                lines.append(textwrap.indent(self.block(place), indent))
            elif line.strip() == "$loop_body":
                variables = (*place.loop_variables, new_variable)
                inside = replace(place, is_in_loop=True, loop_variables=variables)
                lines.append(textwrap.indent(f"rounds += 1\n{self.block(inside)}", indent))
            else:
                lines.append(HOLE.sub(lambda hole: f"({self.expression(hole[1], place)})", line))
        return "\n".join(lines)

    def block(self, place):
        return "\n".join(self.statement(place) for _ in range(self.random.randint(1, 2)))

    def statement(self, place):
        templates = STATEMENTS
        if place.is_in_loop and self.random.random() < 0.35:
            templates = JUMPS
        elif place.block_depth > 0 and self.random.random() < 0.45:
            templates = COMPOUND_STATEMENTS
        self.variable_count += 1
        new_variable = f"v{self.variable_count}"
        template = self.random.choice(templates).replace("$new", new_variable)
        template = template.replace("$own_list", self.random.choice(LEAVES["list"]))
        return self.fill(template, replace(place, block_depth=place.block_depth - 1), new_variable)

    def expression(self, kind, place):
        if kind in ABBREVIATIONS:
            return self.fill(ABBREVIATIONS[kind], place)
        if kind in ("of_item", "test_of_item"):
            inside = replace(place, loop_variables=(*place.loop_variables, "item"))
            return self.expression("number" if kind == "of_item" else "truth", inside)
        if kind == "constant":
            return str(self.random.randint(-4, 9))
        if kind == "call":
            call = f"{self.callee}($bounded, $set, $short_list)" if self.callee else "$number"
            return self.fill(call, place)
        if place.expression_depth == 0 or self.random.random() < 0.3:
            return self.leaf(kind, place)
        deeper = replace(place, expression_depth=place.expression_depth - 1)
        return self.fill(self.random.choice(EXPRESSIONS[kind]), deeper)

    def leaf(self, kind, place):
        if kind == "number" and place.loop_variables and self.random.random() < 0.5:
            return f"{self.random.choice(place.loop_variables)} % 50 - 9"
        return self.random.choice(LEAVES["list" if kind == "iterable" else kind])


def random_program(seed):
    """The text of a module with `main(n, cells, items)`, which gives a number or fails."""
    writer = Writer(seed)
    helper = writer.function("helper", Place(expression_depth=1, block_depth=1))
    main = writer.function("main", Place(expression_depth=writer.random.randint(1, 3)))
    if seed % 2:
        # The helper is called again and again, on a list that it may change.
        loop = "    for k in range(3):\n        b += helper(n + k, s, xs)\n"
        main = main.replace("    in_lists =", loop + "    in_lists =")
    # This drops the brackets that are not needed.
    return ast.unparse(ast.parse(CONSTANTS + helper + main))
