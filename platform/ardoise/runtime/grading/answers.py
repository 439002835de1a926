"""Answers as text that any database holds, and any page can show."""

import hashlib
import json
import math

from ardoise_graders.base.messages import storable
from ardoise_graders.question import Answer

MAX_ANSWER_CHARACTERS = 200_000
MAX_ANSWER_DEPTH = 10


class OversizedAnswer(ValueError):
    """Beyond `MAX_ANSWER_CHARACTERS` or `MAX_ANSWER_DEPTH`. Nothing was stored."""


def pack(answer: Answer) -> str:
    """The text is kept as typed, except that NUL and lone surrogates become U+FFFD."""
    packed = json.dumps(_cleaned(answer, MAX_ANSWER_DEPTH), ensure_ascii=False)
    if len(packed) > MAX_ANSWER_CHARACTERS:
        raise OversizedAnswer(f"An answer takes at most {MAX_ANSWER_CHARACTERS} characters.")
    return packed


def unpack(packed: str) -> Answer:
    answer: Answer = json.loads(packed)
    return answer


def same_answer(one: Answer, other: Answer) -> bool:
    """Whichever way each came: a form with no script ends lines with CRLF, and JSON has numbers."""
    return _comparable(one) == _comparable(other)


def _comparable(answer: Answer) -> Answer:
    match answer:
        case list():
            return [_comparable(each) for each in answer]
        case dict():
            return {key: _comparable(each) for key, each in answer.items()}
    return "" if answer is None else str(answer).replace("\r\n", "\n").rstrip()


def answer_stamp(answer: Answer) -> str:
    return hashlib.sha256(json.dumps(answer).encode()).hexdigest()[:16]


def _cleaned(answer: Answer, depth: int) -> Answer:
    if depth < 0:
        raise OversizedAnswer(f"An answer nests at most {MAX_ANSWER_DEPTH} levels deep.")
    match answer:
        case str():
            return storable(answer)
        case float() if not math.isfinite(answer):
            return None
        case list():
            return [_cleaned(each, depth - 1) for each in answer]
        case dict():
            return {storable(key): _cleaned(each, depth - 1) for key, each in answer.items()}
    return answer
