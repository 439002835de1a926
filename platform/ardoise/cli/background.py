"""What a server or a worker does besides answering requests."""

from functools import partial

from ardoise.coursework.exams.auto_submit import collect_exams
from ardoise.lms.sending import send_marks
from ardoise.runtime.background_tasks import Task
from ardoise.runtime.site import Site
from ardoise.teaching.gradebook.cache import refresh_marks
from ardoise.teaching.regrading.running import advance_regrades
from ardoise.teaching.similarity.running import advance_analyses

STEPS = {
    Task.COLLECT_EXAMS: collect_exams,
    Task.COMPARE_CODE: advance_analyses,
    Task.REFRESH_MARKS: refresh_marks,
    Task.REGRADE: advance_regrades,
    Task.SEND_MARKS: send_marks,
}


def start_background_work(site: Site) -> None:
    """Makes this process run the tasks and the sweeps, until the site is closed."""
    site.tasks.start({task: partial(step, site) for task, step in STEPS.items()})
    site.grader.start_sweeping()
