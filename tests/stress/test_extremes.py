"""The smallest and the largest board of every game, played, solved, drawn and studied."""

import json

import pytest
from PIL import Image

import linkboard as lb
from linkboard.game.game import ruleset_of
from tests.support import here, on

SPECS = [
    f"{info.name}:size={size}"
    for info in lb.games()
    for option in info.options
    if option.name == "size"
    for size in option.bounds
]
every_extreme = pytest.mark.parametrize(
    "spec", [on(s) for s in [*SPECS, "strands:layout=22/222/22"]]
)


@pytest.mark.slow
@every_extreme
def test_the_engine_plays_a_whole_game_that_is_solved_and_drawn(spec, tmp_path):
    game = lb.Game(spec)
    assert lb.solve(game, 0.05).best in [None, *game.legal_moves()]
    while game.outcome is None:
        game.play(lb.analyze(game, nodes=30).best)
    path = tmp_path / "end.png"
    winner = game.outcome.player
    lb.write_picture(game, path, numbers=True, overlays=list(ruleset_of(game).picture.overlays))
    assert len(Image.open(path).getcolors(maxcolors=2**24)) > 3
    game.undo()
    found = lb.solve(game)
    assert found.proven
    assert found.player == winner or winner != game.player_to_move


@pytest.mark.slow
@every_extreme
def test_a_study_counts_every_game(spec, tmp_path):
    arguments = f"study {spec} --player random --games 4 --workers 1 --json --out".split()
    told = json.loads(here(*arguments, tmp_path).stdout)
    assert sum(told["player_wins"]) + told["draws"] + told["unfinished"] == 4
    assert (tmp_path / "report.html").stat().st_size < 3_000_000
