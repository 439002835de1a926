"""The constants of a reference and of its schema, each with the columns it is compared with."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError

Constant = tuple[set[str], str | float]
_DAYS = re.compile(r"([+-]?\d{1,6}) days?", re.IGNORECASE)
_TABLE_OPTIONS = re.compile(r"\)(?:[\s,]*(?:WITHOUT\s+ROWID|STRICT))+\s*$", re.IGNORECASE)


def compared_constants(
    tree: exp.Expr, schema: Sequence[str], columns: set[str]
) -> Iterator[Constant]:
    """Those of the views that `tree` reads count as its own."""
    views = {
        table.name.lower(): each
        for each in _parsed(schema)
        if each.args.get("kind") == "VIEW" and (table := each.this.find(exp.Table))
    }
    trees = [tree]
    for each in trees:
        names = [table.name.lower() for table in each.find_all(exp.Table)]
        trees += [views.pop(name) for name in names if name in views]
    aliases = {alias.alias.lower() for each in trees for alias in each.find_all(exp.Alias)}
    for each in trees:
        yield from _literals(each)
        # SQLite reads "Lyon" as a text when no column has that name.
        for column in each.find_all(exp.Column):
            is_text = not column.table and column.name.lower() not in columns | aliases
            if is_text and column.this.args.get("quoted"):
                yield _compared_with(column) - {column.name.lower()}, column.name


def checked_constants(schema: Sequence[str]) -> Iterator[Constant]:
    for each in _parsed(schema):
        if each.args.get("kind") == "TABLE":
            yield from _literals(each)


def _literals(tree: exp.Expr) -> Iterator[Constant]:
    for literal in tree.find_all(exp.Literal):
        if literal.find_ancestor(exp.Limit, exp.TimeToStr):
            continue
        names = _compared_with(literal)
        if not literal.is_string:
            is_negative = isinstance(literal.parent, exp.Neg)
            value = -float(literal.name) if is_negative else float(literal.name)
            test = literal.find_ancestor(exp.Predicate)
            yield names, _solved(test.this, value) if test else value
        elif days := _DAYS.fullmatch(literal.name):
            yield from ((names, float(days[1])), (names, literal.name))
        else:
            yield names, literal.name


def _solved(side: exp.Expr, value: float) -> float:
    """What `pay` must be for `pay * 12` to be `value`."""
    side = side.unnest()
    if not isinstance(side, exp.Add | exp.Sub | exp.Mul | exp.Div):
        return value
    rest, last = side.left, side.right
    if isinstance(side, exp.Add | exp.Mul) and isinstance(rest, exp.Literal):
        rest, last = last, rest
    if not (isinstance(last, exp.Literal) and last.is_number and float(last.name)):
        return value
    by = float(last.name)
    undone = {"add": value - by, "sub": value + by, "mul": value / by, "div": value * by}
    return _solved(rest, round(undone[side.key], 9))


def _compared_with(node: exp.Expr) -> set[str]:
    test = node.find_ancestor(exp.Predicate)
    return {column.name.lower() for column in test.find_all(exp.Column)} if test else set()


def _parsed(schema: Sequence[str]) -> Iterator[exp.Expr]:
    """SQLite accepted them all. One that sqlglot cannot read only gives no constant."""
    dialect = Dialect.get_or_raise("sqlite")
    for statement in schema:
        with suppress(SqlglotError, RecursionError):
            yield from filter(None, dialect.parse(_TABLE_OPTIONS.sub(")", statement)))
