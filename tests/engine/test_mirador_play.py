import itertools
import random

import numpy as np
import pytest

import linkboard as lb
from linkboard.catalog.mirador.census import images
from linkboard.catalog.mirador.survey import name_of
from linkboard.engine.players import bot_for
from linkboard.solver.stored import exact_proof
from tests.support import ANNOTATED, played

NODES = "nodes=3000"


def placements(game):
    return [step for step in game.legal_moves() if step[-1].isdigit()]


def holds(game, step):
    after = game.copy()
    after.play(step)
    return exact_proof(after).player == game.player_to_move


@pytest.mark.slow
def test_four_placements_beat_an_opponent_who_stays_in_the_corners():
    for seed in range(3):
        game, bot = lb.Game("mirador:swap=off"), bot_for(NODES, seed)
        while game.phase == "play":
            game.play(bot.choose(game))
            if game.phase == "play":
                game.play(next(s for s in ("a1", "z26", "a26", "z1") if s in game.legal_moves()))
        assert (len(game.steps), game.steps[-1].endswith("+declare")) == (7, True)
        assert lb.solve(game).winner == "green"


FOURS = [((4, 12), (9, 13), (16, 13), (21, 12)), ((4, 4), (9, 5), (16, 4), (21, 5))]


@pytest.mark.slow
@pytest.mark.parametrize("four", sorted({image for four in FOURS for image in images(four, 27)}))
def test_the_four_move_connection_is_stopped_in_every_orientation(four):
    """The attacker plays its four places in a random order, and declares as soon as it can."""
    cells = [name_of(square) for square in four]
    random.Random(str(four)).shuffle(cells)
    game, bot = lb.Game("mirador:swap=off"), bot_for(NODES, 0)
    for cell in itertools.takewhile(lambda cell: cell in game.legal_moves(), cells):
        game.play(cell)
        game.play(bot.choose(game))
        found = exact_proof(game)
        assert found is None or found.player == 1


@pytest.mark.parametrize("reply", ["m15", "m16"])
def test_after_move_14_both_blocks_lose_at_once(reply):
    game = played("mirador", [*ANNOTATED[:14], reply])
    assert holds(game, bot_for("level=2", 0).choose(game))


def test_a_forced_win_is_found_after_move_17():
    game = played("mirador", ANNOTATED[:17])
    found = lb.analyze(game, nodes=20_000)
    assert (found.proven, found.value) == (True, 1)
    game.play(found.best)
    assert lb.solve(game).winner == "blue"


def skirmish(seed):
    """A small board after some play by the engine and some at random."""
    rng = random.Random(seed)
    game = lb.Game(f"mirador:size={rng.choice([11, 14, 17, 20])},swap=off")
    for _ in range(rng.randint(2, 12)):
        if exact_proof(game) or not placements(game):
            break
        wise = rng.random() < 0.6
        game.play(
            lb.analyze(game, nodes=8, memory_mb=4).best if wise else rng.choice(placements(game))
        )
    return game


@pytest.mark.slow
def test_no_sound_declaration_is_missed_and_no_unsound_one_is_made():
    wins = []
    for game in map(skirmish, range(150)):
        if game.phase == "play":
            sound = [s for s in game.legal_moves() if s.endswith("declare") and holds(game, s)]
            best = lb.analyze(game, nodes=1, memory_mb=4).best
            assert best in sound if sound else not best.endswith("declare")
            wins.append(bool(sound))
    assert 0.2 < np.mean(wins) < 0.9
