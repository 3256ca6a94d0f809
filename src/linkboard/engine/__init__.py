"""The playing engine.

`engine` chooses a step. It searches with `alphabeta` or with `tree_search`, which drives two
searches of one `tree`: `puct` with a network, and `mcts` with playouts. It leaves the pie rule to
`bidding`, and turns to the solver in `endings`. `analysis` and `players` are the ways in, and
`levels` sets how strongly the players play.
"""
