"""The sample class's homework and exam, and what staff have done about them so far."""

from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

from ardoise.base.errors import Refused
from ardoise.base.wording import Declined
from ardoise.coursework.exams.sitting import start_exam
from ardoise.coursework.history import history
from ardoise.demo.course import ACCESS_CODE, EXAM, HOMEWORK, MISKEYED, RIGHT_KEY
from ardoise.demo.sample_answers import Guesser
from ardoise.demo.simulation import Actor, Simulation
from ardoise.policy.marks.inputs import WHOLE
from ardoise.runtime.course import ItemRef
from ardoise.teaching.gradebook.overriding import TypedOverride, override
from ardoise.teaching.marking.answers import mark_answer, open_answer
from ardoise.teaching.marking.rubrics import Marking
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension
from ardoise.teaching.schedule.extra_time import set_extra_time
from ardoise_graders.question import Answer

_WRITTEN = "dm-pourquoi-centrer"
# The weakest first, each with its points by criterion and its marker's comment.
_ESSAYS = (
    ("Rien ne change, car l’ACP ne dépend que de la forme du nuage.", "00", "Pas sans centrage."),
    ("Le premier axe est faux, parce qu’il faut toujours centrer.", "00", "Faux en quoi ?"),
    ("Le premier axe pointe vers le nuage au lieu de suivre sa forme.", "02", "Dites pourquoi."),
    ("L’axe doit passer par l’origine, donc il ne suit plus le nuage.", "21", "Où pointe-t-il ?"),
    (
        "Sans centrage, on cherche la meilleure droite passant par l’origine. Vus de là, tous les "
        "points sont presque dans la même direction : le premier axe vise donc le point moyen.",
        "22",
        "Très clair.",
    ),
)


def homework(stage: Simulation) -> None:
    """One student has an extension, two are late, and one has sent nothing."""
    _, *actors = stage.actors
    extended, late = actors[5], (actors[1], actors[8])
    for account, reason in ((extended.account, "Maladie"), (stage.accounts["student"], "Démo")):
        _extend(stage, account.id, reason)
    guesser = Guesser(stage)
    for rank, actor in enumerate(actors):
        days_ago = 2 if actor in (extended, *late) else actor.chance(HOMEWORK).uniform(5, 8)
        start = stage.today - timedelta(days=days_ago)
        essay, points, comment = _ESSAYS[rank * len(_ESSAYS) // len(actors)]
        for place in stage.places(HOMEWORK):
            answers = [essay] if place.item_id == _WRITTEN else _tries(guesser, actor, place)
            stage.send(actor.account, place, answers, start)
        if rank % 3:
            _mark(stage, actor, points, comment)


def overrides(stage: Simulation) -> None:
    """The one who sent nothing is excused, and another has points that a regrade will leave."""
    site, teacher = stage.at(stage.today - timedelta(days=1)), stage.accounts["teacher"]
    for rank, item_id, form in (
        (0, WHOLE, TypedOverride("excuse", reason="Certificat médical")),
        (-1, MISKEYED, TypedOverride("set", "2", "Calcul juste, refait au tableau")),
    ):
        place = ItemRef(stage.course.id, HOMEWORK, item_id)
        override(site, teacher, place, stage.actors[rank].account.id, form)


def exam(stage: Simulation) -> None:
    """Most sat it two days ago, two are sitting it now, and its marks are not released."""
    guesser, actors = Guesser(stage), stage.actors
    before = stage.at(stage.today - timedelta(days=6))
    teacher, course_id = stage.accounts["teacher"], stage.course.id
    set_extra_time(before, teacher, course_id, actors[10].account.id, Fraction(1, 3))
    # Those who are not in the lab.
    sitting_now = (actors[4], actors[12])
    for actor in actors:
        ago = timedelta(minutes=12) if actor in sitting_now else timedelta(days=2)
        start = stage.today - ago
        with suppress(Refused):
            start_exam(stage.at(start), actor.account, course_id, EXAM, ACCESS_CODE)
        for number, place in enumerate(stage.places(EXAM), 1):
            if (spent := timedelta(minutes=5 * number)) < ago:
                answers = guesser.tries(stage.site, actor, place, most=1)
                stage.send(actor.account, place, answers, start + spent)


def _extend(stage: Simulation, account_id: int, reason: str) -> None:
    site, wish = stage.at(stage.today - timedelta(days=5)), ExtensionRequest(account_id, 7, reason)
    # It has been granted already, if a first start was cut short.
    with suppress(Declined):
        grant_extension(site, stage.accounts["teacher"], stage.course.id, HOMEWORK, wish)


def _tries(guesser: Guesser, actor: Actor, place: ItemRef) -> list[Answer]:
    if place.item_id != MISKEYED:
        return guesser.tries(guesser.stage.site, actor, place, most=3)
    # The weakest divide by n − 1, as the key does. Told that the truth is wrong, others try it too.
    if actor.ability < -0.9:
        return ["6,67"]
    tries = [[RIGHT_KEY]] * 3 + [["20", RIGHT_KEY], [RIGHT_KEY, "6,67"]]
    return [*actor.chance("doubts").choice(tries)]


def _mark(stage: Simulation, actor: Actor, points: str, comment: str) -> None:
    stage.wait_for_grades()
    site, teacher = stage.at(stage.today - timedelta(days=1)), stage.accounts["teacher"]
    place = ItemRef(stage.course.id, HOMEWORK, _WRITTEN)
    [sent] = history(site, teacher, place, actor.account.id).submissions
    [part] = open_answer(site, teacher, place.course_id, sent.id).parts
    marking = Marking(parts={part.id: part.given(map(Decimal, points), comment)})
    mark_answer(site, teacher, place.course_id, sent.id, marking)
