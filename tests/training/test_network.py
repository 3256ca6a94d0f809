"""The compiled network, the one in PyTorch and one in plain tensors are the same function."""

import numpy as np
import pytest
import torch

import linkboard as lb
from linkboard.catalog.andantino.network import lead_of
from linkboard.catalog.andantino.network import logit_of as cell_logit_of
from linkboard.game.game import ruleset_of, states_of
from linkboard.learning.graph import gather_steps, make_graph
from linkboard.learning.network import logit_of, run
from linkboard.learning.predictor import predictor_for
from linkboard.learning.training import model
from linkboard.learning.training.replay import MOVERS, NEITHER, NO_CHOICE, OTHERS, UNLISTED, Replay
from linkboard.learning.training.selfplay import SAMPLE, Games
from linkboard.learning.weights import Weights
from linkboard.native.jit import entry
from linkboard.native.rule_hooks import StepList
from linkboard.native.structs import allocate
from tests.support import NAMES, on, played, random_game


@entry
def _predictor(states, predictor, lists, logits):
    out, graph = lists[0], predictor.graphs[0]
    gather_steps(states[0], out, False)
    make_graph(states[0], predictor.evaluators[0], out, graph)
    lead = run(predictor.network, graph)
    for node in range(graph.node_count):
        logits[node] = logit_of(predictor.network, node)
    return lead, graph.node_count


@entry
def _judge_as_alpha_beta(states, networks, logits):
    for slot in range(states[0].open_count):
        logits[slot] = cell_logit_of(states[0], networks[0], states[0].open_cells[slot])
    return lead_of(states[0], networks[0]), states[0].open_count


def batch_of(game, ply, policy=()):
    """The position after some of a game's steps, twice over."""
    ruleset, sample = ruleset_of(game), np.zeros(1, SAMPLE)
    sample["ply"], sample["detour"], sample["score"] = ply, -64, 0.7
    sample["length"] = len(game.steps) * bool(game.outcome and ruleset.evaluation.learns_endings)
    for index, (step, share) in enumerate(policy):
        sample["steps"][0, index], sample["shares"][0, index] = (
            ruleset.notation.code_of(step),
            share,
        )
    replay = Replay(2)
    steps = np.array(list(map(ruleset.notation.code_of, game.steps)), np.int32)
    replay.add([Games(game.spec, steps, sample)], 1)
    return replay.draw(np.random.default_rng(0))


def tensors(tables):
    return {n: torch.tensor(t, dtype=torch.float32, requires_grad=True) for n, t in tables.items()}


def lively(ruleset):
    """Weights under which every table moves the result."""
    tables = model.random_tables(ruleset.evaluation.features, ruleset.evaluation.layers, 0)
    tables["features"] *= 10
    tables["bias"] += 0.1
    return {name: table.astype(np.float32) for name, table in tables.items()}


@pytest.mark.parametrize("spec", [on("strands:size=5"), on("mirador:swap=off"), on("andantino")])
def test_compiled_inference_agrees_with_pytorch(spec):
    game = random_game(spec, 2, 4)
    ruleset, batch = ruleset_of(game), batch_of(game, 4)
    for tables in (lively(ruleset), ruleset.evaluation.weights.tables):
        weights, logits = Weights(ruleset.evaluation.weights_name, tables), np.zeros(1024)
        if spec == "andantino":
            lead, nodes = _judge_as_alpha_beta(
                states_of(game), ruleset.evaluation.evaluator_for(weights), logits
            )
        else:
            lead, nodes = _predictor(
                states_of(game),
                predictor_for(ruleset.evaluation.evaluator, weights),
                allocate(StepList),
                logits,
            )
        leads, units = model.forward(own := tensors(tables), batch)
        assert leads.tolist() == pytest.approx([lead, lead], abs=1e-3)
        assert (units @ own["policy"]).tolist() == pytest.approx([*logits[:nodes]] * 2, abs=1e-3)
        assert np.ptp(logits[:nodes]) > 0.01


def plain_forward(tables, batch):
    """The network as its description has it, for the batch's first graph."""
    nodes, edges = batch.first_node[1], batch.first_edge[batch.first_node[1]]
    rows = torch.cat([torch.zeros(1, 32), tables["features"][1:]])
    units = rows[batch.features[:nodes, : batch.sizes[0]].astype(int)].sum(1).relu()
    context = rows[batch.context[0].astype(int)].sum(0)
    readers = torch.tensor(np.arange(nodes).repeat(np.diff(batch.first_edge[: nodes + 1])))

    def summary(layer):
        pooled = torch.cat([units.sum(0) * batch.scales[0], units.max(0)[0].relu(), context])
        return pooled @ tables["summary"][layer] + tables["bias"][layer]

    for layer in range(len(tables["own"])):
        said = (
            units[batch.sources[:edges]] * tables["edges"][layer][batch.kinds[:edges].astype(int)]
        )
        heard = torch.zeros_like(units).index_add(0, readers, said)
        hidden = units @ tables["own"][layer] + heard @ tables["near"][layer] + summary(layer)
        units = units + hidden.relu() @ tables["change"][layer]
    return summary(-1).relu() @ tables["value"], units


@pytest.mark.xdist_group("strands")
def test_our_sparse_operations_have_the_slopes_of_pytorch_s_own():
    game = random_game("strands:size=5", 1, 20)
    ours, plain, batch = *(tensors(lively(ruleset_of(game))) for _ in "ab"), batch_of(game, 20)
    (leads, units), (lead, plain_units) = model.forward(ours, batch), plain_forward(plain, batch)
    (leads[0] + (units[: len(plain_units)] @ ours["policy"]).square().mean()).backward()
    (lead + (plain_units @ plain["policy"]).square().mean()).backward()
    for name, table in ours.items():
        assert plain[name].grad.abs().max() > 1e-3
        torch.testing.assert_close(table.grad, plain[name].grad, atol=1e-3, rtol=1e-3)


@pytest.mark.xdist_group("strands")
def test_a_batch_has_each_step_s_share_and_each_cell_s_fate():
    spec = "strands:layout=22/212/22,opening=free"
    game = played(spec, "c1 c2 b2 a1 b3 b1 a2")
    assert game.outcome.winner == "black"
    batch = batch_of(game, 2, [("b2", 0.5), ("a1", 0.25)])
    # The empty cells are b1, b2, b3, a1 and a2, and Black's two stones are one node.
    assert batch.targets[:6].tolist() == [UNLISTED, 0.5, UNLISTED, 0.25, UNLISTED, NO_CHOICE]
    assert batch.fates[:6].tolist() == [MOVERS, MOVERS, OTHERS, NEITHER, MOVERS, OTHERS]


@pytest.mark.xdist_group("strands")
def test_fitting_learns_a_score_and_a_policy_and_leaves_the_rest_to_other_steps():
    game = random_game("strands:size=5", 1, 1)
    ruleset, favourite = ruleset_of(game), game.legal_moves().index("e5")
    batch = batch_of(game, 1, [("e5", 0.6)])
    learner = model.Learner(model.random_tables(ruleset.evaluation.features, 1, 0))
    for _ in range(150):
        learner.step(batch, 0.5)
    leads, units = model.forward(own := tensors(learner.tables), batch)
    chances = (units @ own["policy"])[: len(game.legal_moves())].softmax(0)
    assert (leads[0].sigmoid().item(), chances[favourite].item()) == pytest.approx(
        (0.7, 0.6), abs=0.05
    )


@pytest.mark.parametrize("name", [info.name for info in lb.games() if info.name != "span"])
def test_shipped_weights_fit_their_game_and_are_small(name):
    ruleset = ruleset_of(lb.Game(name))
    assert (
        0
        < sum(
            t.nbytes
            for t in ruleset.evaluation.check_weights(ruleset.evaluation.weights).tables.values()
        )
        < 500_000
    )


@pytest.mark.parametrize("name", [on(name) for name in NAMES if name != "span"])
def test_shipped_weights_are_refused_once_a_feature_is_added(name, monkeypatch):
    shipped = ruleset_of(lb.Game(name))
    monkeypatch.setattr(type(shipped), "features", shipped.features + 1)
    ruleset = type(shipped)(shipped.options)
    uses = ["evaluator", "weights", *["cost_weights"] * (name == "andantino")]
    for use in uses:
        with pytest.raises(lb.LinkboardError, match="do not fit the features"):
            getattr(ruleset, use)
