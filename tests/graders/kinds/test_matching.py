import pytest

CITIES = """
    pairs:
      - {id: lyon, text: Lyon, match: France}
      - {id: nice, text: Nice, match: {id: fr, text: France}, mistakes: [{match: it, say: Once.}]}
      - {id: rome, text: Rome, match: {id: it, text: Italy}}
      - {id: bern, text: Bern, match: {id: ch, text: Switzerland}}
    distractors: [{id: es, text: Spain}]
"""
RIGHT = {"lyon": "fr", "nice": "fr", "rome": "it", "bern": "ch"}


@pytest.fixture
def cities(question_of):
    return question_of("matching", CITIES)


def test_prompts_share_a_match_that_is_offered_once(cities):
    assert cities.right_answer() == RIGHT
    assert sorted(match.id for match in cities.matches) == ["ch", "es", "fr", "it"]


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        (RIGHT, 1),
        (RIGHT | {"rome": "es"}, 0.75),
        (RIGHT | {"rome": None}, 0.75),
        ({"bern": "ch"}, 0.25),
        ({"bern": "fr"}, 0),
    ],
)
def test_score_is_the_share_of_right_pairs(cities, result_of, answer, score):
    assert result_of(cities, answer).score == score


def test_a_known_wrong_pair_gets_its_feedback(cities, feedback_of):
    assert feedback_of(cities, RIGHT | {"nice": "it"}) == "Right pairs: 3 of 4.\n“Nice”: Once."


@pytest.mark.parametrize("answer", [{}, {"oslo": "fr"}, {"lyon": "no"}, {"lyon": ["fr"]}, ["fr"]])
def test_what_pairs_nothing_known_is_unreadable(cities, result_of, answer):
    assert result_of(cities, answer).status == "invalid"


@pytest.mark.parametrize(
    ("pair", "error"),
    [
        ("{text: B, match: One}", "only one match"),
        ("{text: A, match: Two}", '5: Two prompts read "A"'),
        ("{text: B, match: Two, mistakes: [{match: Onne, say: x}]}", '5: "Onne" is not a match'),
        ("{text: B, match: Two, mistakes: [{match: Two, say: x}]}", "is the right match"),
        ("{text: B, match: {id: un, text: One}}", 'already has the id "one"'),
    ],
)
def test_a_matching_that_cannot_be_graded_fairly_is_refused(errors_of, pair, error):
    keys = f"pairs:\n- {{text: A, match: {{id: one, text: One}}}}\n- {pair}"
    assert error in "\n".join(errors_of("matching", keys))


def test_an_id_written_as_a_number_can_be_sent_as_one(question_of, result_of):
    question = question_of(
        "matching", "pairs: [{id: a, text: A, match: {id: 0, text: Z}}]\ndistractors: [Y]"
    )
    assert result_of(question, {"a": 0}).score == 1
