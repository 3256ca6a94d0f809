"""What a search needs: a `Game`'s observation and mask, its symmetries, and `BatchEnv.load`."""

import pickle
import random

import numpy as np
import pytest

import linkboard as lb
from tests.adapters.test_learning import SPECS
from tests.support import HOLED, on, played, random_game, varied_step

every_spec = pytest.mark.parametrize(
    "spec",
    [on(s.replace("tangle", "tangle:seed=1")) for s in SPECS]
    + [on(f"strands:layout={HOLED}"), on("andantino:size=6,opening=a")],
)


def unfinished(spec, seed, length):
    game = random_game(spec, seed, length)
    if game.outcome:
        game.undo()
    return game


def set_up(game):
    stones = {
        color: [at for at, own in game.stones.items() if own == color] for color in game.colors
    }
    return lb.Game(game.spec, setup=stones, to_move=game.to_move)


@every_spec
def test_a_batch_goes_on_from_any_positions_as_the_games_do(spec):
    games = [unfinished(spec, seed, length) for seed, length in enumerate((0, 1, 2, 5, 11, 999))]
    games.append(set_up(unfinished(spec, 9, 7)))
    env, rng = lb.BatchEnv(spec, len(games), player_plane=True), random.Random(0)
    env.load(unfinished(spec, 3, 12))
    batch, ended = env.load(iter(games)), 0
    for _ in range(70):
        for row, game in enumerate(games):
            assert np.array_equal(batch.observations[row], game.observation(player_plane=True))
            assert np.array_equal(batch.observations[row, :-1], game.observation())
            assert np.array_equal(batch.masks[row], game.action_mask())
            assert batch.players[row] == game.player_to_move == batch.observations[row, -1, 0, 0]
            game.play(varied_step(game, rng))
        batch = env.step([game.actions.index(game.steps[-1]) for game in games])
        for row, game in enumerate(games):
            assert batch.done[row] == bool(game.outcome)
            if game.outcome:
                winner = game.outcome.player
                assert batch.rewards[row, 0] == (0 if winner is None else 1 - 2 * winner)
                assert not game.action_mask().any()
                games[row], ended = lb.Game(spec), ended + 1
    assert ended


@every_spec
def test_coordinates_say_where_each_stone_is_observed(spec):
    game = unfinished(spec, 1, 9)
    for player, color in enumerate(game.player_colors):
        own = {game.coordinates[cell] for cell, held in game.stones.items() if held == color}
        assert set(map(tuple, np.argwhere(game.observation(player)[0]).tolist())) == own
    assert set(game.coordinates) == set(game.board.cells)


@pytest.mark.parametrize(
    ("spec", "count"),
    [
        on("mirador:size=11", 8),
        on("torus:size=3", 1),
        on("span", 4),
        on("andantino:size=4", 12),
        on("strands:size=4", 12),
        on("strands:layout=2./1.1/.2", 2),
        on("hex:size=5", 2),
    ],
)
def test_a_symmetry_turns_observations_and_masks_as_the_turned_game_has_them(spec, count):
    game = random_game(spec, 2)
    assert len({symmetry.actions.tobytes() for symmetry in game.symmetries}) == count
    assert game.symmetries[0].actions.tolist() == list(range(len(game.actions)))
    for symmetry in game.symmetries:
        one, turned = lb.Game(spec), lb.Game(spec)
        for step in game.steps:
            assert np.array_equal(symmetry.apply(one.observation()), turned.observation())
            assert np.array_equal(one.action_mask()[symmetry.actions], turned.action_mask())
            one.play(step)
            turned.play(game.actions[symmetry.actions.tolist().index(game.actions.index(step))])
        assert turned.outcome == game.outcome


def test_unbounded_andantino_is_seen_on_the_environments_board():
    game, bounded = (played(spec, "0,0 1,0 0,1") for spec in ("andantino", "andantino:size=10"))
    batch = lb.BatchEnv("andantino", 1).load([game])
    for seen in (game, bounded):
        assert np.array_equal(batch.observations[0], seen.observation())
        assert np.array_equal(batch.masks[0], seen.action_mask())
    with pytest.raises(lb.LinkboardError, match=r"size=10.*10,0 is off the board"):
        lb.Game("andantino", setup={"white": ["9,0"], "black": ["10,0"]}).observation()


def test_a_bad_load_changes_nothing():
    env, good = lb.BatchEnv("hex:size=2", 2), played("hex:size=2", "a1")
    env.load([good, good])
    for games, cause in (
        ([good], "2 games, one for each slot, not 1"),
        (iter(lambda: good, None), "not more"),
        ([good, lb.Game("hex:size=3")], "game 1 is hex:size=3"),
        ([good, played("hex:size=2", "a1 b1 a2")], "game 1 is over"),
        ([good, "hex"], "expected a Game"),
        (None, "a list of games"),
    ):
        with pytest.raises(lb.LinkboardError, match=cause):
            env.load(games)
    assert env.step([1, 1]).observations[:, :2].sum() == 4
    assert (good.steps, env.reset().observations[:, :2].sum()) == (["a1"], 0)


@pytest.mark.extras
@pytest.mark.parametrize("player_plane", [False, True])
def test_by_default_the_player_plane_tells_openspiel_who_has_swapped(player_plane):
    import pyspiel

    lb.register_openspiel()
    rules = pyspiel.load_game(
        "linkboard_hex", {"size": 3} | ({} if player_plane else {"player_plane": False})
    )
    rules, tensors = pickle.loads(pickle.dumps(rules)), []
    for steps in ("b2 a1", "b2 swap a1"):
        state, env = (
            rules.new_initial_state(),
            lb.pettingzoo_env("hex:size=3", player_plane=player_plane),
        )
        env.reset()
        for step in steps.split():
            state.apply_action(action := state.string_to_action(step))
            env.step(action)
        tensors.append(state.observation_tensor())
        assert env.observation_space(env.agent_selection).contains(env.last()[0])
        assert env.last()[0]["observation"].ravel().tolist() == tensors[-1]
    assert rules.observation_tensor_shape() == [7 + player_plane, 3, 3]
    assert (tensors[0] != tensors[1]) == player_plane
