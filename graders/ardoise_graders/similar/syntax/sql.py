"""SQL, as the common tree. Each clause is a statement, and all aliases are alike."""

from tree_sitter import Node

from ardoise_graders.similar.syntax.expressions import binary, literal_number, negation
from ardoise_graders.similar.syntax.nodes import field, parts, text_of
from ardoise_graders.similar.syntax.tree import Tree

_OPTIONAL = ("keyword_as", "keyword_inner", "keyword_outer", "keyword_asc")
_BLOCKS = ("program", "statement", "subquery", "from", "select_expression", "ERROR")


class SqlReader:
    def __init__(self) -> None:
        self._aliases: set[str] = set()

    def block(self, node: Node, at: Node) -> Tree:
        waiting = [node]
        for each in waiting:
            waiting += each.named_children
            alias = parts(each)[0] if each.type == "cte" else field(each, "alias")
            self._aliases.add(_name(alias))
        return Tree("block", at, self._value(node))

    def _value(self, node: Node) -> Tree:
        kind = node.type
        if kind == "identifier":
            is_alias = _name(node) in self._aliases
            return Tree("word", node, text="alias" if is_alias else _name(node))
        if kind == "literal":
            return literal_number(_name(node), node)
        if kind == "field" and (column := field(node, "name")):
            return self._value(column)
        if kind == "binary_expression" and len(operands := _operands(node)) == 2:
            sign = " ".join(text_of(field(node, "operator")).lower().split())
            return binary("==" if sign == "=" else sign, node, *map(self._value, operands))
        alias = field(node, "alias")
        kept = [p for p in parts(node) if p != alias and p.type not in _OPTIONAL]
        values = [tree for part in kept if (tree := self._value(part)).kind != "nothing"]
        match kind, values:
            case "parenthesized_expression" | "term" | "object_reference", [value]:
                return value
            case "direction", []:
                return Tree("nothing", node)
            case "unary_expression", [word, value] if word.kind == "keyword_not":
                return negation(value)
            case "between_expression", [value, word, low, _, high] if (
                word.kind == "keyword_between"
            ):
                bounds = binary("<=", node, low, value), binary("<=", node, value.copy(), high)
                return binary("and", node, *bounds)
            case "all_fields", _:
                return Tree(kind, node)
        if kind in _BLOCKS:
            clauses = [Tree("clause", v, v) for v in values if not v.kind.startswith("keyword_")]
            return Tree(kind, node, Tree("block", node, *clauses))
        return Tree(kind, node, *values)


def _operands(node: Node) -> list[Node]:
    return [side for name in ("left", "right") if (side := field(node, name))]


def _name(node: Node | None) -> str:
    return text_of(node).lower().strip("\"'`[]")
