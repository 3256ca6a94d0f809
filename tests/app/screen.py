"""Using the app as a player does: by clicks on what the page shows."""

from playwright.sync_api import expect

from tests.support import played

TO_SCREEN = """([board, x, y]) => {
    const matrix = document.querySelector(`${board} svg`).getScreenCTM();
    const at = new DOMPoint(x, y).matrixTransform(matrix);
    return [at.x, at.y];
}"""


def place_on(page, position, cell, board="#board"):
    page.locator(board).scroll_into_view_if_needed()
    return page.evaluate(
        TO_SCREEN, [board, *next(spot[1:3] for spot in position["spots"] if spot[0] == cell)]
    )


class Screen:
    def __init__(self, page, url, name=None, level=None, second=False, friend=False, **options):
        self.page, self.url = page, url
        if name is None:
            self.id = page.url.rpartition("=")[2].partition("#")[0]
            return
        page.goto(url)
        page.click(f"#game-{name}")
        if level:
            page.select_option("#level", str(level))
            page.check(f"[name=seat][value='{int(second)}']")
        elif friend:
            page.get_by_label("A friend, by link").check()
            page.select_option("#clock", "600+10")
        else:
            page.get_by_label("Two at one screen").check()
        page.click("summary")
        for option, value in options.items():
            page.select_option(f"[name='option:{option}']", label=str(value))
        page.click("#new-start")
        page.wait_for_selector("#board svg")
        self.id = page.url.rpartition("=")[2]

    def state(self):
        return self.page.request.get(f"{self.url}api/app/games/{self.id}").json()["position"]

    def game(self):
        """The game, once it is the human's turn or over and the page has caught up."""
        expect(self.page.locator("#status")).not_to_contain_text("Thinking")
        state = self.state()
        return played(state["game"], state["steps"])

    def place_of(self, cell):
        return place_on(self.page, self.state(), cell)

    def changing(self, act):
        body = self.page.locator("body")
        before = body.get_attribute("data-revision")
        act()
        expect(body).not_to_have_attribute("data-revision", before)

    def play(self, step):
        cell, plus, suffix = step.partition("+")
        if plus:
            self.page.click(f"#actions [value='+{suffix}']")
        if step.isalpha():
            self.changing(lambda: self.page.click(f"#actions [value='{step}']"))
        else:
            self.changing(lambda: self.page.mouse.click(*self.place_of(cell)))
