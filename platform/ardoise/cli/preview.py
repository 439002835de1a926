import logging
from pathlib import Path

import click
from werkzeug.serving import make_server

from ardoise.authoring.preview import LiveFolder
from ardoise.base.ports import address_of, listen
from ardoise.cli.terminal import port_option, unconfined_option
from ardoise.web.preview.views import create_preview
from ardoise_graders.sandbox.pool import Sandbox

HOST = "127.0.0.1"


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@port_option(default=8001)
@unconfined_option
def preview(folder: Path, port: int, unconfined: bool) -> None:
    """Show FOLDER's items as students will, and reload them on save."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with listen(HOST, port) as listener, Sandbox(confined=not unconfined) as sandbox:
        sandbox.start()
        app = create_preview(LiveFolder(folder, sandbox))
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
        click.echo(f"The preview is at {address_of(listener)}\nCtrl+C stops it.")
        server.serve_forever()
