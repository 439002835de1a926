"""Fills in the part of Twig that Jinja reads alike. Only the sandbox runs this file."""

import json
import random
import re
from typing import Any

from jinja2 import Environment, StrictUndefined

_FILTERS = ("abs", "capitalize", "first", "join", "last", "length", "lower", "trim", "upper")
# A `set` in a loop outlives the loop in Twig, and not in Jinja.
_LOOP = re.compile(r"\{%-?\s*for\b")


def filled(parameters: str, texts: list[str]) -> list[str] | str:
    """The texts with one draw of the parameters, or else what cannot be read."""
    if any(map(_LOOP.search, (parameters, *texts))):
        return "it has a loop"
    twig = Environment(undefined=StrictUndefined, trim_blocks=True, finalize=_as_php_prints)
    twig.filters = {name: twig.filters[name] for name in _FILTERS}
    twig.globals = {"random": _random, "min": min, "max": max}
    random.seed(parameters)
    try:
        values = json.loads(twig.from_string(parameters).render() or "{}")
        values = {**values, "QUESTION": {"parameters": values}}
        return [twig.from_string(text).render(values) for text in texts]
    except Exception as error:
        return f"{error!s:.200}"


def _random(first: Any, last: int | None = None) -> Any:
    if isinstance(first, int):
        return random.randint(*sorted((first, last or 0)))
    return random.choice(first)


def _as_php_prints(value: object) -> object:
    if isinstance(value, list | dict):
        raise ValueError("a whole list is printed")
    if value is None or isinstance(value, bool):
        return "1" if value else ""
    return f"{value:.14g}" if isinstance(value, float) else value
