import logging
from pathlib import Path

import click
from werkzeug.serving import make_server

from ardoise.authoring.preview import LiveFolder
from ardoise.base.ports import listen
from ardoise.cli.terminal import unconfined_option
from ardoise.web.preview.views import create_preview
from ardoise_graders.sandbox.pool import Sandbox

HOST = "127.0.0.1"


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8001,
    show_default=True,
    metavar="N",
    help="0 takes any free port.",
)
@unconfined_option
def preview(folder: Path, port: int, unconfined: bool) -> None:
    """Show FOLDER's items as students will, and reload them on save."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with listen(HOST, port) as listener, Sandbox(confined=not unconfined) as sandbox:
        sandbox.start()
        app = create_preview(LiveFolder(folder, sandbox))
        port = listener.getsockname()[1]
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
        click.echo(f"The preview is at http://{HOST}:{port}\nCtrl+C stops it.")
        server.serve_forever()
