"""Reads sets, vectors and matrices."""

import re
from dataclasses import dataclass

from ardoise_graders.base.translations import Language
from ardoise_graders.formulas import limits
from ardoise_graders.formulas.reading.expressions import read_expression
from ardoise_graders.formulas.reading.lists import both_signs, cut
from ardoise_graders.formulas.reading.tokens import Vocabulary
from ardoise_graders.formulas.tree import ONE, Node
from ardoise_graders.question import Unreadable
from ardoise_graders.typed.brackets import groups, outline, split, unwrap
from ardoise_graders.typed.spelling import without_label

EMPTY = re.compile(
    r"(?i)∅|\{ ?\}|(?:ensemble )?vide|empty(?: ?set)?|none|(?:no|aucune|pas de) solutions?"
)
NAMED_ENTRIES = re.compile(r"[([] ?([^\W\d]\w*(?: ?[;,] ?[^\W\d]\w*)+) ?[])] ?= ?(?=[([])")
_TRANSPOSED = re.compile(r"(?<=[])]) ?(?:[ᵀᵗ⊤']|\^ ?(?:[T⊤]|\\top|\{ ?(?:[Tt]|\\top)\}))$")
_DERIVATIVE_LABEL = re.compile(
    r"\A(?:[d∂]\w? ?/ ?[d∂]\w|\\frac\{[d∂]\w?\}\{[d∂]\w\}|∇ ?\w[\w(), ]*) ?="
)


def unlabelled(text: str) -> str:
    """Less the `f'(x) =` or `dy/dx =` in front."""
    return without_label(_DERIVATIVE_LABEL.sub("", text)) if "=" in text else text


@dataclass(frozen=True)
class Reader:
    words: Vocabulary
    language: Language

    def expression(self, text: str) -> Node:
        return read_expression(text, self.words, self.language)

    def set(self, text: str) -> Node:
        """`{1 ; 2}`, `1, 2`, `x = 1 or x = 2` or `x = ±1`."""
        text = re.sub(r"\A\w+ ?∈", "", unlabelled(text)).strip()
        if EMPTY.fullmatch(text):
            return Node("set")
        members: list[str] = []
        for group in split(text, r"∪|\b(?:or|ou|and|et)\b"):
            inner = group.removesuffix(",")
            if groups(inner) == [(0, len(inner))]:
                inner = inner[1:-1]
                if group[0] != "{" and re.search("[;,]", outline(inner)):
                    raise Unreadable("Write a set between braces: `{example}`.", example="{1 ; 2}")
            for piece in cut(inner, self.language):
                members += both_signs(unlabelled(piece))
        if len(members) > limits.SET_SIZE:
            raise _too_many(limits.SET_SIZE)
        return Node("set", *map(self.expression, members))

    def array(self, text: str, size: tuple[int, ...] | None) -> Node:
        """A vector or a matrix. The size is unknown only while a key is first read."""
        text, is_transposed = _TRANSPOSED.subn("", self._without_names(unlabelled(text)))
        before, inner, after = _around_array(text)
        if size and len(size) == 1:
            rows = [self._vector(inner, size[0])]
        else:
            rows = self._rows(inner, size and (size[::-1] if is_transposed else size))
        if size is None and len(rows) > 1 and all(len(row) == 1 for row in rows):
            rows = [[row[0] for row in rows]]
        if sum(map(len, rows)) > limits.ENTRIES:
            raise _too_many(limits.ENTRIES)
        if len({len(row) for row in rows}) > 1:
            raise Unreadable("The rows do not all have the same length.")
        cells = [[self._scaled(before, cell, after) for cell in row] for row in rows]
        if len(size or ()) == 1 or (size is None and len(cells) == 1):
            return Node("vector", *cells[0])
        lines = zip(*cells, strict=True) if is_transposed else cells
        return Node("matrix", *(Node("vector", *line) for line in lines))

    def _without_names(self, text: str) -> str:
        """Less the `(x ; y) =` in front. `(y ; x) =` stays, as it may swap the entries."""
        if not (found := NAMED_ENTRIES.match(text)):
            return text
        names = re.findall(r"\w+", found[1])
        declared = [name for name in self.words.variables if name in names]
        usual = declared if len(declared) == len(names) else sorted(set(names))
        return text[found.end() :] if names == usual else text

    def _vector(self, text: str, length: int) -> list[str]:
        cells = cut(unwrap(text), self.language, length)
        if len(cells) != length:
            raise Unreadable(
                "{count} entries are expected, not {found}. Put `;` between them.",
                count=length,
                found=len(cells),
            )
        return cells

    def _rows(self, text: str, size: tuple[int, ...] | None) -> list[list[str]]:
        inner = unwrap(text)
        shape = outline(inner)
        bracketed = [inner[start:end] for start, end in groups(inner)]
        holds_rows = bool(size) or all(re.search("[;,]", outline(unwrap(one))) for one in bracketed)
        if re.fullmatch(r"[#,;\s]+", shape) and holds_rows:
            lines = bracketed
        elif "\n" in shape:
            lines = [line.rstrip(";,") for line in split(inner, r"\n\s*")]
        else:
            lines = split(inner, ";") if size or "," in shape else [inner]
        if not size:
            # In `[[1,0],[0,1]]`, the comma between the rows shows that none is a decimal one.
            language: Language = "en" if "#,#" in shape else self.language
            rows = [cut(unwrap(line), language) for line in lines]
            return [[cell for row in rows for cell in row]] if len(rows) == 1 else rows
        rows = [cut(unwrap(line), self.language, size[1]) for line in lines]
        if any(len(row) == 1 < size[1] for row in rows):
            # In `[x 1 ; 0,5 y]`, spaces part the entries of every row.
            rows = [split(unwrap(line), " +") for line in lines]
        if [len(row) for row in rows] != [size[1]] * size[0]:
            raise Unreadable(
                "Give {height} rows of {width} entries, as in `[[a ; b] ; [c ; d]]`.",
                height=size[0],
                width=size[1],
            )
        return rows

    def _scaled(self, before: str, cell: str, after: str) -> Node:
        node = self.expression(cell)
        if before:
            factor = self.expression(f"{before}1" if before in "+-" else before.removesuffix("*"))
            node = -node if factor == -ONE else factor * node
        return node * self.expression(f"1{after}") if after else node


def _around_array(text: str) -> tuple[str, str, str]:
    """The common factor before the brackets, the array, and the factor after: `(x ; y)/2`."""
    shape = outline(text)
    if not re.search(r"[;,\n]|.[-+]", re.sub(r"[0-9],[0-9]", "", shape)):
        for start, end in reversed(groups(text)):
            before, after = text[:start].strip(), text[end:].strip()
            is_array = re.search(r"[;,\n]", outline(unwrap(text[start:end])))
            if is_array and after[:1] in "*/" and not before.endswith(("/", "^")):
                return before, text[start:end], after
    return "", text, ""


def _too_many(limit: int) -> Unreadable:
    return Unreadable("There are too many entries: the limit is {limit}.", limit=limit)
