"""From one item's files to its version."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.names import Id, Title, suggestion, title_from
from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.items import limits
from ardoise_graders.items.assets import Assets
from ardoise_graders.items.code_variants import has_variants, ignored_draw
from ardoise_graders.items.context import STATEMENT, Context, ItemResources
from ardoise_graders.items.course import Settings
from ardoise_graders.items.folder import UnusableFile
from ardoise_graders.items.placeholders import PLACEHOLDER
from ardoise_graders.items.source import Source
from ardoise_graders.items.validation import Model, validate
from ardoise_graders.items.variant_problems import told_once
from ardoise_graders.items.variants import DEFAULT_SIZE, DrawnVariant, describe, draw_variants
from ardoise_graders.items.version import FORMAT, Variant, Version
from ardoise_graders.kinds.entries import Words, listed
from ardoise_graders.kinds.registry import KINDS, question_class
from ardoise_graders.question import Question, Uncompilable
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox


class CommonKeys(Frozen):
    type: str
    id: Id | None = None
    title: Title | None = None
    points: Annotated[Decimal, Field(ge=0, le=limits.POINTS, decimal_places=6)] = Decimal(1)
    hints: Annotated[tuple[Words, ...], BeforeValidator(listed)] = ()
    solution: Words | None = None
    variants: Annotated[int, Field(ge=2, le=limits.VARIANTS)] = DEFAULT_SIZE


def version_id(source: Source, item_id: str, kind: str, settings: Settings, assets: Assets) -> str:
    digests = [(path, hashlib.sha256(file).hexdigest()) for path, file in assets.files.items()]
    sources = [source.markdown, source.python, sorted([*assets.names.items(), *digests])]
    course = [settings.language, settings.packages, settings.collects(item_id, kind)]
    hashed = json.dumps([FORMAT, item_id, *course, *sources])
    return hashlib.sha256(hashed.encode()).hexdigest()[:32]


def is_unchanged(source: Source, settings: Settings, published: Version, fingerprint: str) -> bool:
    """Found with no YAML, Markdown or sandbox work."""
    assets = Assets(source.folder, source.path)
    try:
        for path in published.asset_paths:
            assets.store(path)
        for path in published.files:
            assets.keep(path)
    except UnusableFile:
        return False
    return version_id(source, published.item_id, published.kind, settings, assets) == fingerprint


class ItemCompiler:
    def __init__(
        self,
        source: Source,
        settings: Settings,
        sandbox: Sandbox,
        published: Version | None,
        *,
        is_for_pages: bool = True,
    ) -> None:
        self._source, self._settings = source, settings
        self._document = source.front_matter
        self._kind = self._read_kind()
        # Other kinds tell their entries apart by their HTML.
        needs_html = is_for_pages or self._kind.kind != "code"
        self._resources = ItemResources(
            source, settings, sandbox, Assets(source.folder, source.path), needs_html
        )
        self._kept = published if published and self._has_same_python(published) else None
        self.problems: list[Problem] = []

    def compile(self, *, is_published: bool = False) -> Version:
        """Raises `BrokenFiles`. Otherwise, `problems` holds the warnings.

        Stored sources can no longer be corrected, so only what stops grading counts in them.
        """
        common = self._common_keys()
        contexts = [self._context(draw) for draw in self._draws(common)]
        variants = [self._variant(common, context) for context in contexts]
        self.problems += told_once([(one.parameters, one.problems) for one in contexts])
        if not is_published:
            self.problems += self._misleading()
        if None not in variants:
            self.problems += self._look_alikes(contexts, list(filter(None, variants)))
        if None in variants or not all(problem.is_warning for problem in self.problems):
            raise BrokenFiles(self.problems)
        return self._version(common, tuple(filter(None, variants)))

    def _misleading(self) -> Iterator[Problem]:
        """What compiles, but not to what its author meant."""
        source = self._source
        if self._settings.language == "fr":
            yield from self._document.doubtful_commas
        if self._kind.kind == "code":
            yield from ignored_draw(source)
        for path, fault in self._resources.assets.dead_links.items():
            yield Problem(source.file, source.line_of(path), f'The file "{path:.100}" {fault}')

    def _read_kind(self) -> type[Question]:
        kind = self._document.data.get("type")
        if isinstance(kind, str) and kind in KINDS:
            return question_class(kind)
        cause = '"type" is missing.' if kind is None else f'"{kind}" is not a type of item.'
        remedy = suggestion(str(kind or ""), KINDS)
        raise BrokenFiles([self._document.problem(f"{cause} {remedy}", "type")])

    def _has_same_python(self, published: Version) -> bool:
        if self._kind.kind == "code" and published.format < FORMAT:
            return False  # Its cases come with their tolerances.
        inputs = (self._kind.kind, self._source.python, self._settings.packages)
        return (published.kind, published.python, published.packages) == inputs

    def _common_keys(self) -> CommonKeys:
        written = {k: v for k, v in self._document.data.items() if k in CommonKeys.model_fields}
        context = Context(self._resources, DrawnVariant(), problems=self.problems)
        try:
            return self._validate(CommonKeys, {"id": self._source.name} | written, context)
        except Uncompilable:
            return CommonKeys(type=self._kind.kind)  # The kind's own problems are wanted too.

    def _validate(self, schema: type[Model], data: Mapping[str, Any], context: Context) -> Model:
        noun = self._kind.kind + (" question" if self._kind.takes_answers else "")
        return validate(
            schema,
            data,
            context.report,
            subject=f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}",
            spellings=self._document.spellings,
            other_keys=CommonKeys.model_fields,
        )

    def _draws(self, common: CommonKeys) -> list[DrawnVariant]:
        may_draw = self._kind.kind != "code" or has_variants(self._source)
        drawn = self._draw_variants(common.variants) if may_draw else None
        if drawn is None and "variants" in self._document.data:
            text = f'"variants" needs a draw(rng) function in {self._source.name}.py. Add it.'
            self.problems.append(self._document.problem(text, "variants"))
        if drawn and PLACEHOLDER.search(common.title or ""):
            text = "All variants share the title, so it cannot hold a placeholder. Remove it."
            self.problems.append(self._document.problem(text, "title"))
        return drawn or [DrawnVariant()]

    def _draw_variants(self, size: int) -> list[DrawnVariant] | None:
        variants = self._kept.variants if self._kept and self._kept.pool_size == size else ()
        kept = [variant.parameters for variant in variants if variant.parameters]
        sandbox, packages = self._resources.sandbox, self._settings.packages
        try:
            return draw_variants(self._source, sandbox, packages, size, kept)
        except AuthorsError as error:
            problem = self._source.python_problem(error.text, error.line)
            raise BrokenFiles([*self.problems, problem]) from None

    def _context(self, draw: DrawnVariant) -> Context:
        variants = self._kept.variants if self._kept else ()
        questions = (one.question for one in variants if one.parameters == draw.encoded)
        return Context(self._resources, draw, previous=next(questions, None))

    def _variant(self, common: CommonKeys, context: Context) -> Variant | None:
        statement = context.prose(self._source.statement, STATEMENT)
        hints = tuple(context.prose(hint, "hints", n) for n, hint in enumerate(common.hints))
        solution = context.prose(common.solution, "solution") if common.solution else None
        if (question := self._question(context)) is None:
            return None
        return Variant(
            parameters=context.draw.encoded,
            statement=statement,
            question=question,
            hints=hints,
            solution=solution,
        )

    def _question(self, context: Context) -> Question | None:
        merged = {**self._document.data, **context.draw.solution.keys}
        written = {k: v for k, v in merged.items() if k not in CommonKeys.model_fields}
        try:
            return self._kind.compile(self._validate(self._kind.Schema, written, context), context)
        except AuthorsError as error:
            context.report_python(error.text, error.line)
        except Uncompilable:
            pass
        return None

    def _look_alikes(
        self, contexts: Sequence[Context], variants: Sequence[Variant]
    ) -> Iterator[Problem]:
        first_seen: dict[tuple[str, ...], tuple[DrawnVariant, Question]] = {}
        for context, variant in zip(contexts, variants, strict=True):
            own = context.draw, variant.question
            twin, asked = first_seen.setdefault(tuple(context.shown), own)
            if twin is context.draw:
                continue
            if twin.solution.answer != context.draw.solution.answer or asked.contradicts(
                variant.question
            ):
                text = (
                    f"The variants {describe(twin.parameters)} and {describe(context.parameters)} "
                    "read the same but have different keys. Show what differs, as <<name>>."
                )
                yield Problem(self._source.file, self._source.statement_line(), text)
                return

    def _version(self, common: CommonKeys, variants: tuple[Variant, ...]) -> Version:
        source, settings, assets = self._source, self._settings, self._resources.assets
        return Version(
            id=version_id(source, source.item_id, self._kind.kind, settings, assets),
            item_id=source.item_id,
            kind=self._kind.kind,
            title=common.title or title_from(source.item_id),
            language=settings.language,
            points=common.points if variants[0].question.earns_points else Decimal(0),
            variants=variants,
            markdown=source.markdown,
            python=source.python,
            assets=assets.stored,
            asset_paths=tuple(assets.names),
            files=assets.files,
            packages=settings.packages,
            pool_size=1 if variants[0].parameters is None else common.variants,
            is_in_exam=settings.collects(source.item_id, self._kind.kind),
            format=FORMAT,
        )
