"""Hosts Exercism's exercises: the solution must earn full marks, and the stub must not."""

import ast
import tarfile
from pathlib import Path

from unittest_scripts import convert, renamed_helper

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.sandbox.pool import Sandbox

CPU_SECONDS = 60


def unpack(archive: Path, folder: Path) -> list[Path]:
    with tarfile.open(archive) as packed:
        for member in packed:
            target = (folder / member.name).resolve()
            if member.isfile() and target.is_relative_to(folder.resolve()):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(packed.extractfile(member).read())
    return sorted(path.parents[1] for path in folder.rglob(".meta/example.py"))


def obstacle(exercise: Path, folder: Path, sandbox: Sandbox) -> str | None:
    """Why the exercise is not hosted, if it is not."""
    module = exercise.name.replace("-", "_")
    solution = (exercise / ".meta" / "example.py").read_text()
    stub, tests = exercise / f"{module}.py", exercise / f"{module}_test.py"
    helpers = [path for path in exercise.glob("*.py") if path not in (stub, tests)]
    defined = [node.name for node in ast.parse(solution).body if hasattr(node, "name")]
    converted = convert(tests.read_text(), module, set(defined))
    used = [name for name in defined if name in tests.read_text()] or defined
    options = (
        f"cases={converted.scripts!r}, raises=[{', '.join(sorted(set(converted.raises)))}], "
        f"same_message={converted.same_message}, files={[path.name for path in helpers]}, "
        f"cpu_seconds={CPU_SECONDS}"
    )
    folder.mkdir()
    for path in helpers:
        (folder / path.name).write_text(renamed_helper(path.read_text(), module))
    (folder / "item.md").write_text("---\ntype: code\ntitle: Exercise\n---\nSee the tests.\n")
    (folder / "item.py").write_text(
        f"{solution}\n\nimport ardoise_graders\nardoise_graders.reference({options})({used[-1]})\n"
    )
    try:
        question = compile_item(folder / "item.md", sandbox).variants[0].question
    except BrokenFiles as broken:
        return f"it does not compile: {str(broken)[-300:]}"
    # `raises=Exception` would excuse a script that was converted badly.
    steps = [step for case in question.parts[0].cases for step in case.expected.steps]
    if sum(bool(step.raises) for step in steps) > len(converted.raises):
        return "the solution raises where no test expects it to"
    if (result := grade(question, solution, sandbox)).score != 1:
        return f"the solution fails: {result.parts and result.parts[0].message.to('en').text}"
    for name, source in (("stub", stub.read_text()), ("starter", question.starter)):
        result = grade(question, source, sandbox)
        if result.score or result.status == "error":
            return f"the {name} scores {result.score}"
    if raised := question.run(question.starter, sandbox).raised:
        return f"the starter does not load: {raised.summary}"
    return None
