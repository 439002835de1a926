"""An assignment of `course.yaml` as the fields of a form, and back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from ardoise.base.errors import NotFound
from ardoise.base.wording import Declined, Wording, say
from ardoise.publishing.editing.date_shift import read_local, zone_named
from ardoise.publishing.editing.form_values import FieldKind, beyond_form, shown_values, with_values
from ardoise.publishing.editing.yaml_patch import patched, read_written
from ardoise.publishing.editing.yaml_writing import Moved, Unquoted, unmoved
from ardoise_graders.base.names import composed
from ardoise_graders.items.dates import read_duration
from ardoise_graders.items.limits import ITEMS
from ardoise_graders.kinds.entries import listed

DATES = ("opens", "due", "closes")
_SETTINGS = {
    "title": FieldKind.TEXT,
    "mode": FieldKind.KEYWORD,
    "late_penalty": FieldKind.PERCENTAGE,
    "duration": FieldKind.NUMBER,
    "access_code": FieldKind.TEXT,
    "attempts": FieldKind.NUMBER,
    "points": FieldKind.NUMBER,
    "weight": FieldKind.NUMBER,
    "best": FieldKind.NUMBER,
    "pass_mark": FieldKind.PERCENTAGE,
    "shuffle": FieldKind.OFF_BY_DEFAULT,
}
_SEPARATOR = " / "
"""Between several required assignments. No id holds a slash."""
_COURSE_SETTINGS = {"scale": FieldKind.NUMBER, "timezone": FieldKind.TEXT}
_POOL_SETTINGS = {"draw": FieldKind.NUMBER, "points": FieldKind.NUMBER}
_TEAM_SETTINGS = {"size": FieldKind.NUMBER, "formed_by": FieldKind.KEYWORD}
MOMENTS = (*DATES, "until")
FIELDS = (*_SETTINGS, *_TEAM_SETTINGS, *MOMENTS, *_COURSE_SETTINGS, "requires", "items")


class PoolField(BaseModel):
    origin: int | None = None
    """Its index among the file's `items`, unless it is new."""
    draw: str
    points: str = ""
    choices: list[str | list[str]]


_ITEMS = TypeAdapter(list[str | PoolField])


@dataclass(frozen=True)
class AssignmentFields:
    values: dict[str, str]
    """By the names in `FIELDS`. That of the items is JSON."""
    item_points: dict[str, str]
    other_keys: list[str]
    """Those that the form keeps and does not show."""


def read_assignment(text: str, assignment_id: str | None) -> AssignmentFields:
    """With no id, a new one. Raises `Declined` or `NotFound`."""
    course = read_written(text)
    assignments = _assignments(course)
    keys = assignments[_index(assignments, assignment_id)] if assignment_id else {}
    if "<<" in keys:
        raise beyond_form("<<")
    values = shown_values(keys, _SETTINGS) | shown_values(course, _COURSE_SETTINGS)
    values["mode"] = values["mode"] or "practice"
    for key, written in shown_values(keys, dict.fromkeys(DATES, FieldKind.TEXT)).items():
        values[key] = written and _date_field(written, values["timezone"])
    values |= _team_fields(keys.get("teams") or {}, values["timezone"])
    values["requires"] = _SEPARATOR.join(map(str, listed(keys.get("requires") or [])))
    values["items"] = _items_field(keys.get("items") or [])
    points = keys.get("item_points")
    others = [key for key in keys if key not in (*FIELDS, "id", "item_points", "teams")]
    return AssignmentFields(values, points if isinstance(points, dict) else {}, others)


def read_items(field: str) -> list[str | PoolField]:
    """Raises `Declined`."""
    try:
        entries = _ITEMS.validate_json(field)
    except ValidationError:
        raise Declined(say("The list of items did not arrive. Reload the page.")) from None
    if len(entries) + sum(len(e.choices) for e in entries if isinstance(e, PoolField)) > 2 * ITEMS:
        raise Declined(say("A list takes at most {count} rows. Remove some.", count=2 * ITEMS))
    return entries


def tidy_items(field: str) -> str:
    """The same list always gives the same text. Raises `Declined`."""
    return _ITEMS.dump_json(read_items(field)).decode()


def with_assignment(text: str, assignment_id: str, values: Mapping[str, str], is_new: bool) -> str:
    """Raises `Declined` or `NotFound`."""
    shown = read_assignment(text, None if is_new else assignment_id).values
    if faults := list(_faults(values, shown, is_new)):
        raise Declined(*faults)
    course = with_values(read_written(text), _COURSE_SETTINGS, values)
    assignments = _assignments(course)
    index = len(assignments) if is_new else _index(assignments, assignment_id)
    old = {"id": assignment_id} if is_new else assignments[index]
    is_same_mode = values["mode"] == shown["mode"] and not is_new
    kinds = {key: kind for key, kind in _SETTINGS.items() if key != "mode" or not is_same_mode}
    keys = with_values(old, kinds, values)
    for key in (each for each in DATES if values[each] != shown[each]):
        if values[key]:
            keys[key] = Unquoted(_date_field(values[key], values["timezone"]))
        else:
            del keys[key]
    _set_teams(keys, values, shown)
    if values["requires"] != shown["requires"]:
        keys["requires"] = values["requires"]
        if not values["requires"]:
            del keys["requires"]
    if is_new or values["items"] != shown["items"]:
        _set_items(keys, read_items(values["items"]))
    keys = _new_keys_before("items", keys, old)
    entries = [*assignments[:index], Moved(index, keys), *assignments[index + 1 :]]
    wanted = course | {"assignments": entries}
    return patched(text, _new_keys_before("assignments", wanted, read_written(text)))


def without_assignment(text: str, assignment_id: str) -> str:
    """Its items' files stay. Raises `Declined` or `NotFound`."""
    course = read_written(text)
    assignments = _assignments(course)
    del assignments[_index(assignments, assignment_id)]
    return patched(text, course | {"assignments": assignments})


def _faults(values: Mapping[str, str], shown: Mapping[str, str], is_new: bool) -> Iterator[Wording]:
    """The usual ones, in the form's words. The course's own check finds the rest."""
    if not values["title"] and is_new:
        yield say("Give the assignment a title.")
    dates = [values[key] for key in DATES if values[key]]
    if (any(dates) or values["until"]) and not values["timezone"]:
        yield say("Dates need your students’ time zone. Choose it.")
    bare = {"opens": " 00:00", "due": " 23:59", "closes": " 23:59"}
    moments = [(values[key] + bare[key])[:16] for key in DATES if values[key]]
    if any(each.startswith(" ") for each in (*dates, values["until"])):
        yield say("A time has no day. Choose its day, or empty it.")
    elif moments != sorted(moments):
        yield say("The dates are out of order: it opens, then is due, then closes.")
    is_exam = values["mode"] == "exam"
    if not is_exam and (values["duration"] or values["access_code"]):
        yield say("Only an exam has a duration or an access code. Empty them, or choose Exam.")
    elif values["duration"]:
        try:
            read_duration(values["duration"])
        except ValueError:
            yield say("Write the duration in minutes, such as 90.")
    if values["late_penalty"] and is_exam:
        yield say("An exam takes no late answer. Empty the late penalty.")
    elif values["late_penalty"] and not (
        shown["late_penalty"] or (values["due"] and values["closes"])
    ):
        yield say("A late penalty needs a due date, and a later closing date.")
    if values["size"] and values["mode"] != "homework":
        yield say("Only homework is done in teams. Empty their size, or choose Homework.")
    elif values["size"] and values["until"] and values["formed_by"] != "students":
        yield say("Only teams that students form have a last day. Empty it, or let them.")
    if values["weight"] and not values["scale"]:
        yield say("With weights, say what the course’s final mark is out of.")
    for pool in (each for each in read_items(values["items"]) if isinstance(each, PoolField)):
        size, has_pattern = len(pool.choices), "*" in str(pool.choices)
        if not size:
            yield say("A pool is empty. Put items in it, or remove it.")
        elif not has_pattern and pool.draw not in map(str, range(1, size + 1)):
            yield say("This pool can draw from 1 to {count} items.", count=size)


def _team_fields(keys: Any, zone: str) -> dict[str, str]:
    if not isinstance(keys, dict):
        raise beyond_form("teams")
    values = shown_values(keys, _TEAM_SETTINGS | {"until": FieldKind.TEXT})
    if until := values["until"]:
        values |= {
            "until": _date_field(until, zone),
            "formed_by": values["formed_by"] or "students",
        }
    return values | {"formed_by": values["formed_by"].replace("teacher", "")}


def _set_teams(keys: dict[str, Any], values: Mapping[str, str], shown: Mapping[str, str]) -> None:
    if all(values[key] == shown[key] for key in (*_TEAM_SETTINGS, "until")):
        return
    if not values["size"]:
        keys.pop("teams", None)
        return
    changed = {key: kind for key, kind in _TEAM_SETTINGS.items() if values[key] != shown[key]}
    keys["teams"] = teams = with_values(keys.get("teams") or {}, changed, values)
    if not values["until"]:
        teams.pop("until", None)
        if values["formed_by"]:
            teams["formed_by"] = values["formed_by"]
    elif values["until"] != shown["until"]:
        teams["until"] = Unquoted(_date_field(values["until"], values["timezone"]))


def _set_items(keys: dict[str, Any], entries: list[str | PoolField]) -> None:
    old = keys.get("items") or []
    keys["items"] = [each if isinstance(each, str) else _pool(each, old) for each in entries]
    gone = set(_names(old)) - set(_names(unmoved(keys["items"])))
    if isinstance(points := keys.get("item_points"), dict):
        keys["item_points"] = {name: each for name, each in points.items() if name not in gone}


def _pool(field: PoolField, old: list[Any]) -> Any:
    pools = {index: each for index, each in enumerate(old) if isinstance(each, dict)}
    origin = -1 if field.origin is None else field.origin
    keys = with_values(pools.get(origin, {}), _POOL_SETTINGS, field.model_dump())
    if listed(keys.get("from", [])) != field.choices:
        keys["from"] = field.choices
    return Moved(origin, keys) if origin in pools else keys


def _names(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    else:
        for each in listed(entry.get("from", [])) if isinstance(entry, dict) else entry:
            yield from _names(each)


def _items_field(entries: Any) -> str:
    if not isinstance(entries, list):
        raise beyond_form("items")
    fields = [
        {"origin": index, "choices": listed(each.get("from", []))}
        | shown_values(each, _POOL_SETTINGS)
        if isinstance(each, dict)
        else each
        for index, each in enumerate(entries)
    ]
    try:
        return _ITEMS.dump_json(_ITEMS.validate_python(fields)).decode()
    except ValidationError:
        raise beyond_form("items") from None


def _date_field(text: str, zone: str) -> str:
    moment, has_time = read_local(text, zone_named(zone))
    return moment.strftime("%Y-%m-%d %H:%M" if has_time else "%Y-%m-%d")


def _new_keys_before(last: str, keys: dict[str, Any], old: Mapping[str, Any]) -> dict[str, Any]:
    """A setting is hard to find below a long list."""
    names = [key for key in keys if key in old or key == last]
    at = names.index(last) if last in names else len(names)
    names[at:at] = [key for key in keys if key not in names]
    return {key: keys[key] for key in names}


def _assignments(course: Mapping[str, Any]) -> list[dict[str, Any]]:
    found = course.get("assignments") or []
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise beyond_form("assignments")
    return list(found)


def _index(assignments: list[dict[str, Any]], assignment_id: str) -> int:
    for index, each in enumerate(assignments):
        if composed(str(each.get("id"))) == assignment_id:
            return index
    raise NotFound
