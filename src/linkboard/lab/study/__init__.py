"""A study of a game's balance. `run.py` takes one through these stages.

First the games are planned and played:

    design.py     which games the study plays
    runner.py     plays them
    proofs.py     proves what a short search can, and `blind_spots.py` finds what none can judge
    evidence.py   the results, as plain classes

Then the results are put into words:

    naming.py     what was studied, and the command that repeats the study
    verdict.py    whether the game is fair
    strength.py   how far that verdict can be trusted

Last, the files are made:

    report.py     the report, from the template `report.html`
    charts.py     its charts
    move_map.py   its map of the first moves
    forum.py      a picture and Markdown for a forum
"""
