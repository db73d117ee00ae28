"""Alembic's entry point. It runs inside the transaction that `migrate.prepare` holds."""

from alembic import context

attributes = context.config.attributes
context.configure(
    connection=attributes["connection"], version_table=attributes["version_table"], render_as_batch=True
)
context.run_migrations()
