"""The `ardoise` command."""

import os
import pkgutil
from typing import Any, cast

import click

# Named rather than imported, so that `ardoise grade` loads no web server and no database.
COMMANDS = {
    "account": "account:account",
    "backup": "backup:backup",
    "check": "check:check",
    "demo": "demo:demo",
    "doctor": "doctor:doctor",
    "grade": "grade:grade",
    "grades": "grades:grades",
    "import": "import_bank:import_bank",
    "lms": "lms:lms",
    "new": "new:new",
    "person": "person:person",
    "preview": "preview:preview",
    "publish": "publish:publish",
    "restore": "backup:restore",
    "roster": "roster:roster",
    "serve": "serve:serve",
    "sign-on": "sign_on:sign_on",
    "token": "token:token",
    "worker": "worker:worker",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return cast(click.Command, pkgutil.resolve_name(f"{__name__}.{COMMANDS[cmd_name]}"))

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
def main() -> None:
    """Auto-graded exercises, with feedback that names the mistake."""
