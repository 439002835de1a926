"""Registering, changing and removing an LMS."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.identities import part_identity
from ardoise.base.errors import CannotProceed, NeedsConsent
from ardoise.lms.keys import ensure_key
from ardoise.lms.links import delete_link
from ardoise.lms.platforms import Platform, is_private
from ardoise.runtime.site import Site
from ardoise.storage.models.lms import JoinRule, LmsLinkRow, LmsPlatformRow, Product

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
_LTI_ID = re.compile(r"[!-~]{1,255}")


def registered(site: Site) -> list[Platform]:
    with site.database.reading() as session:
        return all_platforms(session)


def all_platforms(session: Session) -> list[Platform]:
    rows = session.scalars(select(LmsPlatformRow).order_by(LmsPlatformRow.id))
    return [Platform.of(row) for row in rows]


def named(site: Site, name: str) -> Platform:
    platforms = {each.id: each for each in registered(site)}
    if name not in platforms:
        known = f"There is: {', '.join(platforms)}." if platforms else "Use `ardoise lms add`."
        raise CannotProceed(f"No LMS is named {name!r}. {known}")
    return platforms[name]


def register(site: Site, platform: Platform, *, replaces: bool = False) -> None:
    with site.database.writing() as session:
        others = [each for each in all_platforms(session) if not replaces or each.id != platform.id]
        for problem in (*_faults(platform), *_clashes(platform, others)):
            raise CannotProceed(f"{problem} Nothing was changed.")
        ensure_key(session, site.clock())
        columns = asdict(platform) | {
            "deployment_ids": "\n".join(platform.deployment_ids),
            "other_addresses": "\n".join(platform.other_addresses),
        }
        session.merge(LmsPlatformRow(**columns, key_set=None, key_set_fetched_at=None))


def remove(site: Site, platform: Platform, *, has_consent: bool) -> None:
    """Accounts, enrolments and work stay, and are found again if the LMS comes back."""
    its_links = select(LmsLinkRow).filter_by(platform_id=platform.id).order_by(LmsLinkRow.id)
    with site.database.writing() as session:
        links = session.scalars(its_links).all()
        if links and not has_consent:
            lost = [
                f"{one.title!r} no longer opens {one.course_id}, or gets marks" for one in links
            ]
            raise NeedsConsent(lost)
        for link in links:
            delete_link(session, link.id)
        session.execute(delete(LmsPlatformRow).filter_by(id=platform.id))


def forget(site: Site, platform: Platform, login: str) -> None:
    """Unlinks the account, so that another subject can be matched to it."""
    with site.database.writing() as session:
        if not part_identity(session, platform.issuer, login):
            raise CannotProceed(f"No account {login!r} is joined to anyone in {platform.id}.")


def _faults(platform: Platform) -> Iterator[str]:
    if not _NAME.fullmatch(platform.id):
        yield f"{platform.id!r} cannot be a name. Use up to 40 small letters, digits, - and _."
    for url in platform.urls:
        if not is_private(url):
            yield f"{url!r} is not an https:// address. Plain http:// does for this machine only."
    if platform.product is Product.CANVAS and platform.join_rule is JoinRule.USERNAME:
        yield "Canvas sends no user name. Use --join number, which reads its SIS id."
    given = filter(None, (platform.client_id, platform.token_audience))
    for each in (platform.issuer, *given, *platform.deployment_ids):
        if not _LTI_ID.fullmatch(each):
            yield f"{each[:60]!r} cannot be an id. Use 1 to 255 ASCII characters, and no space."


def _clashes(platform: Platform, others: Sequence[Platform]) -> Iterator[str]:
    for other in others:
        if other.id == platform.id:
            yield f"{other.id} is registered already. Change it with `ardoise lms set {other.id}`."
        elif other.issuer != platform.issuer:
            continue
        elif other.key_set_url != platform.key_set_url:
            yield (
                f"{other.id} has the same issuer and other keys, so each could log in as the "
                "other's people. Give the same --key-set-url, or another issuer."
            )
        elif platform.client_id and other.client_id == platform.client_id:
            yield f"{other.id} has this client id. Give it another --deployment-id instead."
