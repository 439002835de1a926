import platform

import click

from ardoise_graders.code.runners.c.probes import notes_on_c, probe_c
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.native.toolchain import NoCompiler
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.probes import Protection, probe


@click.command()
def doctor() -> None:
    """Try the sandbox's protections on this machine. Exit 1 unless all hold."""
    click.echo(f"{platform.platform()}, Python {platform.python_version()}\n")
    try:
        protections = _reported(confined=True)
    except SandboxUnavailable as error:
        click.echo(f"{error}\n\nWith --unconfined, this is what is left:\n")
        _reported(confined=False)
        raise click.ClickException("This machine cannot confine students' code.") from None
    if not all(protection.holds for protection in protections):
        raise click.ClickException("Some protections fail. Do not run students' code here.")
    click.echo(f"\nAll {len(protections)} protections hold.")


def _reported(*, confined: bool) -> list[Protection]:
    with Sandbox(confined=confined) as sandbox:
        protections = list(probe(sandbox))
        try:
            protections += probe_c(sandbox)
            notes = list(notes_on_c(sandbox))
        except NoCompiler as error:
            notes = [f"{error} Everything else runs."]
    for each in protections:
        click.echo(f"{'holds' if each.holds else 'FAILS'}  {each.profile:9} {each.claim}")
    click.echo("\n".join(["", *notes]))
    return protections
