import itertools
import random
from collections import Counter

import pytest

import linkboard as lb
from linkboard.catalog.mirador.census import sound_sets
from linkboard.catalog.mirador.names import Places
from linkboard.game.game import states_of
from linkboard.solver.stored import exact_proof
from tests.plain.challenge import can_break
from tests.plain.mirador import Referee, clash, squares
from tests.support import ANNOTATED, cases, played


def plain_referee(game):
    referee = Referee(dict(part.split("=") for part in game.spec.partition(":")[2].split(",")))
    referee.stones = game.stones
    return referee


def close_declarations(count):
    """Random games, at the first sound declaration and at the unsound ones just before it."""
    for seed in range(count):
        rng, earlier = random.Random(seed), []
        game = lb.Game(f"mirador:size={rng.choice([12, 17, 27])},swap=off")
        while steps := [step for step in game.legal_moves() if step[-1].isdigit()]:
            game.play(rng.choice(steps) + "+declare")
            earlier.append(game.copy())
            if exact_proof(game).player != game.player_to_move:
                break
            game.undo()
            game.play(earlier[-1].steps[-1].removesuffix("+declare"))
        yield from earlier[-3:]


@pytest.mark.slow
def test_the_referee_agrees_with_a_sat_solver():
    known = [played(case["game"], case["steps"]) for case in cases("solved", "mirador")]
    verdicts = Counter()
    for game in [*known, *close_declarations(80)]:
        refuted = exact_proof(game).player == game.player_to_move
        assert refuted == can_break(plain_referee(game), game.to_move), game.steps
        verdicts[refuted] += 1
    assert min(verdicts[True], verdicts[False]) > 80


def test_no_placement_can_be_dropped_from_a_refutation():
    checked = 0
    for game in close_declarations(25):
        found = lb.solve(game)
        assert found.line[-1] == "end"
        for dropped in found.line[:-1]:
            shorter = played(game.spec, game.steps + [s for s in found.line if s != dropped])
            assert shorter.outcome.reason == "connection"
            checked += 1
        assert played(game.spec, game.steps + found.line).outcome.winner == found.winner
    assert checked > 100


def test_a_survey_gives_the_plain_referees_links_cutters_and_reserves():
    for game in [played("mirador", ANNOTATED), *close_declarations(4)]:
        referee = plain_referee(game)
        for color, survey in lb.survey(game).items():
            own, theirs = referee.placements(color), referee.placements(referee.other(color))
            assert set(survey.reserves) == own - theirs
            expected = {
                (
                    frozenset(ends),
                    frozenset(c for c in theirs if set(squares(referee.places[c])) & set(crossed)),
                    len(crossed),
                )
                for *ends, crossed in referee.links(color)
            }
            assert {
                (frozenset(k.ends), frozenset(k.cutters), len(k.squares)) for k in survey.links
            } == expected
    with pytest.raises(lb.LinkboardError, match="no lines of sight"):
        lb.survey(lb.Game("hex"))


@pytest.mark.slow
@pytest.mark.parametrize(("size", "count"), [(11, 2), (12, 2), (13, 2), (9, 3)])
def test_the_census_misses_nothing(size, count):
    spec, places, expected = f"mirador:size={size}", Places(size).places, set()
    for cells in itertools.combinations(places, count):
        at = [places[cell] for cell in cells]
        if not any(clash(*pair, True) for pair in itertools.combinations(at, 2)):
            found = exact_proof(lb.Game(spec, setup={"green": cells}))
            if found and found.best == "declare":
                expected.add(tuple(sorted(at)))
    assert sound_sets(states_of(lb.Game(spec)), count) == expected
    assert expected or size == 13
