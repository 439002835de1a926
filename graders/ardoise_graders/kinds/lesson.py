"""A page to read: the statement is all of it."""

from ardoise_graders.kinds.unanswered import Unanswered


class Lesson(Unanswered):
    kind = "lesson"
