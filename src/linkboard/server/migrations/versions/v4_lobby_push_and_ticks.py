"""What the start page lists, where to push and what was pushed, and each library's ticks."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("games", sa.Column("listing", sa.Text))
    is_listed = sa.text("listing = 'listed' AND mover IS NOT NULL")
    op.create_index("games_listed", "games", ["created"], sqlite_where=is_listed)
    op.add_column("seats", sa.Column("alerts", sa.JSON))
    op.create_table(
        "subscriptions",
        sa.Column("endpoint", sa.Text, primary_key=True),
        sa.Column("visitor", sa.Text, nullable=False),
        sa.Column("keys", sa.JSON, nullable=False),
        sa.Column("made", sa.Float, nullable=False),
    )
    op.create_index("subscriptions_by_visitor", "subscriptions", ["visitor"])
    op.execute(
        "CREATE TRIGGER listings_refund AFTER DELETE ON games"
        " BEGIN DELETE FROM charges WHERE kind = 'listings' AND id = old.id; END"
    )
    op.execute(
        "CREATE TRIGGER subscriptions_refund AFTER DELETE ON subscriptions"
        " BEGIN DELETE FROM charges WHERE kind = 'subscriptions' AND id = old.endpoint; END"
    )
    op.create_table(
        "ticks",
        sa.Column("visitor", sa.Text, primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
    )
