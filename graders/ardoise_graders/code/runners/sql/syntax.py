"""What sqlglot reads in an author's statement: its mutants and its tie-breaks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from ardoise_graders.sandbox.errors import AuthorsError

MAX_CHARACTERS = 10_000
_BOUNDS = {exp.GT: exp.GTE, exp.GTE: exp.GT, exp.LT: exp.LTE, exp.LTE: exp.LT}
_SWAPS = {exp.EQ: exp.NEQ, exp.NEQ: exp.EQ, exp.And: exp.Or, exp.Or: exp.And}
_SWAPS_OF_VALUES = {exp.Add: exp.Sub, exp.Sub: exp.Add, exp.Min: exp.Max, exp.Max: exp.Min}


@dataclass(frozen=True)
class Change:
    source: str
    cause: str
    """A name in `diagnosis.MESSAGES`, or empty."""
    line: int
    before: str
    after: str


class Syntax:
    def __init__(self, source: str) -> None:
        if len(source) > MAX_CHARACTERS:
            raise AuthorsError(f"A reference in SQL has at most {MAX_CHARACTERS} characters.")
        try:
            tree = next(filter(None, sqlglot.parse(source, read="sqlite")), None)
        except (SqlglotError, RecursionError) as error:
            cause = str(error).partition("\n")[0]
            raise AuthorsError(
                f"This SQL cannot be analysed. Write it otherwise. {cause}"
            ) from None
        if not isinstance(tree, exp.Query | exp.Insert | exp.Update | exp.Delete):
            raise AuthorsError("This SQL cannot be analysed. Use SELECT, INSERT, UPDATE or DELETE.")
        # sqlglot would write these as what other databases mean by them. SQLite reads NUMERIC.
        for cast in list(tree.find_all(exp.Cast)):
            if cast.is_type("decimal", "boolean", "date", "datetime", "timestamp", "time"):
                cast.set("to", exp.DataType(this=exp.DType.USERDEFINED, kind="NUMERIC"))
        self.tree = tree
        order = tree.args.get("order") if isinstance(tree, exp.Query) else None
        self.sort_keys = len(order.expressions) if order else 0
        self.has_offset = bool(tree.args.get("offset"))
        self.reads_clock = bool(tree.find(exp.CurrentDate, exp.CurrentTime, exp.CurrentTimestamp))
        self.reads_clock |= any(each.name.lower() == "now" for each in tree.find_all(exp.Literal))

    def tie_broken(self, width: int, descending: bool, keys: int | None = None) -> str:
        """Sorted further by every column, wherever order counts. It keeps `keys` of its own."""
        return _sql(self._tie_broken(width, descending, keys))

    def skipped(self, width: int, descending: bool) -> str:
        """Gives the rows that its OFFSET leaves out."""
        tree = self._tie_broken(width, descending, None)
        tree.set("limit", exp.Limit(expression=tree.args["offset"].expression))
        tree.set("offset", None)
        return _sql(tree)

    def _tie_broken(self, width: int, descending: bool, keys: int | None) -> exp.Expr:
        tree = self.tree.copy()
        for query in list(tree.find_all(exp.Select, exp.SetOperation)):
            if query is tree or query.args.get("limit"):
                order = query.args.get("order")
                own = order.expressions[: keys if query is tree else None] if order else []
                count = width if query is tree else len(query.selects)
                added = [
                    exp.Ordered(
                        this=exp.Literal.number(n + 1), desc=descending, nulls_first=not descending
                    )
                    for n in range(count)
                ]
                query.set("order", exp.Order(expressions=[*own, *added]))
        return tree

    def changes(self) -> Iterator[Change]:
        return self._changes(_changed)

    def lookalikes(self) -> Iterator[Change]:
        """They name a mistake, but are no mutants: on many schemas they are right."""
        return self._changes(_as_not_in)

    def _changes(
        self, change: Callable[[exp.Expr], Iterator[tuple[str, exp.Expr]]]
    ) -> Iterator[Change]:
        for index, node in enumerate(self.tree.walk()):
            for cause, changed in change(node):
                tree = self.tree.copy()
                list(tree.walk())[index].replace(changed)
                lines = (each.meta.get("line") for each in node.dfs())
                line = next(filter(None, lines), 1)
                source = _sql(tree if index else changed)
                yield Change(source, cause, line, _sql(node), _sql(changed))


def _changed(node: exp.Expr) -> Iterator[tuple[str, exp.Expr]]:
    def but(other: type[exp.Expr] | None = None, /, **changes: object) -> exp.Expr:
        return (other or type(node))(**node.copy().args | changes)

    for cause, swaps in (("bound", _BOUNDS), ("", _SWAPS), ("", _SWAPS_OF_VALUES)):
        for before, after in swaps.items():
            if type(node) is before:
                yield cause, but(after)
    if isinstance(node, exp.Select):
        if node.args.get("limit") and not node.parent:
            yield "limit", but(limit=None, offset=None)
        for rows in _aggregated_per_row(node):
            yield "lost_by_join", node.where(exp.Exists(this=rows))
    match node:
        case exp.Between():
            for low, high in ((exp.GT, exp.LTE), (exp.GTE, exp.LT), (exp.GT, exp.LT)):
                above = low(this=node.this.copy(), expression=node.args["low"].copy())
                below = high(this=node.this.copy(), expression=node.args["high"].copy())
                yield "bound", exp.paren(exp.and_(above, below))
        case exp.And() | exp.Or():
            for kept, lost in ((node.left, node.right), (node.right, node.left)):
                is_null_test = isinstance(lost.this if isinstance(lost, exp.Not) else lost, exp.Is)
                yield "nulls" if is_null_test else "", kept.copy()
        case exp.Is(expression=exp.Null()):
            yield "nulls", exp.EQ(this=node.this.copy(), expression=exp.Null())
        case exp.Coalesce():
            yield "nulls", node.this.copy()
        case exp.Count(this=exp.Distinct(expressions=[counted])):
            yield "duplicates", but(this=counted.copy())
        case exp.Count(this=exp.Column()):
            yield "nulls", but(this=exp.Star())
        case exp.Join() if node.side:
            yield "lost_by_join", but(side=None, kind=None)
        case exp.Union():
            yield "duplicates", but(distinct=not node.args.get("distinct"))
        case exp.Select() if node.args.get("distinct") and not node.find_ancestor(exp.In):
            yield "duplicates", but(distinct=None)
        case exp.Rank() | exp.DenseRank():
            yield "ties", exp.RowNumber()
            yield "ties", exp.DenseRank() if isinstance(node, exp.Rank) else exp.Rank()
        case exp.Ordered():
            descending = not node.args.get("desc")
            yield "", but(desc=descending, nulls_first=not descending)
        case exp.Order() if len(node.expressions) > 1:
            yield "ties", but(expressions=[each.copy() for each in node.expressions[:-1]])
        case exp.Where() | exp.Having():
            yield "", but(this=exp.true())
        case exp.Literal() if node.is_int and isinstance(node.parent, exp.Predicate | exp.Limit):
            cause = "bound" if type(node.parent) in (*_BOUNDS, exp.Between) else ""
            for step in (-1, 1):
                yield cause, exp.Literal.number(int(node.name) + step)


def _as_not_in(node: exp.Expr) -> Iterator[tuple[str, exp.Expr]]:
    """`NOT IN` acts as a `NOT EXISTS` in which NULL matches everything."""
    is_link = isinstance(node, exp.EQ) and isinstance(node.right, exp.Column)
    if is_link and node.find_ancestor(exp.Exists):
        yield "nulls", exp.Coalesce(this=node.copy(), expressions=[exp.true()])


def _aggregated_per_row(select: exp.Select) -> Iterator[exp.Select]:
    """The rows behind each `(SELECT COUNT(*) … WHERE a = b)` among the columns."""
    for column in select.expressions:
        inner = column.find(exp.Select)
        where = inner.args.get("where") if inner else None
        if inner and where and inner.selects[0].find(exp.AggFunc):
            sides = ((each.left, each.right) for each in where.find_all(exp.EQ))
            if any(all(isinstance(side, exp.Column) for side in pair) for pair in sides):
                yield inner.select("1", append=False)


def _sql(node: exp.Expr) -> str:
    return node.sql(dialect="sqlite", comments=False)
