"""Learning a game by self-play, which is `linkboard train`.

    run.py       the loop of a run: play a round of games, fit to them, and now and then a match
    selfplay.py  the games, and the targets that each of their positions gives
    gumbel.py    the short search that chooses the steps of those games
    replay.py    the recent games, and batches of their positions as graphs
    model.py     the network in PyTorch, its losses and its optimisers
    sparse.py    compiled operations on graphs, for `model`
    gate.py      the match that decides whether new weights are kept
    folder.py    the files of a run
    plot.py      the plot of its strength

Only `run`, `model` and `sparse` need PyTorch. Workers run `selfplay` and `gate`, and do without it.
"""
