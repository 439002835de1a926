import pytest


def answer(text, fraction, feedback="", more=""):
    feedback = f"<feedback><text>{feedback}</text></feedback>"
    return f'<answer fraction="{fraction}"><text>{text}</text>{feedback}{more}</answer>'


def test_a_choice_keeps_its_grade_weights_feedback_and_hints(item, xml):
    body = answer("Rank", 0, "Not that") + answer("Trace", 100) + answer("Sum", 25)
    body += "<defaultgrade>2.5000000</defaultgrade><hint><text>Diagonal</text></hint>"
    body += "<generalfeedback><text>Add up</text></generalfeedback>"
    body += "<correctfeedback><text>Good</text></correctfeedback>"
    choice = item(xml("multichoice", body))
    assert [choice.score([id]) for id in "abc"] == [0, 1, 0.25]
    assert (choice.feedback(["a"]), choice.feedback(["b"])) == ("Not that", "Good")
    assert choice.version.points == 2.5
    assert (choice.variant.hints[0].text, choice.variant.solution.text) == ("Diagonal", "Add up")


def test_either_of_two_right_options_is_enough_when_one_is_picked(item):
    choice = item("Even? {=2 =4 ~5}")
    assert [choice.score([id]) for id in "abc"] == [1, 1, 0]


def test_boxes_keep_their_weights_even_at_zero(item):
    choice = item("Even? {~%50%2 ~%50%4 ~5 ~%-25%7}")
    assert [choice.score(list(ids)) for ids in ("ab", "a", "abc", "abd")] == [1, 0.5, 1, 0.75]
    assert "Ticking every option" in choice.notes


def test_weights_that_exceed_the_whole_are_scaled_and_listed(item):
    choice = item("Even? {~%100%2 ~%100%4 ~%-100%5}")
    assert (choice.score(["a", "b"]), choice.score(["a"])) == (1, 0.5)
    assert "200%" in choice.notes


def test_options_that_earn_the_marks_only_together_become_boxes(item):
    choice = item("Even? {=%50%2 =%50%4 ~%-100%5}")
    assert (choice.score(["a", "b"]), choice.score(["a"])) == (1, 0.5)
    assert "several can now be ticked" in choice.notes


def test_answers_that_only_moodle_tells_apart_are_listed(item):
    assert '"a,b" now earns as much as "a, b"' in item("Printed? {=a, b =%0%a,b}").notes


def test_a_negative_mark_is_listed(item):
    assert "no score is negative" in item("Even? {=2 ~%-50%5}").notes


def test_true_and_false_are_told_by_their_words_not_their_order(item, xml):
    choice = item(xml("truefalse", answer("false", 100) + answer("true", 0, "Think")))
    assert (choice.score(["false"]), choice.score(["true"])) == (1, 0)
    assert choice.feedback(["true"]) == "Think"


def test_gift_gives_the_feedback_of_a_wrong_truth_value_first(item):
    choice = item("Le ciel est bleu.{T#Non#Oui}")
    assert (choice.feedback(["false"]), choice.feedback(["true"])) == ("Non", "Oui")
    assert choice.variant.question.options[0].text.text == "Vrai"


@pytest.mark.parametrize(
    ("answers", "scores"),
    [
        ("10", {"10": 1, "10.001": 0}),
        ("10:0.5", {"9.5": 1, "10.5": 1, "10.51": 0}),
        ("-0.3..-0.1", {"-0.3": 1, "-0.1": 1, "-0.09": 0}),
        ("2,5:0,1", {"2.6": 1, "25": 0}),
        ("1.6e-19:1e-21", {"1.605e-19": 1, "0": 0}),
        ("=2 =-2:0.5", {"2": 1, "2.1": 0, "-2.4": 1}),
        ("=10:1 =%50%10:3", {"11": 1, "13": 0.5, "13.1": 0}),
        ("=10:1 =%50%11:1", {"11": 1, "11.1": 0.5, "12": 0.5, "12.1": 0}),
        ("=10 =%20%*", {"10": 1, "-777": 0.2}),
    ],
)
def test_numbers_keep_their_tolerances(item, answers, scores):
    number = item(f"How many? {{#{answers}}}")
    assert {typed: number.score(typed) for typed in scores} == scores


def test_numbers_keep_their_feedback(item):
    number = item("How many? {#=1#Yes =%0%2#Twice ~#No}")
    assert [number.feedback(typed) for typed in "123"] == ["Yes", "Twice", "No"]


def test_a_wrong_number_that_came_before_the_key_is_listed(item):
    assert "overlap" in item("Pi? {#=%0%3#Coarse =3.14:0.2}").notes


def test_a_unit_is_shown_and_the_others_are_listed(item, xml):
    units = "".join(
        f"<unit><multiplier>{times}</multiplier><unit_name>{name}</unit_name></unit>"
        for times, name in [(100, "cm"), (1, "m")]
    )
    number = item(xml("numerical", f"{answer(2, 100)}<units>{units}</units>"))
    assert (number.score("2 m"), number.score("2")) == (1, 1)
    assert "(cm)" in number.notes


def test_short_answers_keep_their_order_wildcards_and_accents(item):
    text = item(r"Plot? {=%0%*bar*#No =*éboulis* =%50%2\*3 =007}")
    scores = {
        "un ÉBOULIS": 1,
        "eboulis": 0,
        "bar éboulis": 0,
        "2*3": 0.5,
        "2x3": 0,
        "007": 1,
        "7": 0,
    }
    assert {typed: text.score(typed) for typed in scores} == scores


def test_case_counts_when_the_bank_says_so(item, xml):
    text = item(xml("shortanswer", answer("pH", 100) + "<usecase>1</usecase>"))
    assert (text.score("pH"), text.score("ph")) == (1, 0)


def test_pairs_share_matches_and_keep_distractors(item):
    matching = item("Parity? {=2 -> even =4 -> even =3 -> odd = -> neither}")
    assert [m.text.text for m in matching.variant.question.matches] == ["even", "odd", "neither"]
    assert matching.score({"a": "m1", "b": "m1", "c": "m2"}) == 1
    assert matching.score({"a": "m1", "b": "m1", "c": "m3"}) == pytest.approx(2 / 3)


def test_an_ordering_may_be_all_or_nothing(item, xml):
    steps = "".join(answer(step, 1) for step in "wxyz")
    strict = item(xml("ordering", steps + "<gradingtype>ALL_OR_NOTHING</gradingtype>"))
    assert (strict.score(list("abcd")), strict.score(list("bacd")), strict.notes) == (1, 0, "")


def test_an_ordering_of_drawn_steps_is_listed(item):
    ordering = item("Sort. {>2 RANDOM\none\ntwo\nthree\n}")
    assert ordering.score(list("abc")) == 1
    assert "All are now shown" in ordering.notes


def test_an_essay_waits_for_staff_and_hides_their_information(item, xml):
    essay = item(xml("essay", "<graderinfo><text>Expect Gauss</text></graderinfo>"))
    assert essay.result("Because.").status == "pending"
    assert "Expect Gauss" in essay.path.read_text()
    assert "Gauss" not in essay.variant.model_dump_json()


def test_a_cloze_has_a_weighted_part_for_each_gap(item, xml):
    text = (
        r"{2:NM:=1,5:0,1~%50%3#Half} \(x^{2}\) {:SAC:=l&#39;Eau~*#No \}} "
        "{1:MCS:cat~=dog#Woof} {4:MR:=a~=b~c~d}"
    )
    cloze = item(xml("cloze", text=text))
    key = {"gap1": "1.55", "gap2": "l'Eau", "gap3": ["b"], "gap4": ["a", "b"]}
    assert (cloze.version.points, cloze.score(key)) == (8, 1)
    assert cloze.score(key | {"gap1": "3"}) == 7 / 8
    assert cloze.score(key | {"gap2": "l'eau"}) == 7 / 8
    assert cloze.score(key | {"gap4": ["a", "b", "c"]}) == 6 / 8
    assert "No }" in cloze.feedback(key | {"gap2": "air"})
    assert "(4)" in cloze.statement
    assert "dog" not in cloze.statement


@pytest.mark.parametrize(
    ("kind", "text", "body", "reason"),
    [
        ("ddwtos", "x", "", '"ddwtos" are not covered'),
        ("cloze", "{1:REGEXP:=a.*}", "", "REGEXP are not covered"),
        ("cloze", "{1:SA:=a} {1:NM:=two}", "", 'Gap 2: The answer "two" is not a number'),
        ("cloze", "{1:SA:=a", "", "no closing brace"),
        ("shortanswer", "x", answer("a", 50), "No answer earns 100"),
        ("numerical", "x", answer("nan", 100), "not a number"),
        ("multichoice", "x", answer("a", "all"), 'The fraction "all"'),
        ("multichoice", "x", answer("a", 100) + answer("a", 0), "Two options read"),
    ],
)
def test_what_cannot_be_carried_is_left_out_with_the_reason(refusal, xml, kind, text, body, reason):
    assert reason in refusal(xml(kind, body, text))
