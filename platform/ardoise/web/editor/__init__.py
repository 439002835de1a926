"""The editor: a course’s files, beside what students will see."""

from ardoise.web.editor import assignments, files, history, items, preview, questions, review
from ardoise.web.editor.routes import blueprint

__all__ = [
    "assignments",
    "blueprint",
    "files",
    "history",
    "items",
    "preview",
    "questions",
    "review",
]
