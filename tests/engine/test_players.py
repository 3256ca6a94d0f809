import pytest

import linkboard as lb
from linkboard.engine.players import bot_for
from tests.support import on, played, random_game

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


@pytest.mark.parametrize("spec", list(map(on, SPECS)))
def test_from_level_2_a_win_in_one_is_taken_and_a_loss_in_one_is_stopped(spec):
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
            taken += bool(wins)
    assert taken > 5


@pytest.mark.xdist_group("torus")
def test_the_chicken_contract_is_taken_when_it_is_rich_and_not_when_it_is_poor():
    assert lb.analyze(lb.Game("torus:rules=chicken"), nodes=5000).best != "take"
    rich = played("torus:rules=chicken", "h2 f3 d4 b3 g3 e4 c4 e5")
    assert lb.analyze(rich, nodes=5000).best == "take"


@pytest.mark.xdist_group("hex")
def test_the_offer_under_the_pie_rule_is_near_to_even():
    game = lb.Game("hex:size=7")
    offer, center = lb.analyze(game, nodes=60_000).best, "d4"
    values = [
        lb.analyze(played("hex:size=7,swap=off", s), nodes=20_000).value for s in (offer, center)
    ]
    assert abs(values[0] - 0.5) < abs(values[1] - 0.5) / 2


@pytest.mark.xdist_group("strands")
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
