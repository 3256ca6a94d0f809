"""A record as one web page: what the file holds. `tests/app/test_published.py` steps through it."""

import random

import pytest
from bs4 import BeautifulSoup

import linkboard as lb
from linkboard.coach.findings import Standing
from linkboard.game.navigation import game_after
from linkboard.records.files import parse_records
from linkboard.records.pictures import picture_of
from linkboard.records.record import Turn, record_of
from tests.support import here, played

COMMENT = "It blocks the threat to the top, and sets up one from left to right. " * 3


def page_for(text, tmp_path, *flags):
    (tmp_path / "game.lbr").write_text(text, "utf-8")
    done = here("show", tmp_path / "game.lbr", "-o", tmp_path / "game.html", *flags)
    assert (done.returncode, done.stderr) == (0, "")
    return BeautifulSoup((tmp_path / "game.html").read_bytes(), "html.parser")


def texts(page, selector):
    return [" ".join(found.text.split()) for found in page.select(selector)]


def played_on(game, turns, rng, choices=None):
    """Mirador with no declaration. A few `choices` pack the board, which lets a game run long."""
    while len(game.turns) < turns:
        places = [step for step in game.legal_moves() if step[-1].isdigit()]
        game.play(rng.choice(places[:choices]))
    return game


def reviewed_mirador(turns):
    """A record and its scores, with a comment on every turn and 8 variations of 12 turns."""
    rng = random.Random(0)
    game = played_on(lb.Game("mirador"), turns, rng, choices=2)
    record = record_of(game)
    line = [record.root, *record.main_line()]
    for turn in line:
        turn.comment = COMMENT
    for number in range(0, 8 * (turns // 10), turns // 10):
        other = played_on(game_after(record.start, game.steps[:number]), number + 12, rng)
        parent = line[number]
        parent.children[0].mark = "?"
        for steps in other.turns[number:]:
            parent.children.append(Turn(steps))
            parent = parent.children[-1]
    return record, [Standing(number, rng.random(), False) for number in range(len(line))]


@pytest.mark.slow
def test_a_long_game_of_mirador_with_its_review_is_well_under_500_kb():
    record, scores = reviewed_mirador(70)
    content = picture_of(record, ".html", scores=scores).content
    page = BeautifulSoup(content, "html.parser")
    assert len(page.select("[data-position]")) == 70 + 8 * 12
    assert len(page.select("[data-point]")) == 71
    assert len(page.select(".chances circle")) == 8
    assert len(content) < 350_000


def test_the_notes_are_in_reading_order_with_the_players_and_the_result(tmp_path):
    tags = '[Game "hex:size=3"][Player1 "Ann"][Player2 "Bob"][Event "Club"][Result "0-1"]'
    moves = "{Before.} a1 b2?! {Bold.} (c3 {Or this.} b1 (a2)) (swap) a3 c1"
    page = page_for(tags + moves, tmp_path)
    assert page.title.text == "Ann – Bob"
    assert texts(page, ".notes > p") == [
        "Club",
        f"Hex · Size 3 · Pie rule. A game by {lb.games()[-1].designer}.",
        "Before.",
        "1. a1 2. b2?! Bold.",
        "2. c3 Or this. 3. b1 ( 3. a2 )",
        "2. swap",
        "3. a3 4. c1",
        "White wins by resignation.",
    ]


def test_several_games_make_one_article_and_each_opens_at_its_diagram(tmp_path):
    first = '[Game "hex:size=3"][Title "One"][Diagram "2"] {A.\n\nB.} a1 (c1) b2 c3\n'
    second = '[Game "mirador"][Title "Two"][Overlays "sight"] e4'
    page = page_for(first + second, tmp_path)
    assert texts(page, "section > :is(h2, p)") == ["One", "A.", "B.", "Two"]
    one, two = page.select("game-viewer")
    assert texts(one, f"[data-position='{one['data-opening']}']") == ["2. b2"]
    assert len(one.select(".diagram .stone")) == 2
    assert len(two.select(".diagram .sight")) == 8
    cut_short = page_for(first, tmp_path, "--turn", 1)
    assert cut_short.select_one("game-viewer")["data-opening"] == "1"


@pytest.mark.parametrize(
    ("tag", "cause"),
    [
        ('[Diagram "-1"]', "the tag Diagram is a number of turns, not '-1'"),
        ('[Overlays "reserve"]', "Did you mean reserves"),
    ],
)
def test_a_bad_tag_is_refused(tag, cause, tmp_path):
    (record,) = parse_records(f'[Game "mirador"]{tag} e4')
    with pytest.raises(lb.LinkboardError, match=cause):
        lb.write_picture(record, tmp_path / "game.html")
    assert list(tmp_path.iterdir()) == []


def test_too_many_turns_are_refused_before_any_is_played(tmp_path):
    record = record_of(played("hex:size=3", "a1"))
    record.root.children += [Turn(["no such step"]) for _ in range(2000)]
    with pytest.raises(lb.LinkboardError, match="at most 2,000 turns"):
        lb.write_picture(record, tmp_path / "game.html")


def test_too_many_games_are_refused(tmp_path):
    (tmp_path / "games.lbr").write_text('[Game "hex:size=3"] a1\n' * 101)
    done = here("show", tmp_path / "games.lbr", "-o", tmp_path / "games.html")
    assert done.returncode == 2
    assert "from 1 to 100 games, not 101" in done.stderr
