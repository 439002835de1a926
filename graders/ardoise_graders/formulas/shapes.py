"""What sort of answer an author's text is, and so what students are asked for."""

import re
from contextlib import suppress

from ardoise_graders.formulas import limits
from ardoise_graders.formulas.notation import FormulaNotation, Shape
from ardoise_graders.formulas.reading.spelling import respell_formula
from ardoise_graders.formulas.reading.structures import EMPTY
from ardoise_graders.formulas.tree import Node, walk
from ardoise_graders.question import Unreadable

_INTERVAL = re.compile(
    r"[∞∪∩∖ℝ∈]|\b(?:oo|inf|infini(?:ty)?)\b|\A\]|\[\Z|\A\[[^][(]*\)\Z|\A\([^][)]*\]\Z"
    r"|[][)] ?[Uu] ?[][(]"
)


def notation_for(text: str, plain: FormulaNotation, shape: Shape | None) -> FormulaNotation:
    """`plain` has the language and the variables. Raises `Unreadable`."""
    shape = shape or _shape(text, plain)
    notation = plain.model_copy(update={"shape": shape})
    if shape in (Shape.VECTOR, Shape.MATRIX):
        node = notation.read(text)
        size = (
            (len(node.args), len(node.args[0].args)) if node.op == "matrix" else (len(node.args),)
        )
        return notation.model_copy(update={"shape": Shape(node.op), "size": size})
    if shape is Shape.INTERVAL:
        node = plain.model_copy(update={"shape": Shape.INEQUALITY}).read(text)
        bounds = {
            name for one in walk(node) if one.op in ("interval", "set") for name in one.variables
        }
        if not plain.variables or plain.variables[0] in bounds:
            unknown = next(
                name for name in ("x", "t", "x_0", "x_00") if name not in plain.variables
            )
            return notation.model_copy(update={"unknown": unknown})
    return notation


def _shape(typed: str, plain: FormulaNotation) -> Shape:
    text = respell_formula(typed[: limits.LENGTH])
    if re.search("[<>≤≥≠]", text):
        return Shape.INEQUALITY
    if _INTERVAL.search(text) or (re.match(r"R\b", text) and "R" not in plain.variables):
        return Shape.INTERVAL
    bare = re.sub(r"\A[A-Z] ?= ?(?=[{∅])", "", text)
    if EMPTY.fullmatch(bare) or (bare[:1] == "{" and bare[-1] == "}" and "=" not in bare):
        return Shape.SET
    if "=" in text:
        node = plain.model_copy(update={"shape": Shape.EQUATION}).read(typed)
        return Shape.SET if _lists_solutions(node) else Shape.EQUATION
    if "±" in text:
        return Shape.SET
    # `[0,5]` is never a decimal in brackets.
    if not re.fullmatch(r"\[[^][]*,[^][]*\]", text):
        try:
            plain.read(typed)
            return Shape.EXPRESSION
        except Unreadable:
            if not re.search(r"[;\n]|(?<![0-9]),|,(?![0-9])", text):
                raise
    is_closed = text[0] == "[" and "\n" not in text
    if is_closed or (text[0] == "(" and plain.language == "en"):
        with suppress(Unreadable):
            if not plain.model_copy(update={"shape": Shape.INEQUALITY}).read(typed).variables:
                return Shape.INTERVAL
    return Shape.VECTOR


def _lists_solutions(node: Node) -> bool:
    """`x = 1 or x = 2`."""
    return node.op == "or" and all(
        one.op == "relation"
        and one.args[0].op == "variable"
        and one.args[0] == node.args[0].args[0]
        and not one.args[1].variables
        for one in node.args
    )
