"""The key that signs cookies and picks each student's variants. Every server reads the same."""

import secrets

from ardoise.storage.database import Database
from ardoise.storage.models.secrets import SecretRow

_NAME = "secret-key"
_KEY_BYTES = 32


def secret_key(database: Database) -> bytes:
    """Made by whichever process asks first."""
    with database.reading() as session:
        if row := session.get(SecretRow, _NAME):
            return row.value
    with database.writing() as session:
        row = session.get(SecretRow, _NAME) or SecretRow(
            name=_NAME, value=secrets.token_bytes(_KEY_BYTES)
        )
        session.add(row)
        return row.value
