"""A shared server, behind nginx with TLS, and in Firefox."""

import contextlib
import re
import socket
import subprocess
import time
from unittest.mock import Mock

import httpx
import psutil
import pytest

from linkboard.server import listen
from tests.app.conftest import port_of, program, server_process
from tests.app.firefox import firefox
from tests.app.screen import PHONE, TO_SCREEN, by_the_dialog, expect, join, seated
from tests.app.tables import connect
from tests.support import ROOT, command

NAME, ASCII_NAME = "spiele.bücher.test", "spiele.xn--bcher-kva.test"


def nginx_settings(port, behind):
    """The manual's own `location`, so that it is known to work."""
    manual = (ROOT / "docs/sharing.md").read_text("utf-8")
    location = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1].replace("8642", str(behind))
    folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    return f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {" ".join(f"{name}_temp_path {name};" for name in folders)}
            server {{
                listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
                {location}
            }}
        }}"""


@contextlib.contextmanager
def nginx(folder, port, behind):
    certify = (
        f"req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN={ASCII_NAME}"
    )
    subprocess.run([program("openssl"), *certify.split()], cwd=folder, check=True)
    (folder / "nginx.conf").write_text(nginx_settings(port, behind))
    line = [program("/usr/sbin/nginx", "nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(line) as process:
        try:
            while not (folder / "nginx.pid").exists():
                assert process.poll() is None
                time.sleep(0.05)
            yield
        finally:
            process.kill()


@pytest.mark.parametrize("public", [f"https://{NAME}", f"https://{ASCII_NAME.upper()}:443/"])
def test_friends_play_and_review_through_a_proxy(public, open_page, tmp_path, tls_port):
    flags = ("--public-url", public)
    with (
        server_process(tmp_path / "data", 0, *flags) as (process, url),
        nginx(tmp_path, tls_port, port_of(url)),
    ):
        address = f"https://{ASCII_NAME}/"
        assert process.stdout.readline().split()[-1] == address
        owner = open_page(ignore_https_errors=True)
        owner.goto(process.stdout.readline().split()[-1])
        expect(owner.locator("#to-lab")).to_be_visible()
        ann = by_the_dialog(owner, address, "hex", friend=True, size=2)
        bob = join(open_page(ignore_https_errors=True, **PHONE), owner.input_value("#link"))
        expect(bob.page.locator("#to-lab")).to_be_hidden()
        expect(bob.page.locator(".presence").first).to_have_text("here")
        bob.changing(lambda: ann.play("a1"))
        ann.changing(lambda: bob.play_by_touch("b1"))
        ann.play("a2")
        expect(bob.status).to_contain_text("You lost")
        bob.page.click("#review")
        expect(bob.page.locator("#review")).to_have_text("Reviewed")
        assert [(each["httpOnly"], each["secure"]) for each in owner.context.cookies()] == [(1, 1)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "public", ["games.example", "https://", "https://a..b\u00fc", "http://a:x"]
)
def test_a_public_address_that_is_none_is_refused(public):
    refused = command("serve", "--no-browser", "--port", 0, "--public-url", public)
    assert (refused.returncode, "such as https://games.example" in refused.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this computer has no IPv6")
def test_on_every_address_means_on_those_of_ipv4_too(tmp_path):
    with server_process(tmp_path, 0, "--host", "::") as (_, url):
        for address in (url, f"http://127.0.0.1:{port_of(url)}/"):
            assert httpx.get(address, timeout=60, trust_env=False).status_code == 200


@pytest.mark.parametrize(
    ("interfaces", "shared"),
    [
        ({"docker0": "172.17.0.1", "down": "10.0.0.2", "wlan0": "192.168.1.7"}, "192.168.1.7"),
        ({"eth0": "169.254.3.4"}, "laptop.local"),
    ],
)
def test_the_address_to_share_is_one_that_a_phone_reaches(
    tmp_path, monkeypatch, interfaces, shared
):
    interfaces = {"lo": "127.0.1.1"} | interfaces
    entries = {name: [Mock(family=socket.AF_INET, address=at)] for name, at in interfaces.items()}
    states = {name: Mock(isup=name != "down") for name in interfaces}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(socket, "gethostname", lambda: "Laptop")
    sharing = listen._sharing("0.0.0.0", "0.0.0.0", 8642, None)
    assert sharing.address == f"http://{shared}:8642/"
    with connect(tmp_path, sharing) as client:
        assert client.get(sharing.address).status_code == 200


def test_a_friend_joins_plays_and_reviews_in_firefox(open_page, server, tmp_path):
    ann = seated(open_page(), server, "hex:size=2", "a1", opponent="friend", name="Ann")
    spot = next(spot for spot in ann.state()["spots"] if spot[0] == "b1")
    with firefox(tmp_path) as bob:
        bob.open(ann.page.input_value("#link"))
        bob.click("#join[open] [value=join]")
        bob.wait_for("#status", "Your turn")
        bob.click_at(*bob.evaluate(f"({TO_SCREEN})({['#board', *spot[1:3]]})"))
        expect(ann.page.locator("#moves li")).to_have_count(2)
        ann.play("a2")
        bob.wait_for("#status", "You lost")
        bob.click("#review")
        bob.wait_for("#next-mistake")
        assert bob.errors == []
