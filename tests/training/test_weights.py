"""Files of weights, and how their named blocks of features are laid out for a game."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import linkboard as lb
from linkboard.engine.players import bot_for
from linkboard.game.game import ruleset_of
from linkboard.learning.features import FeatureLayout, count_rows
from linkboard.learning.network import shapes_of
from linkboard.learning.weights import Weights, fitted, read_weights
from tests.support import NAMES, played
from tests.training.support import FROZEN, FROZEN_Y, assert_plays_as_expected, progress_in

SHIPPING_WEIGHTS = [name for name in NAMES if name != "span"]
FORMAT_1_ROWS = {
    "mirador": 2930,
    "torus": 2074,
    "span": 2953,
    "andantino": 1164,
    "strands": 3761,
    "tangle": 3761,
    "hex": 3729,
}


def layout_of(**blocks):
    layout = FeatureLayout()
    for name, size in blocks.items():
        layout.add(name, size)
    return layout


def numbered_tables(row_count, layers=0):
    """Tables in which each row of features is filled with its own number."""
    shapes = shapes_of(row_count, layers)
    tables = {name: np.ones(shape, np.float32) for name, shape in shapes.items()}
    tables["features"] *= np.arange(row_count)[:, None]
    return tables


def numbered_weights(**blocks):
    return Weights("game", numbered_tables(count_rows(blocks)), blocks)


def row_numbers(weights):
    return weights.tables["features"][:, 0].tolist()


def evaluation_with(name, blocks, monkeypatch):
    """A game's evaluation, as it would be in a release whose features had these blocks."""
    ruleset = ruleset_of(lb.Game(name))
    monkeypatch.setattr(type(ruleset.evaluation), "features", layout_of(**blocks))
    return type(ruleset)(ruleset.options).evaluation


def test_a_layout_numbers_its_blocks_after_those_of_its_base():
    base = layout_of(first=3)
    layout = FeatureLayout(base)
    assert layout.add("second", 2) == 4
    assert layout.blocks == {"first": 3, "second": 2}
    assert layout.row_count == 6
    assert base.blocks == {"first": 3}


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [("first", 1, "already a block"), ("empty", 0, "can have 1 to"), ("vast", 32_765, "32,764")],
)
def test_a_layout_refuses_a_block_that_it_could_not_number(name, size, cause):
    with pytest.raises(ValueError, match=cause):
        layout_of(first=3).add(name, size)


@pytest.mark.parametrize(
    ("blocks", "rows"),
    [
        ({"a": 2, "b": 1}, [0, 1, 2, 3]),
        ({"new": 2, "a": 2, "b": 1}, [0, 0, 0, 1, 2, 3]),
        ({"a": 2, "new": 2, "b": 1}, [0, 1, 2, 0, 0, 3]),
        ({"a": 2, "b": 1, "new": 2}, [0, 1, 2, 3, 0, 0]),
        ({"b": 1, "a": 2}, [0, 3, 1, 2]),
    ],
)
def test_rows_are_laid_out_by_name_and_a_new_block_starts_at_zero(blocks, rows, tmp_path):
    layout = layout_of(**blocks)
    weights = fitted(numbered_weights(a=2, b=1), layout, 0, "game")
    assert row_numbers(weights) == rows
    weights.save(tmp_path / "weights.npz")
    stored = read_weights(tmp_path)
    assert list(stored.blocks.items()) == list(blocks.items())
    assert fitted(stored, layout, 0, "game") is stored
    assert row_numbers(stored) == rows


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        ({"a": 1, "b": 2}, "their block 'a' has 2 features, and its own has 1"),
        ({"a": 2, "c": 1}, "they have a block 'b', and it has none"),
    ],
)
def test_a_block_that_has_changed_size_or_gone_is_refused_by_name(blocks, cause):
    with pytest.raises(lb.LinkboardError, match=f"do not fit the features of game: {cause}"):
        fitted(numbered_weights(a=2, b=1), layout_of(**blocks), 0, "game")


def test_layers_are_refused_by_a_game_that_runs_none():
    weights = Weights("game", numbered_tables(3, layers=1), {"a": 2})
    with pytest.raises(lb.LinkboardError, match="and 1 layers"):
        fitted(weights, layout_of(a=2), 0, "game")


@pytest.mark.parametrize(
    "blocks",
    [
        None,
        7,
        [],
        [["a", 2]],
        [["a", 3, 0]],
        [["a", "3"]],
        [["a", 3.0]],
        [[1, 3]],
        [["a", 4], ["b", -1]],
        [["a", 1], ["a", 2]],
        [["a", 1], ["a", 3]],
    ],
)
def test_a_header_whose_blocks_are_not_its_rows_is_damaged(blocks, tmp_path):
    header = json.dumps({"format": 2, "game": "game", "blocks": blocks})
    np.savez(tmp_path / "weights.npz", header=header, **numbered_tables(4))
    with pytest.raises(lb.LinkboardError, match="is damaged"):
        read_weights(tmp_path)


def test_the_name_of_weights_is_the_one_that_stored_runs_have():
    last_match = progress_in(FROZEN / "train-1")["matches"][-1]
    assert read_weights(FROZEN / "train-1").name == last_match["weights"]
    assert read_weights(FROZEN / "weights-2").name == "7f8ec494"


def test_a_new_block_changes_the_name_of_weights_only_once_it_is_learnt():
    before = numbered_weights(a=2, b=1)
    grown = fitted(before, layout_of(a=2, new=1, b=1), 0, "game")
    assert grown.name == before.name
    learnt = replace(grown, tables={**grown.tables, "features": grown.tables["features"].copy()})
    learnt.tables["features"][3] = 0.5
    assert learnt.name != before.name


@pytest.mark.parametrize(("name", "row_count"), FORMAT_1_ROWS.items())
def test_every_game_s_weights_of_format_1_open_whole(name, row_count, tmp_path):
    header = json.dumps({"format": 1, "game": name})
    np.savez(tmp_path / "weights.npz", header=header, **numbered_tables(row_count))
    weights = ruleset_of(lb.Game(name)).evaluation.check_weights(read_weights(tmp_path))
    assert sorted(set(row_numbers(weights))) == list(range(row_count))


@pytest.mark.parametrize("folder", ["train-1", "weights-2"])
def test_the_frozen_weights_of_each_format_play_as_they_did(folder):
    """The sample of format 2 has only three of its game's blocks, and has them in another order."""
    assert_plays_as_expected(FROZEN / folder)


def test_the_frozen_weights_with_a_shortlist_play_as_they_did():
    folder = FROZEN / "weights-3"
    expected = json.loads((folder / "expected.json").read_text())
    game = played("mirador:swap=off", expected["steps"])
    found = lb.analyze(game, nodes=1, weights=folder)
    assert found.best == expected["best"]
    calibrated = ruleset_of(game).tuning.calibrated(expected["uncalibrated"])
    assert found.value == pytest.approx(calibrated, abs=1e-3)


@pytest.mark.parametrize("name", SHIPPING_WEIGHTS)
def test_shipped_weights_fit_their_game_and_are_small(name):
    evaluation = ruleset_of(lb.Game(name)).evaluation
    tables = evaluation.check_weights(evaluation.weights).tables
    assert 0 < sum(table.nbytes for table in tables.values()) < 500_000


@pytest.mark.parametrize("name", SHIPPING_WEIGHTS)
def test_shipped_weights_make_room_for_a_new_block(name, monkeypatch):
    before = ruleset_of(lb.Game(name)).evaluation
    old_weights = [before.weights, *(before.cost_weights or ())]
    after = evaluation_with(name, {"new": 5} | before.features.blocks, monkeypatch)
    new_weights = [after.weights, *(after.cost_weights or ())]
    for old, new in zip(old_weights, new_weights, strict=True):
        assert not new.tables["features"][:6].any()
        assert np.array_equal(new.tables["features"][6:], old.tables["features"][1:])
        assert new.name == old.name


@pytest.mark.parametrize("name", SHIPPING_WEIGHTS)
def test_shipped_weights_are_refused_once_a_block_changes_size(name, monkeypatch):
    shipped = ruleset_of(lb.Game(name)).evaluation
    blocks = {block: size + 1 for block, size in shipped.features.blocks.items()}
    uses = ["evaluator", "weights"]
    if shipped.cost_weights:
        uses.append("cost_weights")
    changed = evaluation_with(name, blocks, monkeypatch)
    for use in uses:
        with pytest.raises(lb.LinkboardError, match="do not fit the features"):
            getattr(changed, use)


def test_a_level_of_a_designer_s_game_has_fewer_nodes_with_a_network():
    game = played(f"{lb.load_game(FROZEN_Y)}:swap=off", "d4")
    by_playouts = bot_for("level=4", 0)
    by_network = bot_for(f"level=4,weights={FROZEN / 'train-1'}", 0)
    by_playouts.choose(game)
    by_network.choose(game)
    assert by_playouts.latest.nodes == 750
    assert by_network.latest.nodes == 75


@pytest.mark.parametrize(
    "form", ["nodes=5,weights={}", " Nodes = 5 , Weights = {} ", "weights={},nodes=5"]
)
def test_a_player_s_weights_may_lie_in_any_folder(form, tmp_path):
    folder = shutil.copytree(FROZEN / "train-1", tmp_path / "My Run, a=1.py")
    bot = bot_for(form.format(folder), 0)
    assert bot.effort.nodes == 5
    assert bot.weights.name == read_weights(folder).name


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ("nodes=5,weights=nowhere", "nowhere has no weights"),
        ("random,weights=x", "random uses no weights"),
        ("uct:nodes=5,weights=x", "uses no weights"),
        ("weights=x", "as in seconds=0.1,weights=DIR"),
    ],
)
def test_a_bad_player_is_refused(player, cause):
    with pytest.raises(lb.LinkboardError, match=cause):
        bot_for(player, 0)
