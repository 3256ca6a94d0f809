"""Each kind of remark in the other games is true, by the plain referees."""

import itertools

import pytest

from linkboard.catalog.commentary import Change
from linkboard.game.game import ruleset_of
from tests.coach.plainly import Claims, following, listed, loose_game, turns_of
from tests.plain.andantino import near, places
from tests.plain.base import AROUND, flood
from tests.plain.span import touch
from tests.support import HOLED, random_game

torus, span, andantino, strands, hexes = (Claims() for _ in range(5))
TRIPS = {
    "from north-west to south-east": (1, 0),
    "from north-east to south-west": (0, 1),
    "from north to south": (1, 1),
    "from east to west": (1, -1),
}
TANGLES = ("tangle:seed=1", "tangle:seed=1,mode=patterns")
DIRECTION = f"({'|'.join(TRIPS)})"


def groups_of(cells, beside):
    found = {frozenset(flood([cell], lambda at: beside(at) & cells)) for cell in cells}
    return sorted(found, key=len, reverse=True)


def fewest(empty, is_enough, most):
    """The fewest empty cells that are enough, by trying every set of at most this many."""
    sets = (cells for n in range(most + 1) for cells in itertools.combinations(sorted(empty), n))
    return next((len(cells) for cells in sets if is_enough(cells)), None)


# The torus game.


def has_loop(referee, color, direction, more=()):
    own = referee.own(color) | set(more)
    board = {cell: cell in own for cell in referee.cells}
    for start in more or own:
        trips = referee.wraps(board, start)[1]
        both_ways = any(a * d != b * c for (a, b), (c, d) in itertools.combinations(trips, 2))
        if both_ways or trips & {TRIPS[direction], tuple(-n for n in TRIPS[direction])}:
            return True
    return False


def stones_to_loop(referee, color, direction, most):
    empty = referee.cells.keys() - referee.stones.keys()
    return fewest(empty, lambda cells: has_loop(referee, color, direction, cells), most)


@torus(f"closes a loop {DIRECTION}")
def closes_a_loop(turn, direction):
    was_closed = has_loop(turn.before, turn.color, direction)
    return has_loop(turn.after, turn.color, direction) and not was_closed


@torus(rf"rules out (\w+)'s loop {DIRECTION}")
def rules_out_a_loop(turn, color, direction):
    was, now = (
        has_loop(at, color.lower(), direction, at.cells.keys() - at.own(turn.color))
        for at in (turn.before, turn.after)
    )
    return color.lower() == turn.other and was and not now


@torus(rf"comes within (\d+) stones? of a loop {DIRECTION}")
def nears_a_loop(turn, count, direction):
    return stones_to_loop(turn.after, turn.color, direction, int(count)) is not None


@torus(rf"blocks a loop {DIRECTION} that (\w+) could close in (\d+) stones")
def blocks_a_loop(turn, direction, color, count):
    """Some such set of stones has the cell that was taken."""
    empty = turn.after.cells.keys() - turn.after.stones.keys()

    def needs_the_cell(cells):
        with_it = has_loop(turn.before, color.lower(), direction, [*turn.placed, *cells])
        return with_it and not has_loop(turn.before, color.lower(), direction, cells)

    return color.lower() == turn.other and fewest(empty, needs_the_cell, int(count) - 1) is not None


# Span.


def cover_of(referee, cell):
    level, x, y = referee.points[cell]
    return next((name for name, at in referee.points.items() if at == (level + 2, x, y)), None)


def balls_to_join(referee, color, most):
    def is_enough(cells):
        later = following(referee, [])
        later.stones |= dict.fromkeys(cells, color)
        return color in later.winners()

    return fewest(referee.points.keys() - referee.stones.keys(), is_enough, most)


def are_own_sides(turn, sides):
    return sides == {"white": "bottom and top", "black": "left and right"}[turn.color]


@span(r"joins (.+) with balls that cannot be buried")
def joins_sides(turn, sides):
    is_new = turn.color not in turn.before.winners()
    return are_own_sides(turn, sides) and is_new and turn.color in turn.after.winners()


@span(r"comes within (\d+) balls? of joining (.+)")
def nears_the_sides(turn, count, sides):
    was, now = (balls_to_join(at, turn.color, int(count)) for at in (turn.before, turn.after))
    return are_own_sides(turn, sides) and (was, now) == (None, int(count))


@span(r"blocks (\w+)'s shortest path, which lacked (\d+) balls?")
def blocks_a_path(turn, color, count):
    was, now = (balls_to_join(at, color.lower(), int(count)) for at in (turn.before, turn.after))
    return (was, now) == (int(count), None)


@span(r"leaves (\w+) only cold points")
def leaves_cold_points(turn, color):
    left = list(turn.after.steps())
    return color.lower() == turn.other and left and all(cover_of(turn.after, at) for at in left)


@span(r"takes a cold point, which (\w+) will bury")
def takes_a_cold_point(turn, cover):
    return cover_of(turn.after, turn.placed[0]) == cover


@span(r"buries (\w+)'s (\w+)")
def buries(turn, color, cell):
    is_apart = not touch(turn.after.points[cell], turn.after.points[turn.placed[0]])
    is_under = cover_of(turn.after, cell) == turn.placed[0]
    return is_apart and is_under and turn.after.stones[cell] == color.lower()


# Andantino.


def gaps_in_lines(referee, color, cell, count):
    """The empty cells of each line of five through a cell that has so many of a colour's tiles."""
    ((q, r),) = places([cell])
    own, tiles = places(referee.own(color)), places(referee.stones)
    size = int(referee.options.get("size", 10**6))
    for (x, y), start in itertools.product(AROUND, range(5)):
        line = {(q + (n - start) * x, r + (n - start) * y) for n in range(5)}
        is_on_board = all(max(map(abs, (a, b, a + b))) < size for a, b in line)
        if is_on_board and len(line & own) == len(line & tiles) == count:
            yield line - tiles


@andantino(r"makes a (three|four)")
def makes_a_line(turn, word):
    return any(gaps_in_lines(turn.after, turn.color, turn.placed[0], 3 if word == "three" else 4))


@andantino(r"makes a four that waits for (\S+) to open")
def makes_a_waiting_four(turn, gap):
    (place,) = places([gap])
    is_shut = len(near(place) & places(turn.after.stones)) < 2
    return is_shut and {place} in list(gaps_in_lines(turn.after, turn.color, turn.placed[0], 4))


@andantino(r"blocks (\w+)'s four")
def blocks_a_four(turn, color):
    return any(gaps_in_lines(turn.before, color.lower(), turn.placed[0], 4))


@andantino(r"blocks a three of (\w+)'s")
def blocks_a_three(turn, color):
    return any(gaps_in_lines(turn.before, color.lower(), turn.placed[0], 3))


# Strands and Tangle.


def own_groups(referee, color):
    return groups_of(referee.own(color), referee.near.get)


def empty_beside(referee, group):
    return set().union(*map(referee.near.get, group)) & referee.empty()


def pairs_of(turn, color, *sizes):
    theirs = own_groups(turn.before, color.lower())
    wanted = sorted(map(int, sizes))
    assert color.lower() == turn.other
    return [pair for pair in itertools.combinations(theirs, 2) if sorted(map(len, pair)) == wanted]


@strands(r"joins groups of (.+) into one of (\d+)")
def joins_groups(turn, sizes, size):
    earlier = own_groups(turn.before, turn.color)
    return any(
        [len(part) for part in earlier if part <= group] == list(map(int, listed(sizes)))
        for group in own_groups(turn.after, turn.color)
        if len(group) == int(size)
    )


@strands(r"grows (\w+)'s largest group from (\d+) to (\d+)")
def grows(turn, color, *sizes):
    largest = [own_groups(at, color.lower())[0] for at in (turn.before, turn.after)]
    return list(map(len, largest)) == list(map(int, sizes))


@strands(r"cuts (\w+)'s groups of (\d+) and (\d+) apart for good")
def cuts_apart(turn, *words):
    def can_join(referee, pair):
        room = referee.empty() | referee.own(turn.other)
        return pair[1] <= flood(pair[0], lambda at: referee.near[at] & room)

    pairs = pairs_of(turn, *words)
    return any(can_join(turn.before, pair) and not can_join(turn.after, pair) for pair in pairs)


@strands(r"takes every cell that touches both of (\w+)'s groups of (\d+) and (\d+)")
def takes_the_links(turn, *words):
    def between(referee, pair):
        return empty_beside(referee, pair[0]) & empty_beside(referee, pair[1])

    pairs = pairs_of(turn, *words)
    return any(between(turn.before, pair) and not between(turn.after, pair) for pair in pairs)


@strands(r"uses up the (\d)s")
@strands(r"uses up the (\d[abc]) cells")
def uses_up(turn, mark):
    return turn.before.marked(mark) and not turn.after.marked(mark)


@strands(r"leaves only (\d) of the (\d)s")
@strands(r"leaves only (\d) of the (\d[abc]) cells")
def leaves_a_few(turn, left, mark):
    return len(turn.before.marked(mark)) > len(turn.after.marked(mark)) == int(left)


@strands(r"shuts (\w+)'s largest group in at (\d+)")
def shuts_in(turn, color, size):
    largest = own_groups(turn.before, color.lower())[0]
    was_open = empty_beside(turn.before, largest)
    return len(largest) == int(size) and was_open and not empty_beside(turn.after, largest)


@strands(r"takes (\d+) of the (\d+) empty cells beside (\w+)'s largest group")
def hems_in(turn, taken, room, color):
    largest = own_groups(turn.before, color.lower())[0]
    was, now = (len(empty_beside(at, largest)) for at in (turn.before, turn.after))
    return (was - now, was) == (int(taken), int(room))


# Hex.


def beside(cell):
    x, y = ord(cell[0]), int(cell[1:])
    return {f"{chr(x + dx)}{y + dy}" for dx, dy in AROUND}


def are_apart_and_beside(turn, color, cells):
    groups = groups_of(turn.before.own(color), beside)
    theirs = {next(group for group in groups if cell in group) for cell in listed(cells)}
    return len(theirs) == len(listed(cells)) > 1 and set(listed(cells)) <= beside(turn.placed[0])


@hexes(r"joins (.+)")
def joins_stones(turn, cells):
    return are_apart_and_beside(turn, turn.color, cells)


@hexes(r"comes between (\w+)'s (.+)")
def comes_between(turn, color, cells):
    return color.lower() == turn.other and are_apart_and_beside(turn, turn.other, cells)


@hexes(r"makes a bridge to (.+)")
def makes_a_bridge(turn, cells):
    empty = turn.after.steps()
    return all(
        turn.after.stones[cell] == turn.color
        and len(beside(cell) & beside(turn.placed[0]) & empty) == 2
        for cell in listed(cells)
    )


def remarks_in(specs, count):
    """Each remark on some random games and some loosely played ones, with its turn."""
    for spec, seed, make in itertools.product(specs, range(count), (random_game, loose_game)):
        for turn in turns_of(make(spec, seed)):
            change = Change(turn.color, turn.other, turn.before.stones, turn.after.stones)
            if change.placed and turn.before.phase != "contract":
                for remark in ruleset_of(turn.game).commentary.remarks(change):
                    yield remark, turn


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claims", "specs", "count"),
    [
        (torus, ["torus:size=3", "torus:size=3,rules=chicken", "torus:size=2,rules=decisive"], 2),
        (span, ["span", "span:size=3"], 12),
        (andantino, ["andantino", "andantino:size=4"], 30),
        (strands, ["strands:size=5", f"strands:layout={HOLED}", *TANGLES], 15),
        (hexes, ["hex:size=7"], 20),
    ],
    ids=["torus", "span", "andantino", "strands", "hex"],
)
def test_every_remark_is_true(claims, specs, count):
    for remark, turn in remarks_in(specs, count):
        claims.check(remark, turn)
    assert claims.unmet == []
