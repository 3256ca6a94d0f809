"""Games, who sits at them, analyses, and the server's own settings."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("spec", sa.Text, nullable=False),
        sa.Column("start", sa.JSON, nullable=False),
        sa.Column("steps", sa.JSON, nullable=False),
        sa.Column("opponent", sa.Text, nullable=False),
        sa.Column("names", sa.JSON, nullable=False),
        sa.Column("tokens", sa.JSON, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("rewound", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("created", sa.Float, nullable=False),
        sa.Column("updated", sa.Float, nullable=False),
        sa.Column("engine", sa.JSON),
        sa.Column("invitation", sa.JSON),
        sa.Column("clock", sa.JSON),
        sa.Column("offer", sa.JSON),
        sa.Column("ending", sa.JSON),
        sa.Column("mover", sa.Integer),
        sa.Column("rematch", sa.Text),
    )
    op.create_index("games_in_play", "games", ["opponent", "mover", "spec"])
    op.create_table(
        "seats",
        sa.Column("visitor", sa.Text, primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("player", sa.Integer, primary_key=True),
    )
    op.create_index("seats_by_game", "seats", ["game"])
    op.create_table(
        "analyses",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("visitor", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("spec", sa.Text, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("updated", sa.Float, nullable=False),
    )
    op.create_index("analyses_by_visitor", "analyses", ["visitor"])
    op.create_table(
        "settings",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
