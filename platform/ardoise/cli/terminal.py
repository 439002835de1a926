"""Options and displays that need no database."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

import click

LOGGED_EVERY = 50


def warn(text: str) -> None:
    click.echo(f"Warning: {text}", err=True)


def together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Several options as one decorator."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def _warn_if_set(_context: click.Context, _option: click.Parameter, is_set: bool) -> bool:
    if is_set:
        warn("code runs unconfined: it can read, change and send any of your files.")
    return is_set


unconfined_option = click.option(
    "--unconfined",
    is_flag=True,
    callback=_warn_if_set,
    help="Run code without the kernel's protection: only for your own, on your own machine.",
)
port_option = partial(
    click.option,
    "--port",
    type=click.IntRange(0, 65535),
    show_default=True,
    metavar="N",
    help="0 takes any free port.",
)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `report(done, total)`, which shows on standard error."""
    if not sys.stderr.isatty():
        yield partial(_log_progress, label)
        return
    # Slow to import, and only a terminal needs them.
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _log_progress(label: str, done: int, total: int) -> None:
    if done and done % LOGGED_EVERY == 0:
        click.echo(f"{label}: {done}/{total}", err=True)
