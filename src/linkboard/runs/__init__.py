"""What every long run needs, whether it plays games, trains a network or searches for a proof.

options.py   `RunOptions`: how many workers a run has, and which folder
journal.py   the run's folder, from which it resumes after a crash
workers.py   a pool of processes that gives its results in order
cluster.py   a Dask cluster in place of those processes
"""
