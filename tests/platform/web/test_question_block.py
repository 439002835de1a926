import re

from flask import render_template_string

from ardoise.coursework.history import history
from ardoise.coursework.item_state import open_item
from ardoise.web.question.stored import item_state_block

PAGE = "{% for q in blocks %}{{ question_block(q, heading=2) }}{% endfor %}"


def test_questions_share_a_page_and_their_plain_forms_lead_back_to_it(app, site, people, at, ada):
    work = [(site, people["ada"], at(f"{each}/mean")) for each in ("practice", "homework")]
    with app.test_request_context():
        blocks = [item_state_block(open_item(*each), history(*each), back="/") for each in work]
        ids = re.findall(r' id="(.*?)"', render_template_string(PAGE, blocks=blocks))
    assert ids
    assert len(ids) == len(set(ids))
    assert ada.send(ada.get(blocks[0].url), "# draft", do="save").path == "/"
