import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from ardoise.base.spreadsheet import disarm, rearm, to_csv


@given(st.text('=+-@;," a', max_size=8))
def test_no_cell_runs_as_a_formula_whichever_the_separator(text):
    for separator in ",;":
        rows = csv.reader(io.StringIO(to_csv([["login", text]])), delimiter=separator)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)
    assert rearm(disarm(text)) == text
