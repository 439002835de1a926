"""The figures that a student's code draws, for the inputs that the student may see."""

import base64
import io
from collections.abc import Sequence

from ardoise_graders.base.results import Figure, Outcome, Part
from ardoise_graders.code.parts import Case, CodePart
from ardoise_graders.code.runners.base import Input, Prepared, Runner, Spec
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import Pixels


def can_draw(runner: Runner) -> bool:
    if not runner.packages:
        return False
    from ardoise_graders.sandbox.packages import provides  # Slow to import, and seldom needed.

    return provides(runner.packages, "matplotlib")


def last_drawn(runner: Runner, prepared: Prepared) -> tuple[Figure, ...]:
    """Only for a `prepared` that has been given no secret input."""
    return tuple(map(_as_png, prepared.figures())) if can_draw(runner) else ()


def drawn_on(
    runner: Runner, sandbox: Sandbox, source: str, inputs: Sequence[tuple[Spec, Input]]
) -> list[tuple[Figure, ...]]:
    """For each input. They are run again, in a child that has seen no secret case."""
    drawn: list[tuple[Figure, ...]] = [()] * len(inputs)
    if inputs and can_draw(runner):
        with runner.prepare(source, sandbox) as prepared:
            for index, (spec, each) in enumerate(inputs):
                if prepared.loading.ending is not Ending.RETURNED:
                    break
                if not prepared.run(spec, [each])[-1].is_last:
                    drawn[index] = last_drawn(runner, prepared)
    return drawn


def with_figures(
    runner: Runner, python: AuthorsPython, source: str, part: CodePart, case: Case, verdict: Part
) -> Part:
    """Its counterexample, which is `case`, gets what the code draws on it."""
    has_ended = verdict.outcome in (Outcome.WRONG, Outcome.EXCEPTION)
    if not (verdict.counterexample and has_ended and can_draw(runner) and case in part.showable):
        return verdict
    python.close()  # A thread holds one child at a time.
    (figures,) = drawn_on(runner, python.sandbox, source, [(part.spec, case.for_runner)])
    return verdict.but(counterexample=verdict.counterexample.but(figures=figures))


def _as_png(pixels: Pixels) -> Figure:
    """The file is made here, from bare pixels: none that a child made reaches a browser."""
    from PIL import Image  # matplotlib requires it.

    image = Image.frombytes("RGBA", (pixels.width, pixels.height), pixels.rgba)
    while True:
        image.save(file := io.BytesIO(), "PNG")
        if file.tell() <= limits.FIGURE_BYTES:
            png = base64.b64encode(file.getvalue()).decode()
            return Figure(png=png, width=pixels.width, height=pixels.height)
        image = image.reduce(2)
