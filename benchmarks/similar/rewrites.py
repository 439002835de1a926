"""Less usual disguises, on which the engine was tuned too."""

import re

from benchmarks.similar.disguises import filled
from benchmarks.similar.editing import Program, below, field, text

_BINARY = "binary_expression binary_operator"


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


def main_in_a_helper(p: Program) -> None:
    name = p.name()
    if p.is_c:
        p.source, found = re.subn(r"\bmain\b(?=\s*\(\s*(void)?\s*\))", name, p.source)
        p.source += f"\nint main(void) {{ return {name}(); }}\n" * bool(found)
    elif found := re.match(r"def (\w+)", p.source):
        p.source += f"\ndef {name}(*given):\n    return {found[1]}(*given)\n"


def swapped_operands(p: Program) -> None:
    def swapped(node):
        sign = field(node, "operator")
        return sign in "+*" and f"(({field(node, 'right')}) {sign} ({field(node, 'left')}))"

    p.edit(_BINARY, swapped)


def tests_as_exits(p: Program) -> None:
    def with_an_exit(node):
        test, body = field(node, "condition"), node.child_by_field_name("body")
        if p.is_c:
            return f"for (;;) {{ if (!{test}) break; {text(body)} }}"
        inner = p.indent(body)
        return f"while True:\n{inner}if not ({test}): break\n{inner}{text(body)}"

    p.edit("while_statement", with_an_exit)


def named_tests(p: Program) -> None:
    def through_a_name(node):
        name, test = p.name(), field(node, "condition")
        rest = text(node).replace(test, f"({name})", 1)
        if p.is_c:
            return f"{{ int {name} = {test} ? 1 : 0; {rest} }}"
        return f"{name} = bool({test})\n{p.indent(node)}{rest}"

    p.edit("if_statement", through_a_name, 0.5)


def guards_always_true(p: Program) -> None:
    form = "if (sizeof(int) > 1) {{ {} }}" if p.is_c else "if len('ab') > 1: {}"
    p.edit_statements(lambda node: [form.format(text(node))], 0.2)


def counted_steps(p: Program) -> None:
    """A counter that is kept up throughout, and read by a test that never holds."""
    name = p.name()
    if p.is_c:
        p.edit_statements(lambda node: [f"{name}++;", text(node)], 0.25)
        p.edit("return_statement", lambda n: f'{{ if ({name} < 0) puts("?"); {text(n)} }}', 0.5)
        p.source = f"static int {name};\n{p.source}"
    else:
        p.edit_statements(lambda node: [f"{name}.append(1)", text(node)], 0.25)
        p.source = f"{name} = []\n{p.source}"


def aliases(p: Program) -> None:
    name = p.name()
    if p.is_c:
        p.edit("declaration", lambda node: re.sub(r"^int\b", name, text(node)), 1)
        p.source = f"#include <stdlib.h>\ntypedef int {name};\n{p.source}"
    else:
        p.edit("identifier", lambda node: text(node) == "len" and name, 1)
        p.source = f"import os\n{name} = len\n{p.source}"


def unused_declarations(p: Program) -> None:
    def longer(node):
        is_plain = node.parent.type == "compound_statement" and not below(node, "ERROR")
        return is_plain and text(node)[:-1] + filled(p, ", {a} = {n};")

    p.edit("declaration", longer, 0.6)


def formatter(p: Program) -> None:
    """The same spacing in every copy, as a tool would leave it."""
    p.edit("argument_list", lambda n: f"({', '.join(map(text, n.named_children))})", 1)
    p.edit(
        f"{_BINARY} assignment_expression",
        lambda node: " ".join(text(child) for child in node.children),
        1,
    )


UNUSUAL = (
    *(shifted_bounds, idle_calls, other_types, loops_run_once, while_to_do),
    *(main_in_a_helper, swapped_operands, tests_as_exits, named_tests, guards_always_true),
    *(counted_steps, aliases, unused_declarations, formatter),
)
