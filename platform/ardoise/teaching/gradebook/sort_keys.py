"""The order of names."""

from ardoise.accounts.people import Member
from ardoise.base.text import folded


def name_key(member: Member) -> str:
    """The family name first, where it is known."""
    return folded(f"{member.family_name} {member.given_name}".strip())
