"""Proving who wins. docs/proofs.md describes it for users.

`solve` is the way in, and `schedule` decides how it shares its time among the methods. `run` is a
long proof in a folder, and `verification` has one checked. Only `solve` and `run` use the engine.
The engine uses the rest of the package, for its endings.

Three searches answer one `query`, whether a player can force a win: `depth_first`, `zones` and
`best_first`. Each file has a compiled search and the class that drives it, which extends
`proof_search`. They share a `table`. The `prover` chooses among them, and turns their yes-or-no
answers into a `result`, which `line` plays out.

To use several threads or machines, a `long_proof` keeps the top of the search in a `proof_tree`,
and hands out its leaves as `jobs`. `stored` plays by a proof that has been saved.
"""
