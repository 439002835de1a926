"""Reads one expression with the grammar of typed maths, and builds its tree."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, cast

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from ardoise_graders.base.translations import Language
from ardoise_graders.formulas.reading.pieces import Piece, TokenKind, call, product, quotient
from ardoise_graders.formulas.reading.tokens import Tokenizer, Vocabulary
from ardoise_graders.formulas.tree import PI, Node, number
from ardoise_graders.typed import expressions
from ardoise_graders.typed.brackets import groups

Pieces = list[Piece]
"""What stands side by side."""


def read_expression(text: str, words: Vocabulary, language: Language) -> Node:
    groups(text)  # Refuses brackets that are unpaired or too deep.
    tokens = Tokenizer(text, words, language, lambda inner: read_expression(inner, words, language))
    try:
        return _node(cast(Pieces, _parser().parse(cast(str, tokens))))
    except UnexpectedToken as error:
        symbol = str(error.token).replace("⟦", "|").replace("⟧", "|")
        raise expressions.unexpected(symbol) from None


class _ReadyTokens(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Iterable[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> Lark:
    options: dict[str, Any] = {"parser": "lalr", "lexer": _ReadyTokens, "transformer": _Building()}
    return Lark.open("expression.lark", rel_to=expressions.__file__, **options)


def _node(pieces: Pieces) -> Node:
    return product(pieces).node


class _Building:
    """One method for each rule of the grammar that a formula's tokens can reach."""

    def piece(self, children: list[Token]) -> Pieces:
        return [children[0].value]

    def enclose(self, children: list[Pieces]) -> Pieces:
        return [Piece(TokenKind.GROUP, _node(children[0]))]

    def bars(self, children: list[Pieces]) -> Pieces:
        return [Piece(TokenKind.BARS, Node("abs", _node(children[0])))]

    def call(self, children: list[Any]) -> Pieces:
        function, argument, *parameter = children[0].value, *children[1:]
        if parameter:
            if function.function not in ("log", "root") or function.parameter:
                raise expressions.unexpected(",")
            function.parameter = _node(parameter[0])
        return [Piece(TokenKind.CALL, call(function, _node(argument)))]

    def factorial(self, children: list[Pieces]) -> Pieces:
        piece = product(children[0])
        if piece.base.op == "factorial" and piece.kind is not TokenKind.GROUP:
            raise expressions.unexpected("!!")
        return [replace(piece, base=Node("factorial", piece.node))]

    def degrees(self, children: list[Pieces]) -> Pieces:
        return [Piece(TokenKind.OTHER, _node(children[0]) * PI / number(180))]

    def negate(self, children: list[Pieces]) -> Pieces:
        piece = product(children[0])
        is_open = piece.kind in (TokenKind.NUMERAL, TokenKind.NAME) and piece.exponent is None
        kind = piece.kind if is_open else TokenKind.OTHER
        return [
            Piece(kind, -piece.node, is_juxtaposed=piece.is_juxtaposed, bare_call=piece.bare_call)
        ]

    def add(self, children: list[Pieces]) -> Pieces:
        return _extended(TokenKind.SUM, "add", product(children[0]), _node(children[1]))

    def subtract(self, children: list[Pieces]) -> Pieces:
        return _extended(TokenKind.SUM, "add", product(children[0]), -_node(children[1]))

    def multiply(self, children: list[Pieces]) -> Pieces:
        left, right = map(product, children)
        [whole] = _extended(TokenKind.PRODUCT, "multiply", left, right.node)
        whole.bare_call = right.bare_call
        return [whole]

    def divide(self, children: list[Pieces]) -> Pieces:
        top, bottom = children
        return [Piece(TokenKind.OTHER, quotient(product(top), top[-1], product(bottom)))]

    def fraction(self, children: list[Pieces]) -> Pieces:
        return [Piece(TokenKind.FRACTION, _node(children[0]) / _node(children[1]))]

    def juxtapose(self, children: list[Pieces]) -> Pieces:
        children[0].extend(children[1])
        return children[0]

    def raise_to(self, children: list[Pieces]) -> Pieces:
        base, exponent = children[0][0], product(children[1])
        base.exponent = exponent.node
        is_word = exponent.kind in (TokenKind.NUMERAL, TokenKind.NAME)
        base.exponent_is_open = is_word and exponent.exponent is None
        return [base]


def _extended(kind: TokenKind, op: str, left: Piece, right: Node) -> Pieces:
    """A long sum or product is one node, and not a deep tree."""
    earlier = left.base.args if left.kind is kind else (left.node,)
    return [Piece(kind, Node(op, *earlier, right))]
