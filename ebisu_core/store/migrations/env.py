"""Alembic runs this. `store.schema.migrate` supplies the connection and its transaction."""

from alembic import context

from ebisu_core.store.schema import METADATA, VERSION

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=METADATA,
    version_table=VERSION.name,
    render_as_batch=True,
    transactional_ddl=True,
)
context.run_migrations()
