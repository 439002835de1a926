"""Apogée's file for entering marks, read so that it can be written back byte for byte."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ardoise.wording import Declined, say

MAX_FILE_BYTES = 1_000_000

# All that is read or written is ASCII, so any other byte is carried through whatever it means.
_CODEC = ("utf-8", "surrogateescape")
_HEADER = re.compile(r'\ufeff?"?Code_etudiant"?([;,\t]).*\bNote\b')
_NEEDED = ("Code_etudiant", "Note", "Bareme")


@dataclass(frozen=True)
class Candidate:
    line: int
    """From 1."""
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
        lines = tuple(line.decode(*_CODEC) for line in content.splitlines(keepends=True))
        for index, line in enumerate(lines):
            if header := _HEADER.match(line):
                file = cls(lines, header[1], index)
                if set(_NEEDED) <= set(file._cells(index)):
                    return file
        raise Declined(
            say(
                "This file has no row with Code_etudiant, Note and Bareme. "
                "Upload the CSV file from Apogée as it came, not a workbook."
            )
        )

    def setting(self, name: str) -> str:
        """From the lines above the students; empty if there is no such line."""
        rows = ([*self._cells(index), ""] for index in range(self.header_index))
        return next((cells[1] for cells in rows if cells[0] == name), "")

    def candidates(self) -> list[Candidate]:
        titles, found = self._cells(self.header_index), []
        for index in range(self.header_index + 1, len(self.lines)):
            row = dict(zip(titles, self._cells(index), strict=False))
            if row["Code_etudiant"].startswith("XX_"):
                break
            if number := row["Code_etudiant"]:
                name = f"{row.get('Prenom', '')} {row.get('Nom_patronymique', '')}".strip()
                is_carried_over = row.get("Note_reportee") == "1"
                found.append(
                    Candidate(index + 1, number, name, row.get("Note", ""), is_carried_over)
                )
        return found

    def filled(self, notes: Mapping[int, str], scale: str) -> bytes:
        """`notes` are by line."""
        titles, lines = self._cells(self.header_index), list(self.lines)
        note_at, scale_at = titles.index("Note"), titles.index("Bareme")
        for line, note in notes.items():
            cells = self._raw_cells(line - 1)
            cells += [""] * (max(note_at, scale_at) + 1 - len(cells))
            cells[note_at], cells[scale_at] = note, scale
            ending = lines[line - 1].removeprefix(lines[line - 1].rstrip("\r\n"))
            lines[line - 1] = self.separator.join(cells) + ending
        return "".join(lines).encode(*_CODEC)

    def _raw_cells(self, index: int) -> list[str]:
        # The csv module would not give the quotation marks back as they were.
        pattern = re.compile(f'(?:"[^"]*+")*+[^{self.separator}]*+')
        text, cells, start = self.lines[index].rstrip("\r\n"), [], 0
        while start <= len(text) and (match := pattern.match(text, start)):
            cells.append(match[0])
            start = match.end() + 1
        return cells

    def _cells(self, index: int) -> list[str]:
        shown = (each.encode(*_CODEC).decode(errors="replace") for each in self._raw_cells(index))
        return [each.strip('\ufeff" ') for each in shown]
