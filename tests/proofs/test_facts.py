"""What the checker takes on trust, held to plain play."""

import functools
import itertools
import random

import pytest

import linkboard as lb
from linkboard.game.canonical import CanonicalForms, zones_for
from linkboard.game.game import ruleset_of, states_of
from linkboard.game.navigation import game_after
from linkboard.native.facts import gather_threats
from linkboard.native.jit import entry
from tests.engine.brute_force import minimax
from tests.plain import hex as plain_hex
from tests.plain import torus as plain_torus
from tests.plugins.files import path_of
from tests.support import on, played, random_game


@entry
def _threats(states, color, must_win, zones):
    gather_threats(states[0], color, must_win, zones[0])


def full_board_score(game, own, color):
    """A colour's score, by the plain referee, if the other has every other cell."""
    ruleset = ruleset_of(game)
    plain = plain_hex if ruleset.info.name == "hex" else plain_torus
    referee, other = plain.Referee(dict(ruleset.options)), game.colors[1 - color]
    referee.set_up({game.colors[color]: own, other: set(game.board.cells) - own}, other)
    return {game.colors[color]: 1, None: 0.5, other: 0}[referee.result[0]]


def succeeds(game, color, zone, moves_first, needed):
    """Brute force, with play confined to the zone."""
    stones = frozenset(cell for cell, owner in game.stones.items() if owner == game.colors[color])
    is_enough = functools.cache(lambda own: full_board_score(game, own, color) >= needed)

    @functools.cache
    def wins(own, empty, is_moving):
        if is_enough(own) or not is_enough(own | empty):
            return is_enough(own)
        if is_moving:
            return any(wins(own | {cell}, empty - {cell}, False) for cell in empty)
        return all(wins(own, empty - {cell}, True) for cell in empty)

    return wins(stones, zone, moves_first)


def threats_of(game, color, must_win):
    zones, ruleset = zones_for(game)[0], ruleset_of(game)
    _threats(states_of(game), color, must_win, zones)
    found = zones[0]

    def cells(zone):
        return frozenset(
            at for at in game.board.cells if found.bits[ruleset.notation.code_of(at)] & zone
        )

    return (
        list(map(cells, found.threats[: found.count])),
        found.is_unstoppable,
        cells(found.captured),
    )


@pytest.mark.parametrize(
    ("spec", "lengths"),
    [
        on("hex:size=4,swap=off", range(3, 10)),
        on("hex:size=5,swap=off", range(11, 17)),
        on("torus:size=2", range(5, 11)),
        on("torus:size=3", range(12, 22)),
        on("torus:size=3,rules=decisive,swap=off", range(14, 24)),
    ],
)
def test_every_threat_wins_inside_its_zone(spec, lengths):
    checked = 0
    for seed, length in itertools.product(range(5), lengths):
        game = random_game(spec, 100 * seed + length, length)
        for color, needed in itertools.product(range(2), (1, 0.5)) if not game.outcome else ():
            zones, is_unstoppable, _ = threats_of(game, color, needed == 1)
            for number, zone in enumerate(zones[:2]):
                assert not zone & game.stones.keys()
                if len(zone) <= 9:
                    assert succeeds(game, color, zone, number > 0 or not is_unstoppable, needed)
                    checked += 1
    assert checked > 10


@pytest.mark.slow
def test_captured_cells_are_as_good_as_stones():
    checked = 0
    for seed in range(30):
        game = random_game("hex:size=4,swap=off", seed, 7 + seed % 2)
        for color, name in enumerate(game.colors if not game.outcome else ()):
            captured = threats_of(game, color, True)[2]
            setup = {c: [at for at, own in game.stones.items() if own == c] for c in game.colors}
            setup[name] += captured
            if captured and seed % 2 == color:
                filled = lb.Game(game.spec, setup=setup, to_move=game.to_move)
                assert minimax(filled) == minimax(game)
                checked += 1
    assert checked > 3


@pytest.mark.parametrize(
    "spec",
    ["torus:size=2", "torus:size=3", "torus:size=3,rules=chicken", "torus:size=3,rules=decisive"],
)
def test_a_stone_never_hurts_its_colour_on_the_torus(spec):
    game, rng = lb.Game(spec), random.Random(0)
    for _ in range(25):
        order = rng.sample(game.board.cells, len(game.board.cells))
        scores = [full_board_score(game, set(order[:count]), 0) for count in range(len(order) + 1)]
        assert (scores, scores[0], scores[-1]) == (sorted(scores), 0, 1)


def images_of(game):
    """The stones under each symmetry, worked out plainly."""
    stones = game.stones
    if not game.spec.startswith("andantino"):
        symmetries = (
            ruleset_of(game).symmetry.symmetries if ruleset_of(game).traits.symmetric else ()
        )
        if game.spec.startswith("span"):
            pyramid = ruleset_of(game).geometry
            stones = {
                at: own * (pyramid.points[at] in pyramid.visible) for at, own in stones.items()
            }
        yield from ({image[at]: own for at, own in stones.items()} for image in symmetries)
        yield stones
        return
    places = {tuple(map(int, at.split(","))): own for at, own in stones.items()}
    for turn in range(12):
        places = {((r, q) if turn == 6 else (-r, q + r)): own for (q, r), own in places.items()}
        left, top = (0, 0) if "size" in game.spec else min(places)
        yield {(q - left, r - top): own for (q, r), own in places.items()}


@pytest.mark.parametrize(
    ("spec", "length"),
    [
        on("andantino", 6),
        on("andantino:size=3", 6),
        on("hex:size=3,swap=off", 3),
        on("torus:size=2", 3),
        on("span:size=3", 3),
        on("span:size=3", 13, label="span with a hidden ball"),
        on("mirador:size=9,swap=off", 1),
        on("strands:size=4,cover=exact", 2),
    ],
)
def test_forms_are_equal_just_when_the_stones_are_under_a_symmetry(spec, length):
    forms, pairs = CanonicalForms(ruleset_of(lb.Game(spec))), set()
    for seed in range(300):
        game = random_game(spec, seed, length)
        if game.outcome is None:
            least = min(tuple(sorted(image.items())) for image in images_of(game))
            pairs.add((forms.of(game), (least, game.to_move, game.phase)))
    assert 3 < len(pairs) < 290
    assert len({form for form, _ in pairs}) == len(pairs) == len({plain for _, plain in pairs})


def test_a_form_tells_whose_turn_it_is_and_how_much_of_it_is_left():
    game = played("strands:size=4,opening=free", "d2")
    forms = CanonicalForms(ruleset_of(game))
    assert forms.of(game) != forms.of(game_after(game, ["end"]))


def test_the_form_of_a_designers_game_tells_apart_all_that_its_key_does():
    spec = lb.load_game(path_of("gonnect")) + ":size=5,swap=off"
    forms, keys = CanonicalForms(ruleset_of(lb.Game(spec))), {}
    for seed, length in itertools.product(range(60), (1, 2, 20, 30)):
        game = random_game(spec, seed, length)
        if game.outcome is None:
            told = game.key, length, tuple(game.legal_moves())
            assert keys.setdefault(forms.of(game), told) == told
    assert len(keys) > 100
