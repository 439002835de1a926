import pytest

from ardoise_graders.kinds.spelling import Spelling
from ardoise_graders.kinds.text import read_text
from ardoise_graders.question import Unreadable
from ardoise_graders.typed.notation import Notation


@pytest.mark.parametrize(
    "mark", "\u200e\u202c\u202d\u2066\u2069\u200d\u061c\u00ad\ufe0f\u034f\U000e0041", ids=ascii
)
def test_an_invisible_character_changes_no_answer(mark):
    spelling = Spelling(match_accents=True)
    assert spelling.matches("« été »", f"{mark}«{mark} e{mark}\u0301té » {mark}")
    assert spelling.matches(f"scree{mark}", "scree")
    assert not spelling.matches("scree", f"scre{mark}")
    assert Notation(language="en").read(f"{mark}1{mark}5 {mark}") == (15,)
    with pytest.raises(Unreadable):
        read_text(f"{mark} ", 10)


def test_a_part_that_holds_only_an_invisible_character_is_blank(compile_text):
    parts = "[{id: a, type: text, answer: x}, {id: b, type: number, answer: 1}]"
    version = compile_text(f"---\ntype: parts\nparts: {parts}\n---\nWhich?")
    assert version.variants[0].question.read({"a": "x", "b": "\u200e"}) == {"a": "x"}
