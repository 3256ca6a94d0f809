"""The compiled network, the one in PyTorch and one in plain tensors are the same function."""

import numpy as np
import pytest
import torch

from linkboard.catalog.andantino import network as andantino
from linkboard.game.game import ruleset_of, states_of
from linkboard.learning.graph import MAX_NODES, gather_steps, make_graph
from linkboard.learning.network import UNITS, logit_of, run
from linkboard.learning.predictor import predict, predictor_for
from linkboard.learning.training import model
from linkboard.learning.weights import Weights
from linkboard.native.jit import entry
from linkboard.native.rule_hooks import StepList
from linkboard.native.structs import allocate
from tests.support import ANNOTATED, on, played, random_game
from tests.training.support import batch_of, replay_of

pytestmark = pytest.mark.extras


@entry
def _judge_graph(states, predictor, lists, logits):
    steps = lists[0]
    graph = predictor.graphs[0]
    gather_steps(states[0], steps, is_thorough=False)
    make_graph(states[0], predictor.evaluators[0], steps, graph)
    log_odds = run(predictor.network, graph)
    for node in range(graph.node_count):
        logits[node] = logit_of(predictor.network, node)
    return log_odds, graph.node_count


@entry
def _judge_as_alpha_beta(states, networks, logits):
    state = states[0]
    for slot in range(state.open_count):
        logits[slot] = andantino.logit_of(state, networks[0], state.open_cells[slot])
    return andantino.lead_of(state, networks[0]), state.open_count


def compiled_judgement(game, tables):
    """The mover's log-odds and each node's logit, as the game's search computes them."""
    evaluation = ruleset_of(game).evaluation
    weights = Weights(evaluation.weights_name, tables, evaluation.features.blocks)
    logits = np.zeros(MAX_NODES)
    if evaluation.weights_name == "andantino":
        networks = evaluation.evaluator_for(weights)
        log_odds, nodes = _judge_as_alpha_beta(states_of(game), networks, logits)
    else:
        predictor = predictor_for(evaluation.evaluator, weights)
        log_odds, nodes = _judge_graph(states_of(game), predictor, allocate(StepList), logits)
    return log_odds, logits[:nodes]


def tensors_of(tables):
    return {
        name: torch.tensor(table, dtype=torch.float32, requires_grad=True)
        for name, table in tables.items()
    }


def lively_tables(game):
    """Weights under which every table moves the result."""
    evaluation = ruleset_of(game).evaluation
    tables = model.random_tables(evaluation.features, evaluation.layers, seed=0)
    tables["features"] *= 10
    tables["bias"] += 0.1
    return {name: table.astype(np.float32) for name, table in tables.items()}


@pytest.mark.parametrize("spec", [on("strands:size=5"), on("mirador:swap=off"), on("andantino")])
def test_compiled_inference_agrees_with_pytorch(spec):
    game = random_game(spec, seed=2, length=4)
    batch = batch_of(game, ply=4)
    for tables in (lively_tables(game), ruleset_of(game).evaluation.weights.tables):
        log_odds, logits = compiled_judgement(game, tables)
        tensors = tensors_of(tables)
        values, units = model.forward(tensors, batch)
        assert values.tolist() == pytest.approx([log_odds, log_odds], abs=1e-3)
        assert (units @ tensors["policy"]).tolist() == pytest.approx([*logits, *logits], abs=1e-3)
        assert np.ptp(logits) > 0.01


@entry
def _predict_listed(states, predictor, lists):
    gather_steps(states[0], lists[0], is_thorough=False)
    return predict(states[0], predictor, lists[0], keeps_all=False)


def test_the_shortlist_that_training_reads_is_the_one_that_a_search_judges():
    game = played("mirador:swap=off", ANNOTATED[:6])
    evaluation = ruleset_of(game).evaluation
    weights = evaluation.check_weights(evaluation.weights)
    lists = allocate(StepList)
    log_odds = _predict_listed(states_of(game), predictor_for(evaluation.evaluator, weights), lists)
    logits = lists[0].weights[: lists[0].count]

    replay = replay_of(game, ply=6)
    replay.screen_with(weights)
    replay.draw(np.random.default_rng(0))
    tensors = tensors_of(weights.shortlist)
    values, units = model.forward(tensors, replay.short_batch)
    assert values[0].item() == pytest.approx(log_odds, abs=1e-3)
    listed = (units @ tensors["policy"])[: len(logits)].tolist()
    assert sorted(listed) == pytest.approx(sorted(logits), abs=1e-3)
    assert len(logits) == 32


def plain_forward(tables, batch):
    """The network as its description has it, for the batch's first graph."""
    nodes = batch.first_node[1]
    edges = batch.first_edge[nodes]
    sources = batch.sources[:edges]
    kinds = batch.kinds[:edges].astype(int)
    targets = torch.tensor(np.arange(nodes).repeat(np.diff(batch.first_edge[: nodes + 1])))
    rows = torch.cat([torch.zeros(1, UNITS), tables["features"][1:]])
    units = rows[batch.features[:nodes, : batch.slots_used].astype(int)].sum(1).relu()
    context = rows[batch.context[0].astype(int)].sum(0)

    def summary(layer):
        pooled = torch.cat([units.sum(0) * batch.scales[0], units.max(0).values.relu(), context])
        return pooled @ tables["summary"][layer] + tables["bias"][layer]

    for layer in range(len(tables["own"])):
        sent = units[sources] * tables["edges"][layer][kinds]
        messages = torch.zeros_like(units).index_add(0, targets, sent)
        hidden = units @ tables["own"][layer] + messages @ tables["near"][layer] + summary(layer)
        units = units + hidden.relu() @ tables["change"][layer]
    return summary(-1).relu() @ tables["value"], units


def test_our_sparse_operations_have_the_gradients_of_pytorch_s_own():
    game = random_game("strands:size=5", seed=1, length=20)
    batch = batch_of(game, ply=20)

    plain = tensors_of(lively_tables(game))
    value, plain_units = plain_forward(plain, batch)
    (value + (plain_units @ plain["policy"]).square().mean()).backward()

    ours = tensors_of(lively_tables(game))
    values, units = model.forward(ours, batch)
    (values[0] + (units[: len(plain_units)] @ ours["policy"]).square().mean()).backward()

    for name, table in ours.items():
        assert plain[name].grad.abs().max() > 1e-3
        torch.testing.assert_close(table.grad, plain[name].grad, atol=1e-3, rtol=1e-3)


def test_fitting_learns_a_score_and_a_policy_and_leaves_the_rest_to_other_steps():
    game = random_game("strands:size=5", seed=1, length=1)
    batch = batch_of(game, ply=1, policy={"e5": 0.6})
    features = ruleset_of(game).evaluation.features
    learner = model.Learner(model.random_tables(features, layers=1, seed=0))
    for _ in range(150):
        learner.step(batch, pace=0.5)

    tensors = tensors_of(learner.tables)
    values, units = model.forward(tensors, batch)
    legal = game.legal_moves()
    chances = (units @ tensors["policy"])[: len(legal)].softmax(0)
    assert values[0].sigmoid().item() == pytest.approx(0.7, abs=0.05)
    assert chances[legal.index("e5")].item() == pytest.approx(0.6, abs=0.05)
