"""The `ardoise` command."""

import os
from typing import Any

import click

from ardoise.cli.commands import COMMANDS, load
from ardoise.cli.process import collect_as_usual, tune_process

_SERVERS = ("demo", "preview", "serve", "worker")


class _LazyGroup(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Only the real program comes this way: it owns its process, and may tune it."""
        tune_process()
        return super().__call__(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        summaries = [click.Command(name, help=summary) for name, summary in COMMANDS.items()]
        click.Group(commands=summaries).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            if os.environ.get("ARDOISE_TRACEBACK"):
                raise
            from ardoise.cli.failures import describe

            raise click.ClickException(describe(error)) from error


@click.group(cls=_LazyGroup)
@click.version_option(package_name="ardoise")
@click.pass_context
def main(context: click.Context) -> None:
    """Auto-graded exercises, with feedback that names the mistake."""
    if context.invoked_subcommand in _SERVERS:
        collect_as_usual()
