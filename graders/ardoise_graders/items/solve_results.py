"""What `solve` returns, and how it joins the front matter."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ardoise_graders.base.names import suggestion
from ardoise_graders.values.plain import leaves

_FIELDS = ("answer", "mistakes", "values")


@dataclass(frozen=True)
class SolveResult:
    answer: Any = None
    keys: Mapping[str, Any] = field(default_factory=dict)
    """The keys of the front matter that it replaces."""
    values: Mapping[str, object] = field(default_factory=dict)


def read_solution(returned: Any, written: Mapping[str, Any]) -> SolveResult:
    """Raises `ValueError`, worded to follow the call."""
    answer, mistakes, values = _fields(returned, has_parts=written.get("type") == "parts")
    for name, value in (("a key", answer), ("a mistake", mistakes)):
        if any(isinstance(leaf, float) and not math.isfinite(leaf) for leaf in leaves(value)):
            raise ValueError(f"gives {name} that is not finite. Keep draw from such parameters.")
    if not isinstance(values, dict):
        raise ValueError('must give "values" as a dict, by placeholder.')
    if written.get("type") == "parts":
        return SolveResult(answer, _part_keys(written.get("parts"), answer, mistakes), values)
    return SolveResult(answer, _question_keys(written, answer, mistakes), values)


def _fields(returned: Any, *, has_parts: bool) -> tuple[Any, Any, Any]:
    match returned:
        case None:
            raise ValueError("returns nothing. End it with: return key, mistakes")
        case tuple((key, list() | tuple() | dict() | None as mistakes)):
            return key, mistakes, {}
        case dict() if not has_parts or set(returned) & set(_FIELDS):
            if unknown := sorted(map(str, set(returned) - set(_FIELDS))):
                raise ValueError(f'returns "{unknown[0]}". {suggestion(unknown[0], _FIELDS)}')
            return returned.get("answer"), returned.get("mistakes"), returned.get("values", {})
    return returned, None, {}


def _part_keys(parts: Any, answers: Any, mistakes: Any) -> dict[str, Any]:
    if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
        return {}  # The schema reports it, at its line.
    answers, mistakes = (_by_part(given, parts) for given in (answers, mistakes))
    merged = []
    for part in parts:
        name = str(part.get("id"))
        merged.append(part | _question_keys(part, answers.get(name), mistakes.get(name)))
    return {"parts": merged}


def _by_part(given: Any, parts: list[dict[str, Any]]) -> dict[str, Any]:
    if given in (None, [], ()):
        return {}
    if not isinstance(given, dict):
        raise ValueError("must give the keys and the mistakes as dicts, by the id of each part.")
    by_id = {str(name): value for name, value in given.items()}
    ids = {str(part.get("id")) for part in parts}
    if unknown := sorted(by_id.keys() - ids):
        raise ValueError(f'names "{unknown[0]}", which is no part. {suggestion(unknown[0], ids)}')
    return by_id


def _question_keys(written: Mapping[str, Any], answer: Any, mistakes: Any) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    if answer is not None and "answer" in written:
        raise ValueError('gives a key, and so does "answer" in the front matter. Keep one.')
    if answer is not None and written.get("type") == "choice":
        keys["options"] = _with_right_options(written.get("options"), answer)
    elif answer is not None:
        keys["answer"] = answer
    if mistakes and isinstance(fixed := written.get("mistakes", []), list):
        keys["mistakes"] = fixed + _mistakes(mistakes)
    return keys


def _with_right_options(options: Any, answer: Any) -> Any:
    if not isinstance(options, list) or not all(isinstance(one, dict) for one in options):
        raise ValueError("names the right options by id: write each as {id: …, text: …}.")
    right = set(map(str, answer if isinstance(answer, list | tuple | set) else [answer]))
    ids = {str(option.get("id")) for option in options}
    if unknown := sorted(right - ids):
        raise ValueError(f'names "{unknown[0]}", which is no option. {suggestion(unknown[0], ids)}')
    return [option | {"correct": str(option.get("id")) in right} for option in options]


def _mistakes(given: Any) -> list[dict[str, Any]]:
    mistakes = []
    for mistake in given if isinstance(given, list | tuple) else [given]:
        match mistake:
            case {"answer": _}:
                mistakes.append(dict(mistake))
            case (answer, str(say)):
                mistakes.append({"answer": answer, "say": say})
            case _:
                raise ValueError(
                    'must list its mistakes as (answer, "message") or {"answer": …, "say": …}. '
                    "A tuple of two is the key and the mistakes: make a key of two rows a list."
                )
    return mistakes
