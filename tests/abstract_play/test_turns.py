"""No turn is missed and none is played twice, whatever the site does."""

import json
import shutil
from pathlib import Path

import pytest

import linkboard as lb
from tests.abstract_play.stand_in import BOT, SECRET, LostAnswer, Table
from tests.support import ROOT


@pytest.fixture
def table(site, rig):
    """A game that began after the bot's start, with the bot to move."""
    rig.work()
    table = site.add(Table("hex", "size-11", players=("person", BOT)))
    table.play("c2")
    return table


def lose_the_move(_posted):
    raise LostAnswer


def test_the_answer_comes_first_and_a_repeated_notice_brings_one_move(site, rig, table):
    notice = table.notice()
    assert [rig.post(notice), rig.post(notice)] == [202, 202]
    assert site.posted == []
    rig.work()
    assert rig.post(notice) == 202
    rig.work(seconds=100)
    assert table.moves == ["c2", *site.posted]
    assert len(site.posted) == 1


def test_a_stale_notice_and_another_bots_bring_no_move(site, rig, table, caplog):
    stale = table.notice()
    table.play("f6")
    others = site.add(Table("hex", players=("another bot", "person")))
    assert rig.post(stale) == 202
    rig.announce(others, seconds=700)
    assert site.posted == []
    assert "it is not the bot's turn" in caplog.text
    assert "other players have its seats" in caplog.text
    assert [note.stem for note in rig.folder.glob("running/*")] == [f"hex.{table.id}"]


def test_a_notice_may_come_before_its_game_is_saved(site, rig, table):
    table.play("f6")
    site.saved[table.id] = table.whole()
    table.play("g5")
    rig.announce(table, seconds=2)
    assert site.posted == []
    site.saved.clear()
    rig.work(seconds=2)
    assert len(table.moves) == 4


def test_a_read_that_lags_behind_the_bots_move_brings_no_second(site, rig, table):
    site.saved[table.id] = table.whole()
    rig.announce(table)
    table.play(table.random_move())
    rig.announce(table, seconds=20)
    assert len(site.posted) == 1
    site.saved.clear()
    rig.work(seconds=20)
    assert (len(table.moves), site.refused) == (4, [])


@pytest.mark.parametrize(
    ("mishap", "logged"),
    [
        (lambda _: (200, {"statusCode": 500, "body": "a fault"}), "with 500, 'a fault'"),
        (lambda _: (502, {"message": "a fault"}), "with 502"),
        (lose_the_move, "no answer"),
    ],
)
def test_a_move_that_fails_is_sent_again(site, rig, table, caplog, mishap, logged):
    site.mishaps = [mishap] * 3
    rig.announce(table)
    assert logged in caplog.text
    assert "move 2 is" not in caplog.text
    rig.work(seconds=7)
    assert site.posted == [table.moves[1]] * 4


def test_a_move_that_only_seemed_to_be_taken_is_sent_again(site, rig, table):
    site.mishaps = [lambda _: (200, {"errorMessage": "a fault"})]
    rig.announce(table, seconds=70)
    assert site.posted == [table.moves[1]] * 2


def test_a_lost_answer_brings_no_second_move(site, rig, table):
    def lose_the_answer(posted):
        site.take(posted)
        raise LostAnswer

    site.mishaps = [lose_the_answer]
    rig.announce(table, seconds=100)
    assert site.posted == table.moves[1:]
    assert len(site.posted) == 1


def test_a_move_that_arrives_late_cannot_be_played_twice_even_across_a_crash(site, rig, table):
    """The first post lands, and is answered, between the new bot's read and its own post."""
    late = []

    def delay(posted):
        late.append(posted)
        raise LostAnswer

    def overtake(posted):
        site.take(late[0])
        table.play(table.random_move())
        return site.take(posted)

    site.mishaps = [delay, overtake]
    rig.announce(table)
    rig.restart(player=lb.bot("random", seed=2))
    rig.work()
    assert site.refused == [table.moves[1]]
    assert len(table.moves) == 3
    rig.work(seconds=1)
    assert len(table.moves) == 4


def test_a_token_is_used_again_and_renewed_once_if_it_is_refused(site, rig, table):
    def take_turns():
        rig.announce(table)
        table.play(table.random_move())

    take_turns()
    take_turns()
    assert len(site.tokens) == 1
    site.tokens.append("one that replaces the bot's")
    site.token_seconds = 60
    take_turns()
    assert (len(site.tokens), len(site.posted)) == (3, 3)
    # That token was within a minute of its end at once.
    take_turns()
    assert (len(site.tokens), len(site.posted)) == (4, 4)
    site.token_seconds = 3600
    site.mishaps = [lambda _: (401, {})] * 5
    rig.announce(table)
    assert (len(site.tokens), len(site.posted)) == (6, 6)


def test_the_secret_goes_nowhere_else(site, rig, table, caplog, monkeypatch):
    rig.restart(scope="another scope")
    rig.work()
    assert "400 (invalid_client): check the bot's id, its secret and --scope" in caplog.text
    rig.restart(token_url=f"{site.token_url}/moved")
    rig.work()
    assert "answered 307" in caplog.text
    monkeypatch.setenv("http_proxy", site.api)
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.delenv("NO_PROXY", raising=False)
    rig.restart()
    rig.work()
    assert len(table.moves) == 2
    assert site.relayed == []
    stored = "".join(path.read_text() for path in rig.folder.rglob("*.json"))
    assert [word for word in [SECRET, *site.tokens] if word in caplog.text + stored] == []


def test_turns_that_were_missed_while_it_was_down_are_found(site, rig, table):
    """One game is known only from its notice, and the other only from the site's list."""
    site.unlisted.add(table.id)
    assert rig.post(table.notice()) == 202
    listed = site.add(Table("strands", "size-5-fixed"))
    site.is_down = True
    rig.restart()
    rig.work(seconds=2)
    site.is_down = False
    rig.work(seconds=2)
    assert (len(table.moves), len(listed.moves)) == (2, 1)


def test_a_turn_with_no_notice_is_found_within_ten_minutes(site, rig, table):
    rig.announce(table, seconds=3000)
    table.play(table.random_move())
    new = site.add(Table("mirador"))
    rig.work(seconds=600)
    assert (len(table.moves), len(new.moves)) == (4, 1)


def test_a_game_that_cannot_be_played_or_noted_stops_no_other(site, rig, table, caplog):
    odd = site.add(Table("hex", "size-9"))
    rig.announce(odd)
    shutil.rmtree(rig.folder)
    rig.announce(table)
    assert "it does not play 'hex' ['size-9']" in caplog.text
    assert "could not write its note" in caplog.text
    assert (odd.moves, len(table.moves)) == ([], 2)


def test_the_frozen_folder_of_format_1_goes_on(site, rig):
    shutil.copytree(ROOT / "tests/frozen/abstract-play-1", rig.folder, dirs_exist_ok=True)
    (note,) = rig.folder.glob("running/*")
    table = Table("hex", "size-11", players=("person", BOT))
    table.id = Path(note.stem).suffix[1:]
    table.play("c2")
    site.unlisted.add(site.add(table).id)
    rig.restart()
    rig.work()
    assert table.moves == ["c2", json.loads(note.read_text())["move"]] == ["c2", "f6"]
