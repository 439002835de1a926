import random
import subprocess
import sys
from contextlib import suppress

import pytest

from ardoise_graders.question import Unreadable


@pytest.fixture
def asking(question_of):
    def asking(answer, unit, more=""):
        return question_of("number", f"answer: {answer}\nunit: '{unit}'\nconvert: true\n{more}")

    return asking


@pytest.mark.parametrize(
    ("answer", "unit", "right"),
    [
        (25, "m/s", "90 km/h|90km.h-1|25 m.s-1|25 m·s⁻¹|25 m s^-1|v = 2,5e3 cm/s|90 kmh-1"),
        (25, "m/s", r"25 mètres par seconde|25 (m/s)|25\,\mathrm{m\cdot s^{-1}}|50/2 m/s."),
        (9.81, "m.s⁻²", "9,81 m/s²|9.81 m/s2|9,81 N/kg|9,81 m/s/s|9,81 m*s**-2"),
        (3, "µm", "3 μm|3 um|3000 nm|3×10^-6 m|3x10⁻³ mm|3 micromètres|30000 Å"),
        (25, "°C", "25°C|298,15 K|77 °F|25 ℃|25 degrés Celsius|25 ° c|25 celsius"),
        (10, "ΔK", "10 K|10 °C|18 °F"),
        (2, "kWh", "7,2 MJ|2000 Wh|2 kW.h|2 kilowattheures|7,2e6 Nm|7200 kJ|7200 kWs"),
        (4180, "J/(kg·K)", "4,18 kJ/kg/°C|4180 J.kg-1.K-1|4,18 J/(g °C)|4180 J/kgK"),
        (4.7, "kΩ", "4700 ohms|4700 Ω|4 700 V/A|4,7 kohm|4700 Ohm"),
        (50, "Hz", "50 s-1|50/s|50 1/s|3000 tr/min|3000 rpm|100π rad/s|0,05 kHz"),
        (2, "rad/s", "2 s^-1|1/pi Hz"),
        (90, "°", "90°|π/2 rad|90 degrés|0,25 tour"),
        (0.1, "mol/L", "100 mmol.L-1|0,1 mol/l|100 mol/m3|0,1 M"),
        (1.5, "h", "90 min|90 mn|5400 secondes|1,5 Heures|5,4e6 ms"),
        (1, "eV", "1eV|1.602e-19 J"),
        (3, "N.s", "3 Ns|3 kg m/s|3 kgm/s"),
    ],
)
def test_any_unit_of_the_dimension_is_right(asking, result_of, answer, unit, right):
    question = asking(answer, unit)
    typed = [*right.split("|"), question.right_answer()]
    assert {one: result_of(question, one).score for one in typed} == dict.fromkeys(typed, 1)


@pytest.mark.parametrize(
    ("answer", "unit", "typed", "mistake"),
    [
        (25, "m/s", "25 m", "dimension"),
        (25, "m/s", "25 m/s²", "dimension"),
        (50, "%", "0,5 rad", "dimension"),
        (25, "m/s", "25 km/s", "prefix"),
        (2, "MPa", "2 mPa", "prefix"),
        (25, "m/s", "25 km/h", "unit"),
        (25, "°C", "25 K", "unit"),
        (50, "Hz", "50 rad/s", "unit"),
        (25, "m/s", "31 m/s", None),
    ],
)
def test_a_wrong_unit_is_named(asking, result_of, answer, unit, typed, mistake):
    result = result_of(asking(answer, unit), typed)
    assert (result.score, result.parts[0].mistake) == (0, mistake)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("25", "unit is missing"),
        (25, "unit is missing"),
        ("m/s", "Type a number"),
        ("25 ms-1", "two ways"),
        ("25 J/kg.K", r"J/\(kg.K\)"),
        ("90 Km/h", "Did you mean `?km"),
        ("25 blorps", "not a known unit"),
        ("25 dB", "not a known unit"),
        ("1 h 30 min", "one number"),
        ("1 km^999999999", "stops at 9"),
        ("1 (((((Ym^9)^9)^9)^9)^9)^9", "stops at 9"),
    ],
)
def test_what_is_no_measurement_is_unreadable(asking, typed, told):
    with pytest.raises(Unreadable, match=told):
        asking(25, "m/s").read(typed)


def test_no_text_is_our_fault(asking, sandbox):
    question, chance = asking(25, "m/s", "significant: 3"), random.Random(0)
    pieces = "m s km ° C K / . ( ) ^ -1 9 0 e Y y µ _ % Δ dB mdegC nan pi delta_ { \\ ²".split()
    graded = 0
    for _ in range(1500):
        typed = chance.choice(["0", "2 ", "1e299 ", "-1e-299"])
        with suppress(Unreadable):
            reading = question.read(typed + "".join(chance.choices(pieces, k=chance.randint(1, 5))))
            graded += question.grade(reading, sandbox).score == 0
    assert graded > 50


def test_the_page_is_not_told_the_unit(asking):
    question = asking(25, "m/s")
    told = [message.to("en").text for message in question.instructions()]
    assert "m/s" not in question.notation.model_dump_json() + "".join(told)


def test_mistakes_and_tolerances_are_in_the_authors_unit(asking, result_of):
    question = asking(25, "m/s", "tolerance: 1\nmistakes: [{answer: 250, id: tenfold}]")
    assert [result_of(question, f"{n} km/h").score for n in (93.6, 94)] == [1, 0]
    assert result_of(question, "900 km/h").parts[0].mistake == "tenfold"
    assert [mistake.answer for mistake in question.known_mistakes()] == ["250 m/s"]


def test_significant_digits_count_in_the_students_unit(asking, result_of):
    question = asking(9.87, "m/s", "significant: 3")
    assert [result_of(question, f"{n} km/h").score for n in (35.5, 35.53, 35.6)] == [1, 1, 0]
    assert result_of(asking(1, "°C", "significant: 2"), "270 K").score == 0


@pytest.mark.parametrize(
    ("key", "digits", "right", "wrong"),
    [
        (6.0221409e23, 4, ["6.022e23", "6,02214×10^23"], ["6.023e23", "6.021e23", "6.022e22"]),
        (-0.0012367, 3, ["-0,00124", "-1,23e-3"], ["-0,00125", "0,00124"]),
        (9.996, 3, ["10,0", "9,99"], ["10,1", "9,98"]),
        (999.9999999999999, 3, ["1000", "999,6"], ["999", "1010"]),
        (0, 2, ["0"], ["0,001"]),
    ],
)
def test_significant_digits(question_of, result_of, key, digits, right, wrong):
    question = question_of("number", f"answer: {key}\nsignificant: {digits}")
    scores = {typed: result_of(question, typed).score for typed in right + wrong}
    assert scores == dict.fromkeys(right, 1) | dict.fromkeys(wrong, 0)


def test_too_few_significant_digits_are_named(question_of, result_of):
    question = question_of("number", "answer: 6.0221409e23\nsignificant: 4")
    assert result_of(question, "6.02e23").parts[0].mistake == "rounded"


@pytest.mark.slow
def test_the_server_starts_without_pint():
    code = "import sys, ardoise.web.app; sys.exit('pint' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
