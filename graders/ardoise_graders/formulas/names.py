"""The names of variables and functions, and the ways to spell each."""

import re
import unicodedata

GREEK = dict(
    zip(
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
        "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega".split(),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΣΦΨΩ",
        strict=True,
    )
)
GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
INTEGRATION_CONSTANT = "C′"
"""No author's variable can have this name."""
CONSTANT_SPELLINGS = [
    *"C c K k Cste cste Cte cte cst const constant constante".split(),
    *(f"{letter}{link}{index}" for letter in "Cc" for link in ("", "_") for index in "012"),
]

CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
TRIGONOMETRIC = (*CIRCULAR, *(f"{name}h" for name in CIRCULAR))
FUNCTIONS = {
    **{name: name for name in "sqrt cbrt root abs exp ln log floor ceil factorial conj".split()},
    **{name: name for name in TRIGONOMETRIC},
    **{f"{prefix}{name}": f"a{name}" for name in TRIGONOMETRIC for prefix in ("a", "arc")},
    **{f"{prefix}{name}h": f"a{name}h" for name in CIRCULAR for prefix in ("ar", "arg")},
    **{"√": "sqrt", "∛": "cbrt", "racine": "sqrt", "ceiling": "ceil", "conjugate": "conj"},
    **{"cosec": "csc", "cosech": "csch", "cotan": "cot", "cotg": "cot", "arctg": "atan"},
    **{"argsh": "asinh", "argch": "acosh", "argth": "atanh"},
}
SHORT_FUNCTIONS = {
    **{"sh": "sinh", "ch": "cosh", "th": "tanh", "tg": "tan", "lg": "log"},
    **{"Re": "re", "Im": "im", "re": "re", "im": "im"},
}
"""These give way to a product of variables: with `c` and `h`, `ch` is c × h. Before a
bracket they are ambiguous."""

_NAME = re.compile(r"(?P<base>[^\W\d_]+)(?:_\{?(?P<index>[^\W_]+)\}?|(?P<digits>[0-9]+))?")


def canonical(written: str) -> str | None:
    """`lambda1` and `λ_{1}` are `λ_1`. None if it cannot name a variable."""
    found = _NAME.fullmatch(unicodedata.normalize("NFKC", written.strip().removeprefix("\\")))
    if not found or found["base"].lower() in FUNCTIONS:
        return None
    base, index = GREEK.get(found["base"], found["base"]), found["index"] or found["digits"]
    return f"{base}_{GREEK.get(index, index)}" if index else base


def written(function: str) -> str:
    """`arcsin` for `asin`, which could be read as `a sin`."""
    return f"arc{function[1:]}" if function[1:] in TRIGONOMETRIC else function


def spellings(name: str) -> list[str]:
    base, _, index = name.partition("_")
    bases = {base, GREEK_NAMES.get(base, base)}
    if not index:
        return list(bases)
    indices = {index, GREEK_NAMES.get(index, index)}
    return [f"{one}{link}{other}" for one in bases for other in indices for link in ("_", "")]
