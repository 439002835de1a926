"""Reads equations, inequalities and intervals, and the ways to combine them."""

import re
from dataclasses import dataclass

from ardoise_graders.base.messages import say
from ardoise_graders.formulas import limits
from ardoise_graders.formulas.reading.lists import both_signs, cut
from ardoise_graders.formulas.reading.structures import EMPTY, NAMED_ENTRIES, Reader
from ardoise_graders.formulas.tree import INFINITY, ZERO, Node, joined
from ardoise_graders.question import Unreadable
from ardoise_graders.typed.brackets import groups, outline, split
from ardoise_graders.typed.limits import DEPTH

SIGN = "[=<>≤≥≠]"
_INFINITY = re.compile(r"(?i)([-+]?) ?(?:∞|oo|inf|infty|infinity|infini)")
_INTERVAL = re.compile(r"(?s)([][(])(.*[;,].*)([][)])")
_UNION = re.compile(r"∪|(?<=[][)}]) ?(?:[Uu]|union) ?(?=[][({])")
_WITHOUT = re.compile(r"∖|\\(?= ?[][{(])|(?<=[ℝR]) ?-(?= ?[][{])|privé de")
_REALS = re.compile(
    r"(?:ℝ|I?R)((?:[ _^{}()]|[-+*])*)|(?i:(?:all )?real(?: number)?s|tous les réels)"
)
_LABEL = re.compile(r"\A(?:[A-Z](?:_? ?\w)? ?= ?(?=[][({ℝ∅]|I?R\b)|\w+ ?∈|\w+ (?:in|dans) )")
_BUILDER = re.compile(r"\{ ?\w+ ?(?:∈ ?[ℝR] ?)?[|:/;,](.*[<>≤≥≠].*)\}")
_LINE = Node("interval", -INFINITY, INFINITY, value="][")


@dataclass(frozen=True)
class ConditionReader:
    reader: Reader

    def read(self, text: str, depth: int = 0) -> Node:
        if depth > DEPTH:
            raise limits.TooComplex
        text = text.strip()
        for op, words in (("or", r"\b(?i:or|ou)\b"), ("and", r"\b(?i:and|et)\b")):
            if len(pieces := _operands(text, words)) > 1:
                return Node(op, *(self.read(piece, depth + 1) for piece in pieces))
        bare = text if text[:1] in self.reader.words.variables and "∈" not in text else None
        if bare is None or re.match(r"\w+ (?:in|dans) ", text):
            bare = _LABEL.sub("", text).strip()
        if builder := _BUILDER.fullmatch(bare):
            return self.read(builder[1], depth + 1)
        if not re.search(SIGN, bare):
            return self._subset(bare)
        if bare[0] == "(" and groups(bare) == [(0, len(bare))]:
            return self.read(bare[1:-1], depth + 1)
        return self._relations(bare)

    def _relations(self, text: str) -> Node:
        if named := NAMED_ENTRIES.match(text):
            # `(x ; y) = (1 ; 2)` is a system.
            names = [self.reader.expression(name) for name in split(named[1], "[;,]")]
            values = self.reader.array(text[named.end() :], (len(names),)).args
            pairs = zip(names, values, strict=True)
            return Node("and", *(Node("relation", *pair, value="=") for pair in pairs))
        pieces = split(text, r"[;\n]|(?<![0-9]),|,(?![0-9])")
        if len(pieces) == 1:
            return joined("or", [self._relation(one) for one in both_signs(text)])
        # `x = 1, y = 2` is a system, and `x = 1, x = 2` a choice.
        relations = [self._relation(piece) for piece in pieces]
        subjects = {relation.args[0] for relation in relations}
        if len(subjects) == len(relations) and len({one.variables for one in relations}) > 1:
            return Node("and", *relations)
        if len(subjects) == 1 and all(relation.value == "=" for relation in relations):
            return Node("or", *relations)
        raise Unreadable("Put `and` or `or` between the conditions.")

    def _relation(self, text: str) -> Node:
        signs = "".join(re.findall(SIGN, outline(text)))
        if not signs:
            raise Unreadable("Put `and` or `or` between the conditions.")
        if len(signs) > 1 and not (set(signs) <= set("<≤") or set(signs) <= set(">≥")):
            raise Unreadable(
                "Signs in a row must point one way, as in `0 < x ≤ 1`. Or use `and`, `or`."
            )
        return Node("relation", *map(self._bound, split(text, SIGN)), value=signs)

    def _bound(self, text: str) -> Node:
        if found := _INFINITY.fullmatch(text.strip()):
            return -INFINITY if found[1] == "-" else INFINITY
        return self.reader.expression(text)

    def _subset(self, text: str) -> Node:
        for op, pattern in (("union", _UNION), ("without", _WITHOUT), ("intersection", "∩")):
            if len(pieces := re.split(pattern, text)) > 1:
                if len(pieces) > limits.SET_SIZE:
                    raise limits.TooComplex
                return Node(op, *(self._subset(piece.strip()) for piece in pieces))
        if reals := _REALS.fullmatch(text):
            return _half_line(reals[1] or "")
        if EMPTY.fullmatch(text) or text.startswith("{"):
            return self.reader.set(text)
        found = _INTERVAL.fullmatch(text)
        bounds = cut(found[2], self.reader.language, 2) if found else []
        if not found or len(bounds) != 2:
            raise NotACondition
        low, high = map(self._bound, bounds)
        brackets = found[1].replace("(", "]") + found[3].replace(")", "[")
        if (low, brackets[0]) == (-INFINITY, "[") or (high, brackets[1]) == (INFINITY, "]"):
            raise Unreadable("An interval is open at infinity: `[0 ; +∞[` or `[0, ∞)`.")
        if low == INFINITY or high == -INFINITY:
            raise Unreadable("Write the lower bound of an interval first.")
        return Node("interval", low, high, value=brackets)


class NotACondition(Unreadable):
    def __init__(self) -> None:
        super().__init__(
            say("Give an interval or an inequality, such as `]0 ; 1]` or `0 < x ≤ 1`.")
        )


def _operands(text: str, word: str) -> list[str]:
    """Cuts at the word, outside the brackets that group. An interval's brackets need no partner."""
    pieces: list[str] = []
    start = 0
    for found in re.finditer(word, text):
        piece = text[start : found.start()].strip()
        is_balanced = sum(map(piece.count, "({")) == sum(map(piece.count, ")}"))
        if is_balanced or not re.search(SIGN, _LABEL.sub("", piece)):
            pieces.append(piece.removesuffix(","))
            start = found.end()
    return [*pieces, text[start:]]


def _half_line(marks: str) -> Node:
    """ℝ, ℝ+, ℝ* or ℝ+*. As in French, ℝ+ holds zero."""
    has_zero = "*" not in marks
    if "+" in marks:
        return Node("interval", ZERO, INFINITY, value="[[" if has_zero else "][")
    if "-" in marks:
        return Node("interval", -INFINITY, ZERO, value="]]" if has_zero else "][")
    return _LINE if has_zero else Node("without", _LINE, Node("set", ZERO))
