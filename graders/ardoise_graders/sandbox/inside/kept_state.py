"""Finds what a file keeps from one call to the next: globals, defaults and attributes."""

import inspect
import types
from collections.abc import Iterator
from contextlib import suppress

from ardoise_graders.sandbox.inside.step_values import MODULE_NAME
from ardoise_graders.values.codec import encode_result

Place = tuple[str, str]
"""Its kind, `default` or `variable`, and its name."""
_MAX_PLACES = 3
_last_seen: dict[Place, object] = {}


def changed_places(module: types.ModuleType) -> list[Place]:
    """Since this was last asked. A child only ever holds one file."""
    now = _snapshot(module)
    changed = [place for place in now if _last_seen.get(place) != now[place]]
    _last_seen.update(now)
    return changed[:_MAX_PLACES]


def _snapshot(module: types.ModuleType) -> dict[Place, object]:
    return {
        place: _contents(value)
        for name, top in list(vars(module).items())
        for place, value in _places(name, top)
    }


def _places(name: str, value: object, is_member: bool = False) -> Iterator[tuple[Place, object]]:
    if name.startswith("__") or inspect.ismodule(value):
        return
    is_own = getattr(value, "__module__", None) == MODULE_NAME
    if not callable(value):
        yield ("variable", name), value
    elif is_own and not is_member:
        for attribute, member in list(getattr(value, "__dict__", {}).items()):
            yield from _places(f"{name}.{attribute.strip('_')}", member, is_member=True)
    if is_own and hasattr(value, "cache_info"):
        yield ("variable", name), value.cache_info()
    if is_own and inspect.isfunction(value):
        for parameter in inspect.signature(value).parameters.values():
            yield ("default", parameter.name), parameter.default
        for variable, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
            with suppress(ValueError):  # An empty cell.
                yield ("variable", variable), cell.cell_contents


def _contents(value: object) -> object:
    try:
        is_own = type(value).__module__ == MODULE_NAME
        return encode_result((value, getattr(value, "__dict__", None) if is_own else None))
    except Exception:  # Cyclic.
        return id(value)
