"""Rows for every table, and every table's rows, so that tests cover tables yet to come."""

from contextlib import closing
from datetime import UTC, datetime

from sqlalchemy import Enum, insert, select

from ardoise.storage.models import Base
from ardoise.storage.revisions import stored_tables

MOMENT = datetime(2027, 3, 1, 8, 30, 15, 123456, tzinfo=UTC)
_SCHEMA = {
    "sqlite": "SELECT sql FROM sqlite_master WHERE type = 'table' ORDER BY name",
    "postgresql": """
        SELECT table_name, column_name, data_type FROM information_schema.columns
        WHERE table_schema = current_schema() ORDER BY table_name, ordinal_position
    """,
}
_tables_by_schema = {}


def dump(database):
    with database.reading() as session:
        return {
            table.name: session.execute(select(table).order_by(*table.primary_key)).all()
            for table in _tables(session)
        }


def _tables(session):
    """Reflected once for each schema: that takes far longer than reading the rows."""
    connection = session.connection()
    schema = tuple(connection.exec_driver_sql(_SCHEMA[connection.dialect.name]))
    if schema not in _tables_by_schema:
        _tables_by_schema[schema] = stored_tables(session)
    return _tables_by_schema[schema]


def marker(label, table_name):
    return f"{label} in {table_name} é"


def fill_every_table(database, label, *, signed_by):
    """One new row in each, all about one new account, whose id it returns. Text bears a marker."""
    made = {}
    with database.writing() as session:
        for table in Base.metadata.sorted_tables:
            values = {
                column.name: _value(column, label, made, signed_by)
                for column in table.columns
                if column is not table.autoincrement_column
            }
            row = session.execute(insert(table).values(values).returning(table)).one()
            made[table] = row._mapping
    return made[Base.metadata.tables["accounts"]]["id"]


def _value(column, label, made, signed_by):
    for key in column.foreign_keys:
        is_signature = key.column.table.name == "accounts" and column.name != "account_id"
        return signed_by if is_signature else made[key.column.table][key.column]
    if isinstance(column.type, Enum):
        return next(iter(column.type.enum_class))
    if column.name == "login":
        return label
    text = f'"{marker(label, column.table.name)}"'  # Quoted, for the columns that hold JSON.
    samples = {str: text, bytes: b"\0\xff" + text.encode(), int: 7, float: 0.1, bool: True}
    kind = getattr(column.type, "impl_instance", column.type).python_type
    return MOMENT if kind is datetime else samples[kind]


def contents(location):
    with closing(location.connect()) as database:
        return dump(database)
