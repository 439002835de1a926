"""`ardoise new`: small items that work, to edit."""

import os
from collections.abc import Mapping
from pathlib import Path

from ardoise.base.errors import CannotProceed
from ardoise_graders.base.names import valid_id
from ardoise_graders.items.folder import COURSE_FILE

CODE_FORMS = ("c-program", "c-functions", "program", "class", "variables", "sql")
"""Examples of the kind `code`, other than a function."""
_SUFFIXES = (".md", ".py", ".c", ".sql", "-tables.sql")
_EXAMPLES = Path(__file__).parent / "examples"


def new_item(kind: str, name: Path, *, is_randomised: bool = False) -> list[Path]:
    """Returns the files written."""
    example = f"random-{kind}" if is_randomised else kind
    if not (_EXAMPLES / f"{example}.md.txt").exists():
        kinds = sorted(path.name.split(".")[0][7:] for path in _EXAMPLES.glob("random-*.md.txt"))
        raise CannotProceed(f"--random has an example for these kinds only: {', '.join(kinds)}.")
    return _write(_item_files(example, name.with_suffix("") if name.suffix == ".md" else name))


def examples() -> list[str]:
    """What `new_item` takes. Those that are randomised start with `random-`."""
    return sorted(path.name.removesuffix(".md.txt") for path in _EXAMPLES.glob("*.md.txt"))


def new_course(folder: Path) -> list[Path]:
    _require_id(folder.resolve().name)
    return _write(
        {folder / COURSE_FILE: _EXAMPLES / f"{COURSE_FILE}.txt"}
        | _item_files("lesson", folder / "welcome")
        | _item_files("random-number", folder / "speed")
    )


def _item_files(example: str, name: Path) -> dict[Path, Path]:
    _require_id(name.name)
    files = {Path(f"{name}{suffix}"): _EXAMPLES / f"{example}{suffix}.txt" for suffix in _SUFFIXES}
    return {target: source for target, source in files.items() if source.exists()}


def _require_id(name: str) -> None:
    try:
        valid_id(name)
    except ValueError as error:
        raise CannotProceed(str(error)) from None


def _write(examples: Mapping[Path, Path]) -> list[Path]:
    if taken := [str(target) for target in examples if os.path.lexists(target)]:
        raise CannotProceed(f"{taken[0]} already exists, so nothing was written. Use another name.")
    for target, example in examples.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            file.write(example.read_bytes().replace(b'"NAME', f'"{target.stem}'.encode()))
    return list(examples)
