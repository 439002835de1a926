"""Apogée's file for entering marks, read so that it can be written back byte for byte."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice, product

from ardoise.base.wording import Declined, say

MAX_FILE_BYTES = 1_000_000

# All that is read or written is ASCII, so any other byte is carried through whatever it means.
_CODEC = ("utf-8", "surrogateescape")
_SEPARATORS = ";,\t"
_MOST_HEADERS_TRIED = 50
_NEEDED = {"code_etudiant", "note", "bareme"}
# An atomic group, since early releases of Python 3.11 mishandle a possessive repeat of a group.
_QUOTED = '(?>(?:"[^"]*+")+)'
# A line break ends a row, except in a cell that is quoted from its start to its end.
_ROW = re.compile(rf'(?>(?:[^"\r\n]++|(?<![^;,\t\r\n]){_QUOTED}(?![^;,\t\r\n])|")*)(?:\r\n?|\n|\Z)')
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0+")


@dataclass(frozen=True)
class ApogeeStudent:
    line: int
    """Its row, from 1."""
    number: str
    name: str
    note: str
    is_carried_over: bool


@dataclass(frozen=True)
class ApogeeFile:
    lines: tuple[str, ...]
    """With their endings."""
    separator: str
    header_index: int

    @classmethod
    def read(cls, content: bytes) -> "ApogeeFile":
        if len(content) > MAX_FILE_BYTES:
            size = MAX_FILE_BYTES // 10**6
            raise Declined(say("Apogée's file takes at most {size} MB.", size=size))
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Declined(
                say("This file was saved again as Unicode text (UTF-16). Upload Apogée's own.")
            )
        lines = tuple(filter(None, _ROW.findall(content.decode(*_CODEC))))
        headers = (index for index, line in enumerate(lines) if "bareme" in line.lower())
        for index, separator in product(islice(headers, _MOST_HEADERS_TRIED), _SEPARATORS):
            file = cls(lines, separator, index)
            if set(file._titles()) >= _NEEDED:
                if not file.candidates():
                    raise Declined(say("This file lists no student. Export it from Apogée again."))
                return file
        raise Declined(
            say(
                "This file has no row with Code_etudiant, Note and Bareme. "
                "Upload the CSV file from Apogée as it came, not a workbook."
            )
        )

    def setting(self, name: str) -> str:
        """From the lines above the students; empty if there is no such line."""
        for index in range(self.header_index):
            if name.lower() in self.lines[index].lower():
                others = (each for each in self._cells(index) if _title(each) != _title(name))
                return _plain(next(filter(None, others), ""))
        return ""

    def candidates(self) -> list[ApogeeStudent]:
        titles, found = self._titles(), []
        for index in range(self.header_index + 1, len(self.lines)):
            cells = self._cells(index)
            if cells[0].startswith("XX_"):
                break
            row = dict(zip(titles, cells, strict=False))
            if number := _plain(row.get("code_etudiant", "")):
                name = f"{row.get('prenom', '')} {row.get('nom_patronymique', '')}".strip()
                is_carried_over = _plain(row.get("note_reportee", "")) == "1"
                found.append(
                    ApogeeStudent(index + 1, number, name, row.get("note", ""), is_carried_over)
                )
        return found

    def filled(self, notes: Mapping[int, str], scale: str) -> bytes:
        """`notes` are by line."""
        titles, lines = self._titles(), list(self.lines)
        note_at, scale_at = titles.index("note"), titles.index("bareme")
        for line, note in notes.items():
            cells = self._raw_cells(line - 1)
            cells += [""] * (max(note_at, scale_at) + 1 - len(cells))
            cells[note_at], cells[scale_at] = note, scale
            ending = lines[line - 1].removeprefix(lines[line - 1].rstrip("\r\n"))
            lines[line - 1] = self.separator.join(cells) + ending
        return "".join(lines).encode(*_CODEC)

    def _titles(self) -> list[str]:
        return [_title(each) for each in self._cells(self.header_index)]

    def _raw_cells(self, index: int) -> list[str]:
        # The csv module would not give the quotation marks back as they were.
        pattern = re.compile(f"{_QUOTED}?[^{self.separator}]*+")
        text, cells, start = self.lines[index].rstrip("\r\n"), [], 0
        while start <= len(text) and (match := pattern.match(text, start)):
            cells.append(match[0])
            start = match.end() + 1
        return cells

    def _cells(self, index: int) -> list[str]:
        shown = (each.encode(*_CODEC).decode(errors="replace") for each in self._raw_cells(index))
        return [each.strip('\ufeff" ') for each in shown]


def _title(cell: str) -> str:
    return "_".join(cell.lower().split())


def _plain(cell: str) -> str:
    """A spreadsheet may have written 1 as 1.0."""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(cell)) else cell
