import contextlib
import os
import re
import shutil
import socket
from urllib.parse import urlsplit

import pytest

from tests.app.tables import connect
from tests.support import NOT_INSTALLED, start

BROWSERS = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "google-chrome",
    "chromium-browser",
    "chromium",
]
# Chromium with no window, toolbar or profile. A new page costs it a fifth as much.
HEADLESS_SHELL = "chromium-headless-shell"
# The first use of a game waits for its compile.
PATIENCE_MS = int(os.environ.get("LINKBOARD_PATIENCE", 240)) * 1000


@contextlib.contextmanager
def server_process(data, port=0, *flags, compiles_ahead=False, **environment):
    """Gives a real server and its address, and in the end kills it with no warning.

    Most servers here last seconds, so any compile that they began unasked would be wasted.
    """
    arguments = ["serve", "--no-browser", "--port", port, "--data", data, *flags]
    if not compiles_ahead:
        arguments.append("--compile-on-demand")
    with start("linkboard", *arguments, env=os.environ | environment) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline()).group()
        finally:
            process.kill()


@contextlib.contextmanager
def serving(data, port=0, **environment):
    with server_process(data, port, **environment) as (_, url):
        yield url


def port_of(url):
    return urlsplit(url).port


def program(*names):
    """The first of these that is installed. CI requires one; elsewhere the test is skipped."""
    found = next(filter(None, map(shutil.which, filter(None, names))), None)
    if found is None:
        stop = pytest.fail if os.environ.get("LINKBOARD_REQUIRE_BROWSER") else pytest.skip
        stop(f"{NOT_INSTALLED} {names[-1]}")
    return found


@pytest.fixture
def client(tmp_path):
    with connect(tmp_path) as connected:
        yield connected


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as url:
        yield url


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """The owner's link to a server that is shared, and its address."""
    flags = ("--public-url", "https://games.test")
    with server_process(tmp_path_factory.mktemp("data"), 0, *flags) as (process, url):
        printed = "".join(process.stdout.readline() for _ in range(3))
        yield re.search(re.escape(url) + r"#\S+", printed).group(), url


@pytest.fixture(scope="session")
def tls_port():
    """Where the browser finds any name that ends in `.test`, since only root may listen on 443."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="session")
def browser(tls_port):
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        own = os.environ.get("LINKBOARD_BROWSER")
        found = program(own, HEADLESS_SHELL, playwright.chromium.executable_path, *BROWSERS)
        expect.set_options(timeout=PATIENCE_MS)
        names = f"--host-resolver-rules=MAP *.test 127.0.0.1:{tls_port}"
        # Without a graphics card Chromium emulates one, which costs more than drawing directly.
        yield playwright.chromium.launch(executable_path=found, args=[names, "--disable-gpu"])


@pytest.fixture
def open_page(browser):
    """Opens pages, and fails the test if any throws or breaks the content security policy."""
    errors = []

    def note(message):
        if message.type == "error" and not re.search(
            "Failed to load resource|WebSocket", message.text
        ):
            errors.append(message.text)

    with contextlib.ExitStack() as stack:

        def opened(**options):
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", errors.append)
            page.on("console", note)
            return page

        yield opened
    assert errors == []
