"""Create the table of works."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "works",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("delete_key_sha256", sa.String(64), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("title", sa.Text),
        sa.Column("author", sa.Text),
        sa.Column("rating", sa.SmallInteger),
        sa.Column("trail", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_works"),
        sa.CheckConstraint("rating BETWEEN 1 AND 5", name="ck_works_rating"),
    )
    op.create_index("ix_works_created_at", "works", ["created_at", "id"])
