"""A published page in a browser: by itself, and in a blog's frame."""

import pytest

import linkboard as lb
from linkboard.coach.findings import Standing
from linkboard.draw import svg
from linkboard.records.files import parse_records
from linkboard.records.lbr import in_reading_order
from linkboard.records.pictures import picture_of
from linkboard.records.record import record_of
from linkboard.records.scenes import scene_for_screen
from tests.app.firefox import firefox
from tests.app.screen import PHONE, expect, flick, middle_of
from tests.plugins.files import EXAMPLES
from tests.records.test_web import reviewed_mirador
from tests.support import NAMES, played, random_game

BRANCHING = """[Game "hex:size=3"][Player1 "Ann"][Player2 "Bob"]
1. a1 2. b2? {Bold.} (2. swap 3. c3 4. c2) (2. c1) 3. a3 4. c2"""
SCORES = [Standing(turns, 0.2 * turns, False) for turns in range(5)]
HOSTILE = '</script><script>document.title="run"</script><!--<img src=x>"\'&amp;\u202e\ud800{{7*7}}'
CURRENT = ".notes button[aria-current]"
# The numbers of the positions whose board is not the one that is given.
_WRONG_BOARDS = """(boards) => {
    const wanted = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const wrong = [];
    for (const [at, markup] of boards.entries()) {
        document.querySelector(`[data-position="${at + 1}"]`).click();
        const [, ...shapes] = document.querySelector(".diagram svg").children;
        wanted.innerHTML = markup;
        const shown = shapes.map((shape) => shape.outerHTML).join("");
        if (shown !== wanted.innerHTML) wrong.push(at + 1);
    }
    return wrong;
}"""


def published(record, folder, **options):
    if isinstance(record, str):
        (record,) = parse_records(record)
    (folder / "game.html").write_bytes(picture_of(record, ".html", **options).content)
    return (folder / "game.html").as_uri()


def assert_every_board_is_right(page, record, folder, overlays=(), numbers=False):
    page.goto(published(record, folder, overlays=overlays, numbers=numbers))
    scenes = [
        scene_for_screen(item.game, overlays, numbers=numbers)
        for item in in_reading_order(record)
        if item.kind == "turn"
    ]
    assert page.locator("[data-position]").count() == len(scenes) > 0
    assert page.evaluate(_WRONG_BOARDS, [svg.elements(scene.shapes) for scene in scenes]) == []
    view_box = page.get_attribute(".diagram svg", "viewBox").split()
    left, top, width, height = (float(length) / svg.SCALE for length in view_box)
    for x, y in (spot for scene in scenes for spot in scene.spots.values()):
        assert left < x < left + width
        assert top < y < top + height


def test_every_position_of_every_game_is_drawn_as_a_picture_draws_it(open_page, tmp_path):
    page = open_page()
    games = [random_game(name, 2, 20) for name in NAMES]
    games += [
        played("mirador", "e4 swap o5 f11 n10+declare n17"),
        played("torus:rules=chicken", "e4 take d5"),
        played("hex:size=3", "b2", setup={"black": ["a1"]}, to_move="white"),
        random_game(lb.load_game(EXAMPLES / "gonnect.py") + ":size=5", 1, 50),
    ]
    for game in games:
        assert_every_board_is_right(page, record_of(game), tmp_path)
    (branching,) = parse_records(BRANCHING)
    assert_every_board_is_right(page, branching, tmp_path, numbers=True)
    span = record_of(random_game("span", 1))
    assert_every_board_is_right(page, span, tmp_path, overlays=["tilt", "cold"], numbers=True)


def test_keys_buttons_moves_the_graph_and_swipes_all_step(open_page, tmp_path):
    page = open_page(**PHONE)
    page.goto(published(BRANCHING, tmp_path, scores=SCORES))
    for key, reached in [
        ("ArrowRight", "1. a1"),
        ("ArrowRight", "2. b2?"),
        ("ArrowDown", "2. swap"),
        ("End", "4. c2"),
        ("ArrowLeft", "3. c3"),
        ("ArrowDown", "2. c1"),
        ("ArrowDown", "2. c1"),
        ("ArrowUp", "2. swap"),
        ("ArrowUp", "2. b2?"),
        ("ArrowRight", "3. a3"),
        ("ArrowDown", "3. a3"),
    ]:
        page.keyboard.press(key)
        expect(page.locator(CURRENT)).to_have_text(reached)
    page.keyboard.press("Home")
    expect(page.locator(".diagram .stone")).to_have_count(0)
    expect(page.get_by_label("Previous move")).to_be_disabled()

    page.get_by_label("On to the end").tap()
    page.get_by_label("Previous move").tap()
    expect(page.locator(".status")).to_have_text("3. a3 White to move.")
    assert page.inner_text(".players").split() == ["Black", "Ann", "White", "Bob"]
    page.tap("text=3. c3")
    expect(page.locator(CURRENT)).to_have_text("3. c3")
    assert page.inner_text(".players").split() == ["Black", "Bob", "White", "Ann"]
    page.tap(".chances")
    expect(page.locator(CURRENT)).to_have_text("2. b2?")
    assert page.inner_text("span[aria-current]") == "Bold."
    x, y = middle_of(page.locator(".diagram"))
    flick(page, (x + 60, y), (x - 60, y + 10))
    expect(page.locator(CURRENT)).to_have_text("3. a3")
    flick(page, (x - 60, y), (x + 60, y))
    expect(page.locator(CURRENT)).to_have_text("2. b2?")
    page.get_by_label("Next move").tap()
    expect(page.locator(CURRENT)).to_have_text("3. a3")


@pytest.mark.parametrize(("width", "height"), [(320, 480), (700, 220)])
def test_in_a_blogs_frame_it_loads_nothing_and_disturbs_nothing(width, height, open_page, tmp_path):
    record, scores = reviewed_mirador(20)
    address = published(record, tmp_path, scores=scores)
    (tmp_path / "blog.html").write_text(
        '<input autofocus><p style="height: 300px"></p>'
        f'<iframe src="game.html" sandbox="allow-scripts" width={width} height={height}></iframe>'
        '<p style="height: 3000px"></p>'
    )
    # The foot of the frame is out of sight, so the browser would scroll to anything there.
    page = open_page(viewport={"width": 800, "height": 360 + height // 2})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "blog.html").as_uri())
    frame = page.frame_locator("iframe")
    expect(frame.locator(".status")).to_have_text("Green to move.")
    expect(page.locator("input")).to_be_focused()

    corner = page.locator("iframe").bounding_box()
    page.mouse.click(corner["x"] + 50, corner["y"] + 50)
    buttons = frame.locator(".steppers").bounding_box()
    assert buttons["y"] + buttons["height"] <= corner["y"] + corner["height"]
    for key in ["ArrowRight"] * 5 + ["ArrowDown", "End", "ArrowDown", "ArrowUp", "End"]:
        page.keyboard.press(key)
        move = frame.locator(CURRENT).bounding_box()
        notes = frame.locator(".notes").bounding_box()
        assert notes["y"] - 1 <= move["y"] <= notes["y"] + notes["height"] - move["height"]
        assert frame.locator(".steppers").bounding_box() == buttons
    expect(frame.locator(CURRENT)).to_contain_text("20.")
    assert page.evaluate("[scrollY, history.length]") == [0, 2]
    assert requests == [page.url, address]


def test_its_policy_refuses_any_other_script_and_any_request(browser, tmp_path):
    address = published(BRANCHING, tmp_path)
    with (tmp_path / "game.html").open("a") as file:
        file.write('<script>document.title = "run"</script><img src="beside.svg">')
    (tmp_path / "beside.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9"/>')
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        assert page.title() == "Ann – Bob"
        assert page.evaluate("document.images[0].naturalWidth") == 0


def test_users_text_stays_text(open_page, tmp_path):
    (record,) = parse_records(BRANCHING)
    tags = ("Title", "Player1", "Player2", "Event", "Omitted")
    record.tags = dict.fromkeys(tags, HOSTILE)
    for turn in (record.root, *record.root.children, *record.root.children[0].children):
        turn.comment = HOSTILE
    page = open_page(viewport={"width": 320, "height": 480})
    page.goto(published(record, tmp_path))
    shown = HOSTILE.replace("\u202e\ud800", r"\u202e\ud800")
    assert page.title() == page.get_attribute("game-viewer", "aria-label") == shown
    assert page.text_content(".notes").count(shown) == len(tags) + 5
    assert page.locator("img, script").count() == 2
    page.keyboard.press("End")
    assert page.inner_text(CURRENT) == "4. c2"
    assert page.eval_on_selector(".notes", "notes => notes.scrollWidth") == 320


def test_with_no_scripts_it_shows_the_whole_game_in_either_theme(open_page, tmp_path):
    for scheme, ink in (("light", "rgb(42, 39, 34)"), ("dark", "rgb(236, 232, 222)")):
        page = open_page(java_script_enabled=False, color_scheme=scheme)
        page.goto(published(BRANCHING, tmp_path))
        expect(page.locator(".diagram .number")).to_have_text(["1", "2", "3", "4"])
        expect(page.get_by_text("Bold.")).to_be_visible()
        expect(page.get_by_text("3. c3")).to_have_css("color", ink)
        expect(page.get_by_label("Next move")).to_be_hidden()


@pytest.mark.extras
def test_it_steps_in_firefox(tmp_path):
    with firefox(tmp_path) as tab:
        tab.open(published(BRANCHING, tmp_path, scores=SCORES))
        tab.click(".chances")
        tab.wait_for(CURRENT, "2. b2?")
        tab.click("[data-move=last]")
        tab.wait_for(CURRENT, "4. c2")
        assert tab.evaluate("document.querySelectorAll('.diagram .stone').length") == 4
        assert tab.errors == []
