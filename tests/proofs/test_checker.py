import random

import pytest

import linkboard as lb
from linkboard.checker.left_out import LeftOutPart
from linkboard.checker.proof_file import FILE_NAME, BadProof, StoredProof, Strategy, read_proof
from linkboard.checker.stored import StoredPart
from linkboard.game.game import ruleset_of
from linkboard.game.navigation import game_after
from linkboard.native.rule_hooks import NO_STEP
from linkboard.runs.options import RunOptions
from linkboard.search.budget import Budget, BudgetTracker
from linkboard.solver import verification
from linkboard.solver.prover import Prover
from tests.engine.brute_force import SMALL, minimax
from tests.plugins.files import path_of
from tests.proofs.support import MEMORY, check, edit, prove
from tests.support import ANNOTATED, ROOT, cases, command, here, on, played, random_game

every_small_game = pytest.mark.parametrize(
    ("spec", "length"), [on(*start, label=f"{start}") for start in SMALL]
)


def small_positions(spec, length):
    games = (random_game(spec, seed, length) for seed in range(3 if length else 1))
    return [game for game in games if game.outcome is None]


@every_small_game
def test_a_proof_has_the_result_of_brute_force_and_holds(spec, length, tmp_path):
    for number, game in enumerate(small_positions(spec, length)):
        proof = prove(game, tmp_path / str(number), workers=1 + number % 2)
        assert proof.winner == {1.0: 0, 0.0: 1, 0.5: None}[minimax(game)]
        assert check(tmp_path / str(number)).is_whole


def holds(game, strategy, choose):
    """Check a claim that stores nothing, with an adviser in Python."""
    ruleset = ruleset_of(game)

    def adviser(line):
        step = choose(game_after(game, ruleset.notation.names_of(line.tolist())))
        return NO_STEP if step is None else ruleset.notation.code_of(step)

    try:
        LeftOutPart(game, strategy, MEMORY).check(game, adviser)
    except BadProof:
        return False
    return True


def best_steps_for(game):
    prover = Prover(ruleset_of(game), MEMORY)
    return lambda at: prover.prove(at, BudgetTracker(Budget())).best


@pytest.mark.slow
@every_small_game
def test_even_the_best_advice_passes_only_true_claims(spec, length):
    for game in small_positions(spec, length + 3 * spec.startswith("andantino")):
        for player, must_win in ((0, True), (0, False), (1, True), (1, False)):
            score = abs(player - minimax(game))
            found = holds(game, Strategy(player, must_win, {}), best_steps_for(game))
            assert found == (score >= (1 if must_win else 0.5))


@pytest.mark.parametrize(
    ("spec", "step"),
    [on("hex:size=5,swap=off", "a3"), on("torus:size=2", "d1"), on("span:size=3", "1a1")],
)
def test_poor_advice_does_not_pass_a_true_claim(spec, step):
    game, rng = played(spec, step), random.Random(0)
    claim = Strategy(lb.solve(game).player, True, {})
    assert holds(game, claim, best_steps_for(game))
    assert not holds(game, claim, lambda at: rng.choice(at.legal_moves()))
    assert not holds(game, claim, lambda at: None)
    assert not holds(game, claim, lambda at: next(iter(at.stones)))


def test_a_checker_whose_memory_fills_forgets_and_goes_on():
    game, visited = lb.Game("span:size=3"), []
    for memory in (1 << 10, MEMORY):
        part = LeftOutPart(game, Strategy(1, True, {}), memory)
        part.check(game, verification.SearchingAdviser(game, Strategy(1, True, {}), MEMORY, 10**6))
        visited.append(part.positions)
    assert visited[0] > visited[1]


def test_a_win_at_mirador_is_checked_against_every_placement_and_declaration(tmp_path):
    assert prove(played("mirador", ANNOTATED), tmp_path).winner == 1
    assert check(tmp_path).left_out == 2 * 375 + 1


@pytest.mark.slow
@pytest.mark.parametrize(("name", "size", "undone"), [("y", 4, 99), ("gonnect", 5, 3)])
def test_a_designers_game_is_proven_and_needs_its_file_to_be_checked(name, size, undone, tmp_path):
    steps = random_game(f"{lb.load_game(path_of(name))}:size={size}", 0).steps[:-undone]
    moves = "--moves", " ".join(steps)
    assert (
        "Proven"
        in command("solve", f"{path_of(name)}:size={size}", *moves, "--out", tmp_path).stdout
    )
    assert "is not loaded" in command("verify", tmp_path).stderr
    checked = command("verify", tmp_path, "--plugin", path_of(name), "--workers", 1)
    assert (checked.returncode, "The proof holds" in checked.stdout) == (0, True)


@pytest.fixture
def won(tmp_path):
    """A folder with White's win in a short game of Andantino."""
    case = cases("solved", "andantino")[0]
    prove(played(case["game"], case["steps"]), tmp_path, leaf_nodes=1)
    assert check(tmp_path).is_whole
    return tmp_path


def steps_in(fields):
    return fields["strategies"][0]["steps"]


class TestATamperedProof:
    def test_fails_without_any_one_reply(self, won):
        proof = read_proof(won / FILE_NAME)
        (strategy,) = proof.strategies
        assert len(strategy.steps) > 20
        for missing in strategy.steps:
            rest = {line: step for line, step in strategy.steps.items() if line != missing}
            with pytest.raises(BadProof, match="it has no step"):
                list(StoredPart(proof.start, Strategy(0, True, rest)).check())

    def test_fails_with_a_step_that_is_illegal(self, won):
        edit(won, lambda fields: steps_in(fields).update({"": "0,0"}))
        with pytest.raises(BadProof, match="at the start, 0,0 is already White's"):
            check(won)

    def test_fails_if_it_is_claimed_for_the_other_player(self, won):
        edit(won, lambda fields: fields["strategies"][0].update(player=1))
        with pytest.raises(BadProof):
            check(won)

    def test_fails_if_only_half_of_a_draw_is_there(self, won):
        edit(won, lambda fields: fields["strategies"][0].update(must_win=False))
        with pytest.raises(BadProof, match="one for each player"):
            check(won)

    def test_is_refused_with_any_byte_changed_or_cut_off(self, won):
        path = won / FILE_NAME
        whole = path.read_bytes()
        for at in range(len(whole)):
            for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
                path.write_bytes(damaged)
                with pytest.raises(lb.LinkboardError, match="damaged"):
                    read_proof(path)

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            ({"format": 2}, "upgrade Linkboard"),
            ({"strategies": [{"player": 0, "must_win": True, "steps": {"": 1}}]}, "damaged"),
            ({"strategies": []}, "it needs one strategy"),
            ({"start": {"colour": "red"}}, "damaged"),
            ({"game": "chess"}, "not a game"),
            ({"nodes": 1e999}, "damaged"),
        ],
    )
    def test_is_refused_with_the_reason(self, won, change, message):
        edit(won, lambda fields: fields.update(change))
        with pytest.raises(lb.LinkboardError, match=message):
            check(won)


@pytest.mark.slow
def test_a_step_that_throws_the_win_away_fails_on_any_worker(tmp_path):
    game = prove(lb.Game("hex:size=4,swap=off"), tmp_path).start
    steps = {"": "a1"} | {f"a1 {reply}": None for reply in game.legal_moves()[1:]}
    edit(tmp_path, lambda fields: fields["strategies"][0].update(steps=steps))
    refused = command("verify", tmp_path, "--workers", 2)
    assert refused.returncode == 2
    assert "the proof does not hold: after a1 " in refused.stderr


def test_a_draw_is_not_passed_as_a_win(tmp_path):
    assert prove(played("torus:size=2", "a1"), tmp_path).winner is None
    edit(tmp_path, lambda all: all.update(strategies=[all["strategies"][0] | {"must_win": True}]))
    with pytest.raises(BadProof):
        check(tmp_path)


def test_a_game_that_is_cut_short_is_no_draw():
    tiles = [f"{q},{r}" for q in range(500) for r in range(2)][:999]
    colors = {
        color: tiles[at::4] + tiles[at + 1 :: 4] for color, at in (("white", 0), ("black", 2))
    }
    game = lb.Game("andantino", setup=colors, to_move="black")
    assert game_after(game, ["499,1"]).outcome.reason == "limit"
    assert not holds(game, Strategy(1, False, {}), lambda _: "499,1")
    with pytest.raises(BadProof, match="ended otherwise"):
        list(StoredPart(game, Strategy(1, False, {"": "499,1"})).check())


def test_a_sample_says_that_it_is_one(tmp_path):
    prove(played("hex:size=6,swap=off", "b3"), tmp_path)
    found = check(tmp_path, sample=3, seed=1)
    assert (found.is_whole, found.parts_checked) == (False, 3)
    told = here("verify", tmp_path, "--sample", 3, "--workers", 1)
    assert (told.returncode, "A sample holds, of 3 of" in told.stdout) == (0, True)


@pytest.mark.slow
def test_a_check_goes_on_where_it_stopped_but_only_for_the_same_file(tmp_path, monkeypatch):
    monkeypatch.setattr(verification, "_SAVE_SECONDS", -1)
    prove(played("hex:size=6,swap=off", "b3"), tmp_path)

    def first_count(stop_at=None):
        counts = []

        def listener(done, _parts):
            counts.append(done)
            if done == stop_at:
                raise KeyboardInterrupt

        try:
            check(tmp_path, listener=listener)
        except KeyboardInterrupt:
            return None
        return counts[0]

    assert (first_count(stop_at=4), first_count(), first_count()) == (None, 4, 0)
    first_count(stop_at=4)
    edit(tmp_path, lambda fields: fields.update(seconds=99))
    assert first_count() == 0


def test_a_finished_game_has_a_proof_with_no_steps(tmp_path):
    game = played("hex:size=2,swap=off", "a1 b1 a2")
    assert (prove(game, tmp_path).winner, check(tmp_path).is_whole) == (0, True)
    StoredProof(game, [Strategy(1, True, {})], 0, 0).save(tmp_path / FILE_NAME)
    with pytest.raises(BadProof):
        check(tmp_path)


def test_the_frozen_proof_of_format_1_holds():
    found = verification.verify(ROOT / "tests/frozen/proof-1" / FILE_NAME, RunOptions(), MEMORY)
    assert (found.is_whole, found.proof.winner, found.proof.start.steps) == (True, None, ["a1"])
