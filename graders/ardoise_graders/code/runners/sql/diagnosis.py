"""Common mistakes in SQL. One is named only if it explains every database that fails."""

from collections.abc import Sequence
from operator import or_
from typing import Any

from ardoise_graders.base.messages import N_, say
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.patterns import Pattern
from ardoise_graders.values.codec import decode_trusted
from ardoise_graders.values.comparison import Comparison
from ardoise_graders.values.sql_results import counted, digest, matches, same_rows

MESSAGES = {
    "changes_tables": N_("This statement changes the tables. A `SELECT` is asked for."),
    "changes_nothing": N_("A `SELECT` changes no table, and a change is asked for."),
    "columns_missing": N_("A column is missing. Compare the two results' columns."),
    "columns_extra": N_("There are too many columns. Select only those asked for."),
    "columns_swapped": N_("The columns are the right ones, in another order."),
    "order": N_("The rows are the right ones, in another order. Check `ORDER BY`."),
    "ties": N_("The result goes wrong on ties. Check what is asked for equal values."),
    "limit": N_("There are too many rows. Keep only those asked for, with `LIMIT`."),
    "duplicates": N_(
        "The result goes wrong on duplicates. Check whether repeated values must count once, "
        "with `DISTINCT`, or each time."
    ),
    "bound": N_(
        "The result goes wrong exactly at a bound. Check whether the bound itself is included."
    ),
    "lost_by_join": N_(
        "Rows that have no match in the other table are lost. A `LEFT JOIN` keeps them, unless "
        "`WHERE` then tests that table."
    ),
    "nulls": N_(
        "The result goes wrong on `NULL`. A comparison with `NULL` is never true, even in "
        "`NOT IN`: use `IS NULL`. `COUNT(*)` counts every row, and `COUNT(column)` skips `NULL`."
    ),
}
_EVIDENCE = 4
"""How many databases with rows and no NULL must pass, before NULL is blamed."""


def recognise(rule: Comparison, shown: Sequence[CheckedCase]) -> Pattern | None:
    failed = [each for each in shown if not each.passed]
    if not all(each.returned for each in failed):
        return None
    pairs = [(each.value, each.case.expected.value) for each in failed]
    name = _by_shape(pairs) or _by_mutant(shown, pairs) or _by_rows(shown, pairs)
    name = name or _by_nulls(shown)
    return Pattern(name, say(MESSAGES[name])) if name else None


def _by_shape(pairs: Sequence[tuple[Any, Any]]) -> str | None:
    got, expected = pairs[0]
    if "tables" in got or "tables" in expected:
        if "tables" not in got:
            return "changes_nothing"
        return None if "tables" in expected else "changes_tables"
    if extra := len(got["columns"]) - len(expected["columns"]):
        return "columns_extra" if extra > 0 else "columns_missing"
    if all(same_rows(got["rows"], expected["rows"]) for got, expected in pairs):
        by_first_key = (
            matches(got, expected | {"runs": expected.get("first_key_runs", expected["runs"])})
            for got, expected in pairs
        )
        return "ties" if all(by_first_key) else "order"
    if all(_columns(got) == _columns(expected) for got, expected in pairs):
        given, wanted = (_cells(side) for side in zip(*pairs, strict=True))
        return "columns_swapped" if given == wanted else None
    return None


def _columns(result: Any) -> list[Any]:
    columns = zip(*result["rows"], strict=True)
    return sorted(sorted(counted([[cell] for cell in column]).items()) for column in columns)


def _cells(results: Sequence[Any]) -> list[Any]:
    return [sorted(map(sorted, counted(each["rows"]).elements())) for each in results]


def _by_mutant(shown: Sequence[CheckedCase], pairs: Sequence[tuple[Any, Any]]) -> str | None:
    """The cause of a mutant of the reference that gives the same on every database."""
    for label in pairs[0][1].get("near", ()):
        if all(
            each.case.expected.value.get("near", {}).get(label)
            == (None if each.passed else digest(each.value))
            for each in shown
        ):
            return str(label.split()[0])
    return None


def _by_rows(shown: Sequence[CheckedCase], pairs: Sequence[tuple[Any, Any]]) -> str | None:
    if "tables" in pairs[0][0]:
        return None
    rows = [(counted(got["rows"]), counted(expected["rows"])) for got, expected in pairs]
    if all(got.keys() == expected.keys() for got, expected in rows):
        return "duplicates"
    # `ORDER BY … LIMIT 1` in place of `= MAX(…)` also gives a row when every value is NULL.
    is_tie = [got < expected for got, expected in rows]
    if any(is_tie) and all(got.total() == 1 for got, _ in rows):
        failed = [each for each in shown if not each.passed]
        is_null = [
            not want and bool(_columns_with_null(c))
            for (_, want), c in zip(rows, failed, strict=True)
        ]
        if all(map(or_, is_tie, is_null)):
            return "ties" if is_tie[0] else "nulls"
    return None


def _columns_with_null(checked: CheckedCase) -> set[tuple[str, int]]:
    (database,) = decode_trusted(checked.case.input)
    return {
        (name, position)
        for name, table in database.items()
        for row in table["rows"]
        for position, cell in enumerate(row)
        if cell is None
    }


def _by_nulls(shown: Sequence[CheckedCase]) -> str | None:
    failing = passing = 0
    for each in shown:
        has_null = bool(_columns_with_null(each))
        if not (each.passed or has_null):
            return None
        failing += not each.passed
        passing += each.passed and not has_null and bool(each.value.get("rows", True))
    return "nulls" if failing and passing >= _EVIDENCE and _needs_null(shown, failing) else None


def _needs_null(shown: Sequence[CheckedCase], failing: int) -> bool:
    """A NULL may be there by chance, unless it is always in one column, or in what differs."""
    columns = [_columns_with_null(each) for each in shown if not each.passed]
    if failing >= _EVIDENCE and set.intersection(*columns):
        return True
    for each in shown:
        if not each.passed:
            got, expected = (
                counted(v.get("rows", ())) for v in (each.value, each.case.expected.value)
            )
            differing = (got - expected) + (expected - got)
            if not differing or not all(repr(None) in row for row in differing):
                return False
    return True
