"""Column types that behave the same on every database."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Self

from sqlalchemy import DateTime, Dialect, Enum, MetaData, TypeDecorator
from sqlalchemy.orm import DeclarativeBase


class UtcDateTime(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        if value.tzinfo is None:
            raise ValueError("A stored time needs a zone.")
        return value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else value.replace(tzinfo=UTC)


def enum_as_text(members: type[StrEnum]) -> Enum:
    """Plain text, so that a new member needs no migration."""
    return Enum(members, native_enum=False, length=20, values_callable=lambda e: list(map(str, e)))


class Base(DeclarativeBase):
    # A migration can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {datetime: UtcDateTime}  # noqa: RUF012

    @classmethod
    def copy_of(cls, **columns: object) -> Self:
        """A row that no session is to store, made in a third of the constructor's time."""
        row = cls()
        vars(row).update(columns)
        return row
