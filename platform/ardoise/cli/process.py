"""Settings of the whole process, which spare a command work that it does not need."""

import atexit
import gc
import os

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_USUAL_THRESHOLDS = gc.get_threshold()


def tune_process() -> None:
    # Its threads would spin on the core that the sandbox needs, and our arrays are small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # We use none, and looking for them reads every installed package's metadata.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Imports make many objects and little garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Otherwise Python takes each class and module apart, just before the system frees them all.
    atexit.register(gc.freeze)


def collect_as_usual() -> None:
    """For a command that runs until it is stopped."""
    gc.set_threshold(*_USUAL_THRESHOLDS)
