"""Just enough WebDriver BiDi to use an installed Firefox. Playwright drives only its own build."""

import contextlib
import itertools
import json
import subprocess
import time

from websockets.sync.client import connect

from tests.app.conftest import PATIENCE_MS, program

_MIDDLE_OF = """(() => {{
    const found = document.querySelector({selector!r});
    if (!found?.checkVisibility() || !found.textContent.includes({text!r})) return null;
    const box = found.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}})()"""


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._ids = itertools.count()
        self.errors = []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while True:
            message = json.loads(self._socket.recv(PATIENCE_MS / 1000))
            if message.get("id") == number:
                return message.get("result")
            # Anything else is an entry in the page's log.
            if message["params"].get("level") == "error":
                self.errors.append(message["params"]["text"])

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        """The value of a JavaScript expression, or None while the page is being replaced."""
        settled = f"Promise.resolve({expression}).then(JSON.stringify)"
        script = {"expression": settled, "awaitPromise": True}
        answer = self.send("script.evaluate", target={"context": self.context}, **script)
        return json.loads(answer["result"]["value"]) if answer else None

    def wait_for(self, selector, text=""):
        """Wait until an element shows this text, and return the point in its middle."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not (middle := self.evaluate(_MIDDLE_OF.format(selector=selector, text=text))):
            assert time.monotonic() < deadline, f"{selector} never showed {text!r}"
            time.sleep(0.1)
        return middle

    def click_at(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses]
        mouse = {"type": "pointer", "id": "mouse", "actions": moves}
        self.send("input.performActions", context=self.context, actions=[mouse])

    def click(self, selector):
        self.click_at(*self.wait_for(selector))


@contextlib.contextmanager
def firefox(profile, **preferences):
    lines = [f"user_pref({name!r}, {json.dumps(value)});\n" for name, value in preferences.items()]
    (profile / "user.js").write_text("".join(lines))
    line = [program("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", profile]
    line += ["--remote-debugging-port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(said for said in process.stderr if "ws://" in said).split()[-1]
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
