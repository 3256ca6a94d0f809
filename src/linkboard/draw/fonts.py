"""The one font of PDF, PNG and GIF files: DejaVu Sans, which Matplotlib ships.

The computer's own fonts are never used, so a picture comes out the same everywhere.
"""

from pathlib import Path

FAMILY = "DejaVu Sans"
FACES = {"plain": "DejaVuSans", "bold": "DejaVuSans-Bold", "slanted": "DejaVuSans-Oblique"}


def file_of(face: str) -> Path:
    """Where one of the values of `FACES` is kept."""
    import matplotlib

    return Path(matplotlib.get_data_path()) / "fonts" / "ttf" / f"{face}.ttf"
