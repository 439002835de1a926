"""What the kinds' templates send to a browser, and what comes back from their plain forms."""

import re
from html.parser import HTMLParser

import pytest
from flask import render_template
from werkzeug.datastructures import MultiDict

from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item

# Every id holds "secret", and all feedback is "hush".
KEYS = {
    "choice": """type: choice, options: [{id: secret1, text: One, correct: true},
        {id: secret2, text: Two, say: hush}, {id: secret3, text: Three}]""",
    "several": """type: choice, options: [{id: secret1, text: One, correct: true},
        {id: secret2, text: Two, correct: true}, {id: secret3, text: Three, say: hush}]""",
    "ordering": """type: ordering, in_order: true,
        steps: [{id: secret1, text: One}, {id: secret2, text: Two}, {id: secret3, text: Three}],
        rules: [{first: secret1, then: secret2, say: hush}],
        distractors: [{id: secret4, text: Four, say: hush}]""",
    "matching": """type: matching, pairs: [{id: secret1, text: Un, match: {id: secret1, text: One}},
        {id: secret2, text: Deux, match: {id: secret2, text: Two},
         mistakes: [{match: One, say: hush}]}]""",
    "maths": """type: matching, pairs: [{id: secret1, text: Un, match: {id: secret1, text: $x$}},
        {id: secret2, text: Deux, match: $y$, mistakes: [{match: $x$, say: hush}]}]""",
    "text": "type: text, answer: secret, mistakes: [{answer: near, say: hush}]",
}
ALL_PARTS = ", ".join(f"{{id: secret-{name}, {keys}}}" for name, keys in KEYS.items())
KEYS["parts"] = f"type: parts, parts: [{ALL_PARTS}, {{id: secret, type: vector, answer: [1, 2]}}]"


class Form(HTMLParser):
    """What a browser with no script would send."""

    def __init__(self, page):
        super().__init__()
        self.sent, self.ids = MultiDict(), []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.ids += [given["id"]] if "id" in given else []
        if tag == "select":
            self.menu = given["name"]
        elif tag == "option" and "selected" in given:
            self.sent.add(self.menu, given["value"])
        elif tag == "input" and ("checked" in given or "type" not in given):
            self.sent.add(given["name"], given["value"])


@pytest.fixture
def compiled(tmp_path, sandbox):
    def compiled(keys):
        path = tmp_path / "item.md"
        path.write_text(f"---\n{{{keys}}}\n---\nStatement.\n", "utf-8")
        return compile_item(path, sandbox).variants[0].question

    return compiled


@pytest.fixture
def draw(app):
    def draw(question, answer=None, student=0, readonly=False):
        with app.test_request_context():
            return render_template(
                f"question/kinds/{question.kind}.html",
                question=question,
                field="q",
                answer=answer,
                id_mask=IdMask(bytes([student])),
                readonly=readonly,
            )

    return draw


@pytest.mark.parametrize("name", KEYS)
def test_neither_page_nor_result_holds_an_id(compiled, draw, sandbox, name):
    question = compiled(KEYS[name])
    assert not re.search("secret|hush", draw(question))
    results = [grade(question, mistake.answer, sandbox) for mistake in question.known_mistakes()]
    assert results
    for result in results:
        assert "hush" in result.model_dump_json()
        assert "secret" not in result.model_dump_json()


@pytest.mark.parametrize(
    ("keys", "other_keys"),
    [
        (
            "type: choice, options: [{text: A, correct: true}, B, C]",
            "type: choice, options: [{text: C, correct: true}, A, B]",
        ),
        (
            "type: matching, pairs: [{text: A, match: X}, {text: B, match: Y}], distractors: [Z]",
            "type: matching, pairs: [{text: B, match: Z}, {text: A, match: Y}], distractors: [X]",
        ),
    ],
)
def test_a_page_is_the_same_whatever_the_key(compiled, draw, keys, other_keys):
    assert draw(compiled(keys)) == draw(compiled(other_keys))


def test_a_distractor_is_drawn_like_any_step(compiled, draw):
    rows = re.findall(r"(?s)<li.*?</li>", draw(compiled(KEYS["ordering"])))
    bare = {re.sub(r"q-\w+|selected|One|Two|Three|Four", "", row) for row in rows}
    assert (len(rows), len(bare)) == (4, 1)


def test_a_match_shares_no_token_with_its_prompt(compiled, draw):
    page = draw(compiled(KEYS["matching"]))
    prompts, matches = re.findall(r'name="q-(\w+)"', page), re.findall(r'value="(\w+)"', page)
    assert len({*prompts, *matches}) == 4


@pytest.mark.parametrize(("shuffle", "count"), [("true", 6), ("false", 1)])
def test_each_student_has_an_order_of_their_own(compiled, draw, shuffle, count):
    question = compiled(f"{KEYS['choice']}, shuffle: {shuffle}")
    pages = [draw(question, student=student) for student in range(40)]
    assert len({tuple(re.findall("One|Two|Three", page)) for page in pages}) == count


@pytest.mark.parametrize("name", KEYS)
def test_an_answer_survives_being_drawn_and_sent_again(compiled, draw, sandbox, name):
    question = compiled(KEYS[name])
    for answer in (question.right_answer(), *(one.answer for one in question.known_mistakes())):
        form = Form(draw(question, answer))
        sent = question.from_form(form.sent, "q", IdMask(bytes([0])))
        assert grade(question, sent, sandbox) == grade(question, answer, sandbox)
        assert len(set(form.ids)) == len(form.ids)


@pytest.mark.parametrize("keys", [*KEYS.values(), "type: written"], ids=[*KEYS, "written"])
def test_an_answer_of_any_shape_is_drawn_and_stays_text(compiled, draw, keys):
    question, markup = compiled(keys), '"></textarea><script>'
    for answer in (markup, 3, [markup, [[]], {}], {"secret1": [1], "secret-text": markup}):
        assert "<script>" not in draw(question, answer) + draw(question, answer, readonly=True)
