"""One person's rows, as JSON."""

import base64
import json
import re
from datetime import datetime
from typing import Any

from sqlalchemy import Column, ColumnElement, Table, select
from sqlalchemy.orm import Session

from ardoise.coursework.files.stored import read_content
from ardoise.runtime.site import Site
from ardoise.storage.models.uploads import UploadChunkRow, UploadRow
from ardoise.teaching.privacy.ownership import account_named, own_rows, team_rows

_SECRET_COLUMN = re.compile(r"digest$|_hash$|secret")
_HOLDS_JSON = frozenset(
    {"markings.content", "regrade_previews.content", "results.content"}
    | {"kept_drafts.answer", "submissions.answer", "work.draft"}
)


def export_person(site: Site, login: str) -> str:
    """Without their secrets, the caches, or what they decided about others as staff."""
    with site.database.reading() as session:
        account = account_named(session, login)
        document: dict[str, object] = {
            "login": account.login,
            "exported_at": site.clock().isoformat(),
            "tables": _tables(session, own_rows(account.id)),
        }
        if teams := [_tables(session, each) for each in team_rows(session, account.id)]:
            document["teams"] = teams
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _tables(session: Session, conditions: dict[Table, ColumnElement[bool]]) -> dict[str, Any]:
    tables = {
        table.name: rows
        for table, condition in conditions.items()
        if not (table.info.get("cache") or table.info.get("names_another"))
        and table is not UploadChunkRow.__table__
        and (rows := _rows(session, table, condition))
    }
    for upload in tables.get(UploadRow.__tablename__, ()):
        content = read_content(session, upload["work_id"], upload["sha256"])
        upload["content"] = {"base64": base64.b64encode(content).decode()}
    return tables


def _rows(session: Session, table: Table, is_own: ColumnElement[bool]) -> list[dict[str, Any]]:
    columns = [column for column in table.columns if not _SECRET_COLUMN.search(column.name)]
    rows = session.execute(select(*columns).where(is_own).order_by(*table.primary_key))
    return [
        {column.name: _plain(column, value) for column, value in zip(columns, row, strict=True)}
        for row in rows
    ]


def _plain(column: Column[object], value: object) -> object:
    match value:
        case datetime():
            return value.isoformat()
        case bytes():
            return {"base64": base64.b64encode(value).decode()}
        case str() if str(column) in _HOLDS_JSON:
            return json.loads(value)
    return value
