import json

import linkboard as lb
from linkboard.book.graph import Book, Entry, Move, without_pie
from tests.support import here


def book_of(spec, positions):
    """A book from `{steps: {step: guess}}`, with player 0's scores. The players take turns."""
    book = Book(without_pie(lb.Game(spec)), "a test", nodes=1)
    for text, guesses in positions.items():
        steps = tuple(text.split())
        player = len(steps) % 2
        moves = [Move(step, guess) for step, guess in guesses.items()]
        score = (min if player else max)(guesses.values())
        book.add(Entry(steps, player, score, proven=False, moves=moves))
    return book


def told(*arguments):
    """What `linkboard book` prints as JSON."""
    result = here("book", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def values_in(page):
    return {move["step"]: move["value"] for move in page["moves"]}
