"""The part of Maxima that plain STACK questions use, computed with sympy."""

import ast
import operator
import random
import re
from collections.abc import Callable
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from ardoise.authoring.importing.bank import NotCarried
from ardoise.authoring.importing.computed.syntax import not_covered, parse
from ardoise_graders.formulas import names

_LARGEST_EXPONENT = 1000
_LARGEST_BITS = 4000
_NAME = re.compile(r"(?<![\w.])%?[a-zA-Z]\w*")
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)")
# STACK ends a statement at the end of its line too.
_STATEMENT_END = re.compile(r"[;$]|\n(?=[ \t]*[a-zA-Z]\w*[ \t]*:)")
_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "i": sympy.I}
_SAME_IN_SYMPY = (
    "sin cos tan cot sec csc asin acos atan sinh cosh tanh asinh acosh atanh exp log sqrt floor "
    "ceiling expand factor gcd lcm diff"
)


def _power(base: Any, exponent: Any) -> Any:
    bits = max(abs(base.p), base.q).bit_length() if base.is_Rational else 1
    if exponent.is_Number and abs(exponent) > min(_LARGEST_EXPONENT, _LARGEST_BITS / bits):
        raise NotCarried("One of its powers is too large.")
    return base**exponent


def _bounded(value: Any) -> Any:
    """No time limit interrupts a product of huge integers."""
    if any(max(abs(n.p), n.q).bit_length() > _LARGEST_BITS for n in value.atoms(sympy.Rational)):
        raise NotCarried("One of its numbers is too large.")
    return value


def _integrate(integrand: Any, variable: Any, *bounds: Any) -> Any:
    """By the textbook's rules, which give the textbook's form."""
    return sympy.integrate(integrand, (variable, *bounds), manual=True)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(sympy, name) for name in _SAME_IN_SYMPY.split()},
    **{"ln": sympy.log, "abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min, "mod": sympy.Mod},
    **{"int": _integrate, "integrate": _integrate, "ratsimp": sympy.cancel},
    **{"fullratsimp": sympy.cancel, "partfrac": sympy.apart, "determinant": sympy.det},
    "matrix": lambda *rows: sympy.ImmutableMatrix(rows),
    "transpose": sympy.transpose,
    "subst": lambda new, old, within: within.subs(old, new),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.USub: operator.neg},
    **{ast.Mult: operator.mul, ast.Div: operator.truediv, ast.UAdd: operator.pos},
    **{ast.Lt: sympy.Lt, ast.LtE: sympy.Le, ast.Gt: sympy.Gt, ast.GtE: sympy.Ge},
    ast.Pow: _power,
    ast.Eq: lambda left, right: sympy.Eq(left, right, evaluate=False),
}


class MaximaSession:
    """One variant's question variables."""

    def __init__(self, variables: str, chance: random.Random) -> None:
        self._chance = chance
        self._values: dict[str, Any] = {}
        for statement in filter(str.strip, _STATEMENT_END.split(_COMMENT.sub(" ", variables))):
            if not (found := re.fullmatch(r"(?s)\s*([a-zA-Z]\w*)\s*:(?!=)(.+)", statement)):
                raise not_covered(statement)
            if found[1] == "simp":
                raise NotCarried("It turns Maxima's simplification on or off.")
            self._values[found[1]] = self.value(found[2])

    def value(self, written: str) -> Any:
        # The prefix keeps `lambda` from being Python's keyword.
        source = _NAME.sub(lambda name: f"_{name[0].replace('%', '_')}", written.rstrip("; \n"))
        source = re.sub("(?<![<>])=", "==", source.replace("^", "**"))
        try:
            return self._value(parse(source, written), written)
        except (TypeError, ValueError, AttributeError, IndexError, sympy.PolynomialError):
            raise NotCarried(f'"{written.strip():.60}" cannot be computed.') from None

    def _value(self, node: ast.expr, written: str) -> Any:
        def values(*nodes: ast.expr) -> list[Any]:
            return [self._value(one, written) for one in nodes]

        match node:
            case ast.Constant(int(number)):
                return sympy.Integer(number)
            case ast.Constant(float(number)):
                return sympy.Float(number)
            case ast.Name(name):
                return self._named(name[1:])
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](*values(operand))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                sides = values(left, right)
                # On lists and matrices, Maxima works entry by entry, and Python does not.
                arrays = [side for side in sides if isinstance(side, sympy.MatrixBase)]
                is_plain = not arrays or type(sign) in (ast.Add, ast.Sub)
                is_scaling = len(arrays) == 1 and type(sign) is ast.Mult
                are_sums = all(isinstance(side, sympy.Expr) for side in sides)
                if type(sign) in _OPERATORS and are_sums and (is_plain or is_scaling):
                    return _bounded(_OPERATORS[type(sign)](*sides))
            case ast.List(entries):
                return values(*entries)
            case ast.Set(entries):
                return sympy.FiniteSet(*values(*entries))
            case ast.Subscript(within, index):
                entries, place = values(within, index)
                if isinstance(entries, list) and place >= 1:
                    return entries[place - 1]
            case ast.Call(ast.Name(name), arguments, []):
                return self._function(name[1:])(*values(*arguments))
        raise not_covered(written)

    def _named(self, name: str) -> Any:
        if name in self._values:
            return self._values[name]
        if name in ("true", "false", "inf", "minf"):
            raise not_covered(name)
        return _CONSTANTS.get(name.removeprefix("_"), sympy.Symbol(name, real=True))

    def _function(self, name: str) -> Callable[..., Any]:
        functions: dict[str, Callable[..., Any]] = {
            **_FUNCTIONS,
            "rand": self._rand,
            "rand_with_step": self._rand_with_step,
            "rand_range": self._rand_with_step,
            "rand_with_prohib": self._rand_with_prohib,
        }
        if name not in functions:
            raise NotCarried(f'Maxima\'s function "{name:.40}" is not covered.')
        return functions[name]

    def _rand(self, among: Any) -> Any:
        if isinstance(among, list | sympy.FiniteSet):
            return self._chance.choice(list(among))
        if among.is_Float:
            return among * self._chance.random()
        return sympy.Integer(self._chance.randrange(operator.index(among)))

    def _rand_with_step(self, low: Any, high: Any, step: Any = 1) -> Any:
        return low + step * self._chance.randint(0, int((high - low) / step))

    def _rand_with_prohib(self, low: Any, high: Any, barred: list[Any]) -> Any:
        drawn = (self._rand_with_step(low, high) for _ in range(1000))
        if (found := next((one for one in drawn if one not in barred), None)) is None:
            raise ValueError
        return found


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Relational(self, relation: Any) -> str:
        sign = relation.rel_op.replace("==", "=")
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"

    def _print_list(self, entries: Any) -> str:
        return f"[{' ; '.join(map(self._print, entries))}]"

    def _print_FiniteSet(self, entries: Any) -> str:
        return f"{{{' ; '.join(map(self._print, entries))}}}"

    def _print_MatrixBase(self, matrix: Any) -> str:
        return self._print_list(matrix.tolist())

    def _print_Function(self, call: Any) -> str:
        name = call.func.__name__.lower()
        name = {"log": "ln", "ceiling": "ceil"}.get(name, names.written(name))
        return f"{name}({self._print(call.args[0])})"

    def _print_Exp1(self, _: Any) -> str:
        return "e"

    def _print_ImaginaryUnit(self, _: Any) -> str:
        return "i"


def as_typed(value: Any) -> str:
    """In the grammar of formula questions."""
    return str(_Printer({"full_prec": False}).doprint(value)).replace("**", "^")
