"""What a student does to hide a copy, in C and in Python. The engine was tuned on these."""

import re

from benchmarks.similar.editing import Program, below, field, text

_MIRROR = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_BINARY = "binary_expression comparison_operator binary_operator"
_BINDERS = (
    "declaration init_declarator array_declarator pointer_declarator function_declarator "
    "parameter_declaration preproc_def function_definition parameters assignment for_statement "
    "pattern_list default_parameter typed_parameter for_in_clause"
).split()
_BOUND = ("declarator", "name", "left", None)
_DEAD_C = (
    "{{ int {a} = {n}; }}",
    "{{ int {a} = 0, {b}; for ({b} = 0; {b} < {n}; {b}++) {a} += {b} * 2; }}",
    'if (0) {{ printf("{a} %d\\n", {n}); }}',
    "{{ double {a} = {n}.5; {a} = {a} * 2; (void) {a}; }}",
)
_DEAD_PYTHON = ("{a} = {n}", "{a} = [0] * {n}", "if False: print({n}, '{a}')", "pass")
_FUNCTION = {
    "c": "\nint {a}(int {b}) {{\n  while ({b} > {n}) {b} = {b} / 2 - 1;\n  return {b} % {n};\n}}\n",
    "python": "\ndef {a}({b}):\n    while {b} > {n}:\n        {b} //= 2\n    return {b} % {n}\n",
}


def filled(p: Program, template: str) -> str:
    return template.format(a=p.name(), b=p.name() + "x", n=p.random.randrange(2, 50))


def rename(p: Program) -> None:
    names = {
        text(child): f"{p.name()}_{child.start_byte}"
        for node in below(p.root, *_BINDERS)
        for index, child in enumerate(node.children)
        if child.type == "identifier" and node.field_name_for_child(index) in _BOUND
    }
    names.pop("main", None)

    def renamed(node):
        is_member = node.parent.type in ("attribute", "keyword_argument")
        if is_member and (node.prev_sibling is None) == (node.parent.type != "attribute"):
            return None
        return names.get(text(node))

    p.edit("identifier", renamed, 1)
    p.edit("preproc_arg", lambda n: re.sub(r"\w+", lambda m: names.get(m[0], m[0]), text(n)), 1)


def comments(p: Program) -> None:
    p.edit("comment", lambda node: " ", 1)
    p.edit(
        "string", lambda n: '"""Does it."""' if n.parent.type == "expression_statement" else "", 1
    )
    form = "/* now update {a} */" if p.is_c else "# now update {a}"
    p.edit_statements(lambda node: [filled(p, form), text(node)], 0.3)


def layout(p: Program) -> None:
    if p.is_c:
        p.edit("compound_statement", lambda node: "\n" + re.sub(r"\n[ \t]+", "\n\t", text(node)))
    p.edit_statements(lambda node: ["", text(node)], 0.3)


def reorder_functions(p: Program) -> None:
    functions = [node for node in p.root.children if node.type == "function_definition"]
    bodies = p.random.sample([text(node) for node in functions], len(functions))
    p.edit("function_definition", lambda node: bodies.pop() if node in functions else None, 1)


def reorder_statements(p: Program) -> None:
    def names(node):
        return {text(each) for each in below(node, "identifier")} | {
            "()" for _ in below(node, "call", "call_expression")
        }

    simple, swapped = ("expression_statement", "declaration"), {}
    for node in below(p.root, *simple):
        other = node.next_named_sibling
        is_free = node.parent.type != "for_statement" and node.start_byte not in swapped
        if is_free and other and other.type in simple and not names(node) & names(other):
            swapped |= {node.start_byte: text(other), other.start_byte: text(node)}
    p.edit(" ".join(simple), lambda node: swapped.get(node.start_byte), 1)


def dead_lines(p: Program) -> None:
    forms = _DEAD_C if p.is_c else _DEAD_PYTHON
    p.edit_statements(lambda node: [filled(p, p.random.choice(forms)), text(node)], 0.4)


def dead_function(p: Program) -> None:
    p.source += filled(p, _FUNCTION[p.language])


def assignments(p: Program) -> None:
    def other_form(node):
        left, sign, right = (field(node, name) for name in ("left", "operator", "right"))
        if node.type == "update_expression":
            is_alone = node.parent.type in ("expression_statement", "for_statement")
            return f"{field(node, 'argument')} {sign[0]}= 1" if is_alone else None
        if len(sign) > 1:
            return f"{left} = {left} {sign[:-1]} ({right})"
        found = re.fullmatch(rf"{re.escape(left)} *([-+*]) *(\w+)", right)
        return found and f"{left} {found[1]}= {found[2]}"

    p.edit("update_expression assignment_expression augmented_assignment assignment", other_form)


def flip_comparisons(p: Program) -> None:
    def flipped(node):
        if node.child_count == 3 and node.children[1].type in _MIRROR:
            left, sign, right = map(text, node.children)
            return f"{right} {_MIRROR[sign]} {left}"
        return None

    p.edit(_BINARY, flipped)


def for_to_while(p: Program) -> None:
    def as_while(node):
        body = node.child_by_field_name("body")
        if below(node, "continue_statement"):
            return None
        if p.is_c:
            start, test, step = (field(node, n) for n in ("initializer", "condition", "update"))
            return f"{{ {start.rstrip(';')};\nwhile ({test or 1}) {{ {text(body)}\n{step}; }} }}"
        found = re.fullmatch(r"range\((?:([^,]+),)?([^,]+)\)", field(node, "right"))
        i, outer, inner = field(node, "left"), p.indent(node), p.indent(body)
        return found and (
            f"{i} = {found[1] or 0}\n{outer}while {i} < {found[2]}:\n"
            f"{inner}{text(body)}\n{inner}{i} += 1"
        )

    p.edit("for_statement", as_while)
    p.edit("for_statement", as_while)


def swap_branches(p: Program) -> None:
    def swapped(node):
        other, test = node.child_by_field_name("alternative"), field(node, "condition")
        if other is None or other.type != "else_clause":
            return None
        then, otherwise = field(node, "consequence"), other.named_children[-1]
        if p.is_c:
            return f"if (!{test}) {{ {text(otherwise)} }} else {{ {then} }}"
        outer = p.indent(node)
        inner = p.indent(node.child_by_field_name("consequence"))
        return f"if not ({test}):\n{inner}{text(otherwise)}\n{outer}else:\n{inner}{then}"

    p.edit("if_statement", swapped)


def brackets(p: Program) -> None:
    p.edit(_BINARY, lambda node: f"({text(node)})", 0.5)
    bodies = ("if_statement", "else_clause", "for_statement", "while_statement")
    p.edit("expression_statement", lambda n: n.parent.type in bodies and f"{{ {text(n)} }}")


def split_declarations(p: Program) -> None:
    def split(node):
        each = [text(d) for d in node.children_by_field_name("declarator")]
        kind = text(node).partition(field(node, "type"))
        lines = [f"{kind[0]}{kind[1]} {d};" for d in p.random.sample(each, len(each))]
        return "\n".join(lines) if node.parent.type != "for_statement" else None

    p.edit("declaration", split)


def messages(p: Program) -> None:
    p.edit(
        "string_content", lambda n: re.sub(r"(?<!%)[A-Za-z]{4,}", lambda _: p.name(), text(n)), 1
    )


def constants(p: Program) -> None:
    names: dict[str, str] = {}
    p.edit("number_literal integer", lambda n: names.setdefault(text(n), p.name().upper()), 0.6)
    form = "#define {} {}\n" if p.is_c else "{} = {}\n"
    p.source = "".join(form.format(name, value) for value, name in names.items()) + p.source


def temporaries(p: Program) -> None:
    def through_a_name(node):
        name = p.name()
        for value in below(node, "binary_expression", "binary_operator")[:1]:
            rest = text(node).replace(text(value), name, 1)
            if p.is_c:
                return [f"{{ double {name} = {text(value)};", rest, "}"]
            return None if below(node, "for_in_clause") else [f"{name} = ({text(value)})", rest]
        return None

    p.edit_statements(through_a_name, 0.6)


ALWAYS = (rename, comments, layout)
PLAIN = (reorder_functions, assignments, dead_lines, dead_function)
TUNED = (
    *(reorder_functions, reorder_statements, assignments, flip_comparisons, for_to_while),
    *(swap_branches, split_declarations, temporaries, brackets, messages, constants),
    *(dead_lines, dead_function),
)
