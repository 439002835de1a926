"""The C-Pack-IPAs course, read from its archive, as Ardoise items."""

import re
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ardoise_graders.items.compiler import compile_item
from ardoise_graders.question import Question
from ardoise_graders.sandbox.pool import Sandbox

FLAGS = ["-Wall", "-Wextra", "-Werror", "-ansi", "-pedantic"]
_SUBMISSION = re.compile(r"(\w+)_submissions/[^/]+/(lab\d+/ex\d+)/[^/]+\.c$")
_TEST = re.compile(r"tests/(lab\d+/ex\d+)/[^/]+\.in$")


@dataclass(frozen=True)
class Submission:
    path: str
    label: str
    exercise: str
    source: str


class Course:
    def __init__(self, archive: Path) -> None:
        with tarfile.open(archive) as tar:
            self._texts = {
                member.name.removeprefix("./"): file.read().decode(errors="replace")
                for member in tar
                if member.isfile() and (file := tar.extractfile(member))
            }
        self.submissions = [
            Submission(path, found[1], found[2], text)
            for path, text in sorted(self._texts.items())
            if (found := _SUBMISSION.search(path))
        ]

    def tests(self, exercise: str) -> dict[str, str]:
        """What the course expects on each input."""
        return {
            text: self._texts[f"{path.removesuffix('.in')}.out"]
            for path, text in sorted(self._texts.items())
            if (found := _TEST.search(path)) and found[1] == exercise
        }

    def reference(self, exercise: str) -> str:
        ending = f"reference_implementations/{exercise}.c"
        return next(text for path, text in self._texts.items() if path.endswith(ending))


def compile_c(sandbox: Sandbox, reference: str, options: str) -> Question:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "item.md").write_text("---\ntype: code\ntitle: C\n---\nWrite it.\n")
        (folder / "reference.c").write_text(reference)
        (folder / "item.py").write_text(
            "from ardoise_graders import Exact, program\n"
            f"program('reference.c', flags={FLAGS}, compare=Exact(), {options})\n"
        )
        return compile_item(folder / "item.md", sandbox).variants[0].question
