"""An error is a message, never a traceback."""

from sqlalchemy.exc import DBAPIError

from ardoise.base.errors import CannotProceed, StorageUnavailable
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.sandbox.errors import SandboxUnavailable


def describe(error: Exception) -> str:
    match error:
        case CannotProceed():
            return str(error)
        case BrokenFiles():
            return f"These files need fixing.\n{error}"
        case SandboxUnavailable():
            return f"The sandbox cannot run here. {error}"
        case StorageUnavailable():
            return (
                f"The database cannot be used: {error}. "
                "Check the data folder and its disk, or ARDOISE_DATABASE_URL if it is set."
            )
        case DBAPIError():
            # The lines that follow may quote a row.
            return f"The database refused: {str(error.orig).splitlines()[0]}."
        case OSError() if error.strerror:
            return f"{error.filename}: {error.strerror}." if error.filename else error.strerror
    return (
        f"Ardoise failed unexpectedly ({type(error).__name__}: {error}). "
        "Set ARDOISE_TRACEBACK=1 to see where, and please report it."
    )
