"""Cuts respelt text into the terminals of expression.lark. Which words exist depends on the
question, so the grammar's own lexer cannot do it."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

from lark import Token

from ardoise_graders.base.translations import Language
from ardoise_graders.formulas import names
from ardoise_graders.formulas.reading.homonyms import refuse_homonym
from ardoise_graders.formulas.reading.pieces import Piece, TokenKind
from ardoise_graders.formulas.tree import PI, E, I, Node, number, variable
from ardoise_graders.question import Unreadable
from ardoise_graders.typed import limits
from ardoise_graders.typed.expressions import require_length, unexpected
from ardoise_graders.typed.numerals import read_numeral, two_readings

_SIGNS = {
    **{"+": "PLUS", "-": "MINUS", "*": "STAR", "/": "SLASH", "^": "CIRCUMFLEX", ".": "STAR"},
    **{"(": "LPAR", ")": "RPAR", "{": "LBRACE", "}": "RBRACE", "[": "LSQB", "]": "RSQB"},
    **{"⟦": "_OPEN_BAR", "⟧": "_CLOSE_BAR", "!": "_FACTORIAL", "°": "_DEGREES"},
    **{",": "_SEPARATOR", ";": "_SEPARATOR", ":": "SLASH"},
}
_ENDS_A_VALUE = {"PIECE", "RPAR", "RBRACE", "RSQB", "_CLOSE_BAR", "_FACTORIAL", "_DEGREES"}
_DIGITS = r"[0-9]+(?:[.,][0-9]+)*(?:\.(?![\w(\\√]))?|\.[0-9]+"
_NUMERAL = re.compile(rf"[1-9][0-9]{{0,2}}(?: [0-9]{{3}})+(?![0-9])(?:[.,][0-9]+)?|{_DIGITS}")
_EXPONENT = re.compile(_DIGITS)
_POWER_OF_TEN = re.compile(r"([eE])([-+]?)([0-9]+)(?![.,]?[0-9])")
_WORD = re.compile(r"\\?[^\W\d_]+(?:_[^\W_]+)?")


class Vocabulary:
    def __init__(
        self, variables: tuple[str, ...], takes_constant: bool, refuses_homonyms: bool
    ) -> None:
        self.refuses_homonyms = refuses_homonyms
        self.variables = variables
        self.takes_constant = takes_constant
        self.values = {"π": PI, "pi": PI, "Pi": PI, "PI": PI, "e": E, "i": I}
        if takes_constant:
            constant = variable(names.INTEGRATION_CONSTANT)
            taken = {name.lower() for name in variables}
            self.values |= {
                word: constant for word in names.CONSTANT_SPELLINGS if word.lower() not in taken
            } | {"C": constant}
        self.letters = {
            word: variable(name) for name in variables for word in names.spellings(name)
        }
        self.values |= self.letters
        self.functions = {
            spelt: name
            for word, name in names.FUNCTIONS.items()
            for spelt in (word, word.capitalize(), word.upper())
        } | {word: name for word, name in names.SHORT_FUNCTIONS.items() if word not in self.values}
        endings = {word: "(?![0-9])" for word in self.values if word[-1].isdigit()} | {
            word: r"(?= ?\()"
            for word in names.SHORT_FUNCTIONS
            if set(word) <= {*variables, "e", "i"} and word not in self.values
        }
        words = sorted({*self.values, *self.functions}, key=len, reverse=True)
        self.pattern = re.compile(
            "|".join(re.escape(word) + endings.get(word, "") for word in words)
        )


vocabulary = lru_cache(maxsize=256)(Vocabulary)


class Tokenizer:
    def __init__(
        self, text: str, words: Vocabulary, language: Language, parse: Callable[[str], Node]
    ) -> None:
        self._text = text
        self._words = words
        self._language = language
        self._parse = parse
        self._at = 0
        self._previous = ""
        self._open_bars = [0]
        """In each bracket that is open."""

    def __iter__(self) -> Iterator[Token]:
        text = self._text
        while self._at < len(text):
            if text[self._at] in " \t\n":
                self._at += 1
                continue
            start = self._at
            kind, piece = self._next()
            token = Token(kind, text[start : self._at])
            if piece:
                piece.follows_space = text[start - 1 : start] == " "
                token.value = piece
            # A function is no value yet: the bar in `|ln|x||` opens.
            self._previous = "" if piece and piece.kind is TokenKind.FUNCTION else kind
            yield token

    def _next(self) -> tuple[str, Piece | None]:
        text, at = self._text, self._at
        character = text[at]
        if character in "0123456789" or (character == "." and self._previous not in _ENDS_A_VALUE):
            pattern = _EXPONENT if self._previous == "CIRCUMFLEX" else _NUMERAL
            if found := pattern.match(text, at):
                return "PIECE", Piece(TokenKind.NUMERAL, self._numeral(found))
        if character in _SIGNS or character == "|":
            self._at += 1
            return self._sign(character), None
        if text.startswith("\\frac", at):
            self._at += len("\\frac")
            return "_FRAC", None
        found = self._words.pattern.match(text, at + (character == "\\"))
        is_cut = found and character == "\\" and text[found.end() : found.end() + 1].isalpha()
        if not found or is_cut or (text[found.end() :][:1] == "_" and found[0].lower() != "log"):
            raise self._unknown()
        self._at = found.end()
        if found[0] in self._words.values:
            return "PIECE", Piece(TokenKind.NAME, self._words.values[found[0]])
        name = self._words.functions[found[0]]
        if character != "\\" and self._words.refuses_homonyms:
            refuse_homonym(found[0], self._words.letters, self._words.functions)
        piece = Piece(TokenKind.FUNCTION, function=name, parameter=self._parameter(name))
        return "CALL" if text[self._at :].lstrip().startswith(("(", "{", "[")) else "PIECE", piece

    def _sign(self, character: str) -> str:
        if character in "([{":
            self._open_bars.append(0)
        elif character in ")]}":
            self._open_bars.pop()
        elif character == "|":
            closes = self._open_bars[-1] > 0 and self._previous in _ENDS_A_VALUE
            self._open_bars[-1] += -1 if closes else 1
            return "_CLOSE_BAR" if closes else "_OPEN_BAR"
        elif character == "." and self._text[self._at :][:1].isdigit():
            raise unexpected(character)
        return _SIGNS[character]

    def _numeral(self, found: re.Match[str]) -> Node:
        numeral, self._at = found[0], found.end()
        ten = _POWER_OF_TEN.match(self._text, self._at)
        if ten and ten[1] not in self._words.variables and self._previous != "CIRCUMFLEX":
            if ten[1] == "e" and ten[2] and re.fullmatch("[2-9]", numeral) and len(ten[3]) == 1:
                power, sum_ = f"{numeral}*10^({ten[2]}{ten[3]})", f"{numeral}*e {ten[2]} {ten[3]}"
                raise two_readings(numeral + ten[0], power, sum_)
            numeral, self._at = numeral + ten[0], ten.end()
        require_length(numeral, limits.NUMBER_LENGTH)
        if numeral.isdigit():
            return number(int(numeral))
        if numeral.endswith(".10") and self._text.startswith("^", self._at):
            raise two_readings(f"{numeral}^…", f"{numeral[:-3]}*10^…", f"{numeral[:-1]}^…")
        return number(Fraction(read_numeral(numeral, self._language)))

    def _parameter(self, function: str) -> Node | None:
        """The 2 of `log_2`, `log2(` or `log_{2}`, or the 3 of `√[3]`."""
        rest = self._text[self._at :]
        if function == "sqrt" and (found := re.match(r" ?\[([^][]+)\](?= ?[\w({])", rest)):
            inner, length = found[1], found.end()
        elif function != "log":
            return None
        elif rest.startswith(("_(", "_{")):
            length = _group_end(rest)
            inner = rest[1:length]
        elif found := re.match(r"_([0-9]+(?:[.,][0-9]+)?|[^\W\d_])|(2|10)(?= ?\()", rest):
            inner, length = found[1] or found[2], found.end()
        else:
            return None
        self._at += length
        return self._parse(inner)

    def _unknown(self) -> Unreadable:
        text, at = self._text, self._at
        word = next((one[0] for one in _WORD.finditer(text) if one.start() <= at < one.end()), "")
        if text[at] in "±∓":
            return Unreadable("`±` gives two answers. Choose one sign.")
        if text[at] == "□":
            return Unreadable("A box of the formula is still empty.")
        if text[at] in "=<>≤≥≠":
            return Unreadable(
                "Give only the final expression here, with no `{typed}`.", typed=text[at]
            )
        if not word:
            return unexpected(text[at])
        is_added = text[:at].rstrip().endswith("+") and text[at:] == word
        if self._words.takes_constant and is_added and len(word.partition("_")[0]) == 1:
            return Unreadable(
                "`{typed}` is not understood. Write the constant as `C`.", typed=word[:40]
            )
        if not self._words.variables:
            return Unreadable(
                "`{typed}` is not understood. This answer has no variable.", typed=word[:40]
            )
        return Unreadable(
            "`{typed}` is not understood. The variables are: `{variables}`.",
            typed=word[:40],
            variables=", ".join(self._words.variables),
        )


def _group_end(text: str) -> int:
    """Where the first bracket closes. The text's brackets are known to be paired."""
    depth = 0
    for bracket in re.finditer(r"[][(){}]", text):
        depth += 1 if bracket[0] in "([{" else -1
        if not depth:
            return bracket.end()
    return len(text)
