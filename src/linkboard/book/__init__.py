"""Opening books: what long searches have found about a game's first steps.

    graph.py    `Book`: the positions that were searched, and the steps between them
    advice.py   what a book says of a position: each step's score by minimax, and its interval
    file.py     the stored form, and the books that ship

`lab/book_growth.py` grows a book, and `engine/book_play.py` plays from one.
"""
