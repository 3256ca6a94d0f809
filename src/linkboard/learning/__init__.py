"""The network that judges positions: what it is told, how it runs, and how it is trained.

One kind of network serves every game. A game's `describe` hook turns a position into a graph whose
nodes carry features. The network reads the graph, and gives the mover's chance of winning and a
prior for each step.

What a network is told:

    features.py      named blocks of features, and the rows of weights that they take
    graph.py         the graph, and the hooks with which a game fills it
    board_graph.py   the graph and the features that most games on a board share
    board_tables.py  the tables about a board that `board_graph` reads
    side_fills.py    more features, for games about joining sides

A game's own features are in its folder: `catalog/torus/features.py` is a short example. Those of a
designer's game, Hex included, are in `compiler/designed_features.py`.

How it runs:

    network.py       the compiled network
    shortlist.py     in a game with hundreds of steps, choosing the few that a second network reads
    predictor.py     a network with one thread's work space, which is what a search is given
    weights.py       the file of weights, and laying its rows out for a game
    format_1.py      the blocks of the files that did not yet name them

`training/` is `linkboard train`. `docs/training.md` has the steps for adding a feature.
"""
