"""`query`: an exercise in SQL, graded on an example database and on drawn ones."""

from collections.abc import Callable

from ardoise_graders.authors import Declaration, declare_file


def query(
    file: str, /, *, database: str, draws: int = 50, cpu_seconds: float = 2
) -> Callable[[], None]:
    """Names the file of the reference statement, and that of the example database."""
    if not all(
        isinstance(each, str) and each.lower().endswith(".sql") for each in (file, database)
    ):
        raise ValueError('`query` takes two .sql files: query("late.sql", database="library.sql").')
    if file == database:
        raise ValueError("Students see the database, so the reference needs a file of its own.")
    options = {
        "forbid": [],
        "cpu_seconds": cpu_seconds,
        "database_file": database,
        "database_draws": draws,
    }
    return declare_file(file, Declaration("sql", options, draws, files=[database]))
