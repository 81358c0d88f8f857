"""The tables as the last migration leaves them."""

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={"pk": "pk_%(table_name)s", "ck": "ck_%(table_name)s_%(constraint_name)s"}
)

works = sa.Table(
    "works",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("delete_key_sha256", sa.String(64), nullable=False),
    # In UTC, which SQLite does not record.
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("title", sa.Text),
    sa.Column("author", sa.Text),
    sa.Column("rating", sa.SmallInteger),
    sa.Column("trail", sa.JSON, nullable=False),
    sa.CheckConstraint("rating BETWEEN 1 AND 5", name="rating"),
    sa.Index("ix_works_created_at", "created_at", "id"),
)
