from pathlib import Path

import click

from ardoise.authoring.scaffold import CODE_FORMS, new_course, new_item
from ardoise_graders.kinds.registry import KINDS


@click.command(epilog=f"KIND is course, or one of: {', '.join([*KINDS, *CODE_FORMS])}.")
@click.argument("kind", type=click.Choice(["course", *KINDS, *CODE_FORMS]), metavar="KIND")
@click.argument("name", type=click.Path(path_type=Path), required=False)
@click.option("--random", "is_randomised", is_flag=True, help="Give each student other numbers.")
def new(kind: str, name: Path | None, is_randomised: bool) -> None:
    """Write a small working item, or a course, called NAME."""
    if kind == "course":
        name = name or Path("my-course")
        written = new_course(name)
    elif name is None:
        raise click.UsageError(f"Give it a name, as in: ardoise new {kind} first-question")
    else:
        written = new_item(kind, name, is_randomised=is_randomised)
        name = written[0]
    click.echo(f"Wrote {', '.join(map(str, written))}.\nEdit, then run: ardoise check {name}")
