"""Today's lab, which is under way whenever the demo starts."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from ardoise.coursework.actions import save_draft
from ardoise.demo import lab_code as code
from ardoise.demo.course import COURSE
from ardoise.demo.simulation import Simulation, write_about
from ardoise.runtime.course import ItemRef
from ardoise.teaching.insight.lab import SESSION

LAB_ITEMS = ("composante-principale", "projeter-et-reconstruire")

_PLACE, _NEXT_PLACE = (ItemRef(COURSE, "composantes-principales", item) for item in LAB_ITEMS)
_BY_SIZE = code.OVER_THE_SIZE
_STUCK = (
    (code.NOT_CENTRED, *_BY_SIZE),
    (code.UNKNOWN_NAME, code.UNCLOSED, code.UNKNOWN_NAME),
    (code.OVER_N_MINUS_ONE, _BY_SIZE[1], code.NOT_CENTRED, _BY_SIZE[0], code.OVER_N_MINUS_ONE),
    (code.OVER_N_MINUS_ONE, code.ONE_STEP_SHORT, code.SWAPPED),
)
_OTHERS = (
    (),
    (code.OVER_N_MINUS_ONE, _BY_SIZE[2]),
    (_BY_SIZE[0], code.OVER_N_MINUS_ONE, code.SWAPPED, code.RIGHT),
    (code.OVER_N_MINUS_ONE,),
    (code.NOT_CENTRED, _BY_SIZE[1]),
    (code.OVER_N_MINUS_ONE, code.ONE_STEP_SHORT, code.RIGHT),
    (_BY_SIZE[1],),
    (_BY_SIZE[0], code.SWAPPED),
    (),
    (code.OVER_N_MINUS_ONE, code.RIGHT),
    (code.UNKNOWN_NAME, _BY_SIZE[0], code.RIGHT),
    (code.OVER_N_MINUS_ONE, code.RIGHT),
    (_BY_SIZE[2], code.ONE_STEP_SHORT),
    (code.RIGHT,),
    (code.OVER_N_MINUS_ONE, code.RIGHT),
    (_BY_SIZE[2], code.RIGHT),
    (code.RIGHT,),
    (code.OVER_N_MINUS_ONE, code.RIGHT),
    (code.RIGHT,),
    (code.RIGHT,),
)
_ROWS_NOT_CELLS = (
    "Vous divisez par le nombre de cases. Or une covariance est une moyenne sur les points, "
    "qui sont les lignes : comparez X.size et len(X) sur l’exemple de l’énoncé."
)


def lab(stage: Simulation) -> None:
    _work(stage, (*_STUCK, *_OTHERS), stage.today)
    # Some of the quickest have gone on to the next exercise.
    for actor in stage.actors[-4:]:
        save_draft(stage.at(stage.today), actor.account, _NEXT_PLACE, "import numpy as np\n")
    write_about(stage, _PLACE, _BY_SIZE[0], _ROWS_NOT_CELLS)


def lab_again(stage: Simulation) -> None:
    """Once the first lab is too old to be watched, those who were stuck are at it again."""
    now = stage.site.clock()
    if now - stage.today > SESSION / 2:
        # On the hour, so that starting twice in one hour sends nothing twice.
        _work(stage, _STUCK, now.replace(minute=0, second=0, microsecond=0))


def _work(stage: Simulation, scripts: Sequence[Sequence[str]], until: datetime) -> None:
    for actor, script in zip(stage.actors, scripts, strict=False):
        spent = timedelta(minutes=4 * len(script) + actor.chance("lab").randrange(6))
        stage.send(actor.account, _PLACE, script, until - spent)
