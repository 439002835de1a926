"""One unit's name or symbol, looked up in pint. Pint is given single words, never expressions."""

import re
import threading
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from ardoise_graders.base.accents import without_accents
from ardoise_graders.typed.arithmetic import exact

ANGLE = "radian"

# Symbols that pint lacks, or gives to a unit that no student means.
_SYMBOLS = {
    **{"°": "degree", "%": "percent", "°C": "degC", "°c": "degC", "°F": "degF", "°K": "K"},
    **{"Δ°C": "delta_degC", "Δ°F": "delta_degF", "ΔK": "delta_degC"},
    **{"mn": "minute", "j": "day", "an": "year", "ans": "year", "tr": "turn", "rev": "turn"},
    **{"gr": "gram", "ua": "au", "UA": "au", "AU": "au", "al": "light_year", "Ohm": "ohm"},
}
_FRENCH = {
    **{"seconde": "second", "heure": "hour", "jour": "day", "semaine": "week", "annee": "year"},
    **{"gramme": "gram", "degre": "degree", "tour": "turn", "noeud": "knot", "pouce": "inch"},
    "electronvolt": "electron_volt",
}
_FRENCH_WORD = re.compile(rf"({'|'.join(_FRENCH)})s?$")
# Pint reads these as constants of physics. Alone, they are more likely a stray prefix or variable.
_NOT_UNITS = frozenset("c k R e E p n µ μ".split())
_COUNTS_CYCLES = re.compile("hertz|turn|revolution")
_SHORTEST_NAME = 4
_lock = threading.Lock()


@dataclass(frozen=True)
class Unit:
    """A value in it is `value * scale + offset` in base units."""

    scale: Fraction = Fraction(1)
    powers: dict[str, float] = field(default_factory=dict)
    """Of each base unit."""
    offset: Fraction = Fraction(0)
    is_difference: bool = False
    counts_cycles: bool = False

    def times(self, other: "Unit", power: int = 1) -> "Unit":
        """In a product, a degree is a difference: there is no offset."""
        powers = {
            name: total
            for name in self.powers | other.powers
            if (total := self.powers.get(name, 0) + power * other.powers.get(name, 0))
        }
        cycles = self.counts_cycles or other.counts_cycles
        return Unit(self.scale * other.scale**power, powers, counts_cycles=cycles)


@cache
def _registry() -> Any:
    """Imported on first use: it takes longer than the rest of the server's start-up."""
    import pint

    return pint.UnitRegistry()


@lru_cache(maxsize=1024)
def unit_named(word: str) -> Unit | None:
    if word in _NOT_UNITS:
        return None
    spellings = [_SYMBOLS.get(word, word)]
    if len(word) >= _SHORTEST_NAME:
        plain = without_accents(word.lower().replace("œ", "oe"))
        # A name may have any letter case. A symbol may not: `MPa` is not `mPa`.
        spellings.append(_FRENCH_WORD.sub(lambda found: _FRENCH[found[1]], plain))
    with _lock:  # A look-up adds the prefixed unit to the registry.
        return _looked_up(spellings[0]) or _looked_up(spellings[-1], by_name=True)


def _looked_up(word: str, by_name: bool = False) -> Unit | None:
    import pint

    registry = _registry()
    try:
        name = registry.get_name(word)
        if not name or (by_name and name[:3] != word[:3]):
            return None
        zero, one, two = (
            registry.Quantity(float(value), registry.UnitsContainer({name: 1})).to_root_units()
            for value in range(3)
        )
    except pint.PintError:
        return None
    step = one.magnitude - zero.magnitude
    is_logarithmic = abs(two.magnitude - one.magnitude - step) > abs(step) * 1e-9
    if is_logarithmic or step <= 0:
        return None
    # Subtracting the offset costs digits.
    scale = Fraction(step).limit_denominator(100) if zero.magnitude else exact(float(step))
    return Unit(
        scale=scale,
        powers={base: power for base, power in one.unit_items() if base != "count"},
        offset=exact(float(zero.magnitude)),
        is_difference=name.startswith("delta_"),
        counts_cycles=bool(_COUNTS_CYCLES.search(name)),
    )
