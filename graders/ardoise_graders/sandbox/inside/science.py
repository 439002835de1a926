"""Sets up the data science packages for a child, which has no thread, process or home folder."""

import importlib
import os
import tempfile
import warnings
from typing import Any

FIGURES = "ardoise_graders.sandbox.inside.figures"


def before_imports(allowed: set[str]) -> None:
    if "scipy" in allowed:
        os.cpu_count = lambda: 1  # What `workers=-1` asks for.
    if "joblib" in allowed:
        _joblib()
    if "matplotlib" in allowed:
        _matplotlib()


def after_imports(allowed: set[str]) -> None:
    if "scipy" in allowed:
        _scipy()
    if "sklearn" in allowed:
        _sklearn()


def _joblib() -> None:
    # `n_jobs` is accepted, and the work is done in turn.
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"
    joblib = importlib.import_module("joblib")
    for name in ("threading", "loky", "multiprocessing"):
        joblib.register_parallel_backend(name, joblib.parallel.SequentialBackend)
    joblib.parallel.ThreadingBackend.effective_n_jobs = lambda self, n_jobs: 1


def _matplotlib() -> None:
    # It insists on a folder for its list of fonts, and reads its settings there.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MPLCONFIGDIR"] = folder
        os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
        from ardoise_graders.sandbox.inside import figures

        figures.install()


def _scipy() -> None:
    # Its solver sizes its pool of threads once, by the machine's cores unless told otherwise.
    with warnings.catch_warnings(action="ignore"):
        importlib.import_module("scipy.optimize").linprog([1], options={"threads": 1})


def _sklearn() -> None:
    # It lists the loaded libraries from /proc, once, and a child may not read /proc.
    parallel: Any = importlib.import_module("sklearn.utils.parallel")
    parallel._get_threadpool_controller()
