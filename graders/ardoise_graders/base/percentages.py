"""Shares as authors write them."""

import re
from decimal import Decimal

_PERCENTAGE = re.compile(r"(\d{1,3}(?:[.,]\d{1,4})?)\s*%")


def read_percentage(text: str) -> Decimal | None:
    """As a share from 0 to 1."""
    written = _PERCENTAGE.fullmatch(text.strip())
    percent = Decimal(written[1].replace(",", ".")) if written else None
    return None if percent is None or percent > 100 else percent / 100
