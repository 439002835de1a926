"""C, as the common tree."""

import re

from tree_sitter import Node, Parser

from ardoise_graders.similar.syntax.expressions import binary, condition, literal_number, negation
from ardoise_graders.similar.syntax.nodes import field, parts, text_of
from ardoise_graders.similar.syntax.tree import Tree, number

_NAMES = ("identifier", "field_identifier", "type_identifier", "statement_identifier")
_GROUPS = ("compound_statement", "translation_unit", "ERROR", "else_clause", "comma_expression")
_KNOWN = {"true": 1, "false": 0, "null": 0, "EXIT_SUCCESS": 0, "EXIT_FAILURE": 1}
_BASIC_TYPES = ("primitive_type", "sized_type_specifier")
_WIDENED = {"double": "float"} | dict.fromkeys(("long", "short", "signed", "unsigned"), "int")
_CONVERSION = re.compile(r"%[-+ #0-9.*]*[hlLz]*[a-zA-Z\[]")
_DEFINITION = b"int _ = %s\n;"


class CReader:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._aliases: dict[str, Tree] = {}

    def block(self, node: Node | None, at: Node) -> Tree:
        return Tree("block", node or at, *self._statements(node))

    def _statements(self, node: Node | None) -> list[Tree]:
        if node is None:
            return []
        match node.type:
            case kind if kind in _GROUPS or kind in ("expression_statement", "preproc_else"):
                return [each for part in parts(node) for each in self._statements(part)]
            case "preproc_include" | "preproc_call":
                return []
            case "preproc_def":
                return self._constant(node)
            case "preproc_if" | "preproc_ifdef":
                test, *rest = parts(node)
                other = field(node, "alternative")
                body = [each for p in rest if p != other for each in self._statements(p)]
                return self._statements(other) if text_of(test) == "0" else body
            case "declaration":
                return self._declaration(node)
            case "type_definition" if _is_alias(node):
                alias = text_of(field(node, "declarator"))
                self._aliases[alias] = self._value(field(node, "type"), node)
                return []
            case "enum_specifier":
                return self._enumeration(node)
            case "function_definition":
                return [self._function(node)]
            case "if_statement":
                branches = (field(node, name) for name in ("consequence", "alternative"))
                return [
                    Tree("if", node, self._test(node), *(self.block(b, node) for b in branches))
                ]
            case "while_statement" | "for_statement" | "do_statement":
                return self._loop(node)
            case "case_statement":
                value = field(node, "value")
                body = [each for p in parts(node) if p != value for each in self._statements(p)]
                return [Tree("case", node, self._value(value, node), Tree("block", node, *body))]
            case "return_statement" | "break_statement" | "continue_statement":
                values = (self._value(part, node) for part in parts(node))
                return [Tree(node.type.removesuffix("_statement"), node, *values)]
        return [self._value(node, node)]

    def _test(self, node: Node) -> Tree:
        test = field(node, "condition")
        return condition(self._value(test, node)) if test else number(1, node)

    def _loop(self, node: Node) -> list[Tree]:
        body, test = self.block(field(node, "body"), node), self._test(node)
        if node.type == "do_statement":
            return body.children if test.is_number(0) else [Tree("do", node, test, body)]
        body.children += self._statements(field(node, "update"))
        return [*self._statements(field(node, "initializer")), Tree("loop", node, test, body)]

    def _constant(self, node: Node) -> list[Tree]:
        """The grammar leaves a macro's value as text."""
        if (value := field(node, "value")) is None:
            return []
        root = self._parser.parse(_DEFINITION % (value.text or b"")).root_node
        declarator = None if root.has_error else field(root.children[0], "declarator")
        if declarator is None:
            return []
        tree = self._value(field(declarator, "value"), declarator).copy(node)
        return [Tree("=", node, self._value(field(node, "name"), node), tree)]

    def _enumeration(self, node: Node) -> list[Tree]:
        found, value = [], number(-1, node)
        for each in parts(field(node, "body")):
            given = field(each, "value")
            value = self._value(given, each) if given else Tree("+", each, value, number(1, each))
            found.append(Tree("=", each, self._value(field(each, "name"), each), value.copy()))
        return found

    def _declaration(self, node: Node) -> list[Tree]:
        found = []
        for declarator in node.children_by_field_name("declarator"):
            name, kind = self._declared(declarator, self._value(field(node, "type"), node))
            if all(each.kind != "function_declarator" for each in kind.walk()):
                found.append(Tree("declare", node, name, kind))
            if value := field(declarator, "value"):
                found.append(Tree("=", declarator, name.copy(), self._value(value, node)))
        return found

    def _declared(self, node: Node, kind: Tree) -> tuple[Tree, Tree]:
        """The name, and its whole type."""
        while inner := field(node, "declarator"):
            if node.type != "init_declarator":
                kind = Tree(node.type, node, kind, self._value(field(node, "size"), node))
            node = inner
        return self._value(node, node), kind

    def _function(self, node: Node) -> Tree:
        declarator = node
        while declarator.type != "function_declarator" and (d := field(declarator, "declarator")):
            declarator = d
        parameters = Tree("parameters", declarator)
        for each in parts(field(declarator, "parameters")):
            if named := field(each, "declarator"):
                declared = self._declared(named, self._value(field(each, "type"), each))
                parameters.children.append(Tree("parameter", each, *declared))
        name = self._value(field(declarator, "declarator"), node)
        body = self.block(field(node, "body"), node)
        if name.text == "main":
            parameters.children = []
            if body.children and body.children[-1].kind == "return":
                body.children[-1:] = body.children[-1].children
        return Tree("def", node, name, parameters, body)

    def _value(self, node: Node | None, at: Node) -> Tree:
        if node is None:
            return Tree("nothing", at)
        kind = node.type
        if kind in _NAMES:
            name = text_of(node)
            if name in self._aliases:
                return self._aliases[name].copy(node)
            if name in _KNOWN:
                return number(_KNOWN[name], node)
            return Tree("member" if kind == "field_identifier" else "variable", node, text=name)
        match kind:
            case "number_literal":
                return literal_number(text_of(node), node)
            case "true" | "false" | "null":
                return number(_KNOWN[kind], node)
            case "string_literal" | "concatenated_string":
                return Tree("text", node, text="".join(_CONVERSION.findall(text_of(node))))
            case "char_literal":
                character = text_of(node)[1:-1]
                if len(character) == 1:
                    return number(ord(character), node)
                return number(0, node) if character == "\\0" else Tree("text", node, text=character)
            case "compound_statement":
                return self.block(node, node)
            case _ if kind in _BASIC_TYPES:
                name = "".join(text_of(node).split()[-1:])
                return Tree("word", node, text=_WIDENED.get(name, name))
        values = [self._value(part, node) for part in parts(node)]
        sign = text_of(field(node, "operator"))
        match kind, values:
            case "parenthesized_expression", [value]:
                return value
            case "binary_expression", [left, right]:
                return binary(sign, node, left, right)
            case "assignment_expression", [left, right]:
                value = right if sign == "=" else binary(sign[:-1], node, left.copy(), right)
                return Tree("=", node, left, value)
            case "update_expression", [value] if sign:
                return Tree("=", node, value, binary(sign[0], node, value.copy(), number(1, node)))
            case "unary_expression", [value] if sign in "!-":
                return negation(value) if sign == "!" else Tree("negative", node, value)
            case "conditional_expression", [test, then, otherwise]:
                return Tree("choice", node, condition(test), then, otherwise)
            case "call_expression", [function, arguments]:
                return _call(node, function, arguments.children)
            case "sizeof_expression", [Tree(children=[Tree(kind="word", text=name)])]:
                return number(1 if name == "char" else 4, node)
            case "subscript_expression", _:
                return Tree("index", node, *values)
            case "pointer_expression", [value] if sign == "*" and value.kind == "+":
                return Tree("index", node, *value.children)
        return Tree(kind + sign, node, *values)


def _is_alias(definition: Node) -> bool:
    kinds = [each.type for each in parts(definition)]
    return kinds in ([each, "type_identifier"] for each in _BASIC_TYPES)


def _call(node: Node, function: Tree, arguments: list[Tree]) -> Tree:
    """One form for the ways to read and to print."""
    match function.text, arguments:
        case "fprintf" | "fscanf", [Tree(text="stdout" | "stdin"), *rest]:
            function.text, arguments = function.text[1:], rest
        case "puts" | "putchar", [Tree(kind="text" | "number") as message]:
            function.text, arguments = "printf", [Tree("text", message)]
    return Tree("call", node, function, *arguments)
