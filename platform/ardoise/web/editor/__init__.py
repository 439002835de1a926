"""The editor: a course’s files, beside what students will see."""

from ardoise.web.editor import files, history, items, preview, review
from ardoise.web.editor.routes import blueprint

__all__ = ["blueprint", "files", "history", "items", "preview", "review"]
