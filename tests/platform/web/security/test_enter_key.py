"""Enter on a tick box presses its form's first button, which must do no harm."""

import pytest
from bs4 import BeautifulSoup

from .table import ROUTES

HARMLESS = "[formmethod=dialog], [data-update], [value=save]"


@pytest.mark.slow
def test_no_page_lets_enter_on_a_tick_box_change_anything(world):
    forms = {}
    for route in ROUTES:
        if route.method == "GET" and "teacher" in route.allowed and "/courses" in route.url:
            reply = world.ask("teacher", "GET", url := route.filled(world.values)[0])
            page = BeautifulSoup(reply.text if reply.mimetype == "text/html" else "", "html.parser")
            for form in page.select("form[method=post]:has([type=checkbox])"):
                forms[url] = form.select_one("button:not([type=button])").css.match(HARMLESS)
    assert len(forms) >= 4
    assert [url for url, is_harmless in forms.items() if not is_harmless] == []
