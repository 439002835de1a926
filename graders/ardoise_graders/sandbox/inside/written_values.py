"""The names that a value needs when it is written as Python, as in a counterexample's call."""

import datetime
import re
import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

_WRITTEN_DATE = re.compile(r"\bdatetime\.(date|time|datetime|timedelta)\(")


def scope_for(snippet: str, own: dict[str, Any]) -> dict[str, Any]:
    """The student's `own` names come first, but `datetime` may be their class or the module."""
    scope = {"np": np, "datetime": datetime, "Fraction": Fraction, "Decimal": Decimal}
    if pandas := sys.modules.get("pandas"):
        scope["pd"] = pandas
    return scope | own | date_module(snippet)


def date_module(snippet: str) -> dict[str, Any]:
    return {"datetime": datetime} if _WRITTEN_DATE.search(snippet) else {}
