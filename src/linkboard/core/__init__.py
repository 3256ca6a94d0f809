"""Plain Python that names no game: errors, specs, boards and the data of a picture."""
