"""The facts that the lessons' own texts state, by the plain referees."""

import functools

import pytest

from tests.plain import referee_for
from tests.plain.andantino import near, places
from tests.plain.challenge import can_break
from tests.plain.mirador import AXES
from tests.rules.pages import after, is_hidden, lesson_on, lines, plain_page


def page(name, title, quoted):
    """A page's start. A quotation ties each check to the words that it bears out."""
    lesson = lesson_on(name, title)
    assert quoted in f"{lesson.text} {lesson.advice} {lesson.then}"
    return plain_page(lesson)


def with_green(cells, size=17):
    plain = referee_for(f"mirador:size={size},swap=off")
    plain.set_up({"green": cells.split()}, "blue")
    return plain


def can_part(plain, mirador, other):
    """Whether one build of Blue's cuts any line between them."""
    count = len(lines(plain, mirador, other))
    return any(
        len(lines(after(plain, at), mirador, other)) < count for at in plain.placements("blue")
    )


def test_the_gaps_that_miradors_lesson_calls_safe_are_the_widest_that_are():
    page("mirador", "A secure link", "up to three squares is safe")
    page("mirador", "A secure link", "To a side, a gap of up to two")
    assert not can_part(with_green("c8 h8"), "c8", "h8")
    assert can_part(with_green("c8 i8"), "c8", "i8")
    assert not can_part(with_green("c8"), "c8", "left")
    assert can_part(with_green("d8"), "d8", "left")


def test_miradors_blocks_and_ladders_are_as_the_lesson_says():
    block = page("mirador", "Block", "One row higher or lower, and Blue would still have seen")
    for build, lines_left in {"a1": 2, "h7": 1, "h8": 0, "h9": 1}.items():
        assert len(lines(after(block, build), "c8", "n8")) == lines_left
    assert not lines(page("mirador", "Peep", "blocked your way to the right"), "e8", "right")
    leap = page("mirador", "Leapfrog", "The gap is more than three squares")
    assert [len(crossed) for crossed in lines(after(leap, "n9"), "h9", "n9")] == [4]
    slow = page("mirador", "The slow ladder", "Blue builds a chain of its own")
    assert lines(after(slow, "e6", "j6", "g8", "l8"), "j6", "l8") == [[]]
    assert lines(after(slow, "e6", "j6"), "h4", "j6") == [[]]
    fast = page("mirador", "The fast ladder", "as far to the right as you can")
    assert "i9" not in fast.legal()


def test_the_two_way_threat_needs_both_of_the_builds_that_it_names():
    plain = page("mirador", "The two-way threat", "across the board, Blue must build at f6")
    for axis, needed in zip(AXES, ("f6", "e8"), strict=True):
        assert can_break(plain, "blue", [axis])
        assert not can_break(plain, "blue", [axis], without=[needed])
    assert "e8" not in after(plain, "declare", "f6").legal()


def test_the_four_move_connections_hold():
    page("mirador", "The four-move connection", "Three lines cross each wide gap")
    plain = with_green("e13 j14 q14 v13", 27)
    crossed = {square for *_, squares in plain.links("green") for square in squares}
    for column in (1, 12, 24):
        assert [y + 1 for x, y in sorted(crossed) if x == column] == [13, 14, 15]
    page("mirador", "The pie rule", "e5, which starts a four-move connection both ways")
    for axis, cells in zip(AXES, ("e5 j6 q6 v5", "e5 f10 f17 e22"), strict=True):
        assert not can_break(with_green(cells, 27), "blue", [axis])


@pytest.mark.parametrize(
    ("name", "title", "step", "color", "other"),
    [
        ("mirador", "The pie rule", "swap", "Green", "blue"),
        ("hex", "The pie rule", "swap", "Black", "white"),
        ("tangle", "The pie rule", "swap", "Black", "white"),
        ("torus", "The chicken rules", "take", "White", "black"),
    ],
)
def test_the_learner_gets_the_colour_that_a_page_says(name, title, step, color, other):
    plain = page(name, title, f"You are {color} now")
    assert (after(plain, step).color, after(plain, step).player) == (other, 1 - plain.player)


def test_the_torus_games_loops_shut_out_what_the_lesson_says():
    plain = page("torus", "The westerly rule", "Black's upright loop shuts out your slant")

    def loops(plain, color):
        """The directions of the loops that the colour would have with every empty cell."""
        return plain.loops(dict.fromkeys(plain.cells, color) | plain.stones, color)

    assert loops(plain, "white") == {(1, 1), (-1, -1)}
    assert (0, 1) in loops(plain, "black")
    assert (0, 1) not in loops(after(plain, "d2"), "black")
    assert after(plain, "d2").result == ("white", "west")
    white = after(page("torus", "White's loop", "lower right"), "c4")
    assert (1, 0) in white.loops(dict.fromkeys(white.cells) | white.stones, "white")
    black = after(page("torus", "Black's loop", "from upper right to lower left"), "c3")
    assert (0, 1) in black.loops(dict.fromkeys(black.cells) | black.stones, "black")


def test_the_decisive_rules_win_what_taylors_would_lose_or_draw():
    east = after(page("torus", "The decisive rules", "wins even from the east"), "d4")
    level = after(page("torus", "No more draws", "what would have been a draw"), "c4")
    assert (east.result, level.result) == (("white", "loop"), ("black", "loop"))
    east.decisive = False
    level.decisive = False
    assert east.full_result("black") == ("black", "west")
    assert level.full_result("white") == (None, "draw")
    assert (1, -1) in level.loops(dict.fromkeys(level.cells, "white") | level.stones, "black")


def test_andantinos_lesson_counts_its_tiles_rightly():
    line = page("andantino", "Five in a line", "would have touched only one")
    assert len(near((-1, 0)) & places(line.stones)) == 1
    assert after(line, "4,0").result == ("white", "line")
    ring = page("andantino", "Enclosure", "the last gap round the marked tile")
    assert after(ring, "0,1").result == ("white", "enclosure")
    threat = page("andantino", "Threats", "A threat leaves one answer")
    safe = [
        step
        for step in threat.legal()
        if not any(after(threat, step, reply).result for reply in after(threat, step).legal())
    ]
    assert safe == ["4,0"]


def test_spans_cold_points_are_those_that_the_lesson_says():
    plain = page("span", "Cold points", "four middle points of the base, and the one above them")
    cold = {"1c3", "1e3", "1c5", "1e5"}
    assert {cell for cell in plain.points if is_hidden(plain, cell)} == {*cold, "2d4"}
    assert plain.legal() - cold == {"1e7"}
    assert after(plain, "1e7").legal() == cold
    assert all(after(plain, "1e7", cell).legal() - cold for cell in cold)
    assert not list(page("span", "The last ball", "the apex decides").winners())


def test_the_bridge_holds_whichever_cell_white_takes():
    plain = page("hex", "The bridge", "both touch the same two empty cells")
    cells = {name: (ord(name[0]), int(name[1])) for name in ("c2", "d3", "c3", "d2")}
    assert near(cells["c2"]) & near(cells["d3"]) == {cells["c3"], cells["d2"]}
    assert [plain.stones.get(name) for name in cells] == ["black", "black", "white", None]


def test_the_numbers_and_groups_of_strands_and_tangle_are_as_their_lessons_say():
    plain = page("strands", "Ending early", "one 4, in any corner")
    assert plain.empty(4) == {cell for cell, around in plain.near.items() if len(around) == 3}
    plain = page("strands", "The largest group", "One cell is left, and each colour has two groups")
    assert [len(plain.empty()), len(plain.sizes("black")), len(plain.sizes("white"))] == [1, 2, 2]
    assert len(after(plain, "c3").sizes("black")) == 1
    plain = page("tangle", "A labyrinth", "these 63 cells")
    assert len(plain.numbers) == 63
    assert [cell for cell, around in plain.near.items() if len(around) == 6] == ["63"]
    plain = page("tangle", "The pattern mode", "ends at two stones")
    assert plain.marked("4c") == {"21", "42"}
    assert after(plain, "21", "42").color == "white"


def test_another_stone_never_hurts_in_a_small_game_of_strands():
    page("strands", "Ending early", "another stone never hurts")
    start = referee_for("strands:layout=23/322/33,cover=up-to,opening=free,swap=off")
    positions = {}

    def key(plain):
        """A hashable stand-in for a referee's position, under which `positions` keeps it."""
        position = (frozenset(plain.stones.items()), plain.color, *plain.covered)
        positions[position] = plain
        return position

    @functools.cache
    def mover_wins(position):
        plain = positions[position]
        wins = {}
        for step in plain.legal():
            then = after(plain, step)
            if then.result:
                winner, _reason = then.result
                wins[step] = winner == plain.color
            elif then.color == plain.color:
                wins[step] = mover_wins(key(then))
            else:
                wins[step] = not mover_wins(key(then))
        # If ending the turn wins, then so does any further stone.
        if wins.get("end"):
            assert all(wins.values())
        return any(wins.values())

    mover_wins(key(start))
    assert len(positions) > 1000
