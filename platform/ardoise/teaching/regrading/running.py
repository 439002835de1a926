"""The background task that computes previews."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import pack_result
from ardoise.runtime.site import Site
from ardoise.storage.models import SubmissionRow
from ardoise.storage.models.regrades import PreviewRow, RegradeRow
from ardoise.teaching.regrading.scope import is_current, left_to_grade
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.base.results import Result, Status
from ardoise_graders.grading import grade
from ardoise_graders.items.course import Settings
from ardoise_graders.items.folder import Folder
from ardoise_graders.items.item import ItemCompiler
from ardoise_graders.items.source import Source
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.question import Question
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.slots import cores

logger = logging.getLogger(__name__)

BATCH = 300
STEP_SECONDS = 1.0
"""No answer is taken up after this, so that progress shows and the server can stop."""
_UNDER_WAY = (
    select(RegradeRow).filter_by(confirmed_at=None, is_graded=False).order_by(RegradeRow.id)
)


def advance_regrades(site: Site) -> bool:
    """Grades one batch of each preview, and returns whether there was any to grade."""
    with site.database.reading() as session:
        batches = [
            (regrade, _next_batch(session, regrade))
            for regrade in session.scalars(_UNDER_WAY).all()
            if is_current(site.course_cache.course(session, regrade.course_id), regrade)
        ]
    for regrade, batch in batches:
        if batch:
            _store(site, regrade, _graded(site, regrade.version_id, batch))
        else:
            _stop_looking(site, regrade.id)
    return any(batch for _, batch in batches)


def _stop_looking(site: Site, regrade_id: int) -> None:
    """A preview may wait for days to be confirmed, and each look reads the item's answers."""
    with site.database.writing() as session:
        regrade = session.get(RegradeRow, regrade_id)
        if regrade and not _next_batch(session, regrade):
            regrade.is_graded = True


def _next_batch(session: Session, regrade: RegradeRow) -> Sequence[SubmissionRow]:
    # By variant, since a dropped variant is solved again for each batch that has it.
    order = (SubmissionRow.version_id, SubmissionRow.variant_index, SubmissionRow.id)
    left = left_to_grade(regrade).with_only_columns(SubmissionRow)
    return session.scalars(left.order_by(*order).limit(BATCH)).all()


def _graded(site: Site, version_id: str, batch: Sequence[SubmissionRow]) -> dict[int, Result]:
    """By submission id. `INVALID` stands for an answer that no longer fits."""
    version = site.course_cache.version(version_id)
    deadline = time.monotonic() + STEP_SECONDS
    results: dict[int, Result] = {}

    @cache
    def question_for(shown_version_id: str, index: int) -> Question | None:
        shown = site.course_cache.version(shown_version_id).variants[index]
        return own_question(version, shown, site.sandbox)

    def regrade(sent: SubmissionRow) -> None:
        if results and time.monotonic() > deadline:
            return
        try:
            question = question_for(sent.version_id, sent.variant_index)
        except Exception:
            logger.exception("Solving the variant of submission %d failed", sent.id)
            results[sent.id] = Result(status=Status.ERROR)
            return
        misfit = Result(status=Status.INVALID)
        results[sent.id] = (
            grade(question, unpack(sent.answer), site.sandbox) if question else misfit
        )

    # The sandbox serves its slots in turn. With no more threads than slots, a regrade builds up
    # no queue, and a student takes the next slot that comes free.
    with ThreadPoolExecutor(cores(), thread_name_prefix="regrade") as threads:
        list(threads.map(regrade, batch))
    return results


def _store(site: Site, regrade: RegradeRow, results: dict[int, Result]) -> None:
    rows = {
        submission_id: {
            "regrade_id": regrade.id,
            "submission_id": submission_id,
            "status": result.status,
            "score": result.score,
            "content": pack_result(result),
        }
        for submission_id, result in results.items()
    }
    with site.database.writing() as session:
        # Meanwhile, it may have been dropped, and its id taken by another.
        stored = session.get(RegradeRow, regrade.id)
        if stored is None or stored.confirmed_at or stored.version_id != regrade.version_id:
            return
        still_wanted = session.scalars(left_to_grade(stored).where(SubmissionRow.id.in_(rows)))
        if wanted := [rows[submission_id] for submission_id in still_wanted]:
            session.execute(insert(PreviewRow), wanted)


def own_question(version: Version, shown: Variant, sandbox: Sandbox) -> Question | None:
    """None if the version no longer asks what was shown. Raises `SandboxUnavailable`."""
    matching = (each.question for each in version.variants if each.parameters == shown.parameters)
    question = next(matching, None)
    if question is None and shown.parameters and version.variants[0].parameters:
        question = _solved_again(version, shown, sandbox)
    # Nobody is marked down for leaving out a function or a part that they were never asked for.
    is_fair = question is not None and question.graded_parts <= shown.question.graded_parts
    return question if is_fair else None


def _solved_again(version: Version, shown: Variant, sandbox: Sandbox) -> Question | None:
    """Compiles the stored sources, passing these numbers as the variants to keep."""
    exam_items = frozenset([version.item_id] if version.is_in_exam else [])
    settings = Settings(version.language, version.packages, exam_items)
    one_variant = version.model_copy(update={"variants": (shown,)})
    try:
        compiler = ItemCompiler(_source_of(version), settings, sandbox, one_variant)
        compiled = compiler.compile(is_published=True)
    except BrokenFiles:
        return None
    return compiled.variants[0].question


def _source_of(version: Version) -> Source:
    class StoredFolder(Folder):
        def read_text(self, path: Path) -> str:
            return version.markdown

        def read_bytes(self, path: Path, limit: int) -> bytes:
            # Grading looks at no picture: it only has to tell them apart.
            return files.get(path, str(path).encode())

    folder = StoredFolder(Path("/", version.id))
    files = {folder.root / path: content for path, content in version.files.items()}
    source = Source.read(folder, folder.root / f"{version.item_id}.md")
    if source is None:
        raise ValueError(f"Version {version.id} has no front matter.")
    return replace(source, python=version.python)
