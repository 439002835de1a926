"""A version's question on the numbers that a student had, whether or not it still draws them."""

from dataclasses import replace
from pathlib import Path

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.course import Settings
from ardoise_graders.items.folder import Folder
from ardoise_graders.items.item import ItemCompiler
from ardoise_graders.items.source import Source
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.question import Question
from ardoise_graders.sandbox.pool import Sandbox


def own_question(version: Version, shown: Variant, sandbox: Sandbox) -> Question | None:
    """None if the version no longer asks what was shown. Raises `SandboxUnavailable`."""
    in_pool = (each.question for each in version.variants if each.parameters == shown.parameters)
    question = next(in_pool, None)
    if question is None and shown.parameters and version.variants[0].parameters:
        question = _solved_again(version, shown, sandbox)
    # Nobody is marked down for leaving out a function or a part that they were never asked for.
    is_fair = question is not None and question.graded_parts <= shown.question.graded_parts
    return question if is_fair else None


def _solved_again(version: Version, shown: Variant, sandbox: Sandbox) -> Question | None:
    """Compiles the stored sources, passing these numbers as the variants to keep."""
    exam_items = frozenset([version.item_id] if version.is_in_exam else [])
    settings = Settings(version.language, version.packages, exam_items)
    pool_of_one = version.model_copy(update={"variants": (shown,)})
    try:
        compiler = ItemCompiler(_source_of(version), settings, sandbox, pool_of_one)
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
