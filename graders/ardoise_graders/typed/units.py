"""Reads a unit as students type it: `km/h`, `m.s-1`, `J/(kg·K)`, `mètres par seconde`."""

import re

from ardoise_graders.question import Unreadable
from ardoise_graders.typed import limits
from ardoise_graders.typed.expressions import require_length, unexpected
from ardoise_graders.typed.numerals import two_readings
from ardoise_graders.typed.spelling import respell
from ardoise_graders.typed.unit_names import Unit, unit_named

_BEFORE_RESPELLING = (
    (r"(?<=[0-9}])~", " "),
    (r"\\mu(?![a-z]) ?", "µ"),
    (r"\\(?:mathrm|text)(?=\{[^{}]*\{)", ""),
    (r"\\Omega", "Ω"),
    ("℃", "°C"),
    ("℉", "°F"),
    ("ℓ", "L"),
    ("∆", "Δ"),
)
_REWRITES = (
    (r"(?i)(?:°|\bdegr[eé]e?s?|\bdeg) ?(?:(c)(?:elsius)?|(f)(?:ahrenheit)?|(k)(?:elvin)?)\b", None),
    (r"(?i)\b(?:pour|per) ?cents?\b", "%"),
    (r"(?i)\b(?:par|per)\b", "/"),
    (r"(?i) (?:carr[ée]s?|squared)\b", "^2"),
    (r"(?i) (?:cubes?|cubed)\b", "^3"),
    (r"(?i)\b(kilo|m[ée]ga|giga)?watts?[- ]?(?:heure|hour)s?\b", r"\1watt_hour"),
    (r"(?i)\bann[ée]es?[- ]lumi[èe]re\b|\blight[- ]years?\b", "light_year"),
    (r"[\[{]", "("),
    (r"[]}]", ")"),
)
_TOKEN = re.compile(
    r" ?(?:(?P<word>Δ?°[CFK]|[°%]|[^\W\d]+)"
    r"|(?P<power>\^ ?\( ?[-+]?[0-9]+ ?\)|\^ ?[-+]?[0-9]+|(?<=[^ */.(])[-+]?[0-9]+)"
    r"|(?P<sign>[*./()]|1(?= ?/)))"
)
# Products that are written with nothing between. Pint takes `Ns` for newtons.
_JOINED = re.compile(r"([mkM]?(?:N|J|A|V|W|Pa|Ω)|kg|mol)(m|s|K|kg|mol|L)")
_SPEED = re.compile(r"([kcm]?m)(s|h)")
_USUAL = "km kg cm Hz kHz GHz Pa kPa hPa kW kWh Wh kJ kN kV kΩ eV keV mol min N W V".split()


def respell_with_unit(text: str) -> str:
    for pattern, replacement in _BEFORE_RESPELLING:
        text = re.sub(pattern, replacement, text)
    return respell(text)


def read_unit(text: str) -> Unit:
    """Takes respelt text."""
    require_length(text, limits.UNIT_LENGTH)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement or _degree, text)
    return _UnitReader(text.strip().removesuffix(".")).whole()


def _degree(found: re.Match[str]) -> str:
    return "°" + found[found.lastindex or 0].upper()


class _UnitReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def whole(self) -> Unit:
        unit = self._product()
        if rest := self._text[self._at :].strip():
            raise unexpected(rest[0])
        return unit

    def _take(self, kind: str, *wanted: str) -> str:
        found = _TOKEN.match(self._text, self._at)
        if not found or not found[kind] or (wanted and found[kind] not in wanted):
            return ""
        self._at = found.end()
        return found[kind]

    def _product(self) -> Unit:
        self._take("sign", "1")
        unit = Unit() if self._text[self._at :].lstrip().startswith("/") else self._factor()
        below = 0
        while self._text[self._at :].strip()[:1] not in ("", ")"):
            end = self._at
            if self._take("sign", "/"):
                below = self._at
                unit = unit.times(self._factor(), -1)
                continue
            self._take("sign", "*", ".")
            factor = self._factor()
            if below:
                text = self._text
                grouped = f"{text[:below]}({text[below : self._at]}){text[self._at :]}"
                raise two_readings(text, grouped, f"({text[:end]}){text[end:]}")
            unit = unit.times(factor)
        return unit

    def _factor(self) -> Unit:
        if self._take("sign", "("):
            unit = self._product()
            if not self._take("sign", ")"):
                raise unexpected("")
            return _raised(unit, self._power())
        if not (word := self._take("word")):
            raise Unreadable("Give one number and then its unit, as in `2.5 kg/m^3`.")
        power = self._power()
        if word == "ms" and power < 0:
            raise two_readings(f"ms^{power}", f"m.s^{power}", f"1/ms^{-power}".removesuffix("^1"))
        if joined := _JOINED.fullmatch(word) or (power < 0 and _SPEED.fullmatch(word)):
            return _known(joined[1]).times(_known(joined[2]), power)
        return _raised(_known(word), power)

    def _power(self) -> int:
        power = int(re.sub(r"[\^() ]", "", self._take("power")) or 1)
        if abs(power) > limits.UNIT_POWER:
            raise _too_high()
        return power


def _raised(unit: Unit, power: int) -> Unit:
    # Nested powers multiply.
    if power != 1 and unit.scale.numerator.bit_length() + unit.scale.denominator.bit_length() > 999:
        raise _too_high()
    return unit if power == 1 else Unit().times(unit, power)


def _too_high() -> Unreadable:
    return Unreadable("The power of a unit stops at {limit}.", limit=limits.UNIT_POWER)


def _known(word: str) -> Unit:
    if unit := unit_named(word):
        return unit
    if usual := next((one for one in _USUAL if one.lower() == word.lower()), None):
        raise Unreadable("Letter case matters in a unit. Did you mean `{unit}`?", unit=usual)
    raise Unreadable("`{typed}` is not a known unit.", typed=word)
