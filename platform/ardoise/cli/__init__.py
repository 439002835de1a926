"""The `ardoise` command."""

import os
from typing import Any

import click

COMMANDS = (
    "account backup check demo doctor grade grades import lms new person preview "
    "publish restore roster serve sign-on token worker"
).split()


def _load(name: str) -> click.Command | None:
    """Imported only when asked for, so that `ardoise grade` loads no web server and no database."""
    command: click.Command | None = None
    match name:
        case "account":
            from ardoise.cli.account import account as command
        case "backup":
            from ardoise.cli.backup import backup as command
        case "check":
            from ardoise.cli.check import check as command
        case "demo":
            from ardoise.cli.demo import demo as command
        case "doctor":
            from ardoise.cli.doctor import doctor as command
        case "grade":
            from ardoise.cli.grade import grade as command
        case "grades":
            from ardoise.cli.grades import grades as command
        case "import":
            from ardoise.cli.import_bank import import_bank as command
        case "lms":
            from ardoise.cli.lms import lms as command
        case "new":
            from ardoise.cli.new import new as command
        case "person":
            from ardoise.cli.person import person as command
        case "preview":
            from ardoise.cli.preview import preview as command
        case "publish":
            from ardoise.cli.publish import publish as command
        case "restore":
            from ardoise.cli.backup import restore as command
        case "roster":
            from ardoise.cli.roster import roster as command
        case "serve":
            from ardoise.cli.serve import serve as command
        case "sign-on":
            from ardoise.cli.sign_on import sign_on as command
        case "token":
            from ardoise.cli.token import token as command
        case "worker":
            from ardoise.cli.worker import worker as command
    return command


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name)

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
