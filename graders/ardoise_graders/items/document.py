"""YAML 1.2 read into plain data that remembers its lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.items import limits
from ardoise_graders.items.yaml_traps import (
    doubtful_commas,
    no_break_space_line,
    syntax_fault,
    traps,
)
from ardoise_graders.question import Key

Place = tuple[Key, ...]

_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = {f"{_TAG}{name}" for name in ("int", "float", "bool", "null")}
# Dates stay text: only the course knows their time zone.
_TEXT_TAGS = {f"{_TAG}{name}" for name in ("str", "timestamp", "merge", "value")}
_NUMERIC_KEYS = frozenset({"answer", "options"})
_TOO_DEEP = f"This is nested more than {limits.YAML_DEPTH} deep. Flatten it."


@dataclass(frozen=True)
class Document:
    file: str
    data: Mapping[str, Any]
    lines: Mapping[Place, int]
    spellings: Mapping[Place, str]
    """Numbers and booleans as they were written, for the keys that want text: `007`, `1.50`."""
    doubtful_commas: tuple[Problem, ...] = ()
    """Errors in a language whose decimals take a comma."""

    def line(self, at: Sequence[Key]) -> int:
        """The line of a key, or of the nearest one above it that was written."""
        places = (tuple(at[:length]) for length in range(len(at), 0, -1))
        return next((self.lines[place] for place in places if place in self.lines), 1)

    def problem(self, text: str, *at: Key, is_warning: bool = False) -> Problem:
        return Problem(self.file, self.line(at), text, is_warning)


def read_document(source: str, file: str, first_line: int = 1) -> Document:
    """Raises `BrokenFiles`, with every trap that the text falls into."""
    return _NodeReader(source, file, first_line).read()


class _NodeReader:
    def __init__(self, source: str, file: str, first_line: int) -> None:
        self.source, self.file, self.first_line = source, file, first_line
        self.yaml = YAML(typ="safe", pure=True)
        self.yaml.composer.warn_double_anchors = False
        self.lines: dict[Place, int] = {}
        self.spellings: dict[Place, str] = {}
        self.problems: list[Problem] = []
        self.doubtful_commas: list[Problem] = []
        self.value_count = 0

    def read(self) -> Document:
        root = self._compose()
        data = {} if root is None else self._value(root, ())
        if not isinstance(data, dict):
            raise self._broken(
                0, 'Expected lines of the form "key: value", with a space after ":".'
            )
        if self.problems:
            raise BrokenFiles(self.problems)
        return Document(self.file, data, self.lines, self.spellings, tuple(self.doubtful_commas))

    def _compose(self) -> Node | None:
        try:
            root: Node | None = self.yaml.compose(self.source)
        except MarkedYAMLError as error:
            if (line := no_break_space_line(self.source)) is not None:
                raise self._broken(
                    line, "This line has a no-break space. Type a plain one."
                ) from None
            # An unclosed construct is noticed lines later: report where it starts.
            is_unclosed = any(word in str(error.context) for word in ("flow", "quoted", "simple"))
            mark = (is_unclosed and error.context_mark) or error.problem_mark
            raise self._broken(mark.line if mark else 0, syntax_fault(error)) from None
        except ReaderError as error:
            line = self.source.count("\n", 0, error.position)
            raise self._broken(line, "This line holds a control character. Remove it.") from None
        except RecursionError:
            raise self._broken(0, _TOO_DEEP) from None
        except (YAMLError, ValueError) as error:
            raise self._broken(0, f"This is not valid YAML: {error}.") from None
        return root

    def _value(self, node: Node, at: Place) -> Any:
        self._count(node, at)
        self.lines.setdefault(at, self.first_line + node.start_mark.line)
        for trap in traps(node, self.source):
            self._report(node, trap)
        is_numeric = not _NUMERIC_KEYS.isdisjoint(at[-2:])
        if is_numeric and (doubt := doubtful_commas(node, is_row=isinstance(at[-1], int))):
            self.doubtful_commas.append(Problem(self.file, self.lines[at], doubt))
        if isinstance(node, MappingNode):
            return self._mapping(node, at)
        if isinstance(node, SequenceNode):
            return [self._value(child, (*at, index)) for index, child in enumerate(node.value)]
        return self._scalar(node, at)

    def _count(self, node: Node, at: Place) -> None:
        # A long text counts for more, or aliases to it would fill the memory.
        self.value_count += 1 + (len(node.value) // 100 if isinstance(node, ScalarNode) else 0)
        if len(at) > limits.YAML_DEPTH:
            raise self._broken(node.start_mark.line, _TOO_DEEP)
        if self.value_count > limits.YAML_VALUES:
            cause = f"This holds over {limits.YAML_VALUES:,} values, aliases included. Split it."
            raise self._broken(node.start_mark.line, cause)

    def _mapping(self, node: MappingNode, at: Place) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                self._report(key, "Text that starts with a brace needs 'single quotes'.")
            elif key.value in mapping:
                self._report(key, f'"{key.value}" is given twice. Keep one.')
            else:
                self.lines[*at, key.value] = self.first_line + key.start_mark.line
                mapping[key.value] = self._value(value, (*at, key.value))
        if isinstance(mapping.get("<<"), dict):
            return {**mapping.pop("<<"), **mapping}
        return mapping

    def _scalar(self, node: Node, at: Place) -> Any:
        if node.tag in _TEXT_TAGS:
            return node.value
        if node.tag not in _TYPED_TAGS:
            self._report(node, "Text that starts with \"!\" needs 'single quotes'.")
            return None
        try:
            value = self.yaml.constructor.construct_object(node)
        except (ValueError, LookupError):
            return node.value
        if node.value:
            self.spellings[at] = node.value
        return value

    def _report(self, node: Node, text: str) -> None:
        self.problems.append(Problem(self.file, self.first_line + node.start_mark.line, text))

    def _broken(self, line: int, text: str) -> BrokenFiles:
        return BrokenFiles([*self.problems, Problem(self.file, self.first_line + line, text)])
