"""Lists of moves and spreadsheets, as people type them.

There is no standard for these, so the readers accept what is unambiguous and refuse the rest. A
table is first rewritten as a list. A list then goes through three stages:

    list_words.py    splits the text into words: steps and results, with their numbers and notes
    game_lists.py    decides where one game ends and the next begins
    move_lists.py    groups one game's words into turns, plays them, and builds the record

A table goes through three stages before that:

    table_syntax.py  splits the text into a header and rows
    table_games.py   decides which rows and columns belong to which game
    move_tables.py   decides what each column means, and rewrites one game's rows as a list

`movers.py` has the labels, such as "Black" or "Player 2", that both use to say whose move it is.
"""

from linkboard.records.typed.game_lists import has_headings_or_columns, read
from linkboard.records.typed.move_lists import read_line

__all__ = ["has_headings_or_columns", "read", "read_line"]
