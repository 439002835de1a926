"""What sort of answer an author's text is, and so what students are asked for."""

import re
from contextlib import suppress

from ardoise_graders.formulas import limits
from ardoise_graders.formulas.notation import FormulaNotation, Shape
from ardoise_graders.formulas.reading.spelling import respell_formula
from ardoise_graders.formulas.reading.structures import EMPTY
from ardoise_graders.formulas.tree import Node, rational, walk
from ardoise_graders.question import Unreadable
from ardoise_graders.typed.brackets import groups, outline, unwrap

_INTERVAL = re.compile(
    r"[∞∪∩∖ℝ∈]|\b(?:oo|inf|infini(?:ty)?)\b|\A\]|\[\Z|\A\[[^][(]*\)\Z|\A\([^][)]*\]\Z"
    r"|[][)] ?[Uu] ?[][(]"
)


def notation_for(
    text: str, plain: FormulaNotation, shape: Shape | None, *, prefers_vector: bool = False
) -> FormulaNotation:
    """`plain` has the language and the variables. Raises `Unreadable`."""
    shape = shape or _shape(text, plain, prefers_vector)
    notation = plain.but(shape=shape)
    if shape in (Shape.VECTOR, Shape.MATRIX):
        node = notation.read(text)
        size = (
            (len(node.args), len(node.args[0].args)) if node.op == "matrix" else (len(node.args),)
        )
        return notation.but(shape=Shape(node.op), size=size)
    if shape is Shape.INTERVAL:
        node = plain.but(shape=Shape.INEQUALITY).read(text)
        bounds = {
            name for one in walk(node) if one.op in ("interval", "set") for name in one.variables
        }
        if not plain.variables or plain.variables[0] in bounds:
            unknown = next(
                name for name in ("x", "t", "x_0", "x_00") if name not in plain.variables
            )
            return notation.but(unknown=unknown)
    return notation


def _shape(typed: str, plain: FormulaNotation, prefers_vector: bool) -> Shape:
    text = respell_formula(typed[: limits.LENGTH])
    if re.search("[<>≤≥≠]", text):
        return Shape.INEQUALITY
    if _INTERVAL.search(text) or (re.match(r"R\b", text) and "R" not in plain.variables):
        return Shape.INTERVAL
    bare = re.sub(r"\A[A-Z] ?= ?(?=[{∅])", "", text)
    if EMPTY.fullmatch(bare) or (bare[:1] == "{" and bare[-1] == "}" and "=" not in bare):
        return Shape.SET
    if "=" in text:
        node = plain.but(shape=Shape.EQUATION).read(typed)
        return Shape.SET if _lists_solutions(node) else Shape.EQUATION
    if "±" in text:
        return Shape.SET
    if _has_rows(text, plain):
        return Shape.VECTOR
    # `[0,5]` and `(0,5)` are never a decimal in brackets.
    if not (_is_bracketed(text) and "," in outline(unwrap(text))):
        try:
            plain.read(typed)
            return Shape.EXPRESSION
        except Unreadable:
            if not re.search(r"[;\n]|(?<![0-9]),|,(?![0-9])", text):
                raise
    is_closed = text[0] == "[" and "\n" not in text
    if not prefers_vector and (is_closed or (text[0] == "(" and plain.language == "en")):
        with suppress(Unreadable):
            node = plain.but(shape=Shape.INEQUALITY).read(typed)
            if not node.variables and not _is_backwards(node):
                return Shape.INTERVAL
    return Shape.VECTOR


def _is_bracketed(text: str) -> bool:
    return text.startswith(("[", "(")) and groups(text) == [(0, len(text))]


def _has_rows(text: str, plain: FormulaNotation) -> bool:
    """`[[1,0],[0,1]]` is no interval from 1.0 to 0.1. Nor is `[1,0;0,1]`, but in French."""
    if not _is_bracketed(text):
        return False
    inner = text[1:-1]
    if re.fullmatch(r"\s*#+(?:\s*[,;]\s*#+)+\s*", outline(inner)):
        rows = [inner[start:end] for start, end in groups(inner)]
        return all(row[0] == "[" or re.search("[,;]", outline(row[1:-1])) for row in rows)
    lines = outline(inner).split(";")
    return plain.language == "en" and len(lines) > 1 and all("," in line for line in lines)


def _is_backwards(interval: Node) -> bool:
    """Nobody writes the empty set as `[2, -1]`."""
    low, high = map(rational, interval.args) if interval.op == "interval" else (None, None)
    return low is not None and high is not None and low >= high


def _lists_solutions(node: Node) -> bool:
    """`x = 1 or x = 2`."""
    return node.op == "or" and all(
        one.op == "relation"
        and one.args[0].op == "variable"
        and one.args[0] == node.args[0].args[0]
        and not one.args[1].variables
        for one in node.args
    )
