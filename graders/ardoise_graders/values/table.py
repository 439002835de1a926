"""A DataFrame or a Series as plain data, so that the server needs no pandas."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

DataType = str | tuple[list[Any], bool]
"""pandas' name for it or, for a categorical, its categories and whether they are ordered."""


@dataclass
class Table:
    """Not frozen, so that it cannot be hashed: a set or a key that holds one is malformed."""

    is_series: bool
    labels: list[Any]
    """One for each column. A Series has one: its name."""
    label_names: list[Any]
    columns: list[list[Any]]
    types: list[DataType]
    index: list[Any]
    index_names: list[Any]
    """One for each level. With several, the index holds tuples."""
    index_type: DataType

    def __post_init__(self) -> None:
        lists = (self.labels, self.label_names, self.columns, self.types, self.index_names)
        if not (
            all(type(each) is list for each in (*lists, self.index, *self.columns))
            and type(self.is_series) is bool
            and len(self.labels) == len(self.columns) == len(self.types)
            and all(len(column) == len(self.index) for column in self.columns)
            and (len(self.columns) == 1 or not self.is_series)
            and all(map(_is_data_type, (*self.types, self.index_type)))
        ):
            raise ValueError("not a table")

    @property
    def type_name(self) -> str:
        return "Series" if self.is_series else "DataFrame"

    @property
    def rows(self) -> list[list[Any]]:
        return [[column[row] for column in self.columns] for row in range(len(self.index))]

    @property
    def has_default_index(self) -> bool:
        return all(type(label) is int and label == row for row, label in enumerate(self.index))

    def with_cells(self, change: Callable[[Any], Any]) -> "Table":
        return replace(self, columns=[list(map(change, column)) for column in self.columns])

    def with_columns(self, positions: list[int]) -> "Table":
        return replace(
            self,
            labels=[self.labels[at] for at in positions],
            columns=[self.columns[at] for at in positions],
            types=[self.types[at] for at in positions],
        )

    def positions_of(self, labels: list[Any]) -> list[int | None]:
        """Where each label is among the columns. A repeated label is found once for each."""
        spare = dict(enumerate(self.labels))
        positions = []
        for label in labels:
            position = next((at for at, own in spare.items() if own == label), None)
            positions.append(position)
            if position is not None:
                del spare[position]
        return positions


def _is_data_type(value: object) -> bool:
    match value:
        case str() | tuple((list(), bool())):
            return True
    return False
