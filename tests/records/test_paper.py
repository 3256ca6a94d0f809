"""What a PDF of a board or of a record shows."""

import re

import pytest
from pypdf import PdfReader
from pypdf.generic import ContentStream

import linkboard as lb
from linkboard.game.game import ruleset_of
from linkboard.records.files import parse_records
from linkboard.records.record import record_of
from tests.support import ROOT, every_game, here, on, played, random_game

EXAMPLE = ROOT / "src/linkboard/catalog/mirador/example.lbr"
A4_POINTS = [595, 842]
LETTER_POINTS = [612, 792]


def printed(subject, tmp_path, **options):
    lb.write_picture(subject, tmp_path / "page.pdf", **options)
    return PdfReader(tmp_path / "page.pdf")


def words_of(reader):
    return " ".join(" ".join(page.extract_text() for page in reader.pages).split())


def labels_of(reader):
    """The first page's pieces of text, each by itself."""
    operations = ContentStream(reader.pages[0].get_contents(), reader).operations
    return {str(values[0]) for values, kind in operations if kind == b"Tj"}


@every_game
def test_an_empty_board_is_one_vector_page_in_greys_with_its_rules_and_designer(name, tmp_path):
    game = lb.Game(name)
    reader = printed(game, tmp_path)
    ruleset = ruleset_of(game)
    (page,) = reader.pages
    operations = ContentStream(page.get_contents(), reader).operations
    paints = {tuple(values) for values, kind in operations if kind in (b"rg", b"RG")}
    # A grey has equal parts of red, green and blue.
    assert {len(set(paint)) for paint in paints} == {1}
    assert len(page.images) == 0
    assert [round(side) for side in page.mediabox[2:]] == A4_POINTS
    words = words_of(reader)
    assert ruleset.info.designer in words
    assert ruleset.wording.brief_rules in words
    assert ("Pie rule:" in words) == ("swap=on" in game.spec)
    assert "[U+" not in words


@pytest.mark.parametrize("spec", [on("andantino:size=10"), on("span"), on("strands"), on("torus")])
def test_every_cell_is_named_on_the_page(spec, tmp_path):
    game = lb.Game(spec)
    assert set(game.board.cells) <= labels_of(printed(game, tmp_path))


def test_a_record_has_its_players_notes_variations_and_result(tmp_path):
    assert here("show", EXAMPLE, "-o", tmp_path / "x.pdf", "--paper", "Letter").returncode == 0
    reader = PdfReader(tmp_path / "x.pdf")
    assert [round(side) for side in reader.pages[0].mediabox[2:]] == LETTER_POINTS
    words = words_of(reader)
    assert "A link that can still be cut" in words
    for turn in lb.read_record(EXAMPLE).main_line():
        assert f"{turn.steps[0]}{turn.mark} {turn.comment}" in words
    for part in (
        "fritzd (Green) – pim (Blue)",
        "(15. m15 16. e16+declare Sound.)",
        "by resignation",
    ):
        assert part in words
    here("show", EXAMPLE, "-o", tmp_path / "x.pdf", "--turn", 2)
    words = words_of(PdfReader(tmp_path / "x.pdf"))
    assert "starts Blue's own" in words
    assert "v22" not in words
    assert "Green to move" in words


def test_spans_diagram_numbers_even_the_hidden_balls(tmp_path):
    assert set(map(str, range(1, 31))) <= labels_of(printed(random_game("span", 1), tmp_path))


def test_notes_stay_text_and_run_on_over_pages(tmp_path):
    (record,) = parse_records("hex:size=3\n1. a1 2. b2")
    first, second = record.main_line()
    first.comment = '<img src="x.png"/> &amp; Žofie 碁 \x1b'
    record.tags["Player1"] = first.comment
    second.comment = "\n".join(f"line{number} " + "word " * 40 for number in range(100))
    with pytest.warns(UserWarning, match="could not print 1 character"):
        reader = printed(record, tmp_path)
    words = words_of(reader)
    assert words.count('<img src="x.png"/> &amp; Žofie [U+7881] \\u001b') == 2
    assert len(re.findall(r"line\d+", words)) == 100
    assert len(reader.pages) > 2
    second.comment = "x " * 200_000
    with pytest.raises(lb.LinkboardError, match="at most 200,000 characters"):
        printed(record, tmp_path)


def test_a_pdf_says_what_it_could_not_print(tmp_path):
    for name, count in (("Žofie", 0), ("囲碁 碁 م", 1)):
        (tmp_path / "game.lbr").write_text(f'[Game "hex:size=3"][Player1 "{name}"] a1', "utf-8")
        done = here("show", tmp_path / "game.lbr", "-o", tmp_path / "x.pdf")
        for said in (done.stderr, words_of(PdfReader(tmp_path / "x.pdf"))):
            assert said.count("could not print") == count
            assert said.count("3 characters") == count


def lines_as_drawn(reader):
    """The first page's lines from left to right, which `extract_text` would turn round again."""
    page = reader.pages[0]
    letters = {}
    lines = [""]
    for values, kind in ContentStream(page.get_contents(), reader).operations:
        # In a PDF, Tf chooses a font, Tj shows text, and T* and ET end a line.
        if kind == b"Tf":
            font = page["/Resources"]["/Font"][values[0]]
            if "/ToUnicode" in font:
                pairs = re.findall(r"<(\w\w)> <(\w{4})>", font["/ToUnicode"].get_data().decode())
                letters = {int(code, 16): chr(int(letter, 16)) for code, letter in pairs}
        elif kind == b"Tj":
            lines[-1] += "".join(letters[code] for code in values[0].original_bytes)
        elif kind in (b"T*", b"ET"):
            lines.append("")
    return lines


def test_right_to_left_text_starts_at_the_right_of_its_first_line(tmp_path):
    name = "שחקן ראשון"
    start = "ראשית"
    word = "מילה"
    comment = f"{start} (b2) " + f"{word} " * 60 + "\u200fסוף!"
    text = f'[Game "hex:size=3"][Player1 "{name}"][Player2 "{word}"] a1 {{{comment}}} b2'
    lines = lines_as_drawn(printed(next(parse_records(text)), tmp_path))
    assert f"{name[::-1]} (Black) – {word[::-1]} (White)" in lines
    first, *_, last = (line for line in lines if f"{word[::-1]} {word[::-1]}" in line)
    assert first.endswith(f"{word[::-1]} (b2) {start[::-1]}")
    assert last.startswith("!ףוס ")


def test_another_paper_is_refused(tmp_path):
    with pytest.raises(lb.LinkboardError, match="'legal' is not a size of paper"):
        printed(played("hex"), tmp_path, paper="legal")
    assert list(tmp_path.iterdir()) == []


def test_a_marked_move_has_a_diagram_between_its_comment_and_its_variations(tmp_path):
    moves = "a1 b2? {Too soon.} (c3! b1) a3 c1! a2"
    words = words_of(printed(next(parse_records(f'[Game "hex:size=3"] {moves}')), tmp_path))
    assert re.findall(r"After \S+ \S+", words) == ["After 2. b2?", "After 4. c1!"]
    diagram = re.search(r"Too soon\.(.*)After 2\. b2\? \(2\. c3!", words)[1].split()
    # Besides the coordinates, only the latest stone has a number.
    assert sorted(diagram) == ["1", "2", "2", "3", "a", "b", "c"]


@pytest.mark.slow
def test_diagrams_stay_with_their_captions_and_stop_at_the_limit(tmp_path):
    record = record_of(random_game("hex:size=9", 1, 62))
    for number, turn in enumerate(record.main_line()):
        turn.mark = "!"
        # Comments of many lengths bring the diagrams to many places on the page.
        turn.comment = "line\n" * (number % 13)
    reader = printed(record, tmp_path)
    assert "Only the first 60 of the 62 marked moves have a diagram." in words_of(reader)
    captions = [page.extract_text().count("After") for page in reader.pages]
    # Each picture is clipped to its frame once, which a PDF writes as W* n.
    pictures = [page.get_contents().get_data().count(b"W* n") for page in reader.pages]
    assert sum(captions) == 60
    assert captions[1:] == pictures[1:]
