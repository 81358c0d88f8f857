"""Alembic's scripts. `lianzi.works.database` runs them whenever a store is opened."""
