"""The sample teacher's messages."""

from ardoise.demo.simulation import Simulation
from ardoise.runtime.course import Place
from ardoise.teaching.insight.remarks import write_remark
from ardoise_graders.grading import grade


def write_about(stage: Simulation, place: Place, answer: str, text: str) -> None:
    """To everyone whose answer goes wrong as this one first does."""
    stage.wait_for_grades()
    version = stage.site.course_cache.version(stage.course.items[place.item_id].version_id)
    result = grade(version.variants[0].question, answer, stage.site.sandbox)
    behaviour = next(part.behaviour for part in result.parts if part.behaviour)
    write_remark(stage.site, stage.accounts["teacher"], place, behaviour, text)
