"""The clocks of a game between friends, through takebacks and restarts."""

import contextlib
import sqlite3
import time

import pytest

from linkboard.server.database import FILE_NAME
from linkboard.server.table import DAY
from tests.app.screen import expect, friends
from tests.app.tables import Table, connect, library

FAST = {"initial": 100, "increment": 10}


class Time:
    """The time of day, which moves only when a test moves it."""

    def __init__(self):
        self.now = int(time.time())

    def play(self, table, steps, seconds_each):
        for step in steps.split():
            self.now += seconds_each
            table.play(step)


@pytest.fixture
def clock(monkeypatch):
    own = Time()
    monkeypatch.setattr(time, "time", lambda: own.now)
    return own


def timed(client, control, game="hex:size=5"):
    return Table(client, game, opponent="friend", clock=control)


def take_back(table, player):
    assert table.ask("ask/takeback", player) == table.ask("ask/takeback", 1 - player) == 204


def stored_status(folder):
    """Read without asking the server, since a request would itself make the flag fall."""
    with contextlib.closing(sqlite3.connect(folder / FILE_NAME)) as database:
        (status,) = database.execute("SELECT status FROM games").fetchone()
        return status


def test_takebacks_restore_the_clocks(client, clock):
    table = timed(client, FAST).play("a1 b1")
    for _ in range(5):
        clock.play(table, "c1", 3)
        assert table.seating()["clock"] == [107, 100]
        take_back(table, 0)
        assert table.seating()["clock"] == [100, 100]
    clock.play(table, "c1 d1 e1 a2", 20)
    take_back(table, 0)
    assert table.seating()["clock"] == [90, 90]
    clock.now += 4
    assert table.seating()["clock"] == [86, 90]


def test_a_takeback_into_the_free_turns_stops_the_clocks(client, clock):
    table = timed(client, FAST).play("a1 b1")
    take_back(table, 1)
    clock.now += 1000
    assert table.seating()["clock"] == [100, 100]
    assert table.read()["outcome"] is None


def test_a_first_turn_of_several_stones_is_free_to_its_end(client, clock):
    table = timed(client, FAST, "strands:size=4")
    clock.play(table, "d3 g2 g3 f1", 500)
    assert table.seating()["clock"] == [100, 100]
    clock.play(table, "e2 e3", 15)
    assert table.seating()["clock"] == [80, 100]


def test_no_clock_runs_until_the_friend_has_joined(client, clock):
    table = Table(client, "hex", joined=False, opponent="friend", clock=FAST, steps=["a1", "b1"])
    clock.now += 1000
    table.sit("bob", secret=table.invitation)
    clock.now += 1
    assert table.seating()["clock"] == [99, 100]


def test_a_flag_falls_unwatched_and_a_restart_does_not_raise_it(tmp_path, clock):
    with connect(tmp_path) as client:
        table = timed(client, FAST).play("a1 b1")
        clock.now += 101
        while "time" not in stored_status(tmp_path):
            time.sleep(0.05)
    with connect(tmp_path) as table.client:
        assert table.read()["outcome"] == {"winner": "white", "player": 1, "reason": "time"}
        assert library(table.client, "ann")[0]["standing"] == "Lost"


def test_a_fast_clock_stands_still_while_the_server_is_down(tmp_path, clock):
    with connect(tmp_path) as client:
        table = timed(client, FAST)
        clock.play(table, "a1 swap b1", 20)
        clock.now += 50
    clock.now += 1000
    with connect(tmp_path) as table.client:
        assert table.seating()["clock"] == [90, 60]  # With 10 s to find the server again.
        clock.now += 61
        assert table.step(1, 3, "c1") == 422
        assert table.read()["outcome"] == {"winner": "white", "player": 0, "reason": "time"}


def test_days_are_given_afresh_for_each_move_and_run_while_the_server_is_down(tmp_path, clock):
    with connect(tmp_path) as client:
        table = timed(client, {"days": 3})
        clock.play(table, "a1 b1 c1 d1", 2 * DAY)
    clock.now += DAY
    with connect(tmp_path) as table.client:
        assert table.seating()["clock"] == [2 * DAY, 3 * DAY]
    clock.now += 2 * DAY + 1
    with connect(tmp_path) as table.client:
        assert table.read()["outcome"] == {"winner": "white", "player": 1, "reason": "time"}


def test_both_pages_show_a_flag_fall_and_a_clock_in_days(open_page, server):
    ann, bob = friends(open_page, server, "hex:size=5", "a1 b1", clock={"days": 3})
    expect(bob.page.locator(".clock")).to_have_text(["2 d 23 h", "3 d 0 h"])
    ann, bob = friends(open_page, server, "hex", "a1 b1", clock={"initial": 1, "increment": 0})
    expect(ann.status).to_have_text("You lost. Ann (Black) ran out of time. White wins.")
    expect(bob.status).to_contain_text("You won!")
