"""What a kind is given while it compiles: the `Compiling` protocol, for one variant."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from ardoise_graders.base.messages import Prose, storable
from ardoise_graders.base.problems import Problem
from ardoise_graders.items.assets import Assets
from ardoise_graders.items.course import Settings
from ardoise_graders.items.document import Place
from ardoise_graders.items.folder import UnusableFile
from ardoise_graders.items.placeholders import MARK, ProseTemplate
from ardoise_graders.items.public_files import require_public
from ardoise_graders.items.source import Source
from ardoise_graders.items.variants import DrawnVariant
from ardoise_graders.question import Key, Question, Uncompilable
from ardoise_graders.sandbox.pool import Sandbox

if TYPE_CHECKING:
    from ardoise_graders.items.markup import Markup

STATEMENT = ""
"""Stands for the text under the front matter, where a key is expected."""
_SHOWN_LATER = ("hints", "solution", "rubric", "mistakes", "say", "say_right", "say_wrong")

_Fault = tuple[str, str, bool]
"""Its text, the excerpt of Markdown that causes it, and whether it is only a warning."""


@dataclass
class ItemResources:
    """What the variants of one item share."""

    source: Source
    settings: Settings
    sandbox: Sandbox
    assets: Assets
    needs_html: bool = True
    """If not, Markdown is left as it is written, unless it may hold placeholders."""
    _templates: dict[tuple[str, bool], tuple[ProseTemplate, list[_Fault]]] = field(
        default_factory=dict
    )

    def template(self, markdown: str, has_placeholders: bool) -> tuple[ProseTemplate, list[_Fault]]:
        if (markdown, has_placeholders) not in self._templates:
            faults: list[_Fault] = []
            if has_placeholders:
                template = ProseTemplate.of(markdown, lambda marked: self._render(marked, faults))
            elif self.needs_html:
                template = ProseTemplate(markdown, self._render(markdown, faults))
            else:
                template = ProseTemplate(markdown, html.escape(markdown))
            self._templates[markdown, has_placeholders] = template, faults
        return self._templates[markdown, has_placeholders]

    @cached_property
    def has_formulas(self) -> bool:
        """Whether the item, or one of its parts, is a formula question."""
        keys = self.source.front_matter.data
        parts = keys.get("parts")
        questions = [keys, *(parts if isinstance(parts, list) else [])]
        return any(
            isinstance(one, Mapping) and str(one.get("type")).lower() == "formula"
            for one in questions
        )

    @cached_property
    def _markup(self) -> "Markup":
        from ardoise_graders.items.markup import Markup  # Slow to import, and not always needed.

        return Markup()

    def _render(self, markdown: str, faults: list[_Fault]) -> str:
        def relink(address: str, is_image: bool) -> str | None:
            if MARK.search(address):
                faults.append(("An address cannot hold a placeholder. Remove it.", "](", False))
                return None
            try:
                return self.assets.relink(address, is_image)
            except UnusableFile as error:
                name = f'The {"image" if is_image else "file"} "{unquote(address):.100}"'
                faults.append((f"{name} {error}", address, False))
                return None

        rendered = self._markup.render(markdown, relink)
        for tag in sorted(rendered.removed_tags):
            text = f"<{tag}> is not allowed, and is left out. To show it, put it in `backticks`."
            faults.append((text, f"<{tag}", True))
        return rendered.html


@dataclass
class Context:
    resources: ItemResources
    draw: DrawnVariant
    previous: Question | None = None
    place: Place = ()
    problems: list[Problem] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)
    """All that a student reads before answering."""

    def __post_init__(self) -> None:
        source, settings = self.resources.source, self.resources.settings
        self.item_id, self.python = source.item_id, source.python
        self.language, self.packages = settings.language, settings.packages
        self.is_in_exam = source.item_id in settings.exam_items
        self.parameters = self.draw.parameters
        self.sandbox = self.resources.sandbox
        self._source = source

    def prose(self, markdown: str, *at: Key) -> Prose:
        template, faults = self.resources.template(
            storable(markdown), self.draw.encoded is not None
        )
        for text, excerpt, is_warning in faults:
            self._report_prose(text, excerpt, at, is_warning)
        prose = template.fill(
            self.draw.values if template.slots else {},
            self.language,
            lambda text, excerpt: self._report_prose(text, excerpt, at, False),
            has_formulas=self.resources.has_formulas,
        )
        if not set(at) & set(_SHOWN_LATER):
            self.shown.append(prose.html)
        return prose

    def inline(self, markdown: str, *at: Key) -> Prose:
        prose = self.prose(markdown, *at)
        return Prose(text=prose.text, html=without_paragraph(prose.html))

    def asset(self, path: str, *at: Key) -> str:
        try:
            return self.resources.assets.store(path)
        except UnusableFile as error:
            self.report(f'The file "{path}" {error}', *at)
            return ""

    def file(self, path: str, is_public: bool) -> bytes:
        try:
            if is_public:
                require_public(self._source, path)
            return self.resources.assets.keep(path)
        except UnusableFile as error:
            self.report_python(f'The file "{path}" {error}', self._source.python_line(path))
            raise Uncompilable from None

    def report(self, text: str, *at: Key, is_warning: bool = False) -> None:
        source, place = self._source, (*self.place, *at)
        if self._comes_from_solve(place):
            self.report_python(text, source.function_line("solve"), is_warning=is_warning)
        else:
            self.problems.append(source.front_matter.problem(text, *place, is_warning=is_warning))

    def stop(self, text: str, *at: Key) -> Uncompilable:
        self.report(text, *at)
        return Uncompilable()

    def report_python(self, text: str, line: int | None, *, is_warning: bool = False) -> None:
        self.problems.append(self._source.python_problem(text, line, is_warning=is_warning))

    def within(self, *at: Key) -> "Context":
        return replace(self, place=(*self.place, *at), previous=None)

    def _report_prose(self, text: str, excerpt: str, at: Place, is_warning: bool) -> None:
        if at == (STATEMENT,):
            line = self._source.statement_line(excerpt)
            self.problems.append(Problem(self._source.file, line, text, is_warning))
        else:
            self.report(text, *at, is_warning=is_warning)

    def _comes_from_solve(self, place: Place) -> bool:
        written = self._source.front_matter.lines
        solved_at = 2 if place[:1] == ("parts",) else 0
        return (
            bool(self.draw.solution.keys)
            and place[solved_at : solved_at + 1] in (("answer",), ("mistakes",))
            and place[: solved_at + 2] not in written
        )


def without_paragraph(text: str) -> str:
    lone = re.fullmatch(r"<p>((?:(?!</p>).)*)</p>", text, re.DOTALL)
    return lone[1] if lone else text
