"""When each flag falls, each position in play, a table's news, and an analysis's review."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("games", sa.Column("news", sa.JSON))
    op.add_column("games", sa.Column("deadline", sa.Float))
    # Filling this in takes the compiled rules, so the store does it when it first needs to.
    op.add_column("games", sa.Column("position", sa.Text))
    op.execute(
        "UPDATE games SET deadline = json_extract(clock, '$.since')"
        " + json_extract(clock, '$.left[' || mover || ']') WHERE mover IS NOT NULL"
    )
    op.execute("UPDATE games SET position = '' WHERE opponent != 'friend' OR mover IS NULL")
    op.drop_index("games_in_play", "games")
    op.create_index("games_by_deadline", "games", ["deadline"])
    op.create_index("games_by_position", "games", ["position"])
    op.add_column("analyses", sa.Column("review", sa.JSON))
    op.add_column("analyses", sa.Column("source", sa.Text))
