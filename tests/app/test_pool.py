"""One visitor cannot spoil the server for the rest."""

import asyncio
import contextlib
import functools
import json
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from linkboard.server import fair_queue
from linkboard.server.addresses import Client
from linkboard.server.database import FILE_NAME
from linkboard.server.fair_queue import FairQueue
from linkboard.server.pool import ANALYSES, MOVES, PICTURES, Jobs, Pool
from linkboard.server.refusals import Abandoned, Forbidden, TooMany, Unavailable
from linkboard.server.searches import unless_in_play
from tests.app.tables import Table, upload, visitor
from tests.support import on, played

ANN, BOB, EVE = (Client("192.0.2.1", name) for name in ("ann", "bob", "eve"))
HEX = "hex:size=5"


def on_the_loop(test):
    """In a thread of its own, since a browser test leaves Playwright's loop on the main one."""

    @functools.wraps(test)
    def run(**fixtures):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, test(**fixtures)).result()

    return run


def served_in_turn(queue, tickets):
    order = []
    while tickets:
        (running,) = (ticket for ticket in tickets if ticket.admitted.done())
        order.append(running.client)
        tickets.remove(running)
        queue.leave(running)
    return order


@pytest.fixture
def pool():
    with contextlib.closing(Pool()) as own:
        yield own


def jobs_of(pool, client, gone=lambda: False):
    async def has_left():
        return gone()

    return Jobs(pool, client, has_left)


@on_the_loop
async def test_visitors_take_turns_however_many_jobs_one_has_sent():
    queue = FairQueue(workers=1, waiting_a_visitor=8)
    tickets = [queue.join(client) for client in (EVE, EVE, EVE, ANN, ANN, BOB)]
    assert served_in_turn(queue, tickets) == [EVE, ANN, BOB, EVE, ANN, EVE]


@on_the_loop
async def test_making_up_names_gains_no_turns_over_another_address():
    queue, other = FairQueue(workers=1, waiting_a_visitor=8), Client("192.0.2.2", "cy")
    tickets = [queue.join(client) for client in (ANN, BOB, EVE, other)]
    assert served_in_turn(queue, tickets)[1] == other


@on_the_loop
async def test_a_flood_shuts_out_only_its_sender(monkeypatch):
    monkeypatch.setattr(fair_queue, "MAX_WAITING", 3)
    queue = FairQueue(workers=1, waiting_a_visitor=3)
    flood = [queue.join(EVE) for _ in range(4)]
    with pytest.raises(TooMany):
        queue.join(EVE)
    assert not queue.join(ANN).admitted.done()
    assert isinstance(flood[-1].admitted.exception(), Unavailable)


@on_the_loop
async def test_a_move_does_not_wait_for_analyses(pool):
    release = threading.Event()
    analyses = [
        asyncio.create_task(jobs_of(pool, client).run(ANALYSES, release.wait))
        for client in (ANN, BOB, EVE)
    ]
    await asyncio.sleep(0)
    assert await jobs_of(pool, ANN).run(MOVES, lambda: "a1") == "a1"
    assert not any(analysis.done() for analysis in analyses)
    release.set()
    assert await asyncio.gather(*analyses) == [True] * 3


@on_the_loop
async def test_a_search_is_stopped_when_nobody_waits(pool):
    started, stop = threading.Event(), threading.Event()
    with pytest.raises(Abandoned):
        await jobs_of(pool, ANN, started.is_set).run(
            ANALYSES, lambda: started.set() or stop.wait(), stop
        )
    assert stop.is_set()


@on_the_loop
async def test_pictures_are_dropped_when_their_client_leaves_even_half_drawn(pool):
    gone = threading.Event()
    endless, eves = functools.partial(time.sleep, 3600), jobs_of(pool, EVE, gone.is_set)
    pictures = [asyncio.create_task(eves.run(PICTURES, endless)) for _ in range(3)]
    await asyncio.sleep(0.2)
    gone.set()
    assert await jobs_of(pool, ANN).run(PICTURES, functools.partial(abs, -1)) == 1
    endings = await asyncio.gather(*pictures, return_exceptions=True)
    assert [type(ending) for ending in endings] == [Abandoned] * 3


@pytest.mark.slow
def test_a_gif_and_a_long_record_come_back_from_their_own_process(client):
    tree = upload(client, "a1 b1", game=HEX)["tree"]
    assert client.post("/api/app/records/file/gif", json={"tree": tree}).content[:3] == b"GIF"
    long = f"1. a1\n2. b1 {{{'Long. ' * 5000}}}"
    assert len(upload(client, long, game=HEX)["tree"]["nodes"]) == 3
    assert upload(client, long)["needs_game"]


def analysis_status(client, **where):
    question = {"game": HEX, "seconds": 0.01, **where}
    return client.post("/api/app/analysis", json=question).status_code


@pytest.mark.slow
def test_the_engine_declines_a_position_in_play_however_it_is_reached(client, tmp_path):
    table = Table(client, HEX, opponent="friend").play("a1 b1 c1 d1")
    with contextlib.closing(sqlite3.connect(tmp_path / FILE_NAME)) as database, database:
        database.execute("UPDATE games SET created = 1, updated = 1")
    transposed = ["c1", "d1", "a1", "b1"]
    ways = [
        {"steps": transposed},
        {"steps": ["c1", "swap", "d1", "a1", "b1"]},
        {"steps": transposed, "game": f"{HEX},swap=off"},
        {"start": {"setup": {"black": ["a1", "c1"], "white": ["b1", "d1"]}}},
    ]
    hinted = Table(client, HEX, opponent="engine", steps=transposed)
    asked = Table(client, HEX, opponent="engine", steps=transposed, player=1)

    slip = {"turn": 4, "player": 1, "played": ["a2"], "better": ["a3"], "proven": False}
    slip |= {"value": 0, "better_value": 1}
    retry = {"game": HEX, "steps": transposed[:3], "turn": transposed[3:], "mistake": slip}

    def statuses():
        return {
            *(analysis_status(client, **way) for way in ways),
            client.post("/api/app/review", json={"game": HEX, "steps": transposed}).status_code,
            client.post("/api/app/threat", json={"game": HEX, "steps": transposed}).status_code,
            client.post("/api/app/retry", json=retry).status_code,
            client.post("/api/app/book", json={"game": HEX, "steps": transposed}).status_code,
            client.get(f"/api/app/records/of-game/{table.id}", headers=visitor("ann")).status_code,
            hinted.ask("hint", 0),
            asked.ask("engine", 1),
        }

    assert (table.ask("hint", 0), statuses()) == (403, {403})
    table.ask("say/resign", 0)
    assert statuses() == {200, 204}


@pytest.mark.parametrize(
    ("game", "steps", "image", "other"),
    [
        on(HEX, "a1 b1 c1 d1", "e5 d5 c5 b5", "a5 b5 c5 d5"),
        on(HEX, "a1 b1 c1 d1", "a2 a1 a4 a3", "b1 a1 d1 c1"),
        on("mirador", "e4 t5 v22 s22", "v4 g5 e22 h22", "e5 t6 v23 s23"),
        on("andantino", "0,0 1,0 0,1 1,1", "0,0 -1,0 0,-1 -1,-1", "0,0 1,0 0,1 -1,1"),
    ],
)
def test_the_engine_declines_a_mirror_image_too(client, game, steps, image, other):
    Table(client, game, opponent="friend").play(steps)
    store = client.app.state.parts.store
    with pytest.raises(Forbidden):
        unless_in_play(store, played(game, image))
    unless_in_play(store, played(game, other))


@pytest.mark.slow
def test_a_review_passes_over_a_position_in_play(client):
    Table(client, HEX, opponent="friend").play("a1 b1 c1 d1")
    where = {"game": HEX, "steps": ["a1", "b1", "c1", "d1", "e1"]}
    lines = list(map(json.loads, client.post("/api/app/review", json=where).text.splitlines()))
    assert {line["turns"] for line in lines if "turns" in line} == {5, 3, 2, 1, 0}
    assert 5 not in [line.get("turn") for line in lines]


def test_an_opening_that_friends_happen_to_have_can_still_be_analysed(client):
    Table(client, HEX, opponent="friend").play("a1 b1 c1")
    assert analysis_status(client, steps=["a1", "b1", "c1"]) == 200
