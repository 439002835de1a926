"""The tests and the fixture that the pytest plugin makes of a course."""

import json
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pytest

from ardoise.authoring.answers import question_of
from ardoise.authoring.checking import CourseChecker, from_working_folder
from ardoise.authoring.pytest_plugin import WARNING
from ardoise_graders.base.names import composed, suggestion
from ardoise_graders.base.results import verdict
from ardoise_graders.grading import grade
from ardoise_graders.items.build import Builder, survey
from ardoise_graders.items.course_file import CourseFile
from ardoise_graders.items.folder import COURSE_FILE, Folder
from ardoise_graders.items.version import Version
from ardoise_graders.question import Answer
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.values.codec import decode

_SANDBOX = pytest.StashKey[Sandbox]()
_CHECKERS = pytest.StashKey[dict[Folder, CourseChecker]]()


def _sandbox(config: pytest.Config) -> Sandbox:
    if _SANDBOX not in config.stash:
        config.stash[_SANDBOX] = Sandbox(confined=not config.getoption("ardoise_unconfined"))
        config.add_cleanup(config.stash[_SANDBOX].close)
    return config.stash[_SANDBOX]


def _course_of(path: Path, config: pytest.Config) -> Folder:
    """With no `course.yaml`, it is the folder that pytest was given, as for `ardoise check`."""
    folder = Folder.around(path)
    if (folder.root / COURSE_FILE).exists():
        return folder
    named = ((config.invocation_params.dir / argument).resolve() for argument in config.args)
    return next((Folder(root) for root in named if folder.root.is_relative_to(root)), folder)


class CheckedFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield Check.from_parent(self, name="check")


class Check(pytest.Item):
    def runtest(self) -> None:
        try:
            checker, path = self._checker(), self.path.parent.resolve() / self.path.name
            report = checker.outline() if path.name == COURSE_FILE else checker.item(path)
        except SandboxUnavailable as error:
            raise pytest.fail.Exception(f"The sandbox cannot run here. {error}", False) from None
        self.user_properties += [(WARNING, str(warning)) for warning in report.warnings]
        if report.errors:
            pytest.fail("\n".join(map(str, report.errors)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name

    def _checker(self) -> CourseChecker:
        folder = _course_of(self.path, self.config)
        checkers = self.config.stash.setdefault(_CHECKERS, {})
        if folder not in checkers:
            checkers[folder] = CourseChecker(folder, _sandbox(self.config))
        return checkers[folder]


class JsonResult(dict[str, Any]):
    """The public JSON form of a result, whose fields can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"no {name} in {self}") from None


class CourseGrader:
    def __init__(self, config: pytest.Config, test_file: Path) -> None:
        folder = _course_of(test_file, config)
        self._builder = Builder(folder, CourseFile(folder).settings, _sandbox(config), {})
        self._version = cache(self._compile)

    def __call__(self, item: str, answer: Answer, variant: int = 1) -> JsonResult:
        version = self._version(composed(item))
        result = grade(question_of(version, variant), answer, self._builder.sandbox)
        fields: JsonResult = json.loads(
            json.dumps(verdict(result, version.language)), object_hook=JsonResult
        )
        return fields

    def parameters(self, item: str) -> list[Any]:
        """What `draw` returned, from variant 1 on."""
        variants = self._version(composed(item)).variants
        return [variant.parameters and decode(variant.parameters) for variant in variants]

    @cached_property
    def _paths(self) -> dict[str, Path]:
        paths, _ = survey(self._builder.folder)
        return {item.item_id: path for path in paths if (item := self._builder.identify(path))}

    def _compile(self, item: str) -> Version:
        folder = self._builder.folder
        built = self._builder.build(self._paths[item]) if item in self._paths else None
        if built is None:
            remedy = suggestion(item, self._paths, f"The course is {folder.root}.")
            pytest.fail(f'No item has the id "{item}". {remedy}', pytrace=False)
        if built.version is None:
            problems = from_working_folder(built.problems, folder)
            pytest.fail("\n".join(map(str, problems)), pytrace=False)
        return built.version
