"""Games, who sits at them, analyses, and the server's own settings."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _required(**kinds: type[sa.types.TypeEngine[object]] | object) -> list[sa.Column[object]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]  # type: ignore[arg-type]


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("id", sa.Text, primary_key=True),
        *_required(spec=sa.Text, start=sa.JSON, steps=sa.JSON, opponent=sa.Text, names=sa.JSON),
        *_required(tokens=sa.JSON, revision=sa.Integer, rewound=sa.Integer, status=sa.Text),
        *_required(created=sa.Float, updated=sa.Float),
        *(
            sa.Column(name, sa.JSON)
            for name in ("engine", "invitation", "clock", "offer", "ending")
        ),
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
        *_required(visitor=sa.Text, title=sa.Text, spec=sa.Text, record=sa.Text),
        *_required(revision=sa.Integer, updated=sa.Float),
    )
    op.create_index("analyses_by_visitor", "analyses", ["visitor"])
    op.create_table(
        "settings", sa.Column("name", sa.Text, primary_key=True), *_required(value=sa.Text)
    )
