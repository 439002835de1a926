import csv
import io
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ardoise.base.spreadsheet import disarm, rearm, to_csv, to_xlsx


@given(st.text('=+-@;," a', max_size=8))
def test_no_cell_runs_as_a_formula_whichever_the_separator(text):
    for separator in ",;":
        rows = csv.reader(io.StringIO(to_csv([["login", text]])), delimiter=separator)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)
    assert rearm(disarm(text)) == text


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "007", "<r>&<t></r>", "https://example.org"])
def test_text_stays_text(text):
    content = to_xlsx("Marks", [["name", "mark"], [text, Decimal("1.5")]])
    name, mark = openpyxl.load_workbook(io.BytesIO(content)).active[2]
    assert (name.value, name.data_type, mark.value) == (text, "s", 1.5)
