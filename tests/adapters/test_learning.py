import contextlib
import copy
import pickle
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import linkboard as lb
from tests.support import ROOT, command, every_game, on, python

SPECS = [
    "mirador:size=11",
    "torus:size=3,rules=chicken",
    "span:swap=on",
    "andantino:size=4",
    "strands:size=4",
    "tangle",
    "hex:size=5",
]


@every_game
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoos_own_tests(name):
    api_test(lb.pettingzoo_env(name), num_cycles=150)
    seed_test(lambda: lb.pettingzoo_env(name), num_cycles=30)


@pytest.mark.extras
@every_game
def test_openspiels_own_test_and_its_tree_search(name):
    import pyspiel
    from open_spiel.python.algorithms import mcts

    assert f"linkboard_{name}" in lb.register_openspiel()
    rules = pyspiel.load_game(f"linkboard_{name}")
    pyspiel.random_sim_test(rules, num_sims=2, serialize=True, verbose=False)
    chance, state = np.random.RandomState(0), pickle.loads(pickle.dumps(rules)).new_initial_state()
    bot = mcts.MCTSBot(rules, 2, 3, mcts.RandomRolloutEvaluator(1, chance), random_state=chance)
    while not state.is_terminal() and state.move_number() < 6:
        state.apply_action(bot.step(state))
    assert len(state.game.steps) == state.move_number() > 1


def test_a_pettingzoo_environment_can_be_copied_in_the_middle_of_a_game():
    env = lb.pettingzoo_env("hex:size=3")
    env.reset()
    env.step(4)
    for other in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        other.step(0)
        assert (other.unwrapped.game.steps, env.unwrapped.game.steps) == (["b2", "a1"], ["b2"])


@pytest.mark.extras
def test_openspiel_takes_options_and_rewards_players_not_colours():
    import pyspiel

    lb.register_openspiel()
    state = pyspiel.load_game("linkboard_hex(size=2)").new_initial_state()
    for step in ("a1", "swap", "b1", "a2"):
        state.apply_action(state.string_to_action(step))
    assert state.returns() == [-1, 1]


def test_a_missing_extra_is_installed_into_this_python(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(ImportError, match=re.escape(sys.executable)):
        lb.register_openspiel()


def test_of_threads_that_make_one_step_in_a_batch_only_one_does():
    env = lb.BatchEnv("hex:swap=off", 20_000)

    def is_taken(action):
        with contextlib.suppress(lb.IllegalMove):
            return env.step(np.full(env.count, action)) is not None
        return False

    with ThreadPoolExecutor(4) as pool:
        assert [sum(pool.map(is_taken, [action] * 4)) for action in range(10)] == [1] * 10


@pytest.mark.parametrize("spec", list(map(on, SPECS)))
def test_a_batch_agrees_with_single_environments_at_every_step(spec):
    batch_env, rng = lb.BatchEnv(spec, 4), np.random.default_rng(0)
    singles, batch, ended = [lb.pettingzoo_env(spec) for _ in range(4)], batch_env.reset(), 0
    for single in singles:
        single.reset()
    for _ in range(200):
        for row, single in enumerate(singles):
            seen, game = single.last()[0], single.unwrapped.game
            assert batch.players[row] == game.player_to_move
            assert np.array_equal(batch.observations[row], seen["observation"])
            assert np.array_equal(batch.masks[row], seen["action_mask"])
            assert {batch_env.steps[a] for a in np.flatnonzero(batch.masks[row])} == set(
                game.legal_moves()
            )
            assert batch.observations[row, 0].sum() == list(game.stones.values()).count(
                game.to_move
            )
        words_first = np.linspace(1, 1.2, len(batch_env.steps))
        actions = (rng.random(batch.masks.shape) * batch.masks * words_first).argmax(axis=1)
        batch = batch_env.step(actions)
        for row, single in enumerate(singles):
            single.step(actions[row])
            assert batch.rewards[row].tolist() == list(single.rewards.values())
            assert batch.done[row] == single.terminations["player_0"]
            if batch.done[row]:
                ended += 1
                single.reset()
    assert ended >= 4


@pytest.mark.parametrize("actions", [[0, 1], [1, 99], [1, -1], [1], [1.0, 1.0], None, [[1], 1]])
def test_a_bad_batch_of_actions_changes_nothing(actions):
    env = lb.BatchEnv("hex:size=3", 2)
    env.step([0, 0]).masks[:] = True
    with pytest.raises(lb.IllegalMove):
        env.step(actions)
    assert env.step([1, 1]).observations[:, :2].sum() == 4


@pytest.mark.parametrize(
    ("module", "extra"), [("pettingzoo", "pettingzoo"), ("pyspiel", "openspiel")]
)
def test_a_missing_extra_gives_the_line_that_installs_it(module, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(lb.LinkboardError, match=rf'pip install "linkboard\[{extra}\]"'):
        lb.pettingzoo_env("hex") if extra == "pettingzoo" else lb.register_openspiel()


@pytest.mark.slow
def test_the_example_bot_beats_a_random_player():
    bot = f"{ROOT / 'examples/my_bot.py'}:MyBot"
    done = command(
        "match", "andantino", bot, "random", "--games", 6, "--workers", 1, "--answer-seconds", 300
    )
    assert "6 won" in done.stdout


@pytest.mark.slow
def test_the_example_search_is_better_for_its_own_evaluator():
    done = python(ROOT / "examples/own_search.py", OPENBLAS_NUM_THREADS=1)
    lower_bounds = [int(low) for low in re.findall(r"\((\d+)% to", done.stdout)]
    assert [low > 50 for low in lower_bounds] == [True, True], done


@pytest.mark.slow
def test_the_example_span_player_learns():
    lines = python(ROOT / "examples/train_span.py", OPENBLAS_NUM_THREADS=1).stdout.splitlines()
    before, after = (float(line.split("%")[0].split()[-1]) for line in lines)
    assert after > before + 10
