"""What `Game` makes of specs and setups, and what it says when it refuses one or a step."""

import contextlib
import dataclasses
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.catalog.descriptions import describe_options
from linkboard.core.spec import Option
from tests.support import ROOT, every_game, on, played

TANGLE = (
    ".....o/....oo/...oo.o..oo/...oo.o.o/oo..ooooooo/.ooo.o...o..o/...oo.oooooo/..oooooo.o"
    "/.o.ooo...o/o.ooo..oo/o...oo.o/o...oo/....oo/...o"
)


@pytest.mark.parametrize(
    ("spec", "complete"),
    [
        ("mirador", "mirador:size=27,swap=on"),
        (" Torus : RULES = chicken , size=03 ", "torus:size=3,rules=chicken,swap=off"),
        ("andantino", "andantino:swap=off"),
        ("hex", "hex:size=11,swap=on"),
        ("span", "span:size=4,swap=off"),
        ("torus", "torus:size=4,rules=west,swap=off"),
        (
            "strands:size=4",
            "strands:layout=4334/32223/322223/4221224/322223/32223/4334,cover=up-to,opening=two,swap=off",
        ),
        (f"tangle:board=/{TANGLE}..", f"tangle:board={TANGLE},cover=up-to,opening=free,swap=on"),
    ],
)
def test_a_spec_is_completed(spec, complete):
    """Records, run folders and proofs hold these specs, so a new option must not change them."""
    assert lb.Game(spec).spec == complete


@every_game
@pytest.mark.parametrize(
    "option",
    [
        Option("extra", "A number", default="0", bounds=(0, 3)),
        Option("extra", "A choice", default="0", choices=("0", "2")),
    ],
    ids=["number", "choice"],
)
def test_a_new_option_shows_only_when_it_leaves_its_default(name, option):
    shipped = catalog.ruleset_for(catalog.fixed_spec(name))

    class Extended(type(shipped)):
        info = dataclasses.replace(shipped.info, options=(option, *shipped.info.options))

    usual = Extended(Extended.complete(shipped.options))
    assert usual.options["extra"] == "0"
    assert usual.spec == shipped.spec
    assert describe_options(usual) == describe_options(shipped)

    changed = Extended(Extended.complete({**shipped.options, "extra": "2"}))
    assert changed.spec == shipped.spec.replace(":", ":extra=2,")
    assert describe_options(changed) == ["extra 2", *describe_options(shipped)]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("mirodor", "Did you mean mirador"),
        ("", "is not a game"),
        (None, "named by text"),
        ("hex:size=20", "from 2 to 19"),
        ("hex:size", "name=value"),
        ("hex:size=5,size=6", "twice"),
        ("hex:sise=5", "Did you mean size"),
        ("hex:swap=maybe", "on or off"),
        ("hex:" + "a" * 9999, "at most 5000"),
        ("torus:rules=chicken,swap=on", "cannot have swap=on"),
        ("strands:size=5,layout=22/222/22", "contradicts"),
        ("strands:seed=1,layout=22/222/22", "not both"),
        ("strands:layout=33/333/33", "no 2"),
        ("strands:layout=22/22/22", "row 2 of the layout needs 3"),
        ("strands:layout=20/222/22", "1 to 9"),
        (f"tangle:seed=1,board={TANGLE}", "not both"),
        ("tangle:board=ooo", "63 cells, not 3"),
        ("tangle:board=" + "o" * 63, "has no 2"),
        ("tangle:board=o." + "o" * 62, "in pieces"),
    ],
)
def test_a_bad_spec_names_its_cause(spec, cause):
    with pytest.raises(lb.BadSpec, match=cause):
        lb.Game(spec)


def test_a_seed_shuffles_the_numbers_of_strands():
    def numbers(spec):
        return list(lb.Game(spec).board.numbers.values())

    shuffled = numbers("strands:seed=1")
    assert sorted(shuffled) == sorted(numbers("strands"))
    assert shuffled != numbers("strands")
    assert shuffled == numbers("strands:seed=1")
    assert shuffled != numbers("strands:seed=2")


FIVE_EACH = {"white": [f"{q},0" for q in range(5)], "black": [f"{q},1" for q in range(5)]}
LONG_ROW = {
    "white": [f"{q},0" for q in range(0, 600, 2)],
    "black": [f"{q},0" for q in range(1, 600, 2)],
}


@pytest.mark.parametrize(
    ("spec", "setup", "cause"),
    [
        on("hex", {"black": ["a1"], "white": ["A1"]}, "a1 twice"),
        on("hex", {"red": ["a1"]}, "not a colour"),
        on("hex", {"black": ["swap"]}, "not a cell"),
        on("hex", {"black": [3]}, "by text"),
        on("hex", {"black": 3}, "list of cells"),
        on("hex", ["a1"], "maps each colour"),
        on("mirador", {"green": ["a1"], "blue": ["c3"]}, "a1 touches Blue's c3"),
        on("mirador", {"green": ["a1+declare"]}, "not a place"),
        on("span", {"white": ["1a1", "1c1", "2b2"]}, "1a3 and 1c3 are empty"),
        on("andantino", {"white": ["0,0", "1,0"], "black": ["3,0"]}, "3,0 is apart"),
        on("andantino", {"white": ["0,0"], "black": ["-0,00"]}, "0,0 twice"),
        on("andantino", FIVE_EACH, "both colours"),
        on("andantino", LONG_ROW, "at most 368 cells apart"),
        on("andantino:size=3", {"white": ["3,0"]}, "off the board"),
    ],
)
def test_a_bad_setup_names_its_cause(spec, setup, cause):
    with pytest.raises(lb.BadSpec, match=cause):
        lb.Game(spec, setup=setup)


@pytest.mark.parametrize(
    ("spec", "steps", "step", "message"),
    [
        on("mirador", "e4 p16", "O16", "o16 overlaps Blue's p16"),
        on("mirador", "e4 p16", "n14", "n14 touches Blue's p16"),
        on("mirador", "e4", "pass", "nowhere left to place"),
        on("mirador", "e4+declare", "swap", "never in a challenge"),
        on("mirador", "e4+declare", "k9+declare", "only placements"),
        on("mirador", "", "z27", "from a1 to z26"),
        on("torus", "h1", "h1", "h1 is already White's"),
        on("torus", "h1", "swap", "without the pie rule"),
        on("torus:rules=chicken", "take", "take", "contract is over"),
        on("span", "1a1 1c1 1a3", "2b2", "1c3 is empty"),
        on("andantino", "0,0 1,0", "2,0", "touches only one tile"),
        on("andantino", "", "1,0", "first tile is 0,0"),
        on("strands", "", "a1", "opens with one stone on a 2"),
        on("strands", "f5 a1", "f6", "f6 is numbered 1, but this turn covers cells numbered 6"),
        on("strands", "f5", "end", "at least one stone"),
        on("hex:size=2", "a1 b1 a2", "b2", "the game is over. Black wins"),
    ],
)
def test_an_illegal_step_says_why(spec, steps, step, message):
    with pytest.raises(lb.IllegalMove, match=message):
        played(spec, steps).play(step)


def test_a_turn_must_be_whole():
    game = played("strands:cover=exact", "f5")
    with pytest.raises(lb.IllegalMove, match="4 more stones"):
        game.play_turn("a1,a6")
    with pytest.raises(lb.IllegalMove, match="ended at f6"):
        game.play_turn("f6,a1")
    assert game.steps == ["f5"]


def test_the_key_ignores_order_and_sees_the_state_of_the_turn():
    assert played("hex", "a1 b1 c1 d1").key == played("hex", "c1 d1 a1 b1").key
    lines = ("a1", "a1 swap", "a1 b1", "b1 a1", "a1 swap b1")
    assert len({played("hex", steps).key for steps in lines}) == len(lines)
    assert played("strands", "f5 a1").key != played("strands", "f5 a1 end").key


def test_a_board_cannot_be_changed_through_one_game():
    board = lb.Game("strands").board
    assert set(board.neighbours["a1"]) == {"a2", "b1", "b2"}
    assert pickle.loads(pickle.dumps(board)) == board
    with pytest.raises(TypeError):
        board.numbers["a1"] = 1


def test_a_pickle_of_format_1_opens():
    game = pickle.loads((ROOT / "tests/frozen/game-1.pickle").read_bytes())
    assert (game.stones, game.to_move) == ({"h2": "white", "h3": "black", "d4": "black"}, "white")


@every_game
def test_threads_may_share_a_game(name):
    game = lb.Game("tangle:seed=1" if name == "tangle" else name)

    def meddle(seed):
        rng = random.Random(seed)
        for _ in range(400):
            legal = [step for step in game.legal_moves() if "declare" not in step]
            with contextlib.suppress(lb.IllegalMove):
                if legal and rng.random() < 0.6:
                    game.play(rng.choice(legal))
                else:
                    game.undo()
            if rng.random() < 0.05:
                snapshot = game.copy()
                assert snapshot.key == played(game.spec, snapshot.steps).key

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(meddle, range(4)))
    again = played(game.spec, game.steps)
    assert (game.key, game.legal_moves()) == (again.key, again.legal_moves())
