"""Experiments on games and players.

Each of these is behind one command:

    match.py        `match`: a round robin or a gauntlet between players
    study/          `study`: whether a game is fair, with a report
    tuner.py        `tune`: a search for a fair board
    claims/         `claims`: checks of what the games' published texts assert
    conformance.py  `check`: tests of a game's rules on random games
    public.py       `lb.match`, `lb.study` and `lb.review`, for Python programs

They play their games with these:

    entrants.py     turns a player's name into a bot
    arena.py        plays one game: a `Fixture` goes in, and a `Played` comes out
    game_runs.py    plays numbered fixtures on workers, and resumes from a journal
    exports.py      writes the games and the summary into the run's folder

And they count the results with these:

    standings.py    what a match counts for each player
    tally.py        what a set of self-play games shows
    statistics.py   intervals, Elo and the sequential test
"""
