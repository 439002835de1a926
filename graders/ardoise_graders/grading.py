"""The single entry point for grading an answer."""

import logging

from ardoise_graders.base.messages import say
from ardoise_graders.base.results import Result, Status
from ardoise_graders.question import Answer, Question, Unreadable
from ardoise_graders.sandbox.pool import Sandbox

logger = logging.getLogger(__name__)


def grade(question: Question, answer: Answer, sandbox: Sandbox) -> Result:
    """Never raises: an unreadable answer is `invalid`, and an internal failure is `error`."""
    try:
        return question.grade(question.read(answer), sandbox)
    except Unreadable as unreadable:
        return Result(status=Status.INVALID, message=unreadable.message)
    except Exception:
        logger.exception("Grading failed")
        message = say("Grading failed on our side. Your answer is not at fault.")
        return Result(status=Status.ERROR, message=message)
