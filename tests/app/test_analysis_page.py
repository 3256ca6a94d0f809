"""The analysis page keeps what its user did."""

import linkboard as lb
from tests.app.conftest import port_of, serving
from tests.app.screen import (
    LAPTOP,
    SMALL_PHONE,
    STONES,
    answer,
    call,
    click_cell,
    expect,
    from_menu,
    places_of,
    question,
    seated,
    slow_down,
)

HEX = "hex:size=4,swap=off"
RESIGNED = "(;GM[11]SZ[4]PB[Ann]PW[Bob]RE[W+R];B[a1];W[c2];B[a2])"


def at(page, steps):
    expect(page.locator("body")).to_have_attribute("data-steps", steps)


def saved(page):
    expect(page.locator("#kept")).to_have_text("Saved")


def paste(page, text):
    page.fill("#pasted", text)
    page.click("#opener-form .primary")


def opened(page, url, text):
    page.goto(f"{url}analysis.html")
    is_sgf = text.startswith("(")
    paste(page, text if is_sgf else f'[Game "{HEX}"] {text}')
    saved(page)
    return page


def record_of(page):
    from_menu(page, "#export")
    with page.expect_download() as download:
        page.click("#exporter [value=lbr]")
    return download.value.path().read_text()


def test_a_pasted_game_is_annotated_kept_and_played_on(open_page, server):
    page = opened(open_page(), server, "1. b3 2. a1 3. d4 4. b2 5. b2")
    expect(page.locator("#stopped")).to_contain_text("move 5")
    at(page, "b3 a1 d4 b2")
    page.keyboard.press("ArrowLeft")
    at(page, "b3 a1 d4")
    click_cell(page, HEX, "c2")
    expect(page.locator(".variation")).to_contain_text("c2")
    page.fill("#comment", "<b>Better</b>")
    page.reload()
    expect(page.locator(".variation p")).to_have_text("<b>Better</b>")
    assert "(4. c2 {<b>Better</b>})" in record_of(page)
    page.click(".variation button")
    from_menu(page, "#try")
    expect(page.locator("#moves li")).to_have_count(4)


def test_a_list_with_a_bad_move_can_be_corrected_and_its_copy_says_that_it_is_short(
    open_page, server
):
    page = open_page(**LAPTOP)
    page.goto(f"{server}analysis.html")
    page.select_option("#game", "hex")
    page.select_option("[name='option:size']", "4")
    page.set_viewport_size(SMALL_PHONE["viewport"])
    paste(page, "a1 {Bold.} b2 b2 c3")
    expect(page.locator("#stopped")).to_be_in_viewport()
    page.set_viewport_size(LAPTOP["viewport"])
    saved(page)
    page.reload()
    at(page, "a1 b2")
    expect(page.locator("#stopped")).to_contain_text("everything from a bad move on (line 1")
    expect(page.locator("#tree")).to_contain_text("Bold.")
    assert call(page, "GET /api/app/library")["entries"][0]["title"] == "Cut short at a bad move"
    from_menu(page, "#open")
    expect(page.locator("#pasted")).to_have_value("a1 {Bold.} b2 b2 c3")
    expect(page.locator("#opener-problem")).to_contain_text("move 3")
    paste(page, "a1 b2 b3 c3")
    at(page, "a1 b2 b3 c3")
    expect(page.locator("#setting")).to_contain_text("Size 4")
    expect(page.locator("#stopped")).to_be_empty()
    from_menu(page, "#open")
    expect(page.locator("#pasted")).to_have_value("")

    games = [f'[Game "{HEX}"] d1 d1', '[Game "chess"] e4', f'[Game "{HEX}"] d4']
    paste(page, "\n".join(games))
    at(page, "d1")
    from_menu(page, "#next-game")
    at(page, "d4")
    expect(page.locator("#stopped")).to_contain_text("Passed over game 2")
    expect(page.locator("#next-game")).to_have_attribute("hidden", "")


def test_an_analysis_that_the_server_refuses_is_saved_on_a_later_visit(open_page, server):
    page = opened(open_page(), server, "a1")
    page.on("dialog", lambda dialog: dialog.accept())

    def refuse_to_save(route):
        if route.request.method == "POST":
            route.fulfill(status=429, json={"detail": "the library is full"})
        else:
            route.continue_()

    page.route("**/records/kept/*", refuse_to_save)
    page.fill("#comment", "Precious")
    expect(page.locator("#kept")).to_have_text("Not saved")
    page.reload()
    at(page, "a1")
    page.unroute("**/records/kept/*")
    page.reload()
    expect(page.locator("#comment")).to_have_value("Precious")


def test_a_draft_is_kept_again_after_the_storage_has_been_full(open_page, server):
    page = open_page()
    page.goto(f"{server}analysis.html")
    page.evaluate("window.setItem = Storage.prototype.setItem; null")
    page.evaluate("Storage.prototype.setItem = () => { throw new Error('full'); }; null")
    page.fill("#pasted", "a1")
    page.click("#opener-cancel")
    from_menu(page, "#open")
    expect(page.locator("#pasted")).to_have_value("a1")
    page.evaluate("Storage.prototype.setItem = window.setItem; null")
    page.fill("#pasted", "a1 b2")
    page.click("#opener-cancel")
    from_menu(page, "#open")
    expect(page.locator("#pasted")).to_have_value("a1 b2")


def test_a_pasted_sgf_keeps_its_names_and_says_what_was_left_out(open_page, server):
    title = "x" * 199 + "😀"
    sgf = f"(;GM[11]CA[GB2312]SZ[4]GN[{title}]PB[黑方];B[a1]BL[59](;W[c2])(;AB[d4];W[b2]))"
    page = opened(open_page(), server, sgf)
    at(page, "a1 c2")
    expect(page.locator("#stopped")).to_contain_text("Left out: the clocks' times; a variation")
    expect(page.locator("#stopped")).to_be_in_viewport(ratio=1)
    expect(page.locator("#players li").first).to_have_text("黑方Black")
    assert title in record_of(page)


def test_a_review_survives_reload_back_and_a_restart(open_page, tmp_path):
    page = open_page(**LAPTOP)
    reviews = []

    def note_review(request):
        if request.url.endswith("/review"):
            reviews.append(request)

    page.on("request", note_review)

    def check():
        expect(page.locator("#review")).to_have_text("Reviewed")
        expect(page.locator("#graph .proof")).to_have_count(5)
        expect(page.locator("#tree .mistake").first).to_have_text("1a1")
        expect(page.locator("#tree .mistake").first).to_be_in_viewport()
        assert len(reviews) == 1

    with serving(tmp_path) as url:
        game = seated(page, url, HEX, "a1 d4 c2 b3")
        game.resign()
        page.click("#review")
        check()
        page.locator("#mistakes button").first.focus()
        page.evaluate("comment.dispatchEvent(new Event('input'))")
        expect(page.locator("#mistakes button").first).to_be_focused(timeout=2000)
        page.click("#next-mistake")
        expect(page.locator("#verdict")).to_contain_text("a1? Win → Loss Better was")
        page.click("#retry")
        expect(page.locator("#text")).to_have_text("At move 1, Black played a1.")
        page.go_back()
        check()
        page.reload()
        check()
    with serving(tmp_path, port_of(url)):
        page.goto(f"{url}play.html?game={game.id}")
        page.click("#review")
        check()
        assert len(call(page, "GET /api/app/library")["entries"]) == 2


def test_on_a_slow_line_comments_and_quick_clicks_land_where_they_were_made(open_page, server):
    page = open_page()
    slow_down(page)
    opened(page, server, "a1 {First.} b1 {Second.} c1")
    page.click("#first")
    page.click("#forward")
    at(page, "a1")
    places = places_of(page, HEX, "b2 c3 d4")
    page.click("#forward")
    page.locator("#comment").press("End")
    page.keyboard.type(" More.", delay=90)
    page.click("#forward")
    for place in places:
        page.mouse.click(*place)
    page.locator("#comment").press_sequentially("Typed early.", delay=130)
    at(page, "a1 b1 c1 b2 c3 d4")
    saved(page)
    moves = "1. a1 {First.} 2. b1 {Second. More.} 3. c1 4. b2 5. c3 6. d4 {Typed early.}"
    assert " ".join(record_of(page).split()).endswith(moves)


def test_a_result_is_shown_with_its_names_and_outlasts_a_new_move(open_page, server):
    page = opened(open_page(), server, RESIGNED)
    result = "Ann (Black) resigned. White wins."
    expect(page.locator("#status")).to_have_text(result)
    expect(page.locator("#players li")).to_have_text(["AnnBlack", "BobWhite"])
    click_cell(page, HEX, "b3")
    expect(page.locator("#status")).to_have_text("Black to move.")
    saved(page)
    page.reload()
    at(page, "a1 c2 a2 b3")
    expect(page.locator("#tree .result")).to_have_text(result)
    page.click("#promote")
    expect(question(page)).to_contain_text(result)
    answer(page, "No, go back")
    page.click("#first")
    page.click("#last")
    expect(page.locator("#status")).to_have_text(result)


def test_a_resignation_in_the_middle_of_a_turn_outlasts_a_new_stone(open_page, server):
    game = seated(open_page(), server, "strands:size=4", "d3 g2")
    game.resign()
    page = game.page
    page.click("#review")
    expect(page.locator("#status")).to_have_text("White resigned. Black wins.")
    click_cell(page, "strands:size=4", "g3")
    at(page, "d3 g2 g3")
    saved(page)
    page.reload()
    at(page, "d3 g2 g3")
    page.click("#first")
    page.click("#last")
    at(page, "d3 g2")
    expect(page.locator("#status")).to_have_text("White resigned. Black wins.")


def test_the_open_dialog_asks_for_a_game_only_if_the_file_names_none(open_page, server):
    page = open_page()
    page.goto(f"{server}analysis.html")
    # Choosing a file, unlike a click, does not wait for its field to show.
    expect(page.locator("#file")).to_be_visible()
    page.set_input_files("#file", {"name": "a", "mimeType": "text/plain", "buffer": b"(;GM[1])"})
    expect(page.locator("#opener-problem")).not_to_be_empty()
    paste(page, "1. a1 2. b2")
    problem = page.locator("#opener-problem")
    expect(problem).to_have_text("This does not say which game it is. Pick the game.")
    expect(page.locator("#pasted")).to_have_value("1. a1 2. b2")
    page.select_option("#game", label="Hex")
    page.select_option("[name='option:size']", "3")
    page.click("#opener-form .primary")
    at(page, "a1 b2")
    expect(page.locator("#setting")).to_contain_text("Size 3")
    from_menu(page, "#open")
    for field in ("#game", "#pasted", "#file"):
        expect(page.locator(field)).to_have_value("")
    for picked in ("Mirador", "Hex"):
        page.select_option("#game", label=picked)
        page.select_option("[name='option:size']", "13")
        paste(page, RESIGNED)
        at(page, "a1 c2 a2")
        expect(page.locator("#setting")).to_contain_text("Size 4")
        assert ("contradicts 13" in page.inner_text("#stopped")) == (picked == "Hex")
        page.click("#first")
        at(page, "")
        from_menu(page, "#open")


def test_a_late_blank_board_does_not_replace_a_pasted_game(open_page, server):
    page = open_page()
    held = []

    def hold_the_first(route):
        if held:
            route.continue_()
        else:
            held.append(route)

    page.route("**/app/position", hold_the_first)
    with page.expect_request("**/app/position"):
        page.goto(server + "analysis.html")
    paste(page, '[Game "hex:size=2"] a1 b1 a2')
    expect(page.locator("#engine-about")).to_contain_text("Step back")
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    page.wait_for_timeout(200)
    page.click("#back")
    at(page, "a1 b1")


def test_on_a_slow_line_nothing_meant_for_one_board_is_played_on_the_next(open_page, server):
    page = open_page()
    slow_down(page)
    page.goto(f"{server}analysis.html?example=mirador")
    page.wait_for_selector("body[data-steps]")
    page.click("#actions [value='+declare']")
    from_menu(page, "#set-up")
    expect(page.locator("#editor")).to_be_visible()
    assert page.locator("#actions button:enabled").count() == 0
    click_cell(page, "mirador", "m12")
    expect(page.locator(STONES)).to_have_count(1)
    page.click("#editor-cancel")
    page.click("#actions [value='+declare']")
    from_menu(page, "#open")
    page.select_option("#game", "hex")
    page.click("#opener-form .primary")
    expect(page.locator("#title")).to_have_text("Hex")
    click_cell(page, "hex", "a1")
    at(page, "a1")


def test_during_set_up_the_old_game_is_out_of_reach(open_page, server):
    page = opened(open_page(), server, "a1 b1")
    old = page.url
    from_menu(page, "#set-up")
    expect(page.locator("#status")).to_have_text("Set up a position")
    page.click("#open-menu")
    for control in ("#try", "#prune", "#comment", "#back", "#review", "#open"):
        expect(page.locator(control)).to_be_hidden()
    page.click("#close-menu")
    page.keyboard.press("ArrowLeft")
    click_cell(page, HEX, "c3")
    expect(page.locator(STONES)).to_have_count(3)
    page.click("#editor-clear")
    expect(page.locator(STONES)).to_have_count(0)
    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(STONES)).to_have_count(3)
    page.reload()
    expect(page.locator("#editor")).to_be_visible()
    expect(page.locator(STONES)).to_have_count(3)
    page.click("#editor-done")
    saved(page)
    expect(page.locator("#tree button")).to_have_count(0)
    expect(page.locator(STONES)).to_have_count(3)
    page.goto(old)
    at(page, "a1 b1")


def test_a_position_is_set_up_by_hand_and_its_refutation_played_out(open_page, server):
    page = open_page()
    page.goto(server + "analysis.html")
    page.click("#opener-cancel")
    from_menu(page, "#set-up")
    expect(page.locator("#editor")).to_be_visible()
    for count, cell in enumerate(("e4", "t5"), 1):
        click_cell(page, "mirador", cell)
        expect(page.locator(STONES)).to_have_count(count)
    page.click("#editor-done")
    page.click("#actions [value=declare]")
    answer(page, "Declare now")
    expect(page.locator("#engine-about")).to_contain_text("Unsound")
    page.click("#lines .run")
    expect(page.locator("#status")).to_have_text("Blue wins by refuting the declaration.")
    expect(page.locator("#note")).to_contain_text(" cut ")
    assert min(page.locator(f"#board .{role}").count() for role in ("cutter", "broken")) > 0


def test_a_laptop_shows_many_moves_of_an_annotated_game(open_page, server):
    page = open_page(**LAPTOP)
    page.goto(f"{server}analysis.html?example=mirador")
    page.click("#last")
    for move in range(-8, 0):
        expect(page.locator("#tree button").nth(move)).to_be_in_viewport(ratio=0.9)


def test_an_empty_board_shows_the_swap_map_and_the_book_gives_way_to_a_search(open_page, server):
    page = open_page(**LAPTOP)
    page.goto(server + "analysis.html")
    page.click("#opener-cancel")
    expect(page.locator("#board .marks .first")).to_have_count(26 * 26)
    expect(page.locator("#map-key")).to_be_visible()
    offer = lb.analyze(lb.Game("mirador")).best
    expect(page.locator("#lines strong").first).to_have_text(offer)

    click_cell(page, "mirador", "e5")
    at(page, "e5")
    expect(page.locator("#lines strong").first).to_have_text("swap")
    expect(page.locator("#lines .interval").first).to_contain_text("–")
    expect(page.locator("#map-key")).to_be_hidden()

    from_menu(page, "#book-on")
    expect(page.locator("#engine-about")).to_contain_text("·")
    expect(page.locator("#lines .interval")).to_have_count(0)
    from_menu(page, "#book-on")
    click_cell(page, "mirador", "z1")
    click_cell(page, "mirador", "a26")
    at(page, "e5 z1 a26")
    expect(page.locator("#book-choice")).to_have_attribute("hidden", "")


def test_a_proven_loss_does_not_look_like_a_proven_win(open_page, server):
    page = opened(open_page(), server, "b3")
    expect(page.locator("#lines .score").first).to_have_text("Loss")
    expect(page.locator("#board .marks")).to_have_text("✗")
    page.click("#back")
    expect(page.locator("#lines .score").first).to_have_text("Win")
    expect(page.locator("#board .marks")).to_have_text("✓")


def test_the_board_walks_the_winning_strategy_of_andantino(open_page, server):
    page = open_page()
    page.goto(f"{server}analysis.html")
    page.select_option("#game", "andantino")
    page.click("#opener-form .primary")
    # White plays the best line, and Black the last that is shown.
    for color, result, line in [("White", "Win", 0), ("Black", "Loss", -1)] * 6:
        expect(page.locator("#engine-about")).to_have_text(f"For {color} · proven")
        expect(page.locator("#lines .score").first).to_have_text(result)
        page.locator("#lines .line").nth(line).click()
        page.mouse.move(0, 0)


def test_the_notice_of_a_compile_goes_with_its_game(open_page, server):
    page = open_page()
    endless = {"progress": {"words": "the engine", "seconds": 1, "share": 0.1}}
    page.route("**/compiling/mirador", lambda route: route.fulfill(json=endless))
    # The book would answer with nothing compiled. Only a search has to wait.
    page.route("**/api/app/book", lambda route: route.fulfill(json={"moves": []}))
    page.goto(f"{server}analysis.html")
    expect(page.locator("#compiling")).to_be_visible()
    page.select_option("#game", "andantino")
    page.click("#opener-form .primary")
    expect(page.locator("#engine-about")).to_have_text("For White · proven")
    expect(page.locator("#compiling")).to_be_hidden(timeout=5000)
