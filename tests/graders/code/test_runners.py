"""What the shared code promises to a runner, and what it keeps from one."""

from dataclasses import replace

import pytest

from ardoise.publishing.sources import read_sources
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.base.results import INPUT_JSON, verdict
from ardoise_graders.code.channels import CHANNELS
from ardoise_graders.code.runners.base import Input, Spec
from ardoise_graders.code.runners.function import FunctionRunner, LoadedModule
from ardoise_graders.code.runners.registry import RUNNERS
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.version import Version
from ardoise_graders.sandbox.python_file import PythonFile

DECLARATION = """
from ardoise_graders.authors import Declaration, declare
@declare(Declaration(
    runner="sample", options={"cpu_seconds": 1, "forbid": []}, files=["data/key.word"],
    examples=[("a",)], cases=[], secret=[("b",)], inputs=None, draws=1, compare=None,
))
def f(text): pass
"""


class SampleRunner(FunctionRunner):
    """Its reference is a file, and its results are compared in any letter case."""

    channel = "sample"

    def run_authors(self, python, spec, inputs, mistake=None):
        python.close()
        with python.sandbox.child() as child:
            file = PythonFile(child, self.files["data/key.word"].decode())
            file.compile({})
            file.load(1)
            return file.call(("function", "f"), inputs, [100] * len(inputs), 1)

    def show(self, spec, encoded):
        return super().show(spec, encoded).model_copy(update={"layout": "sample"})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    any_case = replace(CHANNELS["value"], matches=lambda _, a, b, check: a.lower() == b.lower())
    monkeypatch.setitem(CHANNELS, "sample", any_case)
    monkeypatch.setitem(RUNNERS, "sample", lambda: SampleRunner)
    monkeypatch.setitem(INPUT_JSON, "sample", lambda call: call.source)
    (tmp_path / "course.yaml").write_text("id: sample\ntitle: Sample\n")
    (tmp_path / "item.md").write_text("---\ntype: code\n---\nWrite it.\n")
    (tmp_path / "item.py").write_text(DECLARATION)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/key.word").write_text("def f(text): return text * 2")
    (tmp_path / "data/class.csv").write_text("not named")
    return tmp_path


def test_a_runner_is_added_by_lines_in_registries(folder, sandbox):
    stored = compile_course(folder, sandbox).versions["item"].to_bytes()
    question = Version.from_bytes(stored).variants[0].question
    assert grade(question, "def f(t): return t.upper() * 2", sandbox).score == 1
    (part,) = verdict(grade(question, "def f(t): return t", sandbox), "en")["parts"]
    assert part["counterexample"] == {"sample": "f('a')", "expected": "aa", "got": "a"}


def test_a_named_file_is_stored_with_the_sources_and_is_no_asset(folder, sandbox):
    compiled = compile_course(folder, sandbox)
    versions = compiled.versions
    assert (list(versions["item"].files), versions["item"].assets) == (["data/key.word"], {})
    names = sorted(read_sources(folder, compiled))
    assert names == ["course.yaml", "data/key.word", "item.md", "item.py"]


def test_a_change_of_a_named_file_makes_a_new_version_with_new_cases(folder, sandbox):
    old = compile_course(folder, sandbox).versions
    assert compile_course(folder, sandbox, previous=old).versions["item"].id == old["item"].id
    (folder / "data/key.word").write_text("def f(text): return text * 3")
    new = compile_course(folder, sandbox, previous=old).versions["item"]
    assert new.id != old["item"].id
    assert new.variants[0].question.examples()[0].expected.data == "aaa"


@pytest.mark.parametrize(("path", "cause"), [("gone", "does not exist"), ("../x", "is outside")])
def test_a_named_file_must_be_in_the_course(folder, sandbox, path, cause):
    (folder / "item.py").write_text(DECLARATION.replace("data/key.word", path))
    with pytest.raises(BrokenFiles, match=cause):
        compile_course(folder, sandbox)


def test_a_runner_is_never_given_a_case(total, monkeypatch):
    given, run = set(), LoadedModule.run

    def watched(self, spec, inputs):
        given.update(map(type, [spec, *self._runner.specs, *inputs]))
        return run(self, spec, inputs)

    monkeypatch.setattr(LoadedModule, "run", watched)
    assert total.grade("def total(xs): return sum(xs)").score == 1
    assert given == {Spec, Input}
