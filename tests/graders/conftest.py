import textwrap

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.compiler import compile_item


@pytest.fixture
def write_files(tmp_path):
    """Writes {name: text or bytes} into the test's course folder, and returns that folder."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / "course" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).lstrip("\n").encode()
            path.write_bytes(content)
        return tmp_path / "course"

    return write


@pytest.fixture
def compile_text(write_files, sandbox):
    """The version of `item.md`, with `item.py` if given. Raises `BrokenFiles`."""

    def compile_text(markdown, python=None, *, language="en", files=None):
        sources = {"item.md": markdown, "course.yaml": f"language: {language}", **(files or {})}
        folder = write_files(sources | ({"item.py": python} if python else {}))
        return compile_item(folder / "item.md", sandbox)

    return compile_text


@pytest.fixture
def problems_of(compile_text):
    """The problems of an item that must not compile, each as its author reads it."""

    def problems_of(*sources, **options):
        with pytest.raises(BrokenFiles) as broken:
            compile_text(*sources, **options)
        return [str(problem) for problem in broken.value.problems]

    return problems_of
