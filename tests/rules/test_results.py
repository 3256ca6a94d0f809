"""What is said and drawn of a finished game, held to the plain referees."""

import itertools
import math
import random
import re

import pytest

import linkboard as lb
from linkboard.catalog.torus.result import result_of
from linkboard.core.view import Outcome
from linkboard.game.game import describe_outcome, ruleset_of, scene_of, status_of, view_of
from tests.plain import referee_for
from tests.plain.andantino import places
from tests.plain.base import AROUND
from tests.support import EFFORT, HOLED, here, on, played, random_game

# The directions of loops on the torus, as trips to the south-east and to the south-west.
UPRIGHT = (1, 1)
EAST_WEST = (1, -1)
NAMES_OF_TRIPS = {
    UPRIGHT: "upright",
    (1, 0): "north-west to south-east",
    (0, 1): "north-east to south",
}
RANKS = ["second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]


def refereed(game):
    """The plain referee, given the game's last position."""
    plain = referee_for(game.spec)
    plain.set_up({color: view_of(game).cells_of(color) for color in game.colors}, game.colors[0])
    return plain


def drawn(game, role):
    """The shapes in the game's picture that have this role."""
    return [shape for shape in scene_of(game).shapes if shape.style.role == role]


def plain_trips(plain, color, slanted=True):
    """Every way that a colour's stones wrap as they stand, with or without the slanted seams."""
    board = dict.fromkeys(plain.cells) | plain.stones
    trips = set()
    for cell in plain.own(color):
        _group, wraps = plain.wraps(board, cell, slanted)
        trips.update(wraps)
    return trips


def owner_and_trip(plain, loop):
    """The owner and direction of a loop, which must be a chain of one colour that meets itself."""
    for (cell, (a, b)), (near, (next_a, next_b)) in itertools.pairwise(loop):
        assert (near, next_a - a, next_b - b) in plain.links[cell]
    (owner,) = {plain.stones[cell] for cell, _ in loop}
    last_cell, trip = loop[-1]
    assert loop[0] == (last_cell, (0, 0))
    return owner, trip


def crosses_a_slanted_seam(loop):
    return any(a != b for _, (a, b) in loop)


def check_torus_draw(plain, words, loops):
    whites_loop, blacks_loop = loops
    owner, trip = owner_and_trip(plain, whites_loop)
    assert owner == "white"
    assert owner_and_trip(plain, blacks_loop) == ("black", trip)
    backwards = tuple(-count for count in trip)
    assert all(plain_trips(plain, own) == {trip, backwards} for own in plain.colors)
    assert not any(plain_trips(plain, own, slanted=False) for own in plain.colors)
    kind = {UPRIGHT: "cross a slanted seam", EAST_WEST: "east to west"}.get(trip, "spiral")
    assert words.startswith("Drawn: both colours' loops")
    assert kind in words
    return kind


def westmost_in_row(plain, loop, row):
    return min(x for x, y in (plain.cells[cell] for cell, _ in loop) if y == row)


def check_westerly_win(plain, words, loop, rivals):
    winner, _ = plain.result
    loser = plain.other(winner)
    assert owner_and_trip(plain, loop) == (winner, UPRIGHT)
    assert not crosses_a_slanted_seam(loop)
    expected_rivals = [(loser, UPRIGHT)] if plain_trips(plain, loser) else []
    assert [owner_and_trip(plain, rival) for rival in rivals] == expected_rivals
    if plain_trips(plain, loser, slanted=False):
        kind = "most westerly"
        for row in {y for _, y in plain.cells.values()}:
            assert westmost_in_row(plain, loop, row) < westmost_in_row(plain, rivals[0], row)
    elif rivals:
        kind = "'s crosses a slanted seam"
        assert crosses_a_slanted_seam(rivals[0])
    else:
        kind = "has none"
    assert kind in words
    assert ("westerly" in words) == (kind == "most westerly")
    return kind


def check_decisive_win(plain, words, loop, rivals):
    """A win by a loop on neither slant."""
    owner, trip = owner_and_trip(plain, loop)
    assert owner == plain.result[0]
    assert all(owner_and_trip(plain, rival) == ("white", trip) for rival in rivals)
    if owner == "white":
        assert trip == UPRIGHT
        assert not crosses_a_slanted_seam(loop)
        kind = "crosses no slanted seam"
    else:
        kind = {UPRIGHT: "must cross a slanted seam", EAST_WEST: "east to west"}.get(trip, "spiral")
    assert kind in words
    return kind


def check_torus(game):
    """Check what is said and drawn of a finished game, and return the kind of its result."""
    plain = refereed(game)
    words = status_of(game)
    ruleset = ruleset_of(game)
    _, loop, others = result_of(ruleset.geometry, view_of(game), ruleset.options["rules"])
    winner, reason = plain.result
    assert words.startswith(f"{winner.title()} wins" if winner else "Drawn")
    empty = len(plain.cells) - len(plain.stones)
    said = {0: [], 1: ["empty cell"]}.get(empty, [f"{empty} empty cells"])
    assert re.findall(r"The ([\w ]+) cannot change", words) == said
    assert bool(drawn(game, "win")) == bool(winner)
    assert bool(drawn(game, "other-loop")) == bool(others)
    assert scene_of(game).note == ""
    if reason == "draw":
        return check_torus_draw(plain, words, others)
    if reason == "west":
        return check_westerly_win(plain, words, loop, others)
    owner, trip = owner_and_trip(plain, loop)
    if plain.decisive and trip not in ((1, 0), (0, 1)):
        return check_decisive_win(plain, words, loop, others)
    kind = "slanted" if plain.chicken and trip != UPRIGHT else NAMES_OF_TRIPS[trip]
    assert owner == winner
    assert kind in words
    return kind


def banded_torus(spec, trip, chance):
    """A game on two ragged bands that run along a trip. Random play seldom makes such loops."""
    game = lb.Game(spec)
    plain = referee_for(game.spec)
    size = ruleset_of(game).geometry.size
    shift = chance.random()
    trip_east, trip_west = trip
    cells = {"white": [], "black": []}
    for cell, (x, y) in plain.cells.items():
        # Where the cell lies, in fractions of a trip to the south-east and to the south-west.
        east = (y / size + x / (3 * size)) / 2
        west = (y / size - x / (3 * size)) / 2
        across = trip_west * east - trip_east * west + shift + chance.uniform(-0.15, 0.15)
        cells["white" if math.sin(2 * math.pi * across) > 0 else "black"].append(cell)
    kept = {color: [at for at in own if chance.random() < 0.9] for color, own in cells.items()}
    game = lb.Game(spec, setup=kept)
    while game.outcome is None:
        game.play(chance.choice(game.legal_moves()))
    return game


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "kinds"),
    [
        (
            "west",
            "north-west to south-east, north-east to south, most westerly, has none, "
            "'s crosses a slanted seam, cross a slanted seam, east to west, spiral",
        ),
        ("chicken", "upright, slanted, east to west, spiral"),
        (
            "decisive",
            "north-west to south-east, north-east to south, crosses no slanted seam, "
            "must cross a slanted seam, east to west, spiral",
        ),
    ],
    ids=["west", "chicken", "decisive"],
)
def test_a_torus_result_names_the_loops_that_decided_and_the_picture_draws_them(rules, kinds):
    chance = random.Random(0)
    # Under the westerly rule this is one of the few games in which neither upright loop counts.
    games = [random_game(f"torus:size=3,rules={rules}", 88)]
    for seed in range(40 * EFFORT):
        games.append(random_game(f"torus:size={2 + seed % 3},rules={rules}", seed))
        trip = chance.choice([UPRIGHT, UPRIGHT, UPRIGHT, EAST_WEST, (2, 1), (1, -2)])
        games.append(banded_torus(f"torus:size={3 + seed % 3},rules={rules}", trip, chance))
    assert set(map(check_torus, games)) == set(kinds.split(", "))


def check_strands(game):
    """Check a finished game, and return how many pairs of groups were tied, or None for a draw."""
    plain = refereed(game)
    words = status_of(game)
    winner, _ = plain.result
    if winner is None:
        assert words.startswith("Drawn: the two colours' groups are equal")
        return None
    loser = plain.other(winner)
    sizes = list(itertools.zip_longest(plain.sizes(winner), plain.sizes(loser), fillvalue=0))
    ties = next(rank for rank, (won, lost) in enumerate(sizes) if won != lost)
    won, lost = sizes[ties]
    how = f"on the {RANKS[ties - 1]} largest" if ties else "with the larger group"
    assert words.endswith(f"{winner.title()} wins {how}, {won} to {lost}.")
    assert len(drawn(game, "win")) == won
    return ties


def test_a_strands_result_names_the_groups_that_decided():
    specs = ["strands:size=4", f"strands:layout={HOLED}", "strands:layout=22/2.2/22"]
    games = [random_game(specs[seed % 3], seed) for seed in range(90 * EFFORT)]
    games += [random_game("tangle", seed) for seed in range(10 * EFFORT)]
    assert set(map(check_strands, games)) >= {None, 0, 1}


def test_a_group_that_the_loser_lacks_can_decide_strands():
    apart = {"black": ["g1", "g3", "e1", "e3", "e5"], "white": ["c1", "c3", "c5", "a1"]}
    game = lb.Game("strands:layout=2.2./...../2.2.2./......./2.2.2./...../2...", setup=apart)
    assert check_strands(game) == 4


def check_andantino(game):
    """Check a finished game, and return the kind of its result, or its line's length up to 6."""
    plain = refereed(game)
    words = status_of(game)
    winner, reason = plain.result
    if reason == "draw":
        assert "the board is full" in words
        assert len(plain.stones) == len(game.board.cells)
        return "full"
    assert drawn(game, "win")
    if reason == "enclosure":
        is_own_doing = game.stones[game.steps[-1]] != winner
        assert words.startswith(f"{winner.title()} wins by enclosure")
        assert ("laid a tile inside" in words) == is_own_doing
        return "inside" if is_own_doing else "ring"
    own = places(plain.own(winner))
    length = max(
        next(n for n in itertools.count() if (q + n * x, r + n * y) not in own)
        for q, r in own
        for x, y in AROUND
    )
    assert words == f"{winner.title()} wins with {'five' if length == 5 else length} in a line."
    assert len(drawn(game, "win")[0].points) == length
    return min(length, 6)


def test_an_andantino_result_counts_the_line_and_says_who_shut_a_tile_in():
    specs = ["andantino:size=3", "andantino:size=5", "andantino"]
    games = [random_game(specs[seed % 3], seed) for seed in range(90 * EFFORT)]
    ring = {"white": ["1,0", "1,-1", "0,-1", "-1,0", "-1,1", "0,1"]}
    games.append(played("andantino", "0,0", setup=ring, to_move="black"))
    assert set(map(check_andantino, games)) == {"full", "inside", "ring", 5, 6}


def test_a_challenge_is_said_to_part_two_miradors_only_once_it_has():
    said = set()
    for seed in range(12 * EFFORT):
        chance = random.Random(seed)
        game = played("mirador:size=17,swap=off", "c8 a1 m8 p16 declare")
        while in_line := [step for step in game.legal_moves() if step[-1] in "789"]:
            game.play(chance.choice(in_line))
            linked = [{*ends} for *ends, _ in refereed(game).links("green")]
            note = scene_of(game).note
            harms = re.findall(r"(lines from )?(\w\d+) (?:from|to) (?:the )?(\w+)", note)
            for is_partial, *ends in harms:
                assert ({*ends} in linked) == bool(is_partial), note
                said.add(bool(is_partial))
    assert said == {True, False}


def test_a_drawn_game_of_mirador_says_why():
    game = lb.Game("mirador:size=9,swap=off")
    while game.outcome is None:
        game.play(next(step for step in game.legal_moves() if "declare" not in step))
    assert not any(refereed(game).placements(color) for color in game.colors)
    assert status_of(game) == "Drawn: both players passed, with nowhere left to build."


@pytest.mark.parametrize("spec", [on("hex:size=5"), on("span:size=3"), on("span")])
def test_a_win_by_connection_is_drawn_on_the_board(spec):
    for seed in range(5 * EFFORT):
        game = random_game(spec, seed)
        winner, _ = refereed(game).result
        assert status_of(game) == f"{winner.title()} wins by connection."
        assert drawn(game, "win")


def test_a_result_reads_the_same_wherever_it_is_said(tmp_path):
    game = random_game("torus:size=3", 6)
    words = status_of(game)
    assert "has none" in words
    lb.write_record(game, tmp_path / "game.lbr")
    assert words in here("show", tmp_path / "game.lbr").stdout
    assert words in game._repr_svg_()
    with pytest.raises(lb.IllegalMove, match=words):
        game.play("a1")
    agreed = Outcome(winner=None, player=None, reason="agreement")
    assert describe_outcome(agreed, ruleset_of(game)) == "Drawn by agreement."
