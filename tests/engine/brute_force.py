import functools

SMALL = [
    ("hex:size=2", 0),
    ("hex:size=3", 0),
    ("hex:size=3", 1),
    ("hex:size=4,swap=off", 7),
    ("span:size=2,swap=on", 0),
    ("span:size=3", 5),
    ("torus:size=2", 4),
    ("torus:size=2,rules=chicken", 4),
    ("torus:size=2,rules=decisive", 4),
    ("andantino:size=3", 10),
    ("strands:layout=23/323/32,swap=on,opening=free", 0),
    ("strands:layout=333/2222/41214/2222/393,cover=exact", 11),
]


def minimax(game):
    """Player 0's score under perfect play, by brute force through the public interface."""

    @functools.cache
    def score(_key):
        if game.outcome:
            return {0: 1.0, 1: 0.0, None: 0.5}[game.outcome.player]
        choose, scores = min if game.player_to_move else max, []
        for step in game.legal_moves():
            game.play(step)
            scores.append(score(game.key))
            game.undo()
        return choose(scores)

    return score(game.key)
