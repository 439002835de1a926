"""Less usual disguises, on which the engine was tuned too."""

from benchmarks.similar.disguises import filled
from benchmarks.similar.editing import Program, below, field, text


def shifted_bounds(p: Program) -> None:
    def shifted(node):
        if node.child_count == 3 and node.children[1].type in ("<", ">"):
            left, sign, right = map(text, node.children)
            return f"({left}) - ({right}) {sign} 0"
        return None

    p.edit("binary_expression comparison_operator", shifted, 0.4)


def idle_calls(p: Program) -> None:
    call = "clearerr(stdin); srand({n});" if p.is_c else "__import__('sys').audit('{a}', {n})"
    p.edit_statements(lambda node: [filled(p, call), text(node)], 0.2)


def other_types(p: Program) -> None:
    wider = {"int": "signed int", "float": "double", "char": "unsigned char"}
    p.edit("primitive_type", lambda node: wider.get(text(node)))
    p.edit("integer", lambda node: f"int({text(node)})", 0.3)


def loops_run_once(p: Program) -> None:
    def once(node):
        if p.is_c:
            return [filled(p, "{{ int {a}; for ({a} = 0; {a} < 1; {a}++)"), text(node), "}"]
        return ["try:", f" {text(node)}", "finally:", " pass"]

    p.edit_statements(once, 0.2)


def while_to_do(p: Program) -> None:
    def as_do(node):
        test, body = field(node, "condition"), field(node, "body")
        if p.is_c and not below(node, "continue_statement"):
            return f"{{ if {test} do {{ {body} }} while {test}; }}"
        return None

    p.edit("while_statement", as_do)


UNUSUAL = (shifted_bounds, idle_calls, other_types, loops_run_once, while_to_do)
