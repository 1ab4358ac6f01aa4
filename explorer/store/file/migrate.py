"""Brings a store's schema up to date. Imported only when there is something to do, since alembic is slow to load."""

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from explorer.locations import shipped
from explorer.store.format import APPLICATION_ID


def upgrade(connection: Connection) -> None:
    """Needs a connection in `BEGIN IMMEDIATE`, so that the upgrade is all or nothing and happens once."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
    connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
