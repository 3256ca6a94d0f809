"""The recorded games in `tests/cases`: each step's count of legal steps, and each result."""

from tests.support import cases, every_game, played


@every_game
def test_recorded_games(name):
    for case in cases("games", name):
        game = played(case["game"])
        for step, count in zip(case["steps"].split(), case["legal"], strict=True):
            assert len(game.legal_moves()) == count, (case["game"], game.steps)
            game.play(step)
        assert (game.outcome.winner, game.outcome.player) == (case["winner"], case["player"])
        assert (game.legal_moves(), game.to_move, game.player_to_move) == ([], None, None)
