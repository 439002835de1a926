"""The editor: a course’s files, beside what students will see."""

from ardoise.web.editor import assignments, files, history, items, preview, questions, review  # noqa: F401
from ardoise.web.editor.routes import blueprint

__all__ = ["blueprint"]
