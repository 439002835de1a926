"""An author's C file: its starter, its declared mistakes and its mutants."""

import re
from collections.abc import Iterator, Sequence

from ardoise_graders.code.runners.base import Mutant
from ardoise_graders.code.runners.c.tokens import CToken, tokens, top_level
from ardoise_graders.code.runners.written_mistakes import WrittenSolution

_SWAPS = {
    **{"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&"},
    **{"+": "-", "-": "+", "+=": "-=", "-=": "+=", "*=": "+=", "/": "*", "%": "/", "++": "--"},
    **{"--": "++", "break": "continue", "true": "false", "false": "true"},
}
_EQUIVALENT = re.compile(r"(//|/\*)\s*equivalent:")
_TYPES = ("int", "char", "long", "short", "float", "double", "unsigned", "bool", "size_t")
_UNGRADED = ("exit", "malloc", "calloc", "realloc", "assert")
"""No output depends on an exit status, or on having more room than is needed."""


class CSolution(WrittenSolution):
    def __init__(self, python: str, source: str, file: str) -> None:
        super().__init__(python, source, file)
        self._tokens = [each for each in tokens(source) if not each.directive]

    def program_starter(self) -> str:
        includes = re.findall(r"^#\s*include.*", self.source, re.MULTILINE)
        return "\n".join([*includes, "", "int main(void) {", "    ", "    return 0;", "}\n"])

    def functions_starter(self) -> str:
        """Its headers, constants and types, and the functions that are not `static`, emptied."""
        kept = r"^#\s*(?:include.*|define\s+\w+[ \t].*(?<!\\))$"
        parts = ["\n".join(re.findall(kept, self.source, re.MULTILINE))]
        for item in top_level(self._tokens):
            words = [each.text for each in item]
            if (
                words[-1] == "}"
                and words[0] != "static"
                and "main" not in words[: words.index("{")]
            ):
                header = self.source[item[0].start : item[words.index("{")].start].rstrip()
                parts.append(f"{header} {{\n    {_placeholder(words)}\n}}")
            elif words[0] in ("typedef", "struct", "union", "enum") and not _gives_value(words):
                parts.append(self.source[item[0].start : item[-1].end])
        return "\n\n".join(filter(None, parts)) + "\n"

    def mutants(self, name: str, graded: set[str]) -> Iterator[Mutant]:
        lines = self.source.split("\n")
        for token in _graded(self._tokens):
            after = _SWAPS.get(token.text)
            if token.text.isdecimal():
                after = str(int(token.text) + 1)
            if after and not _EQUIVALENT.search(lines[token.line - 1]):
                source = self.source[: token.start] + after + self.source[token.end :]
                changed = source.split("\n")[token.line - 1].strip()
                before = lines[token.line - 1].strip()
                yield Mutant(source, token.line, before, changed, self._file, "// equivalent:")


def _gives_value(words: list[str]) -> bool:
    return "=" in words and "enum" not in words


def _placeholder(words: list[str]) -> str:
    returned = words[: words.index("(") - 1]
    return "return 0;" if "*" in returned or any(word in _TYPES for word in returned) else ""


def _graded(all_tokens: Sequence[CToken]) -> Iterator[CToken]:
    for item in top_level(all_tokens):
        words = [each.text for each in item]
        is_main = "(" in words and words[words.index("(") - 1] == "main"
        skipped_until = None
        for index, token in enumerate(item):
            if token.text == skipped_until:
                skipped_until = None
            elif token.text in _UNGRADED or (is_main and token.text == "return"):
                skipped_until = ";"
            elif token.text == "[" and words[index - 2] in _TYPES:
                skipped_until = "]"
            elif not skipped_until:
                yield token
