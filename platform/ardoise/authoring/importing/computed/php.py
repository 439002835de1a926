"""The formulas of calculated questions, which Moodle runs as PHP."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

from ardoise.authoring.importing.bank import NotCarried
from ardoise.authoring.importing.computed.syntax import not_covered, parse

_WILDCARD = re.compile(r"\{([^{}]+)\}")


def _round(value: float, decimals: float = 0) -> float:
    """Halves go away from zero."""
    step = Decimal(1).scaleb(-int(decimals))
    return float(Decimal(f"{value:.15g}").quantize(step, ROUND_HALF_UP))


_SAME_IN_PYTHON = (
    "acos acosh asin asinh atan atan2 atanh ceil cos cosh exp expm1 floor fmod log log10 log1p "
    "pow sin sinh sqrt tan tanh"
)
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _SAME_IN_PYTHON.split()},
    **{"abs": abs, "min": min, "max": max, "round": _round, "pi": lambda: math.pi},
    **{"deg2rad": math.radians, "rad2deg": math.degrees},
}
_OPERATORS: dict[type, Any] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.USub: operator.neg},
    **{ast.Mult: operator.mul, ast.Div: operator.truediv, ast.UAdd: operator.pos},
    ast.Pow: math.pow,
    ast.Mod: lambda left, right: math.fmod(int(left), int(right)),
}


def calculate(formula: str, values: Mapping[str, float]) -> float:
    """Raises `ArithmeticError` where the formula has no value."""
    tree, names = _parsed(formula)
    if unknown := [name for name in names if name not in values]:
        raise NotCarried(f"The wildcard {{{unknown[0]:.40}}} has no values.")

    def value_of(node: ast.expr) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Subscript(ast.Name("_"), ast.Constant(int(index))) if index < len(names):
                return values[names[index]]
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return float(_OPERATORS[type(sign)](value_of(operand)))
            case ast.BinOp(_, ast.BitXor()):
                raise NotCarried("A formula has ^, which is no power in Moodle. Use pow().")
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return float(_OPERATORS[type(sign)](value_of(left), value_of(right)))
            case ast.Call(ast.Name(name), arguments, []):
                if name.lower() not in _FUNCTIONS:
                    raise NotCarried(f'The function "{name:.40}" is not covered.')
                return float(_FUNCTIONS[name.lower()](*map(value_of, arguments)))
        raise not_covered(formula)

    try:
        result = value_of(tree)
    except TypeError:
        raise not_covered(formula) from None
    except ValueError:
        raise ArithmeticError from None
    if not math.isfinite(result):
        raise ArithmeticError
    return float(f"{result:.14g}")  # PHP's own precision, when it writes a float.


@lru_cache(maxsize=256)
def _parsed(formula: str) -> tuple[ast.expr, list[str]]:
    names = _WILDCARD.findall(formula)
    source = _WILDCARD.sub(lambda found: f"(_[{names.index(found[1])}])", formula)
    return parse(source, formula), names
