"""The folder that receives a bank. Nothing in it is ever overwritten."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.conversion import Converted
from ardoise.authoring.importing.item_file import yaml_text
from ardoise.authoring.importing.names import item_names, slug
from ardoise.base.errors import CannotProceed
from ardoise_graders.base.translations import Language
from ardoise_graders.items.build import Builder
from ardoise_graders.items.course import Settings
from ardoise_graders.items.course_file import CourseFile
from ardoise_graders.items.folder import COURSE_FILE, Folder
from ardoise_graders.sandbox.pool import Sandbox


class ImportFolder:
    def __init__(self, path: Path, sandbox: Sandbox) -> None:
        self.path = path.resolve()
        course = Folder.around(self.path / COURSE_FILE)
        self._course_file = CourseFile(course)
        builder = Builder(course, self._course_file.settings, sandbox, {})
        files = course.walk() if course.root.is_dir() else ()
        items = (builder.identify(file) for file in files if file.suffix == ".md")
        self._former_ids = {item.item_id.casefold() for item in items if item}
        self._given: set[str] = set()

    @property
    def has_course_file(self) -> bool:
        return self._course_file.exists

    @property
    def settings(self) -> Settings | None:
        """Those of the course that is already there, if any."""
        return self._course_file.settings if self.has_course_file or self._former_ids else None

    def place(self, item: Converted, title: str, category: Sequence[str]) -> tuple[Path, bool]:
        """The item's file, and whether it is new: importing a bank again adds nothing."""
        names = (slug(name, "category") for name in category[: limits.CATEGORY_DEPTH])
        folder = self.path.joinpath(*names)
        free = (n for n in item_names(title, item.python is not None) if n not in self._given)
        for name in free:
            files = {folder / path: content for path, content in item.files(name).items()}
            is_there = all(
                path.is_file() and path.read_bytes() == own for path, own in files.items()
            )
            if is_there or self._is_free(folder, name):
                break
        self._given.add(name)
        self._write(files)
        return folder / f"{name}.md", not is_there

    def start_course(self, language: Language, items: Sequence[Path]) -> None:
        practice = {"id": "practice", "items": [item.stem for item in items]}
        text = yaml_text({"language": language, "assignments": [practice]})
        self._write({self.path / COURSE_FILE: text.encode()})

    def _is_free(self, folder: Path, name: str) -> bool:
        siblings = (folder / f"{name}{suffix}" for suffix in (".md", ".py"))
        return name not in self._former_ids and not any(map(os.path.lexists, siblings))

    def _write(self, files: Mapping[Path, bytes]) -> None:
        for path, content in files.items():
            if not Folder(self.path).holds(path):
                raise CannotProceed(f"{path} leads out of {self.path}. Remove the symbolic link.")
            if not os.path.lexists(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    file.write(content)
