"""Python, as the common tree."""

from functools import reduce

from tree_sitter import Node

from ardoise_graders.similar.syntax.expressions import binary, condition, literal_number, negation
from ardoise_graders.similar.syntax.nodes import field, parts, text_of
from ardoise_graders.similar.syntax.tree import Tree, number, variables

_GROUPS = ("module", "block", "ERROR", "else_clause", "expression_statement")
_TUPLES = ("tuple", "pattern_list", "expression_list", "tuple_pattern", "list_pattern")
_IGNORED = ("pass_statement", "future_import_statement", "string", "ellipsis")
_EMPTY = {"list": "list", "dict": "dictionary", "tuple": "tuple"}
_SHORT_TEXT = 2
"""A longer string is a message, which is easy to change."""


class PythonReader:
    def __init__(self) -> None:
        self._imported: dict[str, str] = {}

    def block(self, node: Node | None, at: Node) -> Tree:
        return Tree("block", node or at, *self._statements(node))

    def _statements(self, node: Node | None) -> list[Tree]:
        if node is None or node.type in _IGNORED:
            return []
        match node.type:
            case kind if kind in _GROUPS:
                return [each for part in parts(node) for each in self._statements(part)]
            case "import_statement" | "import_from_statement":
                for each in node.children_by_field_name("name"):
                    name = text_of(field(each, "name") or each)
                    self._imported[text_of(field(each, "alias")) or name] = name.split(".")[-1]
                return []
            case "decorated_definition":
                return self._statements(field(node, "definition"))
            case "function_definition" | "class_definition":
                return [self._definition(node)]
            case "assignment":
                return self._assignment(node)
            case "if_statement":
                return self._if([node, *node.children_by_field_name("alternative")])
            case "while_statement" | "for_statement":
                return self._loop(node) + self._statements(field(node, "alternative"))
            case "return_statement" | "break_statement" | "continue_statement":
                values = [self._value(part, node) for part in parts(node) if part.type != "none"]
                return [Tree(node.type.removesuffix("_statement"), node, *values)]
        return [self._value(node, node)]

    def _definition(self, node: Node) -> Tree:
        name = self._value(field(node, "name"), node)
        given = field(node, "parameters") or field(node, "superclasses")
        parameters = Tree("parameters", given or name)
        for each in parts(given):
            named = [self._value(part, each) for part in parts(each) if part.type != "type"]
            parameters.children.append(Tree("parameter", each, *named or [self._value(each, each)]))
        kind = "def" if node.type == "function_definition" else "class"
        return Tree(kind, node, name, parameters, self.block(field(node, "body"), node))

    def _assignment(self, node: Node) -> list[Tree]:
        if (right := field(node, "right")) is None:
            return []
        target = self._value(field(node, "left"), node)
        if right.type == "assignment" and (others := self._assignment(right)):
            return [Tree("=", node, target, others[-1].children[1].copy()), *others]
        value = self._value(right, node)
        if (
            target.kind == value.kind == "tuple"
            and len(target.children) == len(value.children)
            and not set(variables(target.walk())) & set(variables(value.walk()))
        ):
            return [Tree("=", node, *p) for p in zip(target.children, value.children, strict=True)]
        return [Tree("=", node, target, value)]

    def _if(self, clauses: list[Node]) -> list[Tree]:
        if not clauses or clauses[0].type == "else_clause":
            return self._statements(clauses[0]) if clauses else []
        node = clauses[0]
        then = self.block(field(node, "consequence"), node)
        if "__name__" in text_of(test := field(node, "condition")):
            return then.children
        otherwise = Tree("block", node, *self._if(clauses[1:]))
        return [Tree("if", node, condition(self._value(test, node)), then, otherwise)]

    def _loop(self, node: Node) -> list[Tree]:
        body = self.block(field(node, "body"), node)
        if node.type == "while_statement":
            return [
                Tree("loop", node, condition(self._value(field(node, "condition"), node)), body)
            ]
        target, values = (self._value(field(node, side), node) for side in ("left", "right"))
        return [Tree("each", node, target, values, body)]

    def _value(self, node: Node | None, at: Node) -> Tree:
        if node is None:
            return Tree("nothing", at)
        kind = node.type
        match kind:
            case "identifier":
                if (name := text_of(node)) in self._imported:
                    return Tree("imported", node, text=self._imported[name])
                return Tree("variable", node, text=name)
            case "integer" | "float":
                return literal_number(text_of(node), node)
            case "true" | "false":
                return number(kind == "true", node)
            case "string":
                return self._string(node)
            case "block":
                return self.block(node, node)
            case "attribute":
                owner = self._value(field(node, "object"), node)
                name = text_of(field(node, "attribute"))
                if owner.kind == "imported":
                    return Tree("imported", node, text=name)
                return Tree("attribute", node, owner, Tree("member", node, text=name))
            case "keyword_argument":
                name = text_of(field(node, "name"))
                value = self._value(field(node, "value"), node)
                return Tree(kind, node, Tree("member", node, text=name), value)
        return self._operation(node, [self._value(part, node) for part in parts(node)])

    def _operation(self, node: Node, values: list[Tree]) -> Tree:
        sign = text_of(field(node, "operator"))
        match node.type, values:
            case "parenthesized_expression", [value]:
                return value
            case "binary_operator" | "boolean_operator", [left, right]:
                return binary(sign, node, left, right)
            case "augmented_assignment", [left, right]:
                return Tree("=", node, left, binary(sign[:-1], node, left.copy(), right))
            case "comparison_operator", [_, _, *_]:
                signs = node.children_by_field_name("operators")
                links = zip(signs, values, values[1:], strict=False)
                tests = [binary(s.type, node, left.copy(), right) for s, left, right in links]
                return reduce(lambda left, right: binary("and", node, left, right), tests)
            case "not_operator", [value]:
                return negation(value)
            case "unary_operator", [value] if sign == "-":
                return Tree("negative", node, value)
            case "conditional_expression", [then, test, otherwise]:
                return Tree("choice", node, condition(test), then, otherwise)
            case "if_clause", [test]:
                return Tree("if_clause", node, condition(test))
            case "call", [function, given]:
                return _call(
                    node, function, given.children if given.kind == "argument_list" else [given]
                )
            case "subscript", _:
                return Tree("index", node, *values)
            case "generator_expression", _:
                return Tree("list_comprehension", node, *values)
            case "slice", _:
                return Tree(
                    "slice" + "".join(":" if c.type == ":" else "x" for c in node.children),
                    node,
                    *values,
                )
        return Tree("tuple" if node.type in _TUPLES else node.type + sign, node, *values)

    def _string(self, node: Node) -> Tree:
        inserted = [field(p, "expression") for p in parts(node) if p.type == "interpolation"]
        if inserted:
            return Tree("format", node, *(self._value(each, node) for each in inserted))
        text = "".join(text_of(part) for part in parts(node) if part.type == "string_content")
        return Tree("text", node, text=text if len(text) <= _SHORT_TEXT else "message")


def _call(node: Node, function: Tree, arguments: list[Tree]) -> Tree:
    name = function.text if function.kind == "variable" else ""
    if name in _EMPTY and not arguments:
        return Tree(_EMPTY[name], node)
    if name == "bool" and len(arguments) == 1:
        return condition(arguments[0])
    if name in ("int", "float") and [each.kind for each in arguments] == ["number"]:
        return arguments[0]
    if name == "range" and 0 < len(arguments) <= 3:
        start = [number(0, node)] if len(arguments) == 1 else []
        return Tree("range", node, *[*start, *arguments, number(1, node)][:3])
    if function.kind == "attribute" and function.children[1].text == "format":
        return Tree("format", node, *arguments)
    return Tree("call", node, function, *arguments)
