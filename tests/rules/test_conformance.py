"""What every game must do, with its options crossed. A new game is picked up from the registry."""

import copy
import itertools
import math
import pickle
import random
from collections import Counter
from dataclasses import astuple
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkboard as lb
from linkboard.game.game import ruleset_of, scene_of, states_of
from linkboard.native.structs import dtype_of
from tests.plain import referee_for
from tests.support import HOLED, every_game, on, played, random_game, varied_step

TO_THE_END = 10**6
"""More steps than any game has."""


def crossed_specs(info):
    """Every combination of the choices, at the smallest, the default and the largest size."""
    axes = []
    for option in info.options:
        if option.choices and option.default:
            axes.append([f"{option.name}={choice}" for choice in option.choices])
        elif option.name == "size":
            axes.append(["", *(f"size={size}" for size in option.bounds)])
        elif option.name == "seed":
            axes.append(["seed=1", "seed=2"])
    specs = []
    for parts in itertools.product(*axes):
        options = ",".join(part for part in parts if part)
        if "rules=chicken,swap=on" not in options:
            specs.append(f"{info.name}:{options}")
    return specs


def largest_layout():
    """A layout of Strands with 10 cells a side, and every number."""
    digits = "123456789" * 3
    rows = []
    for row in range(19):
        length = 19 - abs(9 - row)
        rows.append(digits[row : row + length].ljust(length, "2"))
    return "/".join(rows)


SPECS = [spec for info in lb.games() for spec in crossed_specs(info)]
SPECS += ["strands", "strands:layout=12/321/99", f"strands:layout={largest_layout()}"]
SPECS += [f"strands:layout={HOLED},swap=on", "strands:layout=2./1.1/.2,cover=exact"]
SPECS += ["andantino:opening=a,swap=on", "andantino:size=6,opening=b"]
every_spec = pytest.mark.parametrize("spec", [on(spec) for spec in SPECS])


def facts(game):
    """Everything that a user can see, and every byte of the position."""
    size = dtype_of(ruleset_of(game).position_type).itemsize
    position = states_of(game).view(np.uint8)[:size].tobytes()
    seen = (game.steps, game.turns, game.stones, game.legal_moves(), game.outcome, game.key)
    return *seen, game.to_move, game.player_to_move, game.phase, game.spec, position


def assert_agrees(game, referee):
    legal = game.legal_moves()
    assert len(legal) == len(set(legal))
    assert set(legal) == referee.legal(), game.steps
    assert game.stones == referee.stones
    outcome = astuple(game.outcome) if game.outcome else None
    assert outcome == referee.outcome(), game.steps
    if game.outcome is None:
        assert (game.to_move, game.player_to_move) == (referee.color, referee.player)
        turns_begun = referee.turn + 1 if referee.in_turn else referee.turn
        assert (game.phase, len(game.turns)) == (referee.phase, turns_begun)


def play_beside(game, referee, rng):
    assert_agrees(game, referee)
    while game.outcome is None:
        step = varied_step(game, rng)
        game.play(step.upper())
        referee.play(step)
        assert_agrees(game, referee)


@every_spec
def test_the_plain_referee_agrees_at_every_step(spec):
    rng = random.Random(spec)
    steps = 0
    while steps < 200:
        game = lb.Game(spec)
        play_beside(game, referee_for(game.spec), rng)
        steps += len(game.steps)


@every_spec
def test_a_setup_plays_on_as_the_plain_referee_says(spec):
    source = random_game(spec, seed=5)
    for _ in range(3):
        setup = {color: [] for color in source.colors}
        for cell, color in source.stones.items():
            setup[color].append(cell)
        to_move = source.colors[len(source.steps) % 2]
        game = lb.Game(source.spec, setup=setup, to_move=to_move)
        referee = referee_for(source.spec)
        referee.set_up(setup, to_move)
        start = facts(game)
        play_beside(game, referee, random.Random(spec))
        assert facts(pickle.loads(pickle.dumps(game))) == facts(game)
        for _ in game.steps:
            game.undo()
        with pytest.raises(lb.IllegalMove, match="no step to take back"):
            game.undo()
        assert facts(game) == start
        for _ in range(len(source.steps) // 3):
            source.undo()


@every_spec
def test_undo_restores_the_whole_state(spec):
    game = lb.Game(spec)
    rng = random.Random(spec)
    history = []
    while game.outcome is None:
        history.append(facts(game))
        game.play(varied_step(game, rng))
        game.undo()
        assert facts(game) == history[-1]
        game.play(varied_step(game, rng))
    while history:
        game.undo()
        assert facts(game) == history.pop()


@every_spec
def test_copies_are_equal_and_independent_in_every_phase(spec):
    game = lb.Game(spec)
    rng = random.Random(spec)
    kinds = set()
    while True:
        before = facts(game)
        legal = game.legal_moves()
        kind = (game.phase, game.player_colors, "end" in legal, "swap" in legal)
        if kind not in kinds:
            kinds.add(kind)
            pickled = pickle.loads(pickle.dumps(game))
            rebuilt = played(game.spec, game.steps)
            for other in (game.copy(), copy.copy(game), copy.deepcopy(game), pickled, rebuilt):
                assert facts(other) == before
                if legal:
                    other.play(legal[0])
                else:
                    other.undo()
                assert facts(other) != before
                assert facts(game) == before
        if not legal:
            return
        game.play(varied_step(game, rng))


JUNK = ["", " ", "a0", "zz99", "a1,a2", "-1", "64", "9" * 5000, "9999,9999", "é", "a1\0", "\ud800"]
JUNK += ["a1+", "+declare", "swap+declare", None, 7, b"a1", ["a1"]]
WORDS = ["swap", "end", "take", "pass", "declare"]


@every_spec
def test_illegal_steps_are_refused_and_change_nothing(spec):
    for length in (0, 1, 2, 7, TO_THE_END):
        game = random_game(spec, seed=3, length=length)
        before = facts(game)
        legal = game.legal_moves()
        cells = random.Random(length).choices(game.board.cells, k=8)
        for step in [*JUNK, *WORDS, *cells, *list(game.stones)[:3]]:
            if step not in legal:
                with pytest.raises(lb.IllegalMove) as refusal:
                    game.play(step)
                assert str(refusal.value).isprintable()
                assert 10 < len(str(refusal.value)) < 200
        assert facts(game) == before


@every_game
def test_a_turn_is_all_or_nothing(name):
    whole = random_game(name, seed=11)
    game = lb.Game(whole.spec)
    for turn in whole.turns:
        before = facts(game)
        with pytest.raises(lb.IllegalMove):
            game.play_turn([*turn, "junk"])
        assert facts(game) == before
        # A turn's `end` may be left unwritten, unless it is the whole turn.
        written = turn if turn == ["end"] else [step for step in turn if step != "end"]
        game.play_turn(",".join(written))
    assert facts(game) == facts(whole)


@pytest.mark.slow
@every_game
@given(data=st.data())
def test_any_spec_makes_a_game_or_a_clear_refusal(name, data):
    names = st.sampled_from([option.name for info in lb.games() for option in info.options])
    values = st.sampled_from(
        ["on", "off", "2", "5", "99", "-1", "", "22/222/22", "oo/o", "٣", "exact"]
    )
    parts = data.draw(st.lists(st.tuples(names, values | st.text(max_size=6)), max_size=3))
    try:
        game = lb.Game(f"{name}:" + ",".join(map("=".join, parts)))
    except lb.BadSpec as refusal:
        message = str(refusal)
    else:
        message = game.spec
        assert lb.Game(game.spec).spec == game.spec
    assert message.isprintable()


@every_spec
def test_pictures_offer_every_legal_step_and_mark_the_win(spec):
    for length in (0, 1, 6, TO_THE_END):
        game = random_game(spec, seed=2, length=length)
        scene = scene_of(game)
        picture = ElementTree.fromstring(game._repr_svg_())
        clicks = {target.step for target in scene.targets}
        buttons = {action.step for action in scene.actions}
        reachable = clicks | buttons | {click + button for click in clicks for button in buttons}
        assert set(game.legal_moves()) <= reachable
        roles = Counter(element.get("class", "").split(" ")[0] for element in picture)
        assert roles["stone"] >= len(game.stones)
        assert bool(roles["last"]) == (game.stones != lb.Game(game.spec).stones)
        if game.outcome and game.outcome.reason not in ("draw", "refuted"):
            assert roles["win"]
        assert str(game).isascii()


PLAYOUT_STARTS = [
    ("hex:size=3", 1),
    ("hex:size=9", 20),
    ("torus:size=2", 0),
    ("torus:size=2,rules=chicken", 0),
    ("torus:size=3", 7),
    ("torus:size=2,rules=decisive", 0),
    ("span:size=3", 1),
    ("span", 5),
    ("andantino", 0),
    ("andantino:size=3", 4),
    ("strands:layout=333/2222/41214/2222/393", 0),
    ("strands:layout=.33/2.22/41.14/22.2/33.", 0),
    ("strands:size=4,cover=exact", 12),
    ("strands:size=7", 120),
    ("tangle:seed=1", 35),
    ("tangle:seed=1,mode=patterns", 35),
]


@pytest.mark.slow
@pytest.mark.parametrize(("spec", "length"), [on(*start) for start in PLAYOUT_STARTS])
def test_playouts_match_uniform_play_step_by_step(spec, length):
    start = random_game(spec, seed=4, length=length)
    rng = random.Random(1)
    games = 2500
    slow = Counter()
    for _ in range(games):
        game = start.copy()
        while game.outcome is None:
            game.play(rng.choice([step for step in game.legal_moves() if step != "swap"]))
        slow[game.outcome.winner] += 1
    before = facts(start)
    fast = lb.playouts(start, 100_000, seed=1)
    assert facts(start) == before
    assert sum(fast.values()) == 100_000
    assert fast == lb.playouts(start, 100_000, seed=1)
    assert fast != lb.playouts(start, 100_000, seed=2)
    for result, count in fast.items():
        chance = count / 100_000
        standard_deviation = math.sqrt(games * chance * (1 - chance))
        assert abs(slow[result] - games * chance) <= 4 * standard_deviation
