import contextlib
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import start

BROWSERS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]
# The first use of a game waits for its compile.
PATIENCE_MS = int(os.environ.get("LINKBOARD_PATIENCE", 240)) * 1000


@contextlib.contextmanager
def server_process(data, port=0, **environment):
    """Gives a real server and its address, and in the end kills it with no warning."""
    arguments = ("serve", "--no-browser", "--port", port, "--data", data)
    with start("linkboard", *arguments, env=os.environ | environment) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline()).group()
        finally:
            process.kill()


@contextlib.contextmanager
def serving(data, port=0, **environment):
    with server_process(data, port, **environment) as (_, url):
        yield url


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        names = [
            os.environ.get("LINKBOARD_BROWSER", ""),
            *BROWSERS,
            playwright.chromium.executable_path,
        ]
        found = next(filter(None, map(shutil.which, names)), None)
        if found is None:
            stop = pytest.fail if os.environ.get("LINKBOARD_REQUIRE_BROWSER") else pytest.skip
            stop("no Chromium or Chrome was found")
        expect.set_options(timeout=PATIENCE_MS)
        yield playwright.chromium.launch(executable_path=Path(found))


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
