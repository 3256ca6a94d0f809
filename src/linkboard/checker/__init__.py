"""The checker of proofs. It trusts the rules and their `facts`, and imports no search or network.

`stored` checks the part of a strategy that a file holds, and `left_out` the rest.
"""
