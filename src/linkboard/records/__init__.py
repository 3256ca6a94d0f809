"""Games as files: reading them, writing them and drawing them.

Start with these:

    record.py          `Record`: one game's tags and its tree of turns
    files.py           reads and writes files, and picks the reader that a text needs
    request.py         joins the game that a caller asks for with the game that a file states

Each format has a reader, `read(text, request)`, which yields one `Pending` record for each game:

    lbr/               our own format
    sgf/               Hex in the Smart Game Format
    json_records.py    our own JSON, and with `abstract_play.py` that site's JSON
    links.py           links to hexworld.org and trmph.com
    diagrams.py        positions drawn in text
    typed/             lists of moves and spreadsheets, as people type them

The readers share:

    titles.py          the free text above a game
    swapped_pieces.py  the form of the pie rule that some other programs use
    patterns.py        a part of their regular expressions

These are built on the readers:

    subjects.py        turns a command's argument, a spec or a record, into a position
    openings.py        a file of openings for a match
    random_turns.py    the mark on a match's random opening turns

These draw:

    pictures.py        a record as SVG, PNG, GIF, PDF or HTML
    scenes.py          a position's scene, with its overlays and numbered stones
    captions.py        the words round a record's board
    paper.py           the text and the figures on a printed page
    web/               a record as a web page to step through
    labyrinths.py      the China Labyrinth's solutions and tiles
"""
