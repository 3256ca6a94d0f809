"""What teaches a player: reviews of their games, lessons and puzzles.

A review is made by these:

    review.py       scores every position, and picks the mistakes
    examiner.py     the searches, and the lines that follow from them
    threats.py      the questions that serve any game, such as what a pass would allow
    remarks.py      what a turn does. A game's own words come from its `commentary.py`
    explaining.py   the sentences on a mistake, and on a threat
    findings.py     what a review finds, as plain data
    annotation.py   writes that into a record

These help a learner with their own steps:

    hints.py        the idea behind the engine's step
    retrying.py     another try at a mistake
    lessons.py      a page of a lesson
    puzzles.py      a puzzle
"""
