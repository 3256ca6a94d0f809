import contextlib
import logging
import time

import pytest
from fastapi.testclient import TestClient

import linkboard as lb
from linkboard.abstract_play import games
from linkboard.abstract_play.bot import SiteBot
from linkboard.abstract_play.endpoint import endpoint, public_key
from linkboard.abstract_play.folder import Folder
from linkboard.abstract_play.site import Site
from tests.abstract_play.stand_in import BOT, SCOPE, SECRET, StandIn, key_file, signed


class Rig:
    """A bot in this process, which works only when told to, on a clock that the test moves."""

    def __init__(self, site, folder):
        self.site = site
        self.folder = folder
        self.now = time.monotonic()
        self.restart()

    def restart(self, player="random", **settings):
        addresses = {"api": self.site.api, "token_url": self.site.token_url}
        site = Site(**{**addresses, "scope": SCOPE, "bot_id": BOT, "secret": SECRET, **settings})
        engine = lb.bot(player, seed=1) if isinstance(player, str) else player
        self.bot = SiteBot(site, engine, Folder(self.folder), clock=lambda: self.now)
        self.client = TestClient(endpoint(public_key(key_file()), self.bot.notify))

    def post(self, message):
        return self.client.post("/", **signed(message)).status_code

    def work(self, seconds=0):
        """Do all that falls due within so many seconds."""
        for tick in [0, *[1] * seconds]:
            self.now += tick
            while self.bot.step(patience=0):
                pass

    def announce(self, table, seconds=0):
        assert self.post(table.notice()) == 202
        self.work(seconds)

    def record_of(self, table):
        return lb.read_record(self.folder / f"{table.name}.{table.id}.lbr")


@pytest.fixture
def site():
    with contextlib.ExitStack() as stack:
        yield StandIn(stack)


@pytest.fixture
def rig(site, tmp_path, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "linkboard.abstract_play")
    # An offer on a board with no book takes seconds, which no test waits for.
    monkeypatch.setattr(games, "_OFFER_NODES", 10)
    yield Rig(site, tmp_path / "bot")
    assert [record.message for record in caplog.get_records("call") if record.exc_info] == []
