"""Between pandas' objects and plain data. Only a child in the sandbox ever has pandas loaded."""

import sys
from typing import Any

from ardoise_graders.values.dates import Timedelta, Timestamp, without_pandas
from ardoise_graders.values.table import DataType, Table

_NAMED_BY_TEXT = ("Interval", "Period")


def from_pandas(value: Any) -> Any:
    """The value itself if it is not a table, a column or a missing value of pandas."""
    if not (pandas := sys.modules.get("pandas")):
        return value
    if value is pandas.NaT or value is pandas.NA:
        return None
    if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
        return _cells(value)
    if not isinstance(value, pandas.DataFrame | pandas.Series):
        return value
    is_series = isinstance(value, pandas.Series)
    columns = [value] if is_series else [column for _, column in value.items()]
    return Table(
        is_series=is_series,
        labels=[value.name] if is_series else _cells(value.columns),
        label_names=[] if is_series else list(value.columns.names),
        columns=list(map(_cells, columns)),
        types=list(map(_data_type, columns)),
        index=_cells(value.index),
        index_names=list(value.index.names),
        index_type=_data_type(value.index),
    )


def to_pandas(value: Any) -> Any:
    """The value itself if it does not stand for one of pandas'."""
    if type(value) not in (Table, Timestamp, Timedelta):
        return value
    pandas = sys.modules["pandas"]
    if type(value) is not Table:
        return getattr(pandas, type(value).__name__)(without_pandas(value))
    columns = list(map(_series, value.columns, value.types))
    if value.is_series:
        table = columns[0]
        table.name = value.labels[0]
    else:
        table = pandas.DataFrame(dict(enumerate(columns)), index=range(len(value.index)))
        table.columns = _index(value.labels, value.label_names, None)
    if not value.has_default_index or value.index_names != [None] or value.index_type != "int64":
        table.index = _index(value.index, value.index_names, value.index_type)
    return table


def _cells(column: Any) -> list[Any]:
    cells = column.tolist()
    return cells if column.dtype.kind in "biuf" else list(map(_cell, cells))


def _cell(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_cell, value))
    return str(value) if type(value).__name__ in _NAMED_BY_TEXT else value


def _data_type(column: Any) -> DataType:
    name = str(column.dtype)
    if name == "category":
        return _cells(column.dtype.categories), bool(column.dtype.ordered)
    return "object" if name.startswith("interval") else name


def _series(cells: list[Any], data_type: DataType | None) -> Any:
    pandas = sys.modules["pandas"]
    if isinstance(data_type, tuple):
        return pandas.Series(pandas.Categorical(cells, data_type[0], ordered=data_type[1]))
    return pandas.Series(cells, dtype=data_type)


def _index(labels: list[Any], names: list[Any], data_type: DataType | None) -> Any:
    pandas = sys.modules["pandas"]
    if len(names) > 1:
        return pandas.MultiIndex.from_tuples(labels, names=names)
    return pandas.Index(_series(labels, data_type), name=names[0])
