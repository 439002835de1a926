from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ardoise.base.errors import CannotProceed
from ardoise.base.lms_extra import INSTALL_COMMAND, is_installed
from ardoise.base.public_url import PublicUrl
from ardoise.cli.proxy_options import public_url_option
from ardoise.cli.storing import data_option, site_in
from ardoise.cli.terminal import together, warn
from ardoise.lms.platforms import Platform, canvas_at, is_private, moodle_at, origin_of
from ardoise.storage.models.lms import JoinRule, Product

if is_installed():
    from ardoise.lms import registry
    from ardoise.lms.instructions import instructions, missing_options

_URLS = ("issuer", "login_url", "token_url", "key_set_url")


# Each is named after the field of `Platform` that it sets.
_settings = together(
    click.option("--client-id", metavar="ID", help="As the LMS gives it."),
    click.option(
        "--deployment-id",
        "deployment_ids",
        metavar="ID",
        multiple=True,
        help="As the LMS gives it. Repeat it to name all of them.",
    ),
    click.option(
        "--join",
        "join_rule",
        type=click.Choice(JoinRule, case_sensitive=False),
        help="What finds an existing account: the LMS's user name as a login, or its student "
        "number. Users must be unable to change it. By default, none.",
    ),
    click.option("--login-url", metavar="URL", help="The LMS's authentication request URL."),
    click.option("--token-url", metavar="URL", help="The LMS's access token URL."),
    click.option("--key-set-url", metavar="URL", help="The LMS's public keys."),
    click.option("--token-audience", metavar="TEXT", help="If it is not the token URL."),
    click.option(
        "--also-at",
        "other_addresses",
        metavar="URL",
        multiple=True,
        help="Another site that serves the LMS's pages or services. Repeat it to name all.",
    ),
)


@click.group()
def lms() -> None:
    """Connect Moodle, Canvas or another LMS, through LTI 1.3."""
    if not is_installed():
        raise CannotProceed(f"LTI is an extra. Install it with: {INSTALL_COMMAND}")


@lms.command()
@click.argument("name")
@click.option("--moodle", metavar="URL", help="The address of a Moodle.")
@click.option("--canvas", metavar="URL", help="The address of a Canvas.")
@click.option("--issuer", help="For any other LMS, with its three URLs.")
@_settings
@public_url_option
@data_option
def add(
    name: str, moodle: str, canvas: str, public_url: PublicUrl | None, data: Path, **settings: Any
) -> None:
    """Register an LMS under NAME, and print what to paste into it."""
    base, given = _base(public_url), _given(settings)
    platform = replace(_starting_point(name.lower(), moodle, canvas, given), **given)
    with site_in(data) as site:
        registry.register(site, platform)
    click.echo(f"Registered {platform.id}, at {platform.address}.\n")
    click.echo(instructions(platform, base))
    if platform.join_rule is JoinRule.NONE:
        warn("without --join, people who are already on a class list get a second account.")


@lms.command("set")
@click.argument("name")
@_settings
@data_option
def change(name: str, data: Path, **settings: Any) -> None:
    """Give the ids that the LMS issued, or change a setting."""
    if not (given := _given(settings)):
        raise click.UsageError("Give something to set, such as --client-id.")
    with site_in(data) as site:
        platform = replace(registry.named(site, name.lower()), **given)
        registry.register(site, platform, replaces=True)
    click.echo(_summary(platform))


@lms.command()
@click.argument("name")
@public_url_option
@data_option
def show(name: str, public_url: PublicUrl | None, data: Path) -> None:
    """Print again what to paste into the LMS."""
    with site_in(data) as site:
        click.echo(instructions(registry.named(site, name.lower()), _base(public_url)))


@lms.command("list")
@data_option
def list_all(data: Path) -> None:
    """List the registered LMSs."""
    with site_in(data) as site:
        summaries = list(map(_summary, registry.registered(site)))
    click.echo("\n\n".join(summaries) or "No LMS is registered. Use `ardoise lms add`.")


@lms.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Unlink its courses.")
@data_option
def remove(name: str, yes: bool, data: Path) -> None:
    """Forget an LMS. Accounts and work stay."""
    with site_in(data) as site:
        registry.remove(site, registry.named(site, name.lower()), has_consent=yes)
    click.echo(f"Removed {name}.")


@lms.command()
@click.argument("name")
@click.argument("login")
@data_option
def forget(name: str, login: str, data: Path) -> None:
    """Unlink the account LOGIN from its person in the LMS."""
    with site_in(data) as site:
        registry.forget(site, registry.named(site, name.lower()), login)
    click.echo(f"{login} is logged out, and is no longer joined to anyone in {name}.")


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    """Without the spaces that a paste brings along."""

    def trimmed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(dict.fromkeys(filter(None, map(str.strip, value))))
        return value if isinstance(value, JoinRule) else value.strip()

    return {name: trimmed(value) for name, value in settings.items() if value not in (None, ())}


def _starting_point(name: str, moodle: str, canvas: str, given: dict[str, Any]) -> Platform:
    if moodle and canvas:
        raise click.UsageError("Give --moodle or --canvas, not both.")
    if moodle or canvas:
        return moodle_at(name, moodle) if moodle else canvas_at(name, canvas)
    if missing := [f"--{each.replace('_', '-')}" for each in _URLS if each not in given]:
        raise click.UsageError(f"Give --moodle URL or --canvas URL, or else {', '.join(missing)}.")
    address = origin_of(given["login_url"]) or given["login_url"]
    return Platform(name, Product.OTHER, address, *(given[each] for each in _URLS))


def _base(public_url: PublicUrl | None) -> str:
    if public_url is None:
        raise CannotProceed(
            "Give --public-url, or set ARDOISE_PUBLIC_URL: the address that people type."
        )
    if not is_private(str(public_url)):
        raise CannotProceed(
            "A launch needs cookies that browsers keep only for an https:// address."
        )
    return str(public_url)


def _summary(platform: Platform) -> str:
    missing = missing_options(platform)
    state = f"needs `ardoise lms set {platform.id} {missing}`" if missing else "ready"
    fields = {
        "address": " ".join([platform.address, *platform.other_addresses]),
        **{each.replace("_", " "): getattr(platform, each) for each in _URLS},
        "client id": platform.client_id,
        "deployment ids": " ".join(platform.deployment_ids),
        "joins by": platform.join_rule,
    }
    lines = (f"  {name:14}  {value}" for name, value in fields.items() if value)
    return "\n".join([f"{platform.id}: {state}", *lines])
