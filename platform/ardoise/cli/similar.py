import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from ardoise.cli.terminal import unconfined_option, warn
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.similar import limits
from ardoise_graders.similar.comparison import Similarities, SourceCode, compare
from ardoise_graders.similar.files import UnreadableFile, read_source

_FILE = click.Path(exists=True, dir_okay=False, readable=False)
_UNFLAGGED_SHOWN = 5


@click.command()
@click.argument("files", nargs=-1, required=True, type=_FILE)
@click.option("--starter", type=_FILE, help="The code that every student was given.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each pair.")
@unconfined_option
def similar(files: tuple[str, ...], starter: str | None, as_json: bool, unconfined: bool) -> None:
    """Find which FILES are alike: Python, notebooks, C or SQL. It needs no server."""
    if len(files) > limits.SOURCES:
        raise click.ClickException(f"At most {limits.SOURCES:,} files can be compared at once.")
    try:
        starters = [read_source(Path(starter)).text] if starter else []
    except UnreadableFile as error:
        raise click.ClickException(f"{starter}: {error}") from None
    sources = _read(files)
    if len(sources) < 2:
        raise click.ClickException("Give at least two files that can be read.")
    with Sandbox(confined=not unconfined) as sandbox:
        comparison = compare(
            list(sources.values()),
            sandbox,
            starters=starters,
            closest=None if as_json else _UNFLAGGED_SHOWN,
            in_background=False,
        )
    paths = list(sources)
    for place in comparison.unread:
        warn(f"{paths[place]} is left out. It is too long or too deeply nested to be parsed.")
    if comparison.too_short:
        warn("these answers are too short for likeness to mean anything: no pair is flagged.")
    sys.stdout.writelines((_as_json if as_json else _as_text)(comparison, paths))


def _read(files: tuple[str, ...]) -> dict[str, SourceCode]:
    """A file that is named twice is read once."""
    sources = {}
    seen = set()
    for name in files:
        if (path := Path(name).resolve()) not in seen:
            seen.add(path)
            try:
                sources[name] = read_source(Path(name))
            except UnreadableFile as error:
                warn(f"{name} is left out. {error}")
    return sources


def _as_json(comparison: Similarities, paths: list[str]) -> Iterator[str]:
    # There can be millions of lines, so each path is encoded once.
    quoted = [json.dumps(path) for path in paths]
    for a, b, similarity, flagged in comparison.pairs():
        yield (
            f'{{"a": {quoted[a]}, "b": {quoted[b]}, "similarity": {similarity}, '
            f'"flagged": {"true" if flagged else "false"}}}\n'
        )


def _as_text(comparison: Similarities, paths: list[str]) -> Iterator[str]:
    names = [click.format_filename(path) for path in paths]
    flagged = [pair for pair in comparison.pairs() if pair.flagged]
    yield f"Files: {len(paths) - len(comparison.unread)}. Flagged pairs: {len(flagged)}.\n"
    for a, b, similarity, _ in flagged:
        yield f"\n{similarity:4.0%}  {names[a]}  {names[b]}\n"
        lines = ", ".join(
            f"{p.a.first_line}-{p.a.last_line} = {p.b.first_line}-{p.b.last_line}"
            for p in comparison.passages(a, b)
        )
        if lines:
            yield f"      lines {lines}\n"
        for comment in comparison.shared_comments(a, b):
            yield f"      same comment: {comment!r}\n"
    others = list(islice((p for p in comparison.pairs() if not p.flagged), _UNFLAGGED_SHOWN))
    if others:
        yield "\nThe closest that are not flagged:\n"
    for a, b, similarity, _ in others:
        yield f"{similarity:4.0%}  {names[a]}  {names[b]}\n"
