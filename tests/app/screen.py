"""Using the app as a player does: by clicks on what the page shows."""

import re
import secrets
import time
from urllib.parse import parse_qs, urljoin, urlsplit

from tests.support import played

LAPTOP = {"viewport": {"width": 1366, "height": 657}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 375, "height": 600}}
SHORT_PHONE = PHONE | {"viewport": {"width": 375, "height": 667}}
# The preview under the pointer is drawn as a stone too, before any click has been answered.
STONES = "#board .stone:not(.preview *)"

TO_SCREEN = """([board, x, y]) => {
    const matrix = document.querySelector(`${board} svg`).getScreenCTM();
    const at = new DOMPoint(x, y).matrixTransform(matrix);
    return [at.x, at.y];
}"""
_CALL = """async ([route, body]) => {
    // The page's own module is beside its scripts. A second copy would show each notice twice.
    const beside = document.querySelector("script[src]")?.src ?? location.href;
    const { insist } = await import(new URL("api.js", beside));
    return insist(route, { body: body ?? undefined });
}"""
_SLOW_REPLIES = """{
    const prompt = fetch;
    const later = (reply) => new Promise((resolve) => setTimeout(resolve, 400, reply));
    window.fetch = (...parts) => prompt(...parts).then(later);
}"""


def expect(target):
    """Playwright's own. It is imported late, so that the other tests of a file do without it."""
    from playwright import sync_api

    return sync_api.expect(target)


def call(page, route, body=None):
    """A request from the page's own browser, and so for its library."""
    return page.evaluate(_CALL, [route, body])


def slow_down(page):
    """From its next load, every reply reaches the page 400 ms late."""
    page.add_init_script(_SLOW_REPLIES)


def place_on(page, position, cell, board="#board"):
    """Where in the window a cell of this position is."""
    page.locator(board).scroll_into_view_if_needed()
    spots = position["spots"] + position["stones"]
    x, y = next((x, y) for step, x, y, _ in spots if step == cell)
    return page.evaluate(TO_SCREEN, [board, x, y])


def places_of(page, game, cells, board="#board"):
    position = call(page, "POST /api/app/position", {"game": game})
    return [place_on(page, position, cell, board) for cell in cells.split()]


def click_cell(page, game, cell):
    (place,) = places_of(page, game, cell)
    page.mouse.click(*place)


def from_menu(page, selector):
    """Press an item of the menu, or flip one of its switches."""
    page.click("#open-menu")
    page.click(selector)
    page.evaluate("document.querySelector('#menu')?.close()")


def touch(page, *stages):
    """A stage is a kind of event, such as `Move`, and each finger's place; or a check to make."""
    screen = page.context.new_cdp_session(page)
    for stage in stages:
        if callable(stage):
            stage()
            continue
        kind, *places = stage
        points = [{"x": x, "y": y} for x, y in places]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def flick(page, start, end):
    """A drag that lets go at speed. Each event has its time, so a busy machine cannot slow it."""
    screen = page.context.new_cdp_session(page)
    now = time.time()
    for frame, kind in enumerate(["Start", "Move", "Move", "Move", "Move", "End"]):
        x, y = (one + (other - one) * frame / 4 for one, other in zip(start, end, strict=True))
        points = [] if kind == "End" else [{"x": x, "y": y}]
        event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": now + frame / 120}
        screen.send("Input.dispatchTouchEvent", event)


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(page, selector):
    """Two taps on one spot, far enough apart for the server to answer the first."""
    page.locator(selector).click(trial=True)
    x, y = middle_of(page.locator(selector))
    page.touchscreen.tap(x, y)
    page.wait_for_timeout(150)
    page.touchscreen.tap(x + 2, y + 2)


def question(page):
    return page.locator("dialog.question")


def answer(page, label):
    question(page).get_by_role("button", name=label, exact=True).click()


def arrive(page, url):
    if not page.url.startswith(url):
        page.goto(url)
        page.wait_for_selector(".card")
    return page


def as_owner(open_page, link):
    page = open_page()
    page.goto(link)
    expect(page.locator("#to-lab")).to_be_visible()
    return page


class Screen:
    """A game's page."""

    def __init__(self, page):
        page.wait_for_selector("body[data-revision]")
        self.page = page
        self.id = parse_qs(urlsplit(page.url).query)["game"][0]
        self.status = page.locator("#status")
        self.news = page.locator("#news")
        self.note = page.locator("#note")

    def state(self):
        return call(self.page, f"GET /api/app/games/{self.id}")["position"]

    def game(self):
        """The game, once it is the human's turn or over and the page has caught up."""
        expect(self.status).not_to_contain_text("Thinking")
        state = self.state()
        return played(state["game"], state["steps"])

    def place_of(self, cell):
        return place_on(self.page, self.state(), cell)

    def changing(self, act):
        """Do something, and wait until the page shows another revision of the game."""
        body = self.page.locator("body")
        before = body.get_attribute("data-revision")
        act()
        expect(body).not_to_have_attribute("data-revision", before)

    def _enter(self, step):
        cell, plus, suffix = step.partition("+")
        button = f"+{suffix}" if plus else step
        asks = any(own["step"] == button and own["question"] for own in self.state()["buttons"])
        if plus or step.isalpha():
            self.page.click(f"#actions [value='{button}']")
        if move := re.fullmatch(r"(\w+)-(\w+)", step):
            for end in move.groups():
                self.page.mouse.click(*self.place_of(end))
        elif not step.isalpha():
            self.page.mouse.click(*self.place_of(cell))
        if asks:
            question(self.page).locator("[value=yes]").click()

    def play(self, step):
        self.changing(lambda: self._enter(step))

    def play_by_touch(self, step):
        """A tap that is off centre, and then the button."""
        if step.isalpha():
            self.play(step)
            return
        x, y = self.place_of(step)
        self.page.touchscreen.tap(x + 3, y - 3)
        expect(self.page.locator("#confirm")).to_have_text(f"Play {step}")
        self.changing(lambda: self.page.tap("#confirm"))

    def resign(self):
        from_menu(self.page, "#resign")
        self.changing(lambda: answer(self.page, "Resign"))


def by_the_dialog(page, url, name, *, level=None, seat=0, friend=False, **options):
    """Start a game from the start page. An option's value is its label in the menu."""
    page.goto(url)
    page.click(f"#game-{name}")
    if level:
        page.get_by_label("The engine").check()
        page.select_option("#level", str(level))
        page.check(f"[name=seat][value='{seat}']")
    elif friend:
        page.get_by_label("A friend, by link").check()
        page.select_option("#clock", "600+10")
    else:
        page.get_by_label("Two at one screen").check()
    page.locator("#more").evaluate("details => { details.open = true }")
    for option, value in options.items():
        page.select_option(f"[name='option:{option}']", label=str(value))
    page.click("#new-start")
    return Screen(page)


def seated(page, url, game, steps="", **settings):
    """Open a game that has these steps already; by default with both seats."""
    body = {"id": secrets.token_hex(8), "game": game, "steps": steps.split(), "opponent": "screen"}
    if not page.url.startswith(url):
        # Any address on the server will do for a request, and this one costs nothing to show.
        page.goto(urljoin(url, "manifest.json"))
    call(page, "POST /api/app/games", body | settings)
    page.goto(urljoin(url, f"play.html?game={body['id']}"))
    return Screen(page)


def join(page, link, name="Bob"):
    page.goto(link)
    page.fill("#join #name", name)
    page.click("text=Join the game")
    expect(page.locator(".who", has_text="You")).to_be_visible()
    return Screen(page)


def friends(open_page, url, game, steps="", guest=LAPTOP, **settings):
    """Ann's screen, and Bob's on the device `guest`. Ann is the first player."""
    ann = seated(open_page(**LAPTOP), url, game, steps, opponent="friend", name="Ann", **settings)
    bob = join(open_page(**guest), ann.page.input_value("#link"))
    expect(ann.page.locator(".who").last).to_have_text("Bob")
    return ann, bob
