"""`linkboard abstract-play`, as its operator runs it."""

import subprocess
import time

import httpx
import pytest

from tests.abstract_play.stand_in import BOT, SCOPE, SECRET, Table, key_file, signed
from tests.support import ROOT, here, posix_only, start


@pytest.fixture
def flags(site, tmp_path, monkeypatch):
    monkeypatch.setenv("LINKBOARD_AP_CLIENT_ID", BOT)
    monkeypatch.setenv("LINKBOARD_AP_CLIENT_SECRET", SECRET)
    (tmp_path / "key.txt").write_text(key_file(), "utf-16")
    return {
        "--port": 0,
        "--api": site.api,
        "--token-url": site.token_url,
        "--scope": SCOPE,
        "--public-key": tmp_path / "key.txt",
    }


def line(flags):
    return ["abstract-play", *(f"{flag}={value}" for flag, value in flags.items())]


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_nothing_has_a_default_that_could_reach_the_site(flags, monkeypatch):
    def refusal(flags):
        ended = here(*line(flags))
        assert ended.returncode == 2
        return ended.stderr

    for flag in flags:
        assert flag in refusal({name: value for name, value in flags.items() if name != flag})
    for flag in ("--api", "--token-url"):
        for url in ("http://site.invalid/", "site.invalid", "https://", "http://[1"):
            assert "must start with https://" in refusal(flags | {flag: url})
    assert "one Ed25519 key" in refusal(flags | {"--public-key": __file__})
    assert "is not a player" in refusal(flags | {"--player": "strong"})
    for own in ("weights", "book"):
        player = f"level=6,{own}={ROOT / 'src/linkboard/catalog/hex'}"
        assert "plays three games" in refusal(flags | {"--player": player})
    for name in ("LINKBOARD_AP_CLIENT_SECRET", "LINKBOARD_AP_CLIENT_ID"):
        monkeypatch.setenv(name, " ")
        assert name in refusal(flags)


@pytest.mark.slow
@posix_only
def test_it_answers_while_it_thinks_and_survives_a_kill(site, flags, tmp_path):
    def bot(player):
        return start("linkboard", *line(flags | {"--player": player}), stderr=subprocess.STDOUT)

    tables = [site.add(Table("hex", "size-11", ("person", BOT))) for _ in range(50)]
    for table in tables:
        site.unlisted.add(table.id)
        table.play("c2", "f6", "k11")
    with bot("seconds=3600") as first, httpx.Client(trust_env=False) as client:
        try:
            url = first.stdout.readline().split()[4]
            answers = [client.post(url, **signed(table.notice())).status_code for table in tables]
            assert "another bot is using" in here(*line(flags)).stderr
        finally:
            first.kill()
    assert (answers, site.posted) == ([202] * 50, [])

    with bot("level=1") as second:
        try:
            wait_until(lambda: all(table.mover == "person" for table in tables))
        finally:
            second.kill()
        log = second.stdout.read()
    assert len(site.posted) == 50
    # The kill may come before the line about the last move.
    said = [f"hex.{table.id}: move 4 is {table.moves[3]}, the engine's choice" for table in tables]
    assert sum(sentence in log for sentence in said) >= 49
    assert "Traceback" not in log
    assert SECRET not in log
    assert len(list((tmp_path / "data/abstract-play" / BOT / "running").iterdir())) == 50
