"""Alembic's scripts. `lianzi.works.database` runs them."""
