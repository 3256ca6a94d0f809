import json

import pytest

import linkboard as lb
from linkboard.lab.arena import Played
from linkboard.lab.claims import CHECKS
from linkboard.lab.claims.balance import QUESTIONS
from linkboard.lab.tally import Results
from tests.support import ROOT, here

VERDICTS = {
    "torus-second-diagram": "partly true",
    "span-winner": "answered",
    "span-size-5": "unsettled",
    "mirador-turn-14": "refuted",
    "mirador-e5": "unsettled",
    "andantino-winner": "answered",
    "torus-openings": "answered",
}
EVIDENCE = {
    "mirador-four": [
        "Size 27: 200 sound sets of four, in 2 shapes up to symmetry.",
        "  Columns e j q v, with row offsets 0101 or 0110",
        "Size 28: 0 sound sets of four, in 0 shapes up to symmetry.",
    ],
    "mirador-game": [
        "Move 14. e16 wins against m15: true.",
        "Move 18. n18 wins after each of Green's 375 placements: true.",
    ],
    "mirador-turn-14": [
        "After move 13, Blue's e16 wins against every defence: true.",
        "After move 14, Green's e18 wins against every defence: true.",
    ],
    "mirador-e5": [
        "The solver has proven that 137 of Blue's 336 distinct replies lose.",
        "Tried, and still open: none.",
    ],
    "torus-shape": ["Unrolled, its 48 cells are 4 rings of 12:"],
    "torus-first-diagram": ["White has a N/S loop.", "Black has a N/S loop.", "White has won."],
    "torus-second-diagram": ["White has no N/S loop.", "Black has won."],
    "span-one-winner": ["Size 4: 33,554,432 of 33,554,432 colourings have one winner."],
    "span-conhex": ["Matched ring by ring, 41 balls have the same neighbours as their cells."],
    "span-winner": [
        "Size 2: White wins. 4 of White's 4 first balls win.",
        "Size 4: Black wins. 0 of White's 16 first balls win.",
    ],
    "span-size-5": [
        "Still open after 10,619,720,988 nodes and 2.1 hours of one core: linkboard solve "
        "span:size=5 --workers 1 --memory 6000 --seconds 7500 --out DIR"
    ],
    "span-hidden-point": [
        "Only 12 balls fit before one must go on a hidden point.",
        "Black can always wait and still keep the win.",
    ],
    "andantino-winner": ["With no board: White wins.", "On the board of side 10: White wins."],
    "torus-openings": ["White wins after f1 f2 f3 e1 d2 d3 b4 a3."],
    "hex-openings": ["White wins after a1 b1 c1 d1 e1 a2 f5 b6 c6 d6 e6 f6."],
    "labyrinth-holes": [f"50 solutions with {n} groups have {n} holes." for n in range(2, 6)],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CHECKS)
def test_each_claim_comes_out_as_the_findings_page_says(name):
    found, page = CHECKS[name](), (ROOT / "docs/findings.md").read_text("utf-8")
    assert found.verdict == VERDICTS.get(name, "confirmed")
    assert f"`{name}`: {found.verdict}" in page
    if found.position:
        assert (ROOT / f"docs/findings/{name}.svg").read_text(
            "utf-8"
        ).strip() == found.position._repr_svg_()
    assert set(EVIDENCE[name]) <= set(found.evidence)


@pytest.mark.slow
def test_the_command_picks_claims_by_game():
    reports = json.loads(
        here("claims", "strands", "--games", 8, "--player", "random", "--json").stdout
    )
    assert [report["name"] for report in reports] == ["strands-layout", "strands-random"]
    assert here("claims", "chess").returncode == 2


def test_the_named_player_plays_the_games_and_its_folder_takes_no_other(tmp_path):
    arguments = "claims", "torus-bias", "--games", 8, "--workers", 1, "--out", tmp_path
    assert here(*arguments, "--player", "random").returncode == 0
    games = (tmp_path / "torus-bias/games.jsonl").read_text().splitlines()
    assert {player for game in games for player in json.loads(game)["players"]} == {"random"}
    assert "it began with player=" in here(*arguments).stderr
    assert "not a player" in here("claims", "--player", "clever").stderr


class Rigged:
    """A sampler whose first player scores as the test says."""

    def __init__(self, score):
        self.score, self.games = score, 0

    def tally(self, spec, moves="", *, player="", divisor=1):
        results, count = Results(lb.Game(spec)), 1000 // divisor
        for number in range(count):
            seat = int(number >= count * self.score(spec, moves, player))
            results.add(Played("ab", [], results.start.colors[seat], seat, "groups"))
        results.early_numbers = {}
        self.games += count
        return results


def test_boards_that_all_score_alike_still_leave_room_for_chance():
    evidence = QUESTIONS["tangle-boards"].answer(Rigged(lambda *_: 1)).evidence
    assert evidence[0].startswith("Pie rule off: 100.0% (99.8–100.0) over 8 boards of 250 games")


@pytest.mark.parametrize(
    ("name", "score", "verdict"),
    [
        ("andantino-first-player", lambda _s, _m, who: 0.92 if "3" in who else 0.5, "unsettled"),
        (
            "andantino-first-player",
            lambda _s, _m, who: 0.99 if who in ("level=4", "level=5") else 0.8,
            "passed through",
        ),
        ("andantino-first-player", lambda *_: 0.6, "refuted"),
        (
            "mirador-openings",
            lambda _s, move, _l: {"e5": 0.7, "d4": 0.3, "e4": 0.5}[move],
            "confirmed",
        ),
        ("mirador-openings", lambda *_: 0.7, "partly true"),
        ("mirador-fair-openings", lambda *_: 0.5, "answered"),
        ("mirador-e4-t5", lambda *_: 0.5, "answered"),
        ("strands-layout", lambda *_: 0.5, "confirmed"),
        ("strands-layout", lambda *_: 0.54, "unsettled"),
        ("strands-layout", lambda *_: 0.3, "refuted"),
        ("strands-random", lambda *_: 0.5, "refuted"),
        ("strands-random", lambda *_: 0.3, "confirmed"),
        ("andantino-fair-openings", lambda *_: 0.5, "answered"),
        ("tangle-boards", lambda *_: 0.5, "answered"),
        ("tangle-patterns", lambda *_: 0.5, "answered"),
        ("torus-bias", lambda *_: 0.5, "answered"),
        ("torus-decisive", lambda spec, *_: 0.4 if "swap=on" in spec else 0.5, "confirmed"),
        ("torus-decisive", lambda *_: 0.4, "refuted"),
    ],
)
def test_a_verdict_on_balance_follows_the_games(name, score, verdict):
    sampler = Rigged(score)
    assert QUESTIONS[name].answer(sampler).verdict == verdict
    assert sampler.games == 1000 * QUESTIONS[name].samples


@pytest.mark.slow
def test_t5_and_s10_win_by_the_proof_whatever_the_games_say():
    found = QUESTIONS["mirador-t5-s10"].answer(Rigged(lambda *_: 0.5))
    assert (found.verdict, found.evidence[1]) == ("confirmed", "With perfect play Blue wins.")
    assert found.evidence[-1].endswith("verify mirador:swap=off --moves 'e4 t5 f12 s10'")
