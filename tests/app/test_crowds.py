"""No guest can use up the server's pages, connections, memory or attention."""

import asyncio
import contextlib
import functools
import math
import re
import socket
from unittest import mock

import httpx
import pytest
from websockets.sync.client import connect

from linkboard.server import crowds, hub
from linkboard.server.addresses import UNNAMED, Client
from linkboard.server.refusals import TooMany
from tests.app.conftest import port_of
from tests.app.tables import visitor
from tests.app.test_pool import on_the_loop
from tests.support import start

CLUB, ELSEWHERE = "192.0.2.1", "198.51.100.1"
ANN, EVE = Client(CLUB, "ann"), Client(CLUB, "eve")
FILES, FLOOD = 1024, 1100
UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def opened(stack, pages, game_ids, clients):
    watchers = []
    for game_id, client in zip(game_ids, clients, strict=False):
        with contextlib.suppress(TooMany):
            watchers.append(stack.enter_context(pages.watching(game_id, client)))
    return watchers


@on_the_loop
async def test_a_visitor_and_an_address_have_a_share_of_the_pages(monkeypatch):
    monkeypatch.setattr(hub, "MAX_PAGES_A_VISITOR", 10)
    monkeypatch.setattr(hub, "MAX_PAGES_AN_ADDRESS", 30)
    pages, flooded = hub.Hub(100), ["flooded"] * 99
    with contextlib.ExitStack() as stack:
        assert len(opened(stack, pages, flooded, [EVE] * 99)) == 10
        assert len(opened(stack, pages, flooded, (Client(CLUB, str(n)) for n in range(99)))) < 30
        assert pages.count == 30
        assert len(opened(stack, pages, flooded, [EVE._replace(is_owner=True)] * 40)) == 40
    assert pages.count == 0


@pytest.mark.parametrize(
    ("flooder", "table"),
    [
        (lambda n: Client(ELSEWHERE, str(n)), str),
        (lambda _: Client(CLUB, UNNAMED), str),
        (lambda n: Client(CLUB, str(n)), lambda _: "flooded"),
    ],
    ids=["another address", "one visitor", "one table"],
)
@on_the_loop
async def test_a_flood_of_pages_displaces_only_its_own(flooder, table):
    pages = hub.Hub(20)
    with contextlib.ExitStack() as stack:
        anns = opened(stack, pages, ["first"], [ANN])
        for name in ("second", "third"):
            opened(stack, pages, map(table, range(50)), map(flooder, range(50)))
            anns += opened(stack, pages, [name], [ANN])
        assert ([watcher.is_displaced for watcher in anns], pages.count) == ([False] * 3, 20)


@pytest.mark.parametrize(
    "flooding",
    [
        lambda n: {"client": Client(ELSEWHERE, str(n)), "waiting_since": None, "is_page": True},
        lambda n: {"client": Client(CLUB, str(n)), "waiting_since": -math.inf},
        lambda _: {"client": EVE, "waiting_since": None},
    ],
    ids=["another address", "stalled", "one visitor"],
)
def test_a_flood_of_connections_drops_only_its_own(flooding):
    def added(**state):
        transport = mock.Mock(is_closing=lambda: False)
        connections.add(crowds.Connection(transport, **state))
        return transport

    connections = crowds.Connections(50)
    others = [
        added(client=ANN, waiting_since=None, is_page=True),
        added(client=ANN, waiting_since=None),
        added(client=Client(CLUB, ""), waiting_since=math.inf),
    ]
    flood = [added(**flooding(number)) for number in range(100)]
    assert not any(each.abort.called for each in others)
    assert sum(not each.abort.called for each in flood) <= 47


def test_large_transfers_beyond_the_memory_for_them_cost_only_the_heaviest_address(monkeypatch):
    monkeypatch.setattr(crowds, "MAX_BYTES_ON_THEIR_WAY", 20)
    connections, transports = crowds.Connections(10), []
    for client, unread, received in [(Client(ELSEWHERE, "bob"), 9, 0), *[(EVE, 2, 3)] * 4]:
        transport = mock.Mock(is_closing=lambda: False, get_write_buffer_size=lambda n=unread: n)
        connections.add(crowds.Connection(transport, client, received=received))
        transports.append(transport)
    connections.limit_memory()
    assert [each.abort.called for each in transports] == [False, True, True, False, False]


@on_the_loop
async def test_a_request_does_not_wait_behind_anothers_hundred(monkeypatch):
    monkeypatch.setattr(crowds, "_LONGEST_TURN_SECONDS", 3600)
    turns = crowds.Turns()
    eves = [asyncio.create_task(turns.take(EVE)) for _ in range(100)]
    made_up = [asyncio.create_task(turns.take(Client(ELSEWHERE, str(n)))) for n in range(100)]
    await asyncio.create_task(turns.take(ANN))
    assert [sum(task.done() for task in tasks) for tasks in (eves, made_up)] == [4, 16]
    for task in eves:
        (await task).close()


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    """A shared server that may never have more than the usual number of open files."""
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * FLOOD), hard))
    data = tmp_path_factory.mktemp("data")
    flags = ("--no-browser", "--port", 0, "--data", data, "--public-url", "https://games.test")

    def cramp():
        resource.setrlimit(resource.RLIMIT_NOFILE, (FILES, FILES))

    with (
        (data / "log").open("w") as log,
        start(
            "linkboard", "serve", "--compile-on-demand", *flags, preexec_fn=cramp, stderr=log
        ) as process,
    ):
        try:
            yield re.search(r"http://\S+", process.stdout.readline()).group(), data / "log"
        finally:
            process.kill()


@pytest.mark.slow
@pytest.mark.parametrize(
    "sent",
    [
        "",
        "POST /api/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{",
        f"GET /api/app/games/GAME/live HTTP/1.1\r\nHost: localhost\r\n{UPGRADE}",
    ],
    ids=["idle", "slow", "watching"],
)
def test_more_sockets_than_files_shut_nobody_out_even_at_the_same_address(cramped, sent):
    url, log = cramped
    post = functools.partial(httpx.post, timeout=300, trust_env=False)
    seats = post(f"{url}api/games", json={"game": "hex:size=3"}).json()
    live = f"ws{url[4:]}api/app/games/{seats['id']}/live"
    with contextlib.ExitStack() as stack:
        earlier = stack.enter_context(connect(live, open_timeout=300))
        earlier.recv()
        for _ in range(FLOOD):
            flooding = stack.enter_context(socket.create_connection(("127.0.0.1", port_of(url))))
            flooding.sendall(sent.replace("GAME", seats["id"]).encode())
        later = connect(live, additional_headers=visitor("bob"), open_timeout=300)
        stack.enter_context(later)
        step = {"token": seats["tokens"][0], "index": 0, "step": "a1"}
        assert post(f"{url}api/games/{seats['id']}/steps", json=step).status_code == 200
        for page in (earlier, later):
            assert any('"steps":["a1"]' in message for message in page)
    assert log.read_text() == ""
