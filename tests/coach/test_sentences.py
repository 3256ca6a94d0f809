"""What the coach says of any game is true, by the plain referees and by brute force."""

import itertools
import re

import pytest

import linkboard as lb
from linkboard.coach.examiner import Continuation, Examiner, Score
from linkboard.coach.explaining import explain_fault, explain_mistake, explain_threat
from linkboard.coach.hints import idea_of
from linkboard.coach.remarks import note_on, remarks_on
from linkboard.coach.threats import threats_in_forced_run
from linkboard.engine.findings import Analysis
from linkboard.game.game import ruleset_of, with_other_to_move
from linkboard.game.navigation import game_after
from linkboard.search.budget import Budget
from tests.coach.plainly import (
    Claims,
    can_win_at_once,
    defences,
    following,
    has_won,
    listed,
    loose_game,
    passed,
    turns_of,
)
from tests.coach.test_mirador_words import joins, secure
from tests.coach.test_own_words import has_loop
from tests.engine.brute_force import minimax
from tests.plain.mirador import AXES
from tests.support import ROOT, every_game, played, random_game

claim = Claims()
GAMES = [
    ("hex:size=5,swap=on", 12),
    ("andantino", 12),
    ("torus:size=2", 10),
    ("torus:size=2,rules=decisive", 10),
    ("span:size=3", 4),
    ("mirador:size=10", 3),
]


def examiner_for(game, nodes=2000):
    return Examiner(ruleset_of(game), Budget(nodes=nodes))


def step_at(referee, cell):
    return f"{cell}+declare" if f"{cell}+declare" in referee.legal() else cell


def meets(referee, color, aim):
    """Whether a colour has won, and in this way."""
    if not has_won(referee, color):
        return False
    if loop := re.fullmatch("win by a loop (.+)", aim):
        return has_loop(referee, color, loop[1])
    if sides := re.fullmatch(r"join (\w+) and (\w+)", aim):
        if hasattr(referee, "links"):
            return secure(referee, color, *sides.groups())
        is_upright = "top" in sides.groups()
        return is_upright == (color == referee.colors[0])
    if aim == "make two chains that cannot both be cut":
        return not any(secure(referee, color, *axis) for axis in AXES)
    checks = {"make five in a line": "has_line", "close a ring": "encloses"}
    return aim == "win" or getattr(referee, checks[aim])(color)


def wins_with(referee, aim, cell):
    return meets(following(referee, [step_at(referee, cell)]), referee.color, aim)


@claim(r"(stops|is the only way to stop) (\w+)'s threat to (.+)")
def stops(turn, verb, color, aim):
    waiting = passed(turn.before)
    was_threatened = any(
        meets(following(waiting, [step]), color.lower(), aim) for step in sorted(waiting.legal())
    )
    is_the_only_way = list(itertools.islice(defences(turn.before), 2)) == turn.steps
    is_stopped = not can_win_at_once(turn.after)
    return was_threatened and is_stopped and is_the_only_way == (verb != "stops")


@claim(r"threatens to (.+) with (\S+)")
def threatens(turn, aim, cell):
    return wins_with(passed(turn.after), aim, cell)


@claim(r"makes an unstoppable threat to (.+) with (\S+)")
def cannot_be_stopped(turn, aim, cell):
    return wins_with(passed(turn.after), aim, cell) and not any(defences(turn.after))


@claim(r"takes over (\w+)")
def takes_over(turn, color):
    return turn.steps == ["swap"] and color.lower() == turn.other


@pytest.mark.slow
def test_every_threat_and_defence_is_real_and_none_is_missed():
    for spec, count in GAMES:
        for turn in (turn for seed in range(count) for turn in turns_of(loose_game(spec, seed))):
            remarks = list(remarks_on(turn.game, turn.steps))
            general = [each for each in remarks if any(re.fullmatch(p, each) for p in claim.checks)]
            for remark in general:
                claim.check(remark, turn)
            if turn.before.phase == "play":
                found = Analysis(turn.steps[0], value=0.5, proven=False, lines=[], nodes=1)
                is_told = idea_of(turn.game, found) == "You can win at once."
                assert is_told == can_win_at_once(turn.before), turn.history
            goes_on = not turn.after.result and turn.after.phase == "play"
            if goes_on and turn.placed:
                is_said = any(re.match("threatens|makes an unstoppable", each) for each in general)
                assert is_said == can_win_at_once(passed(turn.after)), turn.history
    assert claim.unmet == []


@pytest.mark.slow
def test_a_threats_defences_are_all_the_defences():
    counts = set()
    for spec, count in GAMES:
        for turn in (turn for seed in range(count) for turn in turns_of(loose_game(spec, seed))):
            if turn.before.phase != "play" or not can_win_at_once(passed(turn.before)):
                continue
            threat = explain_threat(examiner_for(turn.game), turn.game)
            said = re.fullmatch(r"(\w+) threatens to (.+) with (\S+)\. (.+)\.", threat.words)
            color, aim, cell, defence = said.groups()
            waiting = passed(turn.before)
            assert (color.lower(), threat.threat.steps) == (turn.other, [step_at(waiting, cell)])
            assert wins_with(waiting, aim, cell)
            assert set(threat.threat.stones) <= turn.before.own(turn.other)
            found = list(defences(turn.before))
            counts.add(min(len(found), 2))
            if named := re.fullmatch("The only defences? (?:is|are) (.+)", defence):
                assert sorted(listed(named[1])) == found
            else:
                counted = f"There are {len(found)} defences"
                assert defence == (counted if found else "There is no defence")
    assert counts == {0, 1, 2}


@pytest.mark.slow
def test_a_slower_threat_in_mirador_would_make_a_sound_chain():
    lengths, ignored = set(), 0
    for turn in (turn for seed in range(5) for turn in turns_of(loose_game("mirador", seed, 7))):
        after = game_after(turn.game, turn.steps)
        if turn.after.phase != "play":
            continue
        examiner = examiner_for(after, nodes=50)
        threat = explain_threat(examiner, turn.game).words
        said = re.match(r"(\w+) threatens to join (\w+) and (\w+) with ([^.]+)", threat)
        if said:
            cells = listed(said[4])
            lengths.add(len(cells))
            assert joins(turn.before, said[1].lower(), cells, said.group(2, 3))
        line = examiner.line_from(after, examiner.search(after))
        if explain_fault(turn.game, turn.steps, line).words.startswith("This does not stop"):
            plan = ruleset_of(after).commentary.plan_of(after.stones, turn.other)
            assert len(plan.cells) <= len(cells)
            assert joins(turn.after, turn.other, plan.cells, said.group(2, 3))
            ignored += 1
    assert lengths >= {2, 3}
    assert ignored > 3


def threats_in_run(referee, steps):
    """How many threats there are until one has no defence, if each reply is forced. Or else 0."""
    after = following(referee, steps[:1])
    if not can_win_at_once(passed(after)):
        return 0
    left = list(defences(after))
    if not left:
        return 1
    later = threats_in_run(following(after, left), steps[2:]) if left == steps[1:2] else 0
    return later + 1 if later else 0


@pytest.mark.slow
def test_a_forced_run_is_forced():
    runs = threatened = 0
    for turn in (turn for seed in range(12) for turn in turns_of(loose_game("andantino", seed))):
        examiner = examiner_for(turn.game, nodes=300)
        line = examiner.line_from(turn.game, examiner.search(turn.game)).steps
        if threats := threats_in_forced_run(turn.game, line):
            assert threats_in_run(turn.before, line) == threats
            runs += threats > 1
        note = note_on(examiner, turn.game, turn.steps)
        if said := re.search(r"threatens a forced run that starts at (\S+?)[.,]( |$)", note):
            waiting = with_other_to_move(game_after(turn.game, turn.steps))
            line = examiner.line_from(waiting, examiner.search(waiting)).steps
            assert lb.solve(game_after(waiting, [said[1]])).winner == turn.color
            assert threats_in_run(passed(turn.after), line)
            threatened += 1
    assert runs > 3
    assert threatened > 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "first"),
    [
        ("hex:size=3", 0),
        ("span:size=3", 6),
        ("torus:size=2", 4),
        ("andantino:size=3", 11),
        ("strands:layout=23/323/32,opening=free", 0),
    ],
)
def test_what_a_turn_allows_is_proven_or_is_the_engines_opinion(spec, first):
    proven = 0
    for turn in (turn for seed in range(12) for turn in turns_of(random_game(spec, seed))):
        after = game_after(turn.game, turn.steps)
        if len(after.steps) < first or after.outcome:
            continue
        examiner = examiner_for(after)
        line = examiner.line_from(after, examiner.search_hard(after))
        words = explain_fault(turn.game, turn.steps, line).words
        if opened := re.match(r"This opens (\S+), and", words):
            assert opened[1] in turn.after.legal() - passed(turn.before).legal()
        if re.match("This does not stop", words):
            assert can_win_at_once(passed(turn.before))
            assert can_win_at_once(turn.after)
        if said := re.search(r"(?:Now|and) (\w+) (wins|can|holds the draw)", words):
            score = 0.5 if said[2] == "holds the draw" else 1.0 - after.player_to_move
            assert said[1].lower() == turn.after.color
            assert minimax(after) == score == minimax(game_after(after, line.steps)), words
            proven += 1
        else:
            assert "the engine would play" in words
    assert proven > 5


def test_a_better_turn_names_every_place_that_it_denies_the_reply():
    game = played("strands:size=4", "e4")
    unknown = Score(0.5, proven=False)
    punishment = Continuation(["a2", "e1", "g2"], unknown)
    better = Continuation(["a3", "e1", "a2"], unknown)
    words = explain_mistake(game, ["c3", "d2"], punishment, better).words
    assert words.endswith("Instead, a3,e1,a2 denies Black a2 and e1.")


@every_game
def test_a_pass_is_the_setup_with_the_other_colour_to_move(name):
    game = random_game("tangle:seed=1,swap=off" if name == "tangle" else f"{name}:swap=off", 2, 9)
    game = played(game.spec, [step for turn in game.turns[:2] for step in turn])
    other = game.player_colors[1 - game.player_to_move]
    setup = {
        color: [c for c, held in game.stones.items() if held == color] for color in game.colors
    }
    expected = lb.Game(game.spec, setup=setup, to_move=other)
    before = game.key, game.steps
    waiting = with_other_to_move(game)
    assert (waiting.key, sorted(waiting.legal_moves())) == (
        expected.key,
        sorted(expected.legal_moves()),
    )
    assert (game.key, game.steps) == before


@pytest.mark.slow
def test_a_designers_game_is_explained_with_what_its_rules_remember():
    lb.load_game(ROOT / "examples" / "games" / "pente.py")
    game = played("pente", "j10")
    for row in (1, 4, 7, 13):
        for column in "bacd":
            game.play(f"{column}{row}")
    assert "Pairs captured: White 4" in str(game)
    assert list(remarks_on(played("pente", game.steps[:-1]), game.steps[-1:])) == [
        "takes 2 stones from Black"
    ]
    for step in ["b16", "a16", "c16", "s19"]:
        game.play(step)
    # Only the four pairs that White has taken make this capture a win.
    words = explain_threat(examiner_for(game), game).words
    assert words == "White threatens to win with d16. The only defence is d16."


@pytest.mark.slow
@every_game
def test_an_idea_never_names_the_step(name):
    game = loose_game("tangle:seed=1" if name == "tangle" else name, seed=1, length=14)
    ideas = set()
    while game.steps:
        game.undo()
        found = lb.analyze(game, nodes=30, book=False)
        idea = idea_of(game, found)
        ideas.add(idea)
        is_a_word = found.best.isalpha()
        assert bool(idea) != is_a_word or idea == "You can win at once."
        assert name == "tangle" or found.best not in re.split(r"[.,]? |\.$", idea)
    assert len(ideas) > 2


def test_nothing_is_said_of_a_pass_that_a_designers_rules_cannot_bear(tmp_path):
    (tmp_path / "strict.py").write_text(
        "from linkboard import rules\n"
        "class Strict(rules.Rules):\n"
        "    def board(self):\n"
        "        return rules.square(3)\n"
        "    def play(self, cell):\n"
        "        assert len(self.stones(0)) - len(self.stones(1)) == self.mover\n"
        "        self.place(cell)\n"
    )
    lb.load_game(tmp_path / "strict.py")
    game = played("strict", "a1")
    assert explain_threat(examiner_for(game), game).words == ""
    assert len(lb.review(game, moves="b2 c3", nodes=50)["standings"]) == 4


@pytest.mark.parametrize(
    ("spec", "best", "part"),
    [
        ("hex", "a1", "top left"),
        ("hex", "f6", "middle"),
        ("torus", "h2", "top"),
        ("torus", "a3", "bottom"),
        ("torus", "d8", "right"),
        ("span", "1g1", "bottom right"),
        ("mirador", "g20", "top left"),
    ],
)
def test_an_idea_with_no_words_of_the_games_own_points_to_a_part_of_the_board(spec, best, part):
    found = Analysis(best, value=0.5, proven=False, lines=[], nodes=1)
    idea = idea_of(played(spec), found)
    assert idea == f"The engine's choice lies toward the {part} of the board."
