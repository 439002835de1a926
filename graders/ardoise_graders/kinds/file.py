"""Files that a student hands in, and that staff mark."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Self

from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Result, Status
from ardoise_graders.kinds.file_keys import MAX_FILES, FileKeys, size_in_bytes, with_other_spellings
from ardoise_graders.kinds.file_list import (
    ListedFile,
    as_answer,
    listed_files,
    numbered,
    size_message,
)
from ardoise_graders.kinds.written import compile_rubric
from ardoise_graders.question import Answer, Compiling, Criterion, FormData, Question, Unreadable
from ardoise_graders.sandbox.pool import Sandbox

_PDF_HEADER_WITHIN = 1024
"""Readers allow this many bytes before the header."""

SentFile = tuple[str, IO[bytes]]
"""Its name as sent, and its content."""


class FileQuestion(Question):
    kind = "file"
    Schema = FileKeys

    extensions: tuple[str, ...]
    """In lower case, with no leading dot. With none, any file is taken."""
    max_bytes: int
    """Of all the files of one answer together."""
    max_files: int
    rubric: tuple[Criterion, ...] = ()

    @classmethod
    def compile(cls, keys: FileKeys, context: Compiling) -> Self:
        return cls(
            extensions=with_other_spellings(keys.extensions),
            max_bytes=size_in_bytes(keys.max_size),
            max_files=keys.max_files,
            rubric=compile_rubric(keys.rubric, context),
        )

    def from_form(self, form: FormData, field: str, id_mask: IdMask) -> Answer:
        """The files that the page already listed, less those ticked for removal."""
        entries = []
        for text in form.getlist(field)[:MAX_FILES]:
            with suppress(ValueError, RecursionError):
                entries.append(json.loads(text))
        removed = form.getlist(f"{field}-remove")
        return as_answer(each for each in listed_files(entries) if each.name not in removed)

    def with_files(
        self, answer: Answer, sent: Sequence[SentFile]
    ) -> tuple[Answer, dict[str, IO[bytes]]]:
        """The answer once these are added, and their contents by checksum. Raises `Unreadable`.

        A file replaces an earlier one of the same name, or the only one that there can be.
        """
        self._check_count(len(sent))
        added: dict[str, ListedFile] = {}
        contents = {}
        for name, content in sent:
            file, copy = ListedFile.of(name, content), 1
            # Phones give all their photos one name.
            while file.name.casefold() in added:
                copy += 1
                file = ListedFile(numbered(name, copy), file.size, file.sha256)
            self._check(file)
            _check_content(file, content)
            added[file.name.casefold()], contents[file.sha256] = file, content
        earlier = listed_files(answer) if self.max_files > 1 or not sent else []
        joined = as_answer(({each.name.casefold(): each for each in earlier} | added).values())
        self.read(joined)
        return joined, contents

    def read(self, answer: Answer) -> list[ListedFile]:
        files = listed_files(answer)
        if not files or as_answer(files) != answer:
            raise Unreadable("No file was sent. Choose one.")
        self._check_count(len(files))
        for file in files:
            self._check(file)
        if (total := sum(file.size for file in files)) > self.max_bytes:
            raise Unreadable(self.too_large(total))
        return files

    def grade(self, reading: list[ListedFile], sandbox: Sandbox) -> Result:
        return Result(status=Status.PENDING, message=say("A teacher will mark your answer."))

    def too_large(self, size: int) -> Message:
        return say(
            "That makes {size}, and the limit is {limit}. Send less, or compress it.",
            size=size_message(size),
            limit=size_message(self.max_bytes),
        )

    def _check_count(self, count: int) -> None:
        if count > (limit := self.max_files):
            raise Unreadable(
                "That makes {count} files, and the limit is {limit}.", count=count, limit=limit
            )

    def _check(self, file: ListedFile) -> None:
        endings = tuple(f".{each}" for each in self.extensions)
        if endings and not file.name.lower().endswith(endings):
            raise Unreadable(
                "`{name}` is not a kind of file that is taken here: {endings}.",
                name=file.name,
                endings=", ".join(endings),
            )
        if not file.size:
            raise Unreadable(
                "`{name}` is empty (0 bytes). Save it, and choose it again.", name=file.name
            )


def _check_content(file: ListedFile, content: IO[bytes]) -> None:
    """A renamed document would otherwise be found out only by its marker, after the deadline."""
    content.seek(0)
    if file.ending == ".pdf" and b"%PDF-" not in content.read(_PDF_HEADER_WITHIN):
        raise Unreadable(
            "`{name}` is not a PDF. Export it as one: renaming a file does not convert it.",
            name=file.name,
        )
