"""The facts that the pages of strategy state.

Marks and stock phrases, such as "The only win", are checked wherever they stand. Every other fact
has a test that takes its position from the file, and quotes the words that it bears out.
"""

import collections
import functools
import itertools
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.book.file import advice_for
from linkboard.checker.proof_file import read_proof
from linkboard.game.game import ruleset_of, setup_of, with_other_to_move
from linkboard.game.navigation import game_after, rewound
from linkboard.records.record import Turn
from linkboard.solver.stored import exact_proof, shipped_path, shipped_step
from tests.plain import referee_for
from tests.plain.andantino import near, places
from tests.plain.base import AROUND, flood
from tests.plain.challenge import can_break
from tests.plain.mirador import AXES
from tests.plain.span import touch
from tests.rules.pages import after, is_hidden, lines

CATALOG = Path(catalog.__file__).parent
FINDINGS = Path(__file__).parents[2] / "docs" / "findings.md"
CELL = r"(?:-?\d+,-?\d+|\d?[a-z]\d+)"
CELLS = rf"{CELL}(?:(?:, | and | or ){CELL})*"
COLOR = "(White|Black|Green|Blue)"
# These games can end at any time, so the engine proves their wins sooner than the solver does.
NODES_FOR_A_PROOF = {"mirador": 20_000, "andantino": 300_000}
# A step that the book puts this near to its best is one that the engine may play.
BOOK_MARGIN = 0.03
TORUS_TRIPS = {
    "north-west to south-east": (1, 0),
    "north-east to south-west": (0, 1),
    "east to west": (1, -1),
}


@dataclass(frozen=True, repr=False)
class Move:
    """A turn of a diagram, with the games before and after it."""

    turn: Turn
    before: lb.Game
    after: lb.Game

    def __repr__(self):
        return f"{name_of(self.after)} after {' '.join(self.after.steps)}"

    @property
    def color(self):
        return self.before.to_move

    @property
    def cell(self):
        return self.turn.steps[0]

    @property
    def plain(self):
        return plain_of(self.after)


def name_of(game):
    return ruleset_of(game).info.name


def other(game, color):
    return game.colors[1 - game.colors.index(color)]


def plain_of(game):
    plain = referee_for(game.spec)
    if setup_of(game):
        start = rewound(game)
        stones = start.stones
        setup = {color: [at for at in stones if stones[at] == color] for color in game.colors}
        plain.set_up(setup, start.to_move)
    return after(plain, *game.steps)


@functools.cache
def sections_of(name):
    records = lb.read_records(CATALOG / name / "strategy.lbr")
    return {record.tags["Title"]: record for record in records}


def moves_from(parent, game):
    for turn in parent.children:
        move = Move(turn, game, game_after(game, turn.steps))
        yield move
        yield from moves_from(turn, move.after)


@functools.cache
def every_move():
    records = (record for name in catalog.NAMES for record in sections_of(name).values())
    return [move for record in records for move in moves_from(record.root, record.start)]


def saying(pattern):
    """Each move whose comment has this phrase, with the phrase's groups."""
    found = [
        (move, *match.groups())
        for move in every_move()
        for match in re.finditer(pattern, move.turn.comment)
    ]
    assert found
    return found


class Section:
    """A record of a page, whose text must have these words in it."""

    def __init__(self, name, title, *quoted):
        self.record = sections_of(name)[title]
        self.text = self.record.root.comment
        for words in quoted:
            assert words in self.text
        shown = list(self.record.main_line())[: int(self.record.tags.get("Diagram", 0))]
        steps = [step for turn in shown for step in turn.steps]
        self.diagram = game_after(self.record.start, steps)
        self.moves = list(moves_from(self.record.root, self.record.start))

    def move(self, quoted):
        """The one move whose comment has these words."""
        (move,) = (move for move in self.moves if quoted in move.turn.comment)
        return move

    def cells_after(self, words):
        """The cells that the text lists after these words."""
        return cells_in(re.search(f"{words} ({CELLS})", self.text)[1])


def cells_in(text):
    return set(re.findall(CELL, text))


def winner(game):
    """The colour that wins with perfect play, or None for a draw. It must be proven."""
    if game.outcome:
        return game.outcome.winner
    shipped = shipped_path(ruleset_of(game), game.steps)
    if game.steps and not setup_of(game) and shipped.is_file():
        player = read_proof(shipped).winner
        return None if player is None else game.player_colors[player]
    if name_of(game) in NODES_FOR_A_PROOF:
        if proof := exact_proof(game, stored=True):
            return game.player_colors[proof.player]
        nodes = NODES_FOR_A_PROOF[name_of(game)]
        found = lb.analyze(game, nodes=nodes, memory_mb=16, book=False)
        assert found.proven, game.steps
        return {1: game.to_move, 0: other(game, game.to_move)}[found.value]
    solution = lb.solve(game, threads=1, memory_mb=4)
    assert solution.status != "unknown", game.steps
    return solution.winner


def turns_that_do_not_lose(game):
    """Each as a set of steps. A turn that has begun badly is followed no further."""
    color = game.to_move
    for step in game.legal_moves():
        later = game_after(game, [step])
        if winner(later) != other(game, color):
            rests = turns_that_do_not_lose(later) if later.to_move == color else [frozenset()]
            yield from (rest | {step} for rest in rests)


def wins_with(game, cell):
    """Whether the mover wins at once on this cell, by the plain referee."""
    plain = after(plain_of(game), cell)
    if name_of(game) == "mirador":
        return not can_break(plain, plain.color)
    return plain.result is not None and plain.result[0] == game.to_move


def can_win_at_once(game):
    if name_of(game) == "mirador":
        return exact_proof(game) is not None
    outcomes = (game_after(game, [step]).outcome for step in game.legal_moves())
    return any(outcome and outcome.winner == game.to_move for outcome in outcomes)


def defences(game):
    """The placements that leave the other colour with no win at once."""
    assert not can_win_at_once(game)
    cells = (step for step in game.legal_moves() if not step.endswith("declare"))
    return {cell for cell in cells if not can_win_at_once(game_after(game, [cell]))}


def book_of(game):
    """The book's score for each step, with no swap."""
    return {move.step: move.value for move in advice_for(game).moves_in(game)}


def liked_in(game):
    return {step for step, score in book_of(game).items() if score > 0.5}


def figure_in_findings(pattern):
    """A study's figure. Studies take too long to repeat here."""
    return float(re.search(pattern, " ".join(FINDINGS.read_text().split()))[1])


@pytest.mark.parametrize("name", catalog.NAMES)
def test_each_game_has_a_page_of_short_sections_with_diagrams(name):
    assert 3 <= len(sections_of(name)) <= 5
    for title, record in sections_of(name).items():
        assert title
        assert name_of(record.start) == name
        assert 40 <= len(record.root.comment.split()) <= 90
        assert 0 <= int(record.tags.get("Diagram", 0)) <= len(record.game.turns) - 3
        overlays = ruleset_of(record.start).picture.overlays
        assert set(record.tags.get("Overlays", "").split()) <= set(overlays)


# Marks and stock phrases, in every game.


@pytest.mark.slow
def test_a_good_move_wins_or_holds_a_draw_and_a_bad_one_throws_that_away():
    for move in every_move():
        opponent = other(move.before, move.color)
        if move.turn.mark == "!":
            saves_a_draw = "only way to draw" in move.turn.comment
            assert winner(move.after) == (None if saves_a_draw else move.color), move
        elif move.turn.mark:
            assert move.turn.mark == "?"
            assert winner(move.before) != opponent, move
            assert winner(move.after) == opponent, move


@pytest.mark.slow
def test_a_win_by_force_is_proven():
    for move, color in saying(f"{COLOR} wins by force"):
        assert winner(move.after) == color.lower(), move


@pytest.mark.slow
def test_every_other_turn_loses_where_one_is_called_the_only_one():
    for move, _ in saying("The only (win|way to draw)"):
        assert move.turn.mark == "!"
        assert set(turns_that_do_not_lose(move.before)) == {frozenset(move.turn.steps)}, move


def test_a_game_ends_as_its_last_comment_says():
    reasons = {"with a line": "line", "with a ring": "enclosure", "by the westerly rule": "west"}
    for move, color, how in saying(f"{COLOR} wins(?! by force),? ?([^.]*)"):
        plain = move.plain
        if plain.result is None:
            assert plain.phase == "challenge"
            assert move.color == color.lower()
            assert not can_break(plain, plain.color), move
        else:
            assert plain.result[0] == color.lower(), move
        if how in reasons:
            assert plain.result[1] == reasons[how], move


def test_a_threat_would_win_at_once():
    for move, cells in saying(f"[Tt]hreatens ({CELLS})"):
        for cell in cells_in(cells):
            assert wins_with(with_other_to_move(move.after), cell), move


@pytest.mark.slow
def test_a_forced_move_is_the_one_defence():
    for (move,) in saying("Forced"):
        assert defences(move.before) == {move.cell}, move
    for (move,) in saying("There is no defence"):
        assert not defences(move.after), move


@pytest.mark.slow
def test_the_books_choices_are_its_own():
    for (move,) in saying("The book's choice"):
        if move.cell == "swap":
            assert move.before.steps[0] in liked_in(rewound(move.before)), move
        else:
            scores = book_of(move.before)
            assert scores[move.cell] > max(scores.values()) - BOOK_MARGIN, move
    for move, color in saying(f"book prefers {COLOR}"):
        assert (move.cell in liked_in(move.before)) == (move.color == color.lower()), move
    for (move,) in saying("From here on the line is its best play"):
        rest = [move.cell, *(later.cell for later in moves_from(move.turn, move.after))]
        best = advice_for(move.before).moves_in(move.before)[0]
        assert best.line[: len(rest)] == rest


def test_the_proofs_moves_are_in_the_shipped_proofs():
    for (move,) in saying("The proof's move"):
        if name_of(move.before) == "hex":
            proof = read_proof(shipped_path(ruleset_of(move.before), move.before.steps))
            assert proof.strategies[0].steps[""] == move.cell
        else:
            assert shipped_step(move.before) == move.cell, move


def test_a_move_opens_the_cells_that_it_is_said_to():
    for move, cells in saying(f"(?:It|Running on) opens ({CELLS})"):
        opened = move.plain.legal() - plain_of(move.before).legal()
        if name_of(move.after) == "span":
            assert cells_in(cells) == opened, move
        else:
            assert cells_in(cells) <= opened, move


# Mirador.


def is_secure(game, mirador, target):
    """Whether one of the lines between them is one that no placement can cut."""
    links = lb.survey(game)[game.stones[mirador]].links
    return any(set(link.ends) == {mirador, target} and not link.cutters for link in links)


def sees(move, *sides):
    return all(lines(move.plain, move.cell, side) for side in sides)


def touches_at_a_corner(move, friend):
    return lines(move.plain, move.cell, friend) == [[]]


def test_miradors_chains_are_secure_and_run_as_they_are_said_to():
    for move, target in saying(f"Secure to (?:the )?(right|{CELL})"):
        assert is_secure(move.after, move.cell, target), move
    for move, *sides in saying("sees (?:both )?the (top)(?: and the (left))?"):
        assert sees(move, *filter(None, sides)), move
    for move, *axis in saying("wins, from (left|bottom) to (right|top)"):
        assert not can_break(move.plain, move.plain.color, [tuple(axis)]), move


@pytest.mark.slow
def test_when_to_swap_in_mirador():
    section = Section("mirador", "When to swap", "no fair first move", "but do not swap e4")
    scores = book_of(section.record.start)
    liked = liked_in(section.record.start)
    assert all(abs(score - 0.5) > 0.25 for score in scores.values())
    assert "column e, j, q or v, or in row 5, 10, 17 or 22" in section.text
    assert all(step[0] in "ejqv" or int(step[1:]) in (5, 10, 17, 22) for step in liked)
    assert section.cells_after("advice, swap") <= liked
    assert "e4" not in liked
    nearest_to_even = sorted(set(scores.values()), key=lambda score: abs(score - 0.5))[:2]
    assert {scores[step] for step in section.cells_after("Green, try")} == set(nearest_to_even)

    reply = section.move("The only other reply that the book likes is l5")
    assert liked_in(reply.before) == {reply.cell, "l5"}
    assert [{y + 1 for _, y in line} for line in lines(reply.plain, "e4", "right")] == [{4}]
    answer = section.move("the only answer that it likes")
    assert liked_in(answer.before) == {answer.cell}

    strong = section.move("starts the four-move connection both ways")
    for axis, rest in zip(AXES, (["j6", "q6", "v5"], ["f10", "f17", "e22"]), strict=True):
        plain = strong.plain
        plain.stones |= dict.fromkeys(rest, "green")
        assert not can_break(plain, "blue", [axis])


def test_blue_gets_round_the_late_blocks():
    section = Section("mirador", "Block early", "once Blue builds at s10, every defence fails")
    assert winner(game_after(section.diagram, ["s10"])) == "blue"
    assert not lines(section.move("Blocks both of s10's columns").plain, "s10", "top")
    assert touches_at_a_corner(section.move("steps aside by a corner"), "s10")
    assert len(lines(section.move("Green guards the left").plain, "j15", "left")) == 1


def test_the_blocks_in_fritzd_against_pim():
    played = lb.read_record(CATALOG / "mirador" / "example.lbr").game.steps
    turn = Section("mirador", "Attack one way, then turn", "From turn 14 the line is our own")
    assert turn.record.game.steps[:13] == played[:13]
    assert not lines(turn.move("takes that view away").plain, "z16", "top")
    assert touches_at_a_corner(turn.move("steps aside by a corner"), "p16")

    block = Section("mirador", "Block with a threat", "25 ways to stop its threat, and chose f16")
    assert [*block.diagram.steps, "f16"] == played[:15]
    blocks = defences(block.diagram)
    assert len(blocks) == 25
    assert block.move("Stops that").cell in blocks
    assert block.move("Cutting the wide gap stops nothing").cell not in blocks
    assert not lines(block.move("Cutting the wide gap").plain, "j15", "p16")
    quiet = block.move("A block with no threat")
    assert quiet.cell in blocks
    assert not can_win_at_once(with_other_to_move(quiet.after))

    ending = Section("mirador", "Finish with a reserve", "This is how fritzd against pim ended")
    assert not lines(ending.move("It parts j15 from p16").plain, "j15", "p16")
    last = ending.move("n18, a reserve that joins k19 to p16")
    assert last.after.steps == played
    assert "n18" in last.plain.placements("blue") - last.plain.placements("green")
    finished = game_after(with_other_to_move(last.after), ["n18"])
    assert is_secure(finished, "n18", "k19")
    assert is_secure(finished, "n18", "p16")


# The torus game.


def neighbours_on_torus(plain, cell):
    return {neighbour for neighbour, *_ in plain.links[cell]}


def test_loops_run_the_way_that_they_are_said_to():
    for move, direction in saying(f"a loop from ({'|'.join(TORUS_TRIPS)})"):
        for game, has_it in ((move.before, False), (move.after, True)):
            plain = plain_of(game)
            board = dict.fromkeys(plain.cells) | plain.stones
            assert (TORUS_TRIPS[direction] in plain.loops(board, move.color)) == has_it, move


@pytest.mark.slow
def test_the_first_stones_of_the_small_torus():
    section = Section("torus", "The first stone", "Every other first stone draws", "games in ten")
    start = section.record.start
    results = {step: winner(game_after(start, [step])) for step in start.legal_moves()}
    winning = section.cells_after("by opening at")
    assert results == {step: "white" if step in winning else None for step in results}
    assert winner(section.move("it is only a draw").after) is None
    seam = section.move("Across the seam this touches f1")
    assert "f1" in neighbours_on_torus(seam.plain, seam.cell)
    assert 70 <= figure_in_findings(r"\| Westerly rules \| [^|]* \| (\d+)%") <= 80


def test_a_loop_shuts_out_the_other_colours_loops_of_every_other_direction():
    draw = Section("torus", "Saving a draw", "Once you have such a loop you cannot lose")
    east = Section("torus", "An upright loop can win from the east", "shuts out your opponent's")
    for move in (draw.move("Black closes a loop"), east.move("Black wins, by the westerly rule")):
        plain = move.plain
        best_for_white = dict.fromkeys(plain.cells, "white") | plain.stones
        assert plain.loops(best_for_white, "white") <= plain.loops(best_for_white, "black")
        assert plain.full_result("white")[0] != "white"


def test_the_chains_and_bridges_on_the_torus():
    blocks = Section("torus", "Block and build at once").move("two blocks have joined e3 to c5")
    plain = blocks.plain
    assert "c5" in flood(["e3"], lambda at: neighbours_on_torus(plain, at) & plain.own("white"))

    bridges = Section("torus", "Bridges", "Of the fifteen empty cells")
    assert len(bridges.diagram.legal_moves()) == 15
    first = bridges.move("a bridge to b2, by a2 and b3")
    joining = bridges.move("It joins e2 to a3 across the seam")
    plain = joining.plain
    assert {"e2", "a3"} <= neighbours_on_torus(plain, joining.cell)
    for ends, twins in (((first.cell, "b2"), {"a2", "b3"}), (("d1", "e2"), {"d2", "e1"})):
        assert set(ends) <= plain.own("white")
        assert set.intersection(*(neighbours_on_torus(plain, end) for end in ends)) == twins
        assert twins <= plain.legal()

    east = Section("torus", "An upright loop can win from the east")
    assert {"f1", "f2", "f3"} <= east.move("The whole top row is Black's").plain.own("black")
    assert Section("torus", "Saving a draw").move("it is a draw").plain.result == (None, "draw")


# Span.


def side_of_pyramid(column):
    return {f"1{column}{row}" for row in (1, 3, 5, 7)}


def touching_in(plain, point):
    return {name for name, at in plain.points.items() if touch(at, plain.points[point])}


@pytest.mark.slow
def test_a_full_rim_wins_for_black_unless_white_has_a_whole_side():
    plan = Section("span", "Black's plan: fill the rim", "every such position is a win for Black")
    Section("span", "White's chance: a whole side", "the one way for White to be winning")
    start = plan.record.start
    rim = {point for point in start.legal_moves() if not is_hidden(plain_of(start), point)}
    assert len(rim) == 12
    mirrors = [str.maketrans(*swapped) for swapped in (("aceg", "geca"), ("1357", "7531"))]
    seen = set()
    for white in map(frozenset, itertools.combinations(sorted(rim), 6)):
        if white in seen:
            continue
        images = [white]
        for mirror in mirrors:
            images += [frozenset("1" + at[1:].translate(mirror) for at in one) for one in images]
        seen.update(images)
        balls = itertools.chain(*zip(sorted(white), sorted(rim - white), strict=True))
        has_a_side = side_of_pyramid("a") <= white or side_of_pyramid("g") <= white
        assert winner(game_after(start, balls)) == ("white" if has_a_side else "black")


@pytest.mark.slow
def test_black_wins_span_with_any_reply_to_the_first_ball():
    section = Section("span", "White's chance: a whole side", "since every one wins")
    start = section.record.start
    for first, reply in itertools.permutations(start.legal_moves(), 2):
        proof = exact_proof(game_after(start, [first, reply]), stored=True)
        assert proof.player == 1


def test_the_rim_and_the_cold_points():
    plan = Section("span", "Black's plan: fill the rim", "on the base completes a square")
    assert plan.move("A ball on the right side").cell in side_of_pyramid("g")
    assert plan.move("A ball on the left side").cell in side_of_pyramid("a")
    full = plan.move("The rim is full").plain
    assert [len(after(full, cold).legal() - full.legal()) for cold in full.legal()] == [1] * 4
    choice = Section("span", "Choose your cold point", "only two cold points can be played")
    only_cold = [full, plan.move("only cold points are left again").plain, plain_of(choice.diagram)]
    assert [len(plain.legal()) for plain in only_cold] == [4, 3, 2]
    assert all(is_hidden(plain, point) for plain in only_cold for point in plain.legal())
    assert len(choice.move("Now White has just one move").plain.legal()) == 1
    settled = choice.move("This path can never be hidden").plain
    assert list(settled.winners()) == ["black"]
    del settled.stones["2d2"]
    assert not list(settled.winners())

    chance = Section("span", "White's chance: a whole side")
    assert len(side_of_pyramid("a") & chance.move("three of the left side").plain.own("white")) == 3
    assert list(chance.move("White has the whole side").plain.winners()) == ["white"]


def test_the_apex_joins_a_diagonal():
    section = Section("span", "The apex is Black's", "thirty balls", "all four balls of the third")
    last = section.move("The apex joins them")
    plain = last.plain
    third_level = {point for point in plain.points if point.startswith("3")}
    assert len(plain.points) == 30
    assert touching_in(plain, last.cell) == third_level
    assert not list(plain_of(last.before).winners())
    first = section.move("No other point of this level touches 2b2").cell
    assert touching_in(plain, "2b2") & third_level == {first}
    second = section.move("It rests on 2f4, and lies across the diagonal").cell
    assert touching_in(plain, second) & {"2f4", first} == {"2f4"}


# Andantino.


def runs_through(move):
    """The lengths of the mover's three straight lines through the new tile."""
    own = places(move.plain.own(move.color))
    for x, y in AROUND[:3]:

        def in_line(at, x=x, y=y):
            return own & {(at[0] + x, at[1] + y), (at[0] - x, at[1] - y)}

        yield len(flood(places([move.cell]), in_line))


@pytest.mark.slow
def test_white_wins_andantino_and_the_second_player_swaps():
    section = Section("andantino", "White has a forced win", "or on the tournament board")
    assert winner(lb.Game("andantino")) == winner(lb.Game("andantino:size=10")) == "white"
    assert lb.analyze(game_after(lb.Game("andantino:swap=on"), ["0,0"]), nodes=100).best == "swap"
    assert max(runs_through(section.move("Three in a line"))) == 3
    assert max(runs_through(section.move("A second three"))) == 3
    assert "stay together in one group" in section.text
    for move in section.moves:
        white = places(move.plain.own("white"))
        assert flood([(0, 0)], lambda at, white=white: near(at) & white) == white


def test_andantinos_fours_rings_and_runs():
    for (move,) in saying("[Ff]our in a line"):
        assert max(runs_through(move)) == 4, move
        assert not can_win_at_once(with_other_to_move(move.after)), move
    for move, line, ring in saying(f"({CELL}) and ({CELL}): a line and a ring"):
        plain = plain_of(with_other_to_move(move.after))
        assert [after(plain, at).result[1] for at in (line, ring)] == ["line", "enclosure"]
    run = Section(
        "andantino", "Count out a forced run", "five threats", "at 3,0", "inside the ring"
    )
    assert sum("Threatens" in move.turn.comment for move in run.moves) == 5
    plain = plain_of(run.record.game)
    plain.stones = dict.fromkeys(plain.own("white"), "white") | {"3,0": "black"}
    assert plain.encloses("white")


# Strands and Tangle.


def group_at(plain, cell):
    own = plain.own(plain.stones[cell])
    return flood([cell], lambda at: plain.near[at] & own)


def groups_beside(plain, cell):
    """The colour and the size of each group that touches a cell."""
    groups = {frozenset(group_at(plain, at)) for at in plain.near[cell] if at in plain.stones}
    return sorted((plain.stones[min(group)], len(group)) for group in groups)


def numbers_left(plain):
    return collections.Counter(plain.numbers[cell] for cell in plain.empty())


def test_groups_have_the_sizes_that_are_stated():
    for move, size in saying(r"makes a group of (\d+)"):
        assert move.plain.sizes(move.color)[0] == int(size), move
        assert plain_of(move.before).sizes(move.color)[0] < int(size), move
    for move, color, *sizes in saying(rf"{COLOR} has groups of (\d+) and (\d+)"):
        assert move.plain.sizes(color.lower())[:2] == list(map(int, sizes)), move
    score = rf"(?:level at (\d+)\. )?{COLOR} wins, (\d+) to (\d+)"
    for move, level, color, won, lost in saying(score):
        colors = color.lower(), other(move.after, color.lower())
        stated = [(int(level), int(level))] if level else []
        stated.append((int(won), int(lost)))
        pairs = zip(*map(move.plain.sizes, colors), strict=False)
        assert list(pairs)[: len(stated)] == stated, move


@pytest.mark.slow
def test_the_opening_of_strands():
    section = Section("strands", "Open beside the middle", "six 2s that touch the middle cell")
    scores = book_of(section.record.start)
    plain = plain_of(section.record.start)
    (middle,) = plain.empty(1)
    assert {step for step in scores if scores[step] == max(scores.values())} == plain.near[middle]
    for move in (section.move("a turn of 3s"), section.move("3s again")):
        assert [plain.numbers[cell] for cell in move.turn.steps] == [3, 3, 3]
    spread = section.move("No two stones touch yet").plain
    assert not any(spread.near[cell] & spread.stones.keys() for cell in spread.stones)
    assert "The usual board is fair" in section.text
    assert 45 <= figure_in_findings(r"layout is fair\. The first player scores ([\d.]+)%") <= 55


def test_the_links_and_the_last_numbers_of_strands():
    cut = Section("strands", "Join and cut with one stone", "of 6 and 5", "of 7 and 3", "all four")
    beside = groups_beside(plain_of(cut.diagram), "d4")
    assert beside == [("black", 5), ("black", 6), ("white", 3), ("white", 7)]
    assert winner(game_after(with_other_to_move(cut.diagram), ["d4"])) == "white"

    link = Section(
        "strands", "Link by two different numbers", "d6, which is a 2, or d7, which is a"
    )
    plain = plain_of(link.diagram)
    assert plain.sizes("white") > plain.sizes("black")
    assert len(plain.sizes("black")) == 4
    plain = link.move("Black has groups of 8 and 7").plain
    for cell, number in (("d6", 2), ("d7", 4)):
        assert plain.numbers[cell] == number
        assert {("black", 7), ("black", 8)} <= set(groups_beside(plain, cell))
        assert cell in link.move(f"White takes the {number}").turn.steps

    last = Section("strands", "Watch the last cells of a number", "two 4s", "d7, is the only way")
    plain = plain_of(last.diagram)
    assert numbers_left(plain)[4] == 2
    assert {("black", 2), ("black", 7)} <= set(groups_beside(plain, "d7"))
    plain.stones |= dict.fromkeys(plain.empty(), "black") | {"d7": "white"}
    assert "c6" not in group_at(plain, "e6")
    for (move,) in saying("uses up the 4s"):
        assert not move.plain.empty(4)

    second = Section("strands", "Keep a second group", "White's 4 at the top is cut off", "at c1")
    plain = plain_of(second.diagram)
    assert len(group_at(plain, "g4")) == 4
    assert len(group_at(plain_of(second.record.game), "g4")) == 4
    plain = second.move("The only win").plain
    plain.stones |= dict.fromkeys(plain.empty(), "black")
    assert "c3" not in group_at(plain, "c1")


def test_tangles_junctions_and_dead_ends():
    section = Section("tangle", "Take the junctions", "21 and 42", "Both are numbered 4")
    taken = section.move("pieces of 44, 7, 4 and 4").plain
    for junction in ("21", "42"):
        ways = taken.near[junction]
        assert len(ways) == 3
        assert not any(taken.near[way] & ways for way in ways)
        assert taken.numbers[junction] == 4
        assert junction in taken.own("black")
    taken.stones |= dict.fromkeys(taken.empty(), "white")
    assert taken.sizes("white") == [44, 7, 4, 4]
    ends = section.move("Six stones, but each is a dead end")
    assert [len(taken.near[cell]) for cell in ends.turn.steps] == [1] * 6
    offer = Section("tangle", "Offer half a turn")
    assert offer.move("Two junctions, and no more").turn.steps == ["21", "42", "end"]


@pytest.mark.slow
def test_the_engines_opinions_of_tangles_first_turns():
    bounds = {"Black far ahead": (0.8, 1), "it about even": (0.4, 0.6), "White far ahead": (0, 0.2)}
    for move, opinion in saying("The engine thinks ([^.]*)"):
        no_pie = lb.Game(move.after.spec.replace("swap=on", "swap=off"))
        score = 1 - lb.analyze(game_after(no_pie, move.turn.steps), nodes=800).value
        low, high = bounds[opinion]
        assert low <= score <= high, move
    Section("tangle", "Offer half a turn", "nearly every game", "better as the second player")
    assert figure_in_findings(r"not fair: the first player scores (\d+)%") >= 95
    assert figure_in_findings(r"the same boards give \d+% \(\d+–(\d+)\)") < 50


@pytest.mark.slow
def test_the_endings_of_tangle():
    one = Section("tangle", "One stone can beat six", "a group of 8", "Black then takes 63")
    plain = plain_of(one.diagram)
    assert plain.sizes("black")[0] == plain.sizes("white")[0] == 8
    assert numbers_left(plain) == {1: 1, 3: 3, 4: 4, 5: 5, 6: 6}
    for number in (3, 4, 5, 6):
        assert winner(game_after(one.diagram, [*sorted(plain.empty(number)), "63"])) == "black"
    plain = one.move("Black's 8 can grow no further").plain
    assert not any(("black", 8) in groups_beside(plain, cell) for cell in plain.empty())

    count = Section("tangle", "Count the last turns", "lasts eighteen", "each number from 2 to 6")
    cells = numbers_left(plain_of(count.record.start))
    assert all(cells[number] % number == 0 for number in cells)
    assert sum(cells[number] // number for number in cells) == 18
    assert numbers_left(plain_of(count.diagram)) == {number: number for number in range(2, 7)}
    assert count.diagram.to_move == "white"
    needed = count.move("Every turn without 59 loses")
    assert all("59" in turn for turn in turns_that_do_not_lose(needed.before))


# Hex.


@pytest.mark.slow
def test_when_to_swap_in_hex():
    section = Section("hex", "When to swap", "likes the middle", "own two sides below even")
    scores = book_of(section.record.start)
    assert scores["f6"] > max(scores.values()) - 0.01
    assert all(score < 0.5 for step, score in scores.items() if step[1:] in ("1", "11"))
    offers = section.cells_after("such as") | {section.move("thinks it about even").cell}
    assert all(abs(scores[step] - 0.5) < BOOK_MARGIN for step in offers)


def test_the_small_hex_board_and_its_ladder():
    section = Section("hex", "One cell makes the difference", "24 of the 36", "a1 to e1 and a2")
    start = section.record.start
    losing = {step for step in start.legal_moves() if winner(game_after(start, [step])) == "white"}
    assert losing == {"a1", "b1", "c1", "d1", "e1", "a2", "f6", "e6", "d6", "c6", "b6", "f5"}

    ladder = Section("hex", "Ladders need an escape", "one at e5. Without it, the same position is")
    plain = plain_of(ladder.diagram)
    setup = {color: sorted(plain.own(color) - {"e5"}) for color in plain.colors}
    assert winner(lb.Game(ladder.diagram.spec, setup=setup, to_move="black")) == "white"
