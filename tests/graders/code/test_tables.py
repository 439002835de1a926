import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta, timezone

import msgpack
import numpy as np
import pytest

from ardoise.authoring.transcript import transcript
from ardoise_graders.base.results import verdict
from ardoise_graders.sandbox.inside.written_values import scope_for
from ardoise_graders.values.codec import Malformed, decode, decode_arguments, encode
from ardoise_graders.values.comparison import Comparison, matches
from ardoise_graders.values.display import show_both
from ardoise_graders.values.plain import plain
from ardoise_graders.values.python_text import python_text

pd = pytest.importorskip("pandas")

DAYS = pd.to_datetime(["2024-01-31", "2024-02-29"])
FRAME = pd.DataFrame({"city": ["Pau", "Nice", "Pau"], "n": [3, 1, 2], "x": [0.5, None, 2.0]})
TABLES = [
    FRAME,
    FRAME[FRAME.n > 1],
    FRAME[FRAME.n > 9],
    FRAME.x,
    FRAME.groupby(["city", "n"]).sum(),
    FRAME.groupby("city").agg({"n": ["min", "max"]}),
    FRAME.astype({"city": "category", "n": "Int64", "x": "float32"}),
    pd.DataFrame([[1, 2]], columns=["a", "a"]),
    pd.DataFrame({"day": [DAYS[0], pd.NaT], "late": DAYS - DAYS[0]}),
    pd.Series([True, False], index=DAYS),
    pd.Series(DAYS.tz_localize("Europe/Paris")),
    pd.Series([1, 2], index=DAYS.to_period("M")),
]
DATES = [
    date(2024, 2, 29),
    time(8, 30),
    datetime(2024, 2, 29, 8, 0, 0, 5, UTC),
    timedelta(days=-1, seconds=5),
    pd.Timestamp("2024-02-29 08:00"),
    pd.Timedelta(hours=36),
]


def stored(value):
    return plain(decode(encode(value)))


def retyped(value):
    text = python_text(decode(encode(value)), 10_000)
    return eval(text, scope_for(text, {"datetime": datetime}))


@pytest.mark.parametrize("table", TABLES)
def test_a_table_reaches_the_code_as_it_was_and_its_call_can_be_replayed(table):
    same = pd.testing.assert_series_equal if table.ndim == 1 else pd.testing.assert_frame_equal
    same(decode_arguments(encode(table)), table)
    assert matches(Comparison(), stored(retyped(table)), stored(table))


@pytest.mark.parametrize("value", DATES)
def test_a_date_keeps_its_type_and_value(value):
    for copy in decode_arguments(encode(value)), retyped(value):
        assert (type(copy), copy) == (type(value), value)


def test_dates_compare_across_libraries_but_not_across_zones():
    noon = datetime.fromisoformat("2024-02-29 12:00")
    for same in pd.Timestamp(noon), np.datetime64(noon, "ns"):
        assert matches(Comparison(), stored(same), noon)
    in_utc = noon.replace(tzinfo=UTC)
    for other in noon, noon.date(), in_utc.astimezone(timezone(timedelta(hours=1))):
        assert not matches(Comparison(), stored(other), stored(in_utc))


def test_any_order_frees_rows_and_columns_but_keeps_labels_with_their_rows():
    any_order, totals = Comparison(kind="any_order"), FRAME.groupby("city").n.sum()
    assert matches(any_order, stored(FRAME.iloc[::-1, ::-1]), stored(FRAME))
    assert matches(any_order, stored(totals[::-1]), stored(totals))
    assert not matches(any_order, stored(totals.set_axis(totals.index[::-1])), stored(totals))


@pytest.mark.parametrize(
    "fields",
    [
        [10, False, ["a"], [None], [[1, 2]], ["int64"], [0], [None], "int64"],
        [10, True, [], [], [], [], [], [None], "int64"],
        [9, "date", "tomorrow"],
        [11, "Fraction", "1e999999999"],
        [11, "Decimal", "sNaN"],
    ],
)
def test_a_forged_value_is_refused(fields):
    with pytest.raises(Malformed):
        decode(msgpack.packb([msgpack.ExtType(fields[0], b""), *fields[1:]]))


def test_a_long_table_is_shown_around_its_first_difference():
    expected = pd.DataFrame({"n": range(100)})
    got, _ = show_both(Comparison(), stored(expected.replace(60, 0)), stored(expected))
    [row] = [row for row in got.blocks[0].rows if any(cell.differs for cell in row)]
    assert [cell.text for cell in row] == ["60", "0"]
    assert (got.blocks[0].table, len(got.blocks[0].rows)) == ("DataFrame (100 × 1)", 15)


def test_tables_are_read_compared_and_shown_without_importing_pandas():
    script = (
        "import sys; from ardoise_graders.values import codec, display, plain\n"
        "display.show(plain.plain(codec.decode(sys.stdin.buffer.read())))\n"
        "sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], input=encode(TABLES + DATES), check=True)


@pytest.fixture(scope="module")
def totals(exercise):
    return exercise(
        """
        import pandas as pd
        SALES = pd.DataFrame({"city": ["Pau", "Nice", "Pau"], "n": [3, 1, 2]})

        @reference(examples=[(SALES,)], cases=[(SALES[1:],)], keeps_arguments=True)
        def totals(sales):
            return sales.groupby("city", as_index=False).sum().assign(big=lambda t: t.n > 1)
        """,
        course="packages: [pandas]\n",
    )


def answer(result):
    return (
        "def totals(sales):\n"
        "    t = sales.groupby('city').n.sum().reset_index()\n"
        "    t['big'] = t.n >= 2\n"
        f"    return {result}\n"
    )


@pytest.mark.parametrize(
    ("result", "mistake", "words"),
    [
        ("t.drop(columns='big')", "missing_column", "`big` is missing"),
        ("t.assign(x=1)", "extra_column", "`x` is not expected"),
        ("t.set_index('city')", "column_in_index", "`city` is in the index"),
        ("t[['n', 'city', 'big']]", "column_order", "columns are right"),
        ("t[::-1].reset_index(drop=True)", "row_order", "rows are right"),
        ("t.set_axis([5, 6])", "wrong_index", "reset_index"),
        ("t[t.big]", "row_count", "1 instead of 2"),
        ("t.astype({'n': str})", "column_type", "Column `n`. Each value is a string"),
        ("t.assign(n=t.n.where(t.big))", "nan", "Column `n`. Values are missing"),
        ("t.assign(n=t.n + 1)", "wrong_column", "only the column `n`"),
        ("t.n", "wrong_type", "a `Series` instead of a `DataFrame`"),
        ("(sales.pop('n'), t)[1]", "changed_arguments", "changes its arguments"),
    ],
)
def test_a_wrong_table_is_diagnosed(totals, result, mistake, words):
    part = totals.part(answer(result))
    assert (part.score, part.mistake) == (0, mistake)
    assert words in part.message.to("en").text


def test_a_table_is_right_by_value(totals):
    assert totals.grade(answer("t.astype({'n': float, 'city': 'category'})")).score == 1


def test_a_counterexample_is_a_table_in_the_terminal_in_json_and_when_replayed(totals):
    wrong = answer("t.assign(n=t.n + 1)")
    result = totals.grade(wrong)
    lines = [line.split() for line in transcript("a.py", result, "en").splitlines()]
    assert ["city", "n", "big"] in lines
    assert ["1", "Pau", "[3]", "True"] in lines
    assert verdict(result, "en")["parts"][0]["counterexample"]["arguments"] == [
        {"columns": ["city", "n"], "index": [1, 2], "data": [["Nice", 1], ["Pau", 2]]}
    ]
    call = result.parts[0].counterexample
    assert totals.run(wrong, call.source).calls[0].got.data == call.got.data


def test_a_check_is_given_real_tables_and_a_forged_one_is_only_wrong(exercise):
    item = exercise(
        """
        import pandas as pd

        @reference(cases=[(2,)], compare=lambda case, got, expected: got.sum() == expected.sum())
        def f(n):
            return pd.Series([n, 1])
        """,
        course="packages: [pandas]\n",
    )
    assert item.grade("import pandas\nf = lambda n: pandas.Series([1, n])").score == 1
    forged = "Table(True, [None], [], [[3]], ['no such type'], [0], [None], 'int64')"
    code = f"from ardoise_graders.values.table import Table\nf = lambda n: {forged}"
    assert item.part(code).outcome == "wrong"


@pytest.mark.parametrize("case", ["(date(2024, 2, 28),)", "'tomorrow(datetime.date(2024, 2, 28))'"])
def test_a_date_is_passed_whatever_the_code_calls_datetime(exercise, case):
    right = "def tomorrow(day): return day + timedelta(1)"
    item = exercise(f"from datetime import *\n@reference(examples=[{case}])\n{right}")
    answer = f"from datetime import datetime, timedelta\n{right}"
    assert item.grade(answer).score == 1
    [call] = item.run(answer, item.question.examples()[0].source).calls
    assert "datetime.date(2024, 2, 29)" in call.model_dump_json()
