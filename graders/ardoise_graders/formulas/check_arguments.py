"""Appended to an author's file, and run in the sandbox: it hands their function the formulas."""

import typing as _typing


def ardoise_check_formula(arguments: object, got: _typing.Any, expected: _typing.Any) -> object:
    import cmath
    import math
    import operator

    function, names, is_complex, got = got
    library: _typing.Any = cmath if is_complex else math
    signs = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}

    def value(tree: _typing.Any, point: dict[str, _typing.Any]) -> _typing.Any:
        op, given, *args = tree
        if op in ("and", "or"):
            return (all if op == "and" else any)(value(arg, point) for arg in args)
        if op == "variable":
            return point.get(given, 0)
        if op == "number":
            return given[0] / given[1]
        if op == "constant":
            return {"π": math.pi, "e": math.e, "i": 1j}[given]
        values = [value(arg, point) for arg in args]
        a, b = values[0], values[-1]
        if op == "test":
            if abs(a) < 1e-9:
                return given in "≤=≥"
            return given == "≠" or (given != "=" and signs[given](a, 0))
        if op == "power" and not is_complex and a < 0 and args[1][0] == "number":
            top, bottom = args[1][1]
            return (-a) ** b * (-1) ** (top % 2) if bottom % 2 else math.nan
        operations: dict[str, _typing.Callable[[], _typing.Any]] = {
            "not": lambda: not a,
            "add": lambda: sum(values),
            "multiply": lambda: math.prod(values),
            "negate": lambda: -a,
            "divide": lambda: a / b,
            "power": lambda: a**b if is_complex else math.pow(a, b),
            "abs": lambda: abs(a),
            "conj": lambda: a.conjugate(),
            "floor": lambda: float(math.floor(a.real)),
            "factorial": lambda: math.gamma(a.real + 1),
            "ln": lambda: library.log(a),
        }
        return operations[op]() if op in operations else getattr(library, op)(a)

    class Formula(str):
        tree: _typing.Any

        def __call__(self, *values: float, **named: float) -> _typing.Any:
            point = dict(zip(names, values, strict=False))
            point |= {name: named[word] for name in names for word in names[name] if word in named}
            if missing := [name for name in names if name not in point]:
                raise TypeError(f"give a value for {missing[0]}")
            try:
                return value(self.tree, point)
            except (ArithmeticError, ValueError, TypeError):
                return False if self.tree[0] in ("and", "or", "test") else math.nan

    def built(plain: _typing.Any) -> _typing.Any:
        if isinstance(plain, list):
            return [built(entry) for entry in plain]
        formula = Formula(plain["text"])
        formula.tree = plain["tree"]
        return formula

    return globals()[function](arguments, built(got), built(expected))
