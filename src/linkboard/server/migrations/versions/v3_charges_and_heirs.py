"""Who has stored what, which library has moved into which, and the games with no moves."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    # What is stored already is charged to nobody, so a server that was full has room again.
    op.create_table(
        "charges",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("visitor", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("amount", sa.Integer, nullable=False),
        sa.Column("made", sa.Float, nullable=False),
    )
    op.create_index("charges_by_visitor", "charges", ["kind", "visitor", "made", "amount"])
    op.create_index("charges_by_address", "charges", ["kind", "address", "made", "amount"])
    op.create_index("charges_by_site", "charges", ["kind", "site", "amount"])
    for table in ("games", "analyses"):
        op.execute(
            f"CREATE TRIGGER {table}_refund AFTER DELETE ON {table}"
            f" BEGIN DELETE FROM charges WHERE kind = '{table}' AND id = old.id; END"
        )
    op.create_table(
        "heirs",
        sa.Column("visitor", sa.Text, primary_key=True),
        sa.Column("heir", sa.Text, nullable=False),
    )
    op.create_index("heirs_by_heir", "heirs", ["heir"])
    op.create_index("games_unplayed", "games", ["updated"], sqlite_where=sa.text("steps = '[]'"))
