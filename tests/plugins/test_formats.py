"""The examples as records, pictures and learning environments."""

import pickle

import numpy as np
import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.records.files import parse_records
from tests.plugins.files import SMALL, counting_y, every_example, path_of
from tests.support import played, random_game


def spec_of(name):
    return lb.load_game(path_of(name)) + SMALL[name]


@every_example
@pytest.mark.parametrize("suffix", ["lbr", "json"])
def test_records_come_back_whole(name, suffix, tmp_path):
    spec, path = spec_of(name), tmp_path / f"games.{suffix}"
    games = [random_game(spec, seed) for seed in range(8)]
    lb.write_record(games, path)
    read = [record.game for record in lb.read_records(path)]
    assert [(g.spec, g.steps, g.outcome) for g in read] == [
        (g.spec, g.steps, g.outcome) for g in games
    ]


@every_example
def test_a_list_of_moves_is_read(name):
    spec = spec_of(name)
    for game in (random_game(spec, seed) for seed in range(8)):
        text = " ".join(f"{at}. {','.join(turn)}" for at, turn in enumerate(game.turns, 1))
        assert next(parse_records(text, spec)).game.steps == game.steps


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Y, size 5\na1 b2", "y:size=5"),
        ("Misère Span\n1g7", "misere_span:size=4"),
        ("Span\n1g7", "span:size=4"),
        ("# Mirador, with y12\ne4", "mirador:"),
    ],
)
def test_a_title_may_name_a_designers_game(text, start):
    spec_of("y"), spec_of("misere_span")
    assert next(parse_records(text)).start.spec.startswith(start)


def test_a_diagram_of_a_triangle_has_its_tip():
    record = next(parse_records("x . . .\n . . .\n  . .\n   o\n", spec_of("y")))
    assert record.start.stones == {"a1": "black", "a4": "white"}


@every_example
def test_pictures_are_drawn_and_sgf_is_refused(name, tmp_path):
    game = random_game(spec_of(name), 1, 8)
    for suffix, start in {"svg": b"<svg", "png": b"\x89PNG", "gif": b"GIF8"}.items():
        lb.write_picture(game, tmp_path / f"game.{suffix}", numbers=True, pixels=100)
        assert (tmp_path / f"game.{suffix}").read_bytes().startswith(start)
    with pytest.raises(lb.BadRecord, match="SGF has no form for"):
        lb.write_record(game, tmp_path / "game.sgf")


@every_example
def test_a_batch_follows_the_game(name):
    env, game = lb.BatchEnv(spec_of(name), 1), lb.Game(spec_of(name))
    batch = env.reset()
    for step in random_game(game.spec, 2).steps:
        assert {env.steps[at] for at in np.flatnonzero(batch.masks[0])} == set(game.legal_moves())
        assert batch.players[0] == game.player_to_move
        batch = env.step([env.steps.index(step)])
        game.play(step)
    assert batch.done[0]
    assert game.outcome.player is None or batch.rewards[0, game.outcome.player] == 1


@pytest.mark.extras
@every_example
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_and_openspiel_take_the_game(name):
    import pyspiel
    from pettingzoo.test import api_test

    api_test(lb.pettingzoo_env(spec_of(name)), num_cycles=60)
    assert f"linkboard_{name}" in lb.register_openspiel()
    options = SMALL[name].replace(":", "")
    game = pyspiel.load_game(f"linkboard_{name}({options})")
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@pytest.mark.slow
def test_no_spec_record_or_pickle_runs_a_file(tmp_path, monkeypatch):
    file, runs = counting_y(tmp_path / "y.py")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    game = played(lb.load_game(file), "a1")
    pickled = pickle.dumps(game)
    catalog._loaded.clear()
    with pytest.raises(lb.BadSpec, match="'y' is a designer's game that is not loaded"):
        pickle.loads(pickled)
    for spec in (game.spec, "y", "y.py", f"{file}:size=3"):
        with pytest.raises(lb.BadSpec):
            lb.Game(spec)
        for text in (
            f'[Game "{spec}"]\n1. a1',
            f'{{"game": "{spec}", "steps": []}}',
            f"{spec}\na1",
        ):
            with pytest.raises(lb.BadRecord):
                next(parse_records(text))
    assert len(runs()) == 1
