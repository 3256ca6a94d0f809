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

These draw:

    pictures.py        a record as SVG, PNG, GIF or PDF
    paper.py           the text on a printed page
    labyrinths.py      the China Labyrinth's solutions and tiles
"""
