"""The rules that `linkboard new` writes, held step by step to the games that they copy."""

import functools
import random
import re

import pytest

import linkboard as lb
from linkboard.core.marks import Line
from linkboard.game.game import scene_of, view_of
from linkboard.lab.conformance import check_game
from linkboard.lab.study.blind_spots import hasty_words
from tests.support import ANNOTATED, EFFORT, NAMES, cases, here, played, random_game

pytestmark = pytest.mark.slow


@pytest.fixture
def mine(tmp_path):
    """Gives the spec of a starter, from one such as `hex:size=5`."""

    @functools.cache
    def spec_of(spec, *, compiled=True):
        like, colon, options = spec.partition(":")
        file = tmp_path / f"{like}_{spec_of.cache_info().currsize}.py"
        assert here("new", file, "--like", like).returncode == 0
        return lb.load_game(file, compiled=compiled) + colon + options

    return spec_of


def names_in(starter, shipped):
    """The starter's name for each of the shipped game's cells. One board may be shifted."""
    theirs, ours = (
        sorted(game.board.cells, key=game.board.places.get) for game in (shipped, starter)
    )
    return dict(zip(theirs, ours, strict=True))


def hold_to(shipped_spec, spec, games):
    """Play each list of steps in both games, and return the reasons for which they ended."""
    names = names_in(lb.Game(spec), lb.Game(shipped_spec))
    if not shipped_spec.startswith(("andantino", "tangle")):
        assert list(names) == list(names.values())
    reasons = set()
    for steps in games:
        shipped, starter = lb.Game(shipped_spec), lb.Game(spec)
        for step in steps:
            legal = {names.get(legal, legal) for legal in shipped.legal_moves()}
            assert set(starter.legal_moves()) == legal, shipped.steps
            assert starter.to_move == shipped.to_move, shipped.steps
            assert starter.player_to_move == shipped.player_to_move, shipped.steps
            shipped.play(step)
            starter.play(names.get(step, step))
            assert starter.outcome == shipped.outcome, shipped.steps
        assert starter.stones == {names[cell]: color for cell, color in shipped.stones.items()}
        reasons.add(starter.outcome.reason)
    return reasons


def recorded(spec):
    """The steps of the cases that are games of this spec."""
    games = cases("games", spec.partition(":")[0])
    wanted = lb.Game(spec).spec
    return [case["steps"].split() for case in games if lb.Game(case["game"]).spec == wanted]


@pytest.mark.parametrize(
    ("shipped", "starter", "count", "reasons"),
    [
        ("hex:size=7", "hex:size=7", 20, {"connection"}),
        ("span", "span", 20, {"connection"}),
        ("strands", "strands", 10, {"groups"}),
        ("strands:size=4,cover=exact,opening=free,swap=on", None, 20, {"groups"}),
        ("tangle:seed=0", "tangle", 10, {"groups"}),
        ("tangle:seed=0,mode=patterns", "tangle:mode=patterns", 10, {"groups"}),
        ("torus", "torus", 40, {"loop", "west", "draw"}),
        ("torus:size=2", "torus:size=2", 100, {"loop", "west"}),
        ("torus:rules=decisive", "torus:tiebreak=decisive", 40, {"loop"}),
        ("andantino:size=10", "andantino", 20, {"line", "enclosure"}),
        ("andantino:size=3", "andantino:size=3", 100, {"line", "enclosure", "draw"}),
    ],
)
def test_a_starter_plays_as_its_game_does(shipped, starter, count, reasons, mine):
    games = [random_game(shipped, seed).steps for seed in range(count * EFFORT)]
    assert hold_to(shipped, mine(starter or shipped), games + recorded(shipped)) >= reasons


@pytest.mark.parametrize(
    ("shipped", "starter"),
    [
        ("strands:size=5", None),
        ("strands:size=7", None),
        ("tangle:seed=0,cover=exact,opening=two", "tangle:cover=exact,opening=two"),
        ("torus:size=3,rules=decisive,swap=off", "torus:size=3,tiebreak=decisive"),
        ("andantino:size=6,opening=a", None),
        ("andantino:size=6,opening=b,swap=on", None),
    ],
)
def test_so_do_its_other_options(shipped, starter, mine):
    games = [random_game(shipped, seed).steps for seed in range(3 * EFFORT)]
    assert hold_to(shipped, mine(starter or shipped, compiled=False), games)


@pytest.mark.parametrize(
    "spec",
    [
        "hex:size=7",
        "span",
        "strands:size=4,cover=exact,opening=free,swap=on",
        "tangle:mode=patterns",
        "torus:size=2",
        "andantino:size=3",
        "mirador:size=9",
        "mirador:size=9,referee=off,swap=off",
    ],
)
def test_a_starter_passes_the_check(spec, mine):
    breaches = check_game([lb.Game(mine(spec)).spec])
    assert {name: breach for name, breach in breaches.items() if breach} == {}


@pytest.mark.parametrize("name", NAMES)
def test_a_starter_has_its_games_defaults(name, mine):
    ours, theirs = (
        {option.name: option.default for option in info.options}
        for wanted in (mine(name), name)
        for info in lb.games()
        if info.name == wanted
    )
    differing = {key for key in ours.keys() & theirs.keys() if ours[key] != theirs[key]}
    assert differing == ({"size", "opening"} if name == "andantino" else set())


@pytest.mark.parametrize(
    ("spec", "steps", "winner", "reason"),
    [
        ("hex:size=2,misere=on", "a1 b1 a2", "white", "misere"),
        ("span:size=2,misere=on", "1a1 1c1 1a3 1c3 2b2", "black", "misere"),
        ("span:size=2,sudden=on", "1a1 1c1 1a3", "white", "connection"),
        ("andantino:size=3,length=3,touch=1", "c3 d2 c4 d3 c5", "white", "line"),
        ("mirador:size=9,sides=owned", "d2 a7 d7", "green", "connection"),
        ("mirador:size=9,sides=owned", "b4 a8 g4", None, None),
        ("mirador:size=9", "b4 a8 g4", "green", "connection"),
    ],
)
def test_a_variant_ends_in_its_own_way(spec, steps, winner, reason, mine):
    outcome = played(mine(spec, compiled=False), steps).outcome
    assert (outcome and outcome.winner, outcome and outcome.reason) == (winner, reason)


@pytest.mark.parametrize(
    ("shipped", "starter", "reason"),
    [
        ("andantino:size=3", "andantino:size=3,enclosure=off", "enclosure"),
        ("torus:size=2", "torus:size=2,tiebreak=none", "west"),
    ],
)
def test_a_way_to_win_can_be_turned_off(shipped, starter, reason, mine):
    games = (random_game(shipped, seed) for seed in range(100))
    won = next(game for game in games if game.outcome.reason == reason)
    game = lb.Game(mine(starter, compiled=False))
    names = names_in(game, won)
    for step in won.steps:
        if game.outcome is None:
            game.play(names[step])
    assert game.outcome is None or game.outcome.reason == "draw"


def test_a_shuffle_moves_the_numbers_of_strands(mine):
    plain = lb.Game("strands:size=4").board.numbers
    shuffled = lb.Game(mine("strands:size=4,shuffle=1", compiled=False)).board.numbers
    assert shuffled != plain
    assert sorted(shuffled.values()) == sorted(plain.values())


@pytest.mark.parametrize(
    ("spec", "steps", "cause"),
    [
        ("strands:size=4", "d4", "opens with one stone on a 2"),
        ("strands:size=4", "d3 g1 g2", "g2 is numbered 3, and this turn is on the 4s"),
        ("strands:size=4,cover=exact", "d3 g1 end", "cannot end early"),
        ("tangle", "end", "needs at least one stone"),
        ("tangle:mode=patterns", "e7 f1", "f1 is marked 5b, and this turn is on cells marked 5a"),
        ("andantino:size=3", "a1", "the first tile goes on the centre, c3"),
        ("andantino:size=3", "c3 c4 c5", "c5 touches 1 of the tiles, and must touch 2"),
        ("mirador:size=13", "a1 c3", "c3 would overlap or touch the mirador on a1"),
        ("mirador:size=13,touching=off", "a1 l5 c3", "c3 would overlap or touch"),
        ("mirador:size=13", "declare", "the referee ends the game"),
        ("mirador:size=13", "pass", "nowhere left to place"),
        ("mirador:size=13,referee=off", "end", "nobody has declared"),
        ("mirador:size=13,referee=off", "finish declare", "followed by a placement"),
        ("mirador:size=13,referee=off", "declare declare", "a challenge is only placements"),
    ],
)
def test_a_refusal_is_in_the_games_own_words(spec, steps, cause, mine):
    with pytest.raises(lb.IllegalMove, match=cause):
        played(mine(spec, compiled=False), steps)


def test_tangle_marks_its_patterns_as_the_shipped_game_does(mine):
    def marks(spec):
        texts = (getattr(shape, "text", "") for shape in scene_of(lb.Game(spec)).shapes)
        return sorted(text for text in texts if re.fullmatch("[3-5][abc]", text))

    shipped = marks("tangle:seed=0,mode=patterns")
    assert len(shipped) == 50
    assert marks(mine("tangle:mode=patterns", compiled=False)) == shipped


# Mirador.


def without_swap(steps):
    return [step for step in steps if step != "swap"]


def starters_steps(step):
    """The starter has two steps for the shipped game's `n18+declare`."""
    cell, plus, _ = step.partition("+")
    return ["finish", cell] if plus else [step]


@pytest.mark.parametrize(("size", "count", "rarest"), [(9, 60, "draw"), (27, 5, "refuted")])
def test_declarations_and_challenges_are_played_out_as_shipped(size, count, rarest, mine):
    shipped_spec = f"mirador:size={size},swap=off"
    games = [random_game(shipped_spec, seed).steps for seed in range(count * EFFORT)]
    games += recorded(shipped_spec)
    games += map(without_swap, recorded(f"mirador:size={size}"))
    reasons = set()
    for steps in games:
        shipped = lb.Game(shipped_spec)
        starter = lb.Game(mine(f"mirador:size={size},referee=off,swap=off"))
        for step in steps:
            legal = set(starter.legal_moves())
            if "finish" in legal:
                starter.play("finish")
                legal |= {f"{cell}+declare" for cell in starter.legal_moves()}
                starter.undo()
            assert legal - {"finish"} == set(shipped.legal_moves()), shipped.steps
            assert starter.to_move == shipped.to_move, shipped.steps
            shipped.play(step)
            for own_step in starters_steps(step):
                starter.play(own_step)
            assert starter.outcome == shipped.outcome, shipped.steps
        reasons.add(starter.outcome.reason)
    assert reasons >= {"connection", rarest}


def could_declare_with(game, step):
    """Whether the shipped referee finds that the mover's chain is sound after this step."""
    declared = game.copy()
    declared.play("declare" if step == "pass" else f"{step}+declare")
    return lb.solve(declared).winner == game.to_move


def hold_to_referee(size, spec, choose):
    """Play until the starter's referee ends the game, and return the starter's outcome."""
    shipped, starter = lb.Game(f"mirador:size={size},swap=off"), lb.Game(spec)
    while starter.outcome is None:
        quiet = [step for step in shipped.legal_moves() if "declare" not in step]
        assert set(starter.legal_moves()) == set(quiet), shipped.steps
        step = choose(shipped, quiet)
        winner = shipped.to_move if could_declare_with(shipped, step) else None
        shipped.play(step)
        starter.play(step)
        assert (starter.outcome and starter.outcome.winner) == winner, shipped.steps
    return starter.outcome


@pytest.mark.parametrize(("size", "count"), [(9, 30), (27, 6)])
def test_the_referee_ends_a_game_when_a_declaration_would_be_sound(size, count, mine):
    spec = mine(f"mirador:size={size},swap=off")
    chance = random.Random(size)
    engine = lb.bot("level=2", seed=size)

    def at_random(_game, quiet):
        return chance.choice(quiet)

    def with_skill(game, quiet):
        step = engine.choose(game).removesuffix("+declare")
        return step if step in quiet and len(game.steps) > 1 else chance.choice(quiet)

    outcomes = [
        hold_to_referee(size, spec, choose)
        for choose in (at_random, with_skill)
        for _ in range(count * EFFORT)
    ]
    assert {outcome.winner for outcome in outcomes} >= {"green", "blue"}


def test_the_referee_agrees_with_the_solved_declarations(mine):
    spec = mine("mirador:swap=off")
    for case in cases("solved", "mirador"):
        *earlier, last = case["steps"].removesuffix("+declare").split()
        setup = {"green": earlier[0::2], "blue": earlier[1::2]}
        declarer = ("green", "blue")[len(earlier) % 2]
        game = played(spec, [last], setup=setup, to_move=declarer)
        assert (game.outcome is not None) == (case["winner"] == declarer), case["steps"]


def test_the_published_game_ends_as_it_did_and_shows_its_links(mine):
    game = played(mine("mirador:swap=off"), ANNOTATED)
    assert game.outcome is None
    lines = [mark for mark in view_of(game).marks if isinstance(mark, Line)]
    dashed = {game.board.cells[line.start[0]] for line in lines if line.dashed}
    assert dashed == {"e4", "t5"}
    assert played(game.spec, [*ANNOTATED, "a1", "n18"]).outcome.winner == "blue"


def test_a_study_gives_no_verdict_on_declarations_that_are_played_out(mine):
    summary = lb.study(mine("mirador:size=13,referee=off"), player="random", games=4)
    (subject,) = summary["subjects"]
    assert subject["qualified_verdict"].startswith("No verdict")
    assert "a random declare or finish" in subject["evidence"]["reasons"][0]
    assert hasty_words(lb.Game(mine("mirador:size=13")), "level=4") == []


def test_a_study_says_that_a_first_move_is_part_of_a_turn_and_counts_whole_turns(mine):
    summary = lb.study(mine("strands:size=4,opening=free"), player="random", games=6)
    (subject,) = summary["subjects"]
    assert not all(move["whole_turn"] for move in subject["first_moves"])
    (figures,) = subject["self_play"]
    assert figures["turn_branching"]["value"] > 3 * figures["branching"]["value"]
