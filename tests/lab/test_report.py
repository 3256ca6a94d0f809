"""What a study's report says, shows and leaves out."""

import shlex
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from PIL import Image

import linkboard as lb
from linkboard.catalog.descriptions import credit_for
from linkboard.draw import svg
from linkboard.game.game import ruleset_of
from linkboard.lab.arena import Played
from linkboard.lab.statistics import share_of
from linkboard.lab.study import naming, verdict
from linkboard.lab.study.design import Design
from linkboard.lab.study.evidence import Evidence, FirstMove, SelfPlay
from linkboard.lab.study.move_map import draw_map
from linkboard.lab.study.strength import strength_of
from linkboard.lab.tally import Results, Tally
from tests.support import HOLED, ROOT, here, on, played


@pytest.mark.parametrize(
    ("spec", "moves", "question", "credit"),
    [
        on("strands", "", "Is Strands fair on the standard layout of size 6?", "is Bentley's."),
        on(
            "strands:size=7",
            "",
            "Is Strands fair on the standard layout of size 7?",
            "Abstract Play's.",
        ),
        on(
            "strands:size=4,seed=1",
            "",
            "Is Strands fair on a custom layout of 37 cells?",
            "not his.",
        ),
        on("hex", "a1 b2", "Is Hex fair after a1 b2?", "John Nash."),
    ],
)
def test_the_heading_and_the_credit_say_what_was_studied(spec, moves, question, credit):
    start = played(spec, moves)
    design = Design([start], games=1, seed=0, player=None, top_level=2)
    assert naming.question(design) == question
    assert credit_for(ruleset_of(start)).endswith(credit)


def evidence(*trials, spec="hex"):
    """Evidence from made-up self-play.

    Each trial gives a player, the first player's wins, the games, and how many of them differ.
    """
    found = Evidence(lb.Game(spec), proven=None)
    for player, wins, games, distinct in trials:
        results = (
            Played(
                "ab", steps=[n % distinct], winner="black", player=0 if n < wins else 1, reason=""
            )
            for n in range(games)
        )
        found.self_play.append(SelfPlay(player, "on", Results(found.start).count(results)))
    return found


@pytest.mark.parametrize(
    ("trials", "words", "grade", "reason"),
    [
        ([("level=2", 1000, 2000, 2000)], "Fair at level 2", "Weak", "a weak player, level 2"),
        ([("random", 1000, 2000, 2000)], "Fair in random play", "Weak", "a weak player"),
        ([("level=4", 1000, 2000, 2000)], "Fair at level 4", "Moderate", "club strength"),
        ([("level=5", 1000, 2000, 2000)], "Fair at level 5", "Strong", "600 nodes"),
        ([("nodes=600", 1000, 2000, 2000)], "Fair at nodes=600", "Strong", "an expert"),
        ([("nodes=599", 1000, 2000, 2000)], "Fair at nodes=599", "Moderate", "club strength"),
        ([("level=2,book=off", 1000, 2000, 2000)], "Fair at level 2,book=off", "Weak", "a weak"),
        ([("seconds=1", 1000, 2000, 2000)], "Fair at seconds=1", "Moderate", "cannot tell"),
        ([("level=5", 1000, 2000, 9)], "Fair at level 5", "Weak", "Only 9 of the games differ"),
        ([("level=5", 50, 100, 100)], "No advantage shown at level 5", "Weak", "1,600 games"),
        ([("level=5", 8, 8, 8)], "Favours the first player at level 5", "Weak", "only 8 games"),
        (
            [("random", 1, 2, 2), ("level=4", 50, 100, 100), ("level=5", 90, 100, 100)],
            "Favours the first player at level 5",
            "Moderate",
            "level 4 gives 50%",
        ),
    ],
)
def test_the_verdict_says_how_strong_its_evidence_is(trials, words, grade, reason):
    found = evidence(*trials)
    strength = strength_of(found)
    assert verdict.qualified(found) == words
    assert strength.grade == f"{grade} evidence"
    assert reason in " ".join(strength.reasons)


@pytest.mark.parametrize(
    ("spec", "grade"), [(f"strands:layout={HOLED}", "Strong"), ("y", "Moderate")]
)
def test_a_board_that_the_engine_has_not_learnt_gives_no_strong_evidence(spec, grade):
    lb.load_game(ROOT / "examples/games/y.py")
    strength = strength_of(evidence(("level=6", 1000, 2000, 2000), spec=spec))
    assert strength.grade == f"{grade} evidence"
    assert ("Train it on this board" in strength.reasons[0]) == (grade != "Strong")


def map_of(spec, moves):
    """By each move's name on the map: its role, its paint, and the text of its score."""
    scene = draw_map(lb.Game(spec), moves).scene
    elements = list(ElementTree.fromstring(svg.render(scene, "")))
    assert not any("stroke-open-ink" in own.get("class", "") for own in elements)
    shown = {}
    for index, disc in enumerate(elements):
        if disc.get("class", "").startswith(("move ", "offer ")):
            role, paint, *_ = disc.get("class").split()
            name, score = elements[index + 1 : index + 3]
            shown[name.text] = (role, paint, score.text)
    return shown


def test_the_map_names_its_moves_and_shows_only_what_the_intervals_bear_out():
    moves = [
        FirstMove("d3", {"d3"}, share_of(3, 4), again=share_of(25, 100)),
        FirstMove("d2", {"d2", "d6"}, share_of(14, 20)),
        FirstMove("c2", {"c2"}, share_of(4, 4)),
        FirstMove("c3", {"c3"}, share_of(3, 4), proven=0.0),
    ]
    assert map_of("strands:size=4", moves) == {
        "d3": ("offer", "fill-lean-1", "18–34"),
        "d2": ("move", "fill-lean-3", "48–85"),
        "d6": ("move", "fill-lean-3", "48–85"),
        "c3": ("move", "fill-lean-0", "loss"),
    }


def test_a_map_has_none_of_the_boards_own_rings():
    assert list(map_of("span", [FirstMove("1a1", {"1a1"}, share_of(10, 20))])) == ["1a1"]


def test_the_typical_game_has_the_commonest_result_and_a_middling_length():
    tally = Tally(lb.Game("hex"))
    cells = [f"{column}1" for column in "abcdefghijk"]
    for turns, player in ((6, 1), (2, 0), (5, 0), (11, 0)):
        tally.add(Played("ab", cells[:turns], "black", player, "connection"))
    assert len(tally.typical.steps) == 5


@pytest.mark.slow
def test_a_holed_layout_gets_a_report_a_picture_and_markdown(tmp_path):
    title = "My *ring* <b>| [one](x)"
    spec = f"strands:layout={HOLED}"
    told = lb.study(spec, player="level=2", games=20, title=title, out=tmp_path)
    page, text = ((tmp_path / name).read_text("utf-8") for name in ("report.html", "summary.md"))
    posted = MarkdownIt().render(text)
    for shown in (page, posted):
        for part in ("My *ring* &lt;b&gt;| [one](x)", "not his", "Weak evidence.", told["command"]):
            assert part in shown
    assert '<img src="summary.png"' in posted
    with Image.open(tmp_path / "summary.png") as card:
        assert card.size == (1200, 630)
    typical = lb.read_record(tmp_path / "typical.lbr").game.steps
    assert typical == told["subjects"][0]["typical_game"]
    assert typical in [record.game.steps for record in lb.read_records(tmp_path / "games.lbr")]
    assert "A typical game" in page
    assert "Which numbers are worth playing" in page
    # One player makes no comparison, and with no pie rule the colours are the players.
    assert "By player" not in page
    assert "By colour" not in page


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["moves", "setup", "plugin"])
def test_the_reports_command_repeats_the_study(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "y.py").write_bytes((ROOT / "examples/games/y.py").read_bytes())
    starts = {
        "moves": lambda: played("hex:size=7", "a1 swap"),
        "setup": lambda: [lb.Game("hex:size=7", setup={"black": ["c3"]}), lb.Game("hex:size=7")],
        "plugin": lambda: lb.load_game(tmp_path / "y.py") + ":size=9",
    }[kind]()
    told = lb.study(starts, player="random", games=2, seed=-4, out=tmp_path)
    assert str(tmp_path) not in told["command"]
    assert ("y.py" in told["command"]) == (kind == "plugin")
    _program, *arguments = shlex.split(told["command"])
    done = here(*arguments, "--out", "again", "--workers", 1)
    assert "Weak evidence." in done.stdout
    assert (tmp_path / "again/report.html").read_bytes() == (tmp_path / "report.html").read_bytes()
    assert "Kinds of ending" not in (tmp_path / "report.html").read_text("utf-8")
