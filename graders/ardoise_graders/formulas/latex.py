"""A tree as LaTeX, in which a student can see how the answer was read."""

import re
from dataclasses import dataclass
from fractions import Fraction

from ardoise_graders.base.translations import Language
from ardoise_graders.formulas.names import GREEK_NAMES, INTEGRATION_CONSTANT, written
from ardoise_graders.formulas.tree import INFINITY, Node
from ardoise_graders.formulas.writing import decimal

_SIGNS = {"≤": r"\le", "≥": r"\ge", "≠": r"\ne"}
_LINKS = {"union": r" \cup ", "intersection": r" \cap ", "without": r" \setminus "}
_WORDS = {"and": "et", "or": "ou"}
_ENCLOSED = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left|%s\right|",
    "floor": r"\left\lfloor %s\right\rfloor ",
    "ceil": r"\left\lceil %s\right\rceil ",
    "conj": r"\overline{%s}",
}
_COMMANDS = ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "exp", "ln")
_ATOMS = ("number", "variable", "constant", "abs", "floor", "ceil")


def latex(node: Node, language: Language) -> str:
    return _LatexWriter(language).write(node)


@dataclass(frozen=True)
class _LatexWriter:
    language: Language

    def write(self, node: Node) -> str:
        op, args, write = node.op, node.args, self.write
        match op:
            case "number":
                return self._number(Fraction(node.value))
            case "variable" | "constant":
                return _name(str(node.value))
            case "add":
                texts = [self._grouped(arg, "add") for arg in args]
                return texts[0] + "".join(
                    f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in texts[1:]
                )
            case "negate":
                text = self._grouped(args[0], "add")
                return "-" + (_bracketed(text) if text[0] == "-" else text)
            case "multiply":
                return self._product(args)
            case "divide":
                return rf"\frac{{{write(args[0])}}}{{{write(args[1])}}}"
            case "power":
                return f"{self._atom(args[0])}^{{{write(args[1])}}}"
            case "factorial":
                return f"{self._atom(args[0])}!"
            case "root":
                return rf"\sqrt[{{{write(args[1])}}}]{{{write(args[0])}}}"
            case "log":
                return rf"\log_{{{write(args[1])}}}{_bracketed(write(args[0]))}"
        if op in _ENCLOSED:
            return _ENCLOSED[op] % write(args[0])
        return self._structure(node) or _function(op) + self._argument(args[0])

    def _structure(self, node: Node) -> str | None:
        op, args, write = node.op, node.args, self.write
        comma = r"\,;\," if self.language == "fr" else r",\,"
        match op:
            case "set":
                return rf"\left\{{{comma.join(map(write, args))}\right\}}" if args else r"\emptyset"
            case "vector" | "matrix":
                rows = [row.args if op == "matrix" else [row] for row in args]
                lines = r" \\ ".join(" & ".join(map(write, row)) for row in rows)
                return rf"\begin{{pmatrix}}{lines}\end{{pmatrix}}"
            case "interval":
                left, right = str(node.value)[0], str(node.value)[1]
                if self.language != "fr":
                    left, right = left.replace("]", "("), right.replace("[", ")")
                high = r"+\infty" if args[1] == INFINITY else write(args[1])
                return rf"\left{left}{write(args[0])}{comma}{high}\right{right}"
            case "relation":
                signs = [f" {_SIGNS.get(sign, sign)} " for sign in str(node.value)]
                return "".join(write(a) + b for a, b in zip(args, [*signs, ""], strict=True))
            case "and" | "or":
                word = _WORDS[op] if self.language == "fr" else op
                return rf"\text{{ {word} }}".join(self._grouped(arg, *_WORDS) for arg in args)
        if op in _LINKS:
            return _LINKS[op].join(self._grouped(arg, *_LINKS) for arg in args)
        return None

    def _number(self, value: Fraction) -> str:
        digits, _, power = decimal(value).partition("e")
        digits = digits.replace(".", "{,}" if self.language == "fr" else ".")
        return rf"{digits}\times 10^{{{int(power)}}}" if power else digits

    def _grouped(self, node: Node, *loose: str) -> str:
        return _bracketed(self.write(node)) if node.op in loose else self.write(node)

    def _atom(self, node: Node) -> str:
        text = self.write(node)
        return text if node.op in _ATOMS and r"\times" not in text else _bracketed(text)

    def _argument(self, node: Node) -> str:
        return self.write(node) if node.op == "abs" else _bracketed(self.write(node))

    def _product(self, factors: tuple[Node, ...]) -> str:
        text = self._grouped(factors[0], "add")
        for factor in factors[1:]:
            written = self._grouped(factor, "add")
            if written[0] == "-":
                written = _bracketed(written)
            text += (r" \cdot " if re.match(r"[0-9]|\\frac", written) else " ") + written
        return text


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"


def _function(name: str) -> str:
    if name in _COMMANDS:
        return f"\\{name}"
    word = written(name)
    return rf"\operatorname{{{word.capitalize() if name in ('re', 'im') else word}}}"


def _name(name: str) -> str:
    if name in (INTEGRATION_CONSTANT, "∞"):
        return r"\infty" if name == "∞" else "C"
    base, _, index = name.partition("_")
    if base in GREEK_NAMES:
        base = f"\\{GREEK_NAMES[base]}"
    elif len(base) > 1 and not base.isdigit():
        base = rf"\mathit{{{base}}}"
    return f"{base}_{{{_name(index)}}}" if index else base
