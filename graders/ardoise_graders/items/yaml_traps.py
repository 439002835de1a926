"""YAML that does not say what its author meant, and remedies for YAML that does not parse."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

_SINGLE_QUOTES = "Put the text between 'single quotes', where a backslash is just a backslash."
_QUOTE_IT = "Put text between 'single quotes', and double any apostrophe inside them ('l''axe')."
_REMEDIES = {
    "escape": _SINGLE_QUOTES,
    "'\\t'": "Indent with spaces, not tabs.",
    "mapping values": f"Check the indentation, or look for a colon inside a text. {_QUOTE_IT}",
}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMBER_SIGN = re.compile(r" (#\d+)")
_NO_BREAK_SPACE = re.compile("^[ -]*(?:\\w+:)?[\u00a0\u202f]", re.MULTILINE)
_LATEX_N = re.compile(r"\\n(abla|eq|otin|u)\b")


def syntax_fault(error: MarkedYAMLError) -> str:
    problem = str(error.problem)
    remedies = (remedy for sign, remedy in _REMEDIES.items() if sign in problem)
    remedy = next(remedies, f"Check the indentation, brackets and quotes. {_QUOTE_IT}")
    return f"This is not valid YAML: {problem}. {remedy}"


def no_break_space_line(source: str) -> int | None:
    """The first line, from 0, with one where YAML wants a space: after a key, or as indentation."""
    found = _NO_BREAK_SPACE.search(source)
    return source.count("\n", 0, found.start()) if found else None


def traps(node: Node, source: str) -> Iterator[str]:
    """What is suspect in this node itself, not in those that it holds."""
    if isinstance(node, ScalarNode) and node.style == '"':
        yield from _control_characters(node, source[node.start_mark.index : node.end_mark.index])
    elif _is_bare(node) and (number := _NUMBER_SIGN.match(source, node.end_mark.index)):
        yield f'"{number[1]}" starts a comment, so the text stops before it. {_QUOTE_IT}'
    elif isinstance(node, SequenceNode) and node.flow_style:
        yield from _commas_in_row(node.value)
    elif isinstance(node, MappingNode) and node.flow_style:
        yield from _commas_in_mapping(node.value)


def _control_characters(node: ScalarNode, written: str) -> Iterator[str]:
    for escape in _ESCAPE.finditer(written):
        if escape[1] in "0abtvfreNLP_" or _is_latex_read_as_newline(escape):
            yield (
                f"Between double quotes, {escape[0]} becomes a control character. {_SINGLE_QUOTES}"
            )
            return
    if _CONTROL.search(node.value):
        yield f"This text holds a control character. {_SINGLE_QUOTES}"


def _is_latex_read_as_newline(escape: re.Match[str]) -> bool:
    if escape[1] != "n":
        return False
    before = escape.string[: escape.start()]
    in_maths = before.replace("$$", "$").count("$") % 2 == 1
    starts_a_word = escape.string[escape.end() : escape.end() + 1].islower()
    return (in_maths and starts_a_word) or bool(_LATEX_N.match(escape.string, escape.start()))


def _commas_in_row(cells: list[Node]) -> Iterator[str]:
    """`[1,2,3]` is three numbers. `[0,8, 0,6]` and `[0,8; 0,6]` were meant as two."""
    pairs = list(pairwise(cells))
    split = [pair for pair in pairs if _is_split_number(*pair)]
    is_spaced = any(not _touch(*pair) for pair in pairs)
    if split and (is_spaced or any(";" in str(cell.value) for pair in split for cell in pair)):
        yield f"{_split_number(*split[0])} If these are integers, put a space after every comma."


def doubtful_commas(node: Node, *, is_row: bool) -> str | None:
    """Where decimals take a comma, `[0,8]` may be one number. A matrix's `[10,6]` is two."""
    cells = _cells(node)
    rows = [_cells(cell) for cell in cells]
    if rows and all(len(row) == 2 and row[0].value == "0" for row in rows):
        return doubtful_commas(cells[0], is_row=False)
    if not cells or len(cells) % 2 or (is_row and len(cells) == 2):
        return None
    pairs = list(zip(cells[::2], cells[1::2], strict=True))
    if not all(_is_split_number(*pair) for pair in pairs):
        return None
    if len(pairs) > 1 and any(right.value == "0" for _, right in pairs):
        return None
    decimals = ", ".join(f"{left.value}.{right.value}" for left, right in pairs)
    values = [cell.value for cell in cells]
    return (
        f"[{','.join(values)}] can be read in two ways. Write [{decimals}] with a decimal point, "
        f"or [{', '.join(values)}] with a space for {len(values)} numbers."
    )


def _cells(node: Node) -> list[Node]:
    return node.value if isinstance(node, SequenceNode) else []


def _commas_in_mapping(entries: list[tuple[Node, Node]]) -> Iterator[str]:
    for (_, before), (key, value) in pairwise(entries):
        if value.value != "" or not _is_bare(value) or not _is_bare(before):
            continue
        if _is_split_number(before, key):
            yield _split_number(before, key)
        else:
            yield f'Between braces, the comma before "{key.value}" ends the text. {_QUOTE_IT}'


def _split_number(left: Node, right: Node) -> str:
    whole, decimals = left.value, re.split("[ ;]", right.value)[0]
    return (
        f"Between brackets or braces, {whole},{decimals} is two numbers. "
        f"Write {whole}.{decimals}, with a decimal point."
    )


def _is_split_number(left: Node, right: Node) -> bool:
    return (
        _is_bare(left)
        and _is_bare(right)
        and _touch(left, right)
        and re.fullmatch(r"[-+−]?\d+", left.value) is not None
        and re.match(r"\d+($|[ ;eE])", right.value) is not None
    )


def _is_bare(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style


def _touch(left: Node, right: Node) -> bool:
    return bool(right.start_mark.index - left.end_mark.index == 1)
