"""Disguises written after the engine's figures were chosen. Never tune on them."""

import re

from benchmarks.similar.disguises import filled
from benchmarks.similar.editing import Program, below, field, text

_NOISE_C = (
    "(void)0;",
    ";",
    "do {{ }} while (0);",
    "{{ volatile int {a} = {n}; {a}++; }}",
    "{{ int {a} = {n}; if ({a} < 0) {{ {a} = -{a}; }} }}",
    "{{ char {a}[{n}]; {a}[0] = 0; }}",
    '{{ const char *{a} = "{b}"; (void){a}; }}',
    "{{ int {a} = 0; while ({a} > {n}) {a}--; }}",
    "if (1 == 2) {{ return {n}; }}",
)
_NOISE_PYTHON = (
    "_ = None",
    "{a} = {{}}; {a}['{b}'] = {n}",
    "{a} = sum(range({n}))",
    "while False: break",
    "for {a} in []: pass",
    "assert True",
    "{a} = lambda {b}: {b} + {n}",
)


def other_dead_lines(p: Program) -> None:
    forms = _NOISE_C if p.is_c else _NOISE_PYTHON
    p.edit_statements(lambda node: [filled(p, p.random.choice(forms)), text(node)], 0.3)


def other_headers(p: Program) -> None:
    c = "#include <string.h>\n#include <limits.h>\n#define {a} {n}\nstatic int {b} = {n};\n"
    p.source = filled(p, c if p.is_c else "import sys\n{a} = {n}\n") + p.source
    p.source = re.sub(r"main\s*\(\s*\)", "main(int argc, char *argv[])", p.source)


def negated_comparisons(p: Program) -> None:
    opposite = {"<": ">=", ">": "<=", "<=": ">", ">=": "<", "==": "!=", "!=": "=="}

    def negated(node):
        if node.child_count == 3 and node.children[1].type in opposite:
            left, sign, right = map(text, node.children)
            return f"({'!' if p.is_c else 'not '}({left} {opposite[sign]} {right}))"
        return None

    p.edit("binary_expression comparison_operator", negated, 0.5)


def while_to_for(p: Program) -> None:
    if p.is_c:
        p.edit("while_statement", lambda n: f"for (; {field(n, 'condition')};) {field(n, 'body')}")


def late_initialisers(p: Program) -> None:
    def later(node):
        each = [d for d in below(node, "init_declarator") if d.children[0].type == "identifier"]
        if node.parent.type != "compound_statement" or "const" in text(node):
            return None
        declaration = text(node)
        for declarator in each:
            declaration = declaration.replace(text(declarator), field(declarator, "declarator"))
        return declaration + "".join(f" {text(declarator)};" for declarator in each)

    p.edit("declaration", later)


def pointer_arithmetic(p: Program) -> None:
    p.edit("subscript_expression", lambda n: f"(*({field(n, 'argument')} + ({field(n, 'index')})))")


def results_through_a_name(p: Program) -> None:
    def named(node):
        name, value = p.name(), text(node).removeprefix("return").rstrip(";").strip()
        if node.type != "return_statement" or not value:
            return None
        if p.is_c:
            return [f"{{ int {name} = {value};", f"return {name}; }}"]
        return [f"{name} = {value}", f"return {name}"]

    p.edit_statements(named, 0.8)


def other_steps(p: Program) -> None:
    def other(node):
        name, sign = field(node, "argument"), field(node, "operator")
        is_alone = node.parent.type in ("expression_statement", "for_statement")
        return is_alone and p.random.choice([sign + name, f"{name} = {name} {sign[0]} 1"])

    p.edit("update_expression", other)


def empty_branches(p: Program) -> None:
    def with_else(node):
        if node.child_by_field_name("alternative"):
            return None
        if p.is_c:
            return f"if {field(node, 'condition')} {{ {field(node, 'consequence')} }} else {{ }}"
        return f"{text(node)}\n{p.indent(node)}else: pass"

    p.edit("if_statement", with_else, 0.5)


HELD_OUT = (
    *(other_dead_lines, other_headers, negated_comparisons, while_to_for, late_initialisers),
    *(pointer_arithmetic, results_through_a_name, other_steps, empty_branches),
)
