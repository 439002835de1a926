"""A compiled formula question, from its keys."""

import json
import tempfile
from pathlib import Path

from ardoise_graders.items.compiler import compile_item
from ardoise_graders.question import Question
from ardoise_graders.sandbox.pool import Sandbox


def question_of(sandbox: Sandbox, **keys: object) -> Question:
    lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "item.md")
        path.write_text(f"---\ntype: formula\n{lines}---\nStatement.\n", "utf-8")
        return compile_item(path, sandbox).variants[0].question
