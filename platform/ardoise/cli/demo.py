import shlex
from functools import partial
from pathlib import Path

import click

from ardoise.cli.serve import port_option, prove_sandbox
from ardoise.cli.storing import site_in
from ardoise.cli.terminal import progress_bar, unconfined_option
from ardoise.demo.setup import WayIn, claim_folder, set_up
from ardoise.server import listen, run_server


@click.command()
@port_option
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
        open_site = partial(site_in, data, confined=not unconfined)
        with open_site() as site, progress_bar("Compiling the course") as report:
            prove_sandbox(site)
            ways_in = set_up(site, report)
        run_server(listener, open_site, partial(_announce, data, ways_in))


def _announce(data: Path, ways_in: tuple[WayIn, ...], address: str) -> None:
    lines = [f"Ardoise is ready at {address}", ""]
    lines += [
        f"  {way.role.capitalize()}   login: {way.login}   password: {way.password}"
        for way in ways_in
    ]
    folder = shlex.quote(str(data.resolve()))
    click.echo("\n".join([*lines, "", f"Other commands take --data {folder}", "Ctrl+C stops it."]))
