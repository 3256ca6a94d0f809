"""Take `docs/app.png`, the README's picture of the app.

This starts a server of its own, and steps into the annotated game of Mirador on the analysis page.
It needs Playwright, and Chromium or Chrome, which LINKBOARD_BROWSER can name.
"""

import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "app.png"
WIDTH = 1280
HEIGHT = 720
MISTAKE_SHOWN = 15
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# With an empty cache, the page first waits for the engine to be compiled.
PATIENCE_MS = 600_000


@contextlib.contextmanager
def serving() -> Iterator[str]:
    """Run a server with an empty library, and give its address."""
    with tempfile.TemporaryDirectory() as data:
        flags = ["--no-browser", "--compile-on-demand", "--port=0", f"--data={data}"]
        command = [sys.executable, "-m", "linkboard", "serve", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http://\S+", server.stdout.readline())
                if address is None:
                    sys.exit("The server did not start.")
                yield address.group()
            finally:
                server.terminate()


def browser_path() -> str | None:
    """An installed browser. With None, Playwright uses the one that it has downloaded."""
    for name in (os.environ.get("LINKBOARD_BROWSER", ""), *BROWSERS):
        if path := shutil.which(name):
            return path
    return None


def step_into_the_game(page: Page, address: str) -> None:
    """Review the game, go to a mistake, and wait for the engine's last word on it."""
    page.goto(f"{address}analysis.html?example=mirador")
    page.wait_for_selector("body[data-steps]")
    page.click("#review")
    page.wait_for_selector("#next-mistake")
    page.get_by_label(f"The mistake at move {MISTAKE_SHOWN}").click()
    page.mouse.move(0, 0)
    page.wait_for_selector("#lines .score")
    # The page searches a position for about four seconds in all.
    page.wait_for_timeout(5000)


def main() -> None:
    with serving() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path())
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, color_scheme="light")
        page.set_default_timeout(PATIENCE_MS)
        step_into_the_game(page, address)
        screenshot = Image.open(io.BytesIO(page.screenshot()))
    # A palette makes the file much smaller, and the page has few colours.
    screenshot.convert("RGB").quantize(dither=Image.Dither.NONE).save(PICTURE, optimize=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
