import shlex
from functools import partial
from pathlib import Path

import click

from ardoise.base.ports import listen
from ardoise.cli.serve import prove_sandbox
from ardoise.cli.server import default_processes, run_server
from ardoise.cli.storing import site_in
from ardoise.cli.terminal import port_option, progress_bar, unconfined_option
from ardoise.demo.course import ACCESS_CODE
from ardoise.demo.setup import DemoLogin, claim_folder, more_work_arriving, set_up


@click.command()
@port_option(default=8000)
@unconfined_option
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=".demo",
    show_default=True,
    metavar="DIR",
    help="A new folder, or the demo's own. ARDOISE_DATA is never used.",
)
def demo(port: int, unconfined: bool, data: Path) -> None:
    """Serve the bundled course on this machine, with a sample class."""
    with listen("127.0.0.1", port) as listener:
        claim_folder(data)
        confined = not unconfined
        with site_in(data, confined=confined) as site, progress_bar("Preparing the demo") as report:
            prove_sandbox(site)
            ways_in = set_up(site, data, report)
        run_server(
            listener,
            partial(site_in, data, confined=confined),
            partial(_announce, data, ways_in),
            processes=min(2, default_processes()),
            beside=partial(more_work_arriving, data=data),
        )


def _announce(data: Path, ways_in: tuple[DemoLogin, ...], address: str) -> None:
    lines = [f"Ardoise is ready at {address}", ""]
    lines += [
        f"  {way.role.capitalize():9}   login: {way.login:9}   password: {way.password}"
        for way in ways_in
    ]
    lines += [
        "",
        "On a first start, the sample class's answers keep arriving for a minute or so.",
        f"The sample exam's access code is {ACCESS_CODE}.",
        f"Other commands take --data {shlex.quote(str(data.resolve()))}",
        "Ctrl+C stops it. Delete that folder to start afresh.",
    ]
    click.echo("\n".join(lines))
