"""What stands side by side with no sign, as in `2x sin 3x`: products, and functions' arguments.

The grammar only lists the pieces. Here they get their one usual meaning, or are refused.
"""

from dataclasses import dataclass
from enum import Enum, auto

from ardoise_graders.formulas.names import TRIGONOMETRIC
from ardoise_graders.formulas.tree import ONE, PI, ZERO, E, Node, joined, number, rational
from ardoise_graders.formulas.writing import write
from ardoise_graders.question import Unreadable


class TokenKind(Enum):
    NUMERAL = auto()
    NAME = auto()
    GROUP = auto()
    BARS = auto()
    FRACTION = auto()
    FUNCTION = auto()
    """One that still waits for its argument."""
    CALL = auto()
    SUM = auto()
    PRODUCT = auto()
    OTHER = auto()


@dataclass(slots=True)
class Piece:
    kind: TokenKind
    base: Node = ZERO
    function: str = ""
    parameter: Node | None = None
    """The base of a logarithm, or the index of a root."""
    follows_space: bool = False
    exponent: Node | None = None
    exponent_is_open: bool = False
    """No bracket shows where it ends."""
    is_juxtaposed: bool = False
    bare_call: Node | None = None
    """The function that it ends with, if no bracket closes its argument."""

    @property
    def node(self) -> Node:
        return self.base if self.exponent is None else self.base**self.exponent


def product(pieces: list[Piece]) -> Piece:
    if len(pieces) == 1 and pieces[0].kind is not TokenKind.FUNCTION:
        return pieces[0]
    factors: list[Piece] = []
    waiting = pieces[::-1]
    while waiting:
        piece = _next_factor(waiting)
        if factors:
            _refuse_ambiguous_neighbours(factors[-1], piece, is_last=not waiting)
        factors.append(piece)
    node = joined("multiply", [factor.node for factor in factors])
    return Piece(
        TokenKind.OTHER, node, is_juxtaposed=len(factors) > 1, bare_call=factors[-1].bare_call
    )


def call(function: Piece, argument: Node) -> Node:
    name, exponent = function.function, function.exponent
    if exponent is not None and rational(exponent) == -1:
        if name not in TRIGONOMETRIC:
            raise Unreadable(
                "`{name}^-1` is ambiguous. Write `1/{name}(…)`, or the inverse.", name=name
            )
        name, exponent = f"a{name}", None
    parameter = number(3) if name == "cbrt" else function.parameter
    if parameter is not None:
        node = Node("log" if name == "log" else "root", argument, parameter)
    elif name == "log":
        raise Unreadable("`log` needs its base. Write `ln(x)`, `log_10(x)` or `log_2(x)`.")
    elif name == "root":
        raise Unreadable("`root` needs its index. Write `sqrt(x)` or `root(x ; 3)`.")
    else:
        node = Node(name, argument)
    return node if exponent is None else node**exponent


def _next_factor(waiting: list[Piece], depth: int = 0) -> Piece:
    function = waiting.pop()
    if function.kind is not TokenKind.FUNCTION:
        return function
    if not waiting or depth > 2:
        raise Unreadable("Put the argument in brackets: `{name}(…)`.", name=function.function)
    first = _next_factor(waiting, depth + 1)
    if first.kind in (TokenKind.GROUP, TokenKind.BARS, TokenKind.CALL):
        if first.exponent is not None:
            raise _two_ways(
                call(function, first.node), call(function, first.base) ** first.exponent
            )
        return Piece(TokenKind.CALL, call(function, first.base), bare_call=first.bare_call)
    is_root = function.function in ("sqrt", "cbrt")
    taken = [first]
    # `sin 2x` and `sin 2πx` have one meaning. `sin xy` and `√2x` have two.
    while not is_root and waiting and _continues_argument(taken[-1], waiting[-1]):
        taken.append(waiting.pop())
    argument, last = joined("multiply", [piece.node for piece in taken]), taken[-1]
    if last.exponent is not None:
        bare = joined("multiply", [piece.base for piece in taken])
        raise _two_ways(call(function, argument), call(function, bare) ** last.exponent)
    node = call(function, argument)
    if waiting and waiting[-1].kind not in (TokenKind.FUNCTION, TokenKind.CALL):
        after = waiting[-1]
        if not (is_root and after.follows_space):
            raise _two_ways(call(function, argument * after.node), node * after.node)
    return Piece(TokenKind.CALL, node, bare_call=None if is_root else node)


def _continues_argument(last: Piece, following: Piece) -> bool:
    if following.kind is not TokenKind.NAME or last.exponent is not None or following.base == E:
        return False
    return last.base == PI or (last.kind is TokenKind.NUMERAL and not following.follows_space)


def _refuse_ambiguous_neighbours(left: Piece, right: Piece, *, is_last: bool) -> None:
    if right.kind is TokenKind.NUMERAL:
        is_apart = right.follows_space or left.kind not in (TokenKind.NAME, TokenKind.NUMERAL)
        if left.kind is TokenKind.NUMERAL and left.exponent is None:
            raise Unreadable("An operation is missing between two numbers.")
        # `x2` and `(x+1)2` may have lost an exponent's sign. `cos(x²)2x` has not.
        is_closed = left.kind is not TokenKind.NAME or left.exponent is not None
        is_factor = (is_apart and right.exponent is not None) or (is_closed and not is_last)
        if not (is_factor or left.kind is TokenKind.FRACTION):
            raise _two_ways(left.node * right.node, left.node**right.node)
    is_mixed = (
        left.kind is TokenKind.NUMERAL
        and right.kind is TokenKind.FRACTION
        and left.exponent is None
    )
    if is_mixed and all(arg.op == "number" for arg in right.base.args):
        raise Unreadable("Put `+` or `*` between the number and the fraction.")
    if left.exponent is not None and left.exponent_is_open and _may_be_raised(left, right):
        raise _two_ways(left.base ** (left.exponent * right.node), left.node * right.node)


def _may_be_raised(left: Piece, right: Piece) -> bool:
    """`x^2y` and `e^x(x+1)` are products. `e^2x` and `x^2n` may be one power."""
    assert left.exponent is not None
    is_numeric = not left.exponent.variables and rational(left.exponent) is not None
    if right.kind is TokenKind.GROUP:
        return is_numeric and not left.base.variables
    if right.kind is not TokenKind.NAME or right.follows_space:
        return False
    if right.base == E and right.exponent is not None:
        return False
    is_counter = right.base.value in ("n", "k") and right.exponent is None
    return is_counter or not (is_numeric and left.base.variables)


def quotient(top: Piece, last: Piece, bottom: Piece) -> Node:
    """`last` is the piece just before the slash."""
    over, under = top.node, bottom.node
    if bottom.is_juxtaposed:
        is_negative = under.op == "negate"
        first, *rest = (under.args[0] if is_negative else under).args
        raise _two_ways(
            over / under, Node("multiply", over / (-first if is_negative else first), *rest)
        )
    if top.bare_call and not under.variables:
        whole = top.bare_call
        function = whole.args[0] if whole.op == "power" else whole
        if under.op != function.op:
            inner, *others = function.args
            inside = Node(function.op, inner / under, *others)
            raise _two_ways(inside if function is whole else inside ** whole.args[1], whole / under)
    if last.exponent_is_open and last.exponent in (ONE, -ONE) and under.op == "number":
        assert last.exponent is not None
        if last.base.variables:
            raise _two_ways(last.base ** (last.exponent / under), last.node / under)
    return over / under


def _two_ways(first: Node, second: Node) -> Unreadable:
    return Unreadable(
        "This can be read in two ways. Write `{first}` or `{second}`.",
        first=write(first, is_explicit=True)[:100],
        second=write(second, is_explicit=True)[:100],
    )
