"""A tree as text that the grammar reads back."""

from fractions import Fraction

from ardoise_graders.formulas.names import INTEGRATION_CONSTANT, written
from ardoise_graders.formulas.tree import INFINITY, Node

_LINKS = {"and": " and ", "or": " or ", "union": " ∪ ", "intersection": " ∩ ", "without": " ∖ "}
_BRACKETS = {"set": "{}", "vector": "[]", "matrix": "[]"}


def write(node: Node, *, is_explicit: bool = False) -> str:
    """`is_explicit` adds the brackets that precedence makes needless: `(1/2)*x`."""

    def inner(arg: Node, *loose: str) -> str:
        text = write(arg, is_explicit=is_explicit)
        return f"({text})" if arg.op in loose else text

    op, args = node.op, node.args
    match op:
        case "number":
            return decimal(Fraction(node.value))
        case "variable" | "constant":
            return {INTEGRATION_CONSTANT: "C", "π": "pi"}.get(str(node.value), str(node.value))
        case "add":
            rest = (
                f" - {inner(arg.args[0], 'add', 'negate')}"
                if arg.op == "negate"
                else f" + {inner(arg, 'add')}"
                for arg in args[1:]
            )
            return inner(args[0], "add") + "".join(rest).replace(" + -", " - ")
        case "negate":
            return "-" + inner(args[0], "add", "negate")
        case "multiply":
            first = inner(args[0], "add", *(["divide"] if is_explicit else []))
            return "*".join([first, *(inner(arg, "add", "negate", "divide") for arg in args[1:])])
        case "divide":
            bottom = inner(args[1], "add", "negate", "multiply", "divide")
            is_unit_power = args[0].op == "power" and args[0].args[1].key == "n:1"
            return f"{inner(args[0], 'add', 'divide', 'power' * is_unit_power)}/{bottom}"
        case "power":
            loose = ("add", "negate", "multiply", "divide", "power")
            return f"{inner(args[0], *loose)}^{inner(args[1], *loose)}"
        case "set" | "vector" | "matrix":
            return " ; ".join(map(inner, args)).join(_BRACKETS[op])
        case "interval":
            high = "+∞" if args[1] == INFINITY else inner(args[1])
            return f"{inner(args[0])} ; {high}".join(str(node.value))
        case "relation":
            signs = [f" {sign} " for sign in str(node.value)]
            return "".join(
                inner(side) + sign for side, sign in zip(args, [*signs, ""], strict=True)
            )
    if op in _LINKS:
        return _LINKS[op].join(inner(arg, "or", "and") for arg in args)
    return f"{written(op)}({', '.join(map(inner, args))})"


def decimal(value: Fraction) -> str:
    """In full, for a value that has finitely many decimals."""
    places = 0
    while 10**places % value.denominator:
        places += 1
        if places > value.denominator.bit_length():
            return f"({value})"
    digits = str(abs(value.numerator) * 10**places // value.denominator).zfill(places + 1)
    if len(digits) > 40:
        short = digits.strip("0")
        power = len(digits) - len(digits.rstrip("0")) - places
        return "-" * (value < 0) + short + (f"e{power:+03}" if power else "")
    return "-" * (value < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)
