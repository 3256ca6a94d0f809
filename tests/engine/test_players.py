import pytest

import linkboard as lb
from linkboard.catalog import designed_ruleset
from linkboard.engine.engine import Engine
from linkboard.engine.levels import LEVELS, level_for
from linkboard.engine.players import bot_for
from linkboard.game.game import ruleset_of
from linkboard.lab.arena import Fixture, play_fixture
from tests.support import ANNOTATED, every_game, on, played, random_game

SPECS = ["hex:size=5,swap=off", "torus:size=2", "andantino", "span:size=3"]


def wins_at_once(game):
    mover, steps = game.player_to_move, []
    for step in game.legal_moves():
        game.play(step)
        steps += [step] * bool(game.outcome and game.outcome.player == mover)
        game.undo()
    return steps


def is_safe(game, step):
    after = played(game.spec, [*game.steps, step])
    if after.outcome:
        return after.outcome.player in (game.player_to_move, None)
    return not wins_at_once(after)


@pytest.mark.slow
@pytest.mark.parametrize("spec", list(map(on, SPECS)))
def test_a_win_in_one_is_taken_and_from_level_2_a_loss_in_one_is_stopped(spec):
    taken = 0
    for seed in range(25):
        game = random_game(spec, seed)
        for _ in range(3):
            game.undo()
            wins, safe = wins_at_once(game), [s for s in game.legal_moves() if is_safe(game, s)]
            for level in (2, 3):
                assert bot_for(f"level={level}", seed).choose(game) in (
                    wins or safe or game.legal_moves()
                )
            assert bot_for("level=1", seed).choose(game) in (wins or game.legal_moves())
            taken += bool(wins)
    assert taken > 5


@pytest.mark.slow
def test_the_chicken_contract_is_taken_when_it_is_rich_and_not_when_it_is_poor():
    assert lb.analyze(lb.Game("torus:rules=chicken"), nodes=5000).best != "take"
    rich = played("torus:rules=chicken", "h2 f3 d4 b3 g3 e4 c4 e5")
    assert lb.analyze(rich, nodes=5000).best == "take"


@pytest.mark.slow
def test_the_offer_under_the_pie_rule_is_near_to_even():
    game = lb.Game("hex:size=7")
    offer, center = lb.analyze(game, nodes=60_000).best, "d4"
    values = [
        lb.analyze(played("hex:size=7,swap=off", s), nodes=20_000).value for s in (offer, center)
    ]
    assert abs(values[0] - 0.5) < abs(values[1] - 0.5) / 2


@pytest.mark.slow
@pytest.mark.parametrize("cover", ["up-to", "exact"])
def test_an_offer_is_weighed_as_a_whole_turn(cover):
    game = lb.Game(f"tangle:seed=7,cover={cover}")
    lines = lb.analyze(game, nodes=3000).lines
    assert all(played(game.spec, line.steps).player_to_move == 1 for line in lines)
    assert len({line.steps[0] for line in lines}) == len(lines) > 1
    assert any(len(line.steps) > 2 for line in lines)
    assert lines[0].value > 0.4


def test_an_offer_does_not_wait_for_the_symmetries_to_be_tested(monkeypatch):
    monkeypatch.setattr(
        designed_ruleset, "asymmetry_of", lambda *_: pytest.fail("they were tested")
    )
    game = lb.Game("hex:size=17")
    assert lb.analyze(game, nodes=50).best in game.legal_moves()


@pytest.mark.slow
def test_self_play_seldom_repeats_a_game():
    start, players = played("mirador:swap=off", "d4"), ("level=4", "level=4")
    games = {tuple(play_fixture(Fixture(start, players, seed)).steps) for seed in range(40)}
    assert len(games) >= 35


def test_a_safe_win_in_strands_is_made_wider():
    """Black has won whatever it plays, and only e5 joins its two groups."""
    board = lb.Game("strands:size=5").board
    empty = ["e5", "a1", "i5"]
    white = [cell for cell in board.cells if cell[0] in "bh"] + ["e4", "e6"]
    white += ["e1", "e2", "e3", "e7", "e8", "e9", "a2", "i4"]
    black = [cell for cell in board.cells if cell not in empty + white]
    game = lb.Game("strands:size=5", setup={"black": black, "white": white})
    for step in empty:
        after = game.copy()
        after.play_turn(step)
        assert lb.solve(after).winner == "black"
    assert lb.analyze(game, nodes=5000).best == "e5"


@pytest.mark.slow
def test_no_stone_is_given_away_in_a_proven_ending():
    steps, losing = [], 0
    for seed in range(12):
        game = random_game("strands:size=4", seed, 26)
        while game.outcome is None:
            found = lb.analyze(game, nodes=300)
            losing += found.proven and found.value == 0 and "end" in game.legal_moves()
            steps.append(found.best)
            game.play(found.best)
    assert (losing > 5, "end" in steps) == (True, False)


def test_a_lost_game_of_mirador_is_defended_where_the_threat_is():
    """Blue's n18 cannot be stopped."""
    best = lb.analyze(played("mirador", ANNOTATED), nodes=100).best
    assert max(abs(ord(best[0]) - ord("n")), abs(int(best[1:]) - 18)) <= 6


@pytest.mark.parametrize(
    ("spec", "steps", "nodes"),
    [
        on("mirador", ANNOTATED[:15], 20_000),
        on("hex:size=5,swap=off", "c3 a1", 5000),
        on("span", "", 1),
        on("strands:size=4", random_game("strands:size=4", 1, 28).steps, 5000),
        on("andantino", random_game("andantino", 1, 12).steps, 200_000),
    ],
)
def test_a_proven_line_runs_to_the_end_of_the_game(spec, steps, nodes):
    game = played(spec, steps)
    found = lb.analyze(game, nodes=nodes)
    end = played(spec, game.steps + found.lines[0].steps)
    assert found.proven
    assert (end.outcome.player == game.player_to_move) == found.value


@every_game
def test_a_weak_level_slips_only_by_a_step_that_looks_good(name):
    game = random_game(name if name in ("tangle", "andantino") else f"{name}:swap=off", 4, 6)
    ruleset = ruleset_of(game)
    choices = 2 * level_for(1, ruleset.tuning).choices
    chosen = {bot_for("level=1", seed).choose(game) for seed in range(30)}
    plausible = {
        step
        for seed in range(9)
        for step in Engine(ruleset, memory_mb=8).plausible_steps(game, choices, seed)
    }
    assert len(chosen) > 2
    assert chosen <= plausible


@every_game
def test_each_level_searches_no_less_and_slips_no_more_and_an_expert_never_does(name):
    levels = [level_for(number, ruleset_of(lb.Game(name)).tuning) for number in LEVELS]
    assert [level.nodes for level in levels] == sorted(level.nodes for level in levels)
    assert [level.slip_chance for level in levels] == sorted(
        (v.slip_chance for v in levels), reverse=True
    )
    assert (levels[4].name, levels[4].slip_chance) == ("Expert", 0)
