"""The weeks before today, in which the sample class worked through the course."""

from datetime import datetime, timedelta

from ardoise.demo.lab import LAB_ITEMS
from ardoise.demo.sample_answers import Guesser
from ardoise.demo.simulation import Simulation, write_about
from ardoise.runtime.course import ItemRef
from ardoise_graders.items.course import Mode

_VISITED = "variance-projetee"
_CROSS_TERM = (
    "Vous êtes nombreux dans ce cas. Calculez d’abord le vecteur Sv, puis son produit scalaire "
    "avec v : les termes croisés apparaissent alors d’eux-mêmes. Nous le referons au prochain TD."
)


def first_week(stage: Simulation) -> None:
    """The visitor makes a mistake too, and so has news of the teacher's message."""
    places = stage.places(stage.course.outline.assignments[0].id)
    _practise(stage, places, stage.today - timedelta(days=40), mean_reach=1.5)
    [visited] = [place for place in places if place.item_id == _VISITED]
    stage.send(stage.accounts["student"], visited, ["16,52"], stage.today - timedelta(days=2))
    write_about(stage, visited, "16,52", _CROSS_TERM)


def later_weeks(stage: Simulation) -> None:
    assignments = stage.course.outline.assignments[1:]
    practice = [each.id for each in assignments if each.rules.mode is Mode.PRACTICE]
    places = [place for each in practice for place in stage.places(each)]
    places = [place for place in places if place.item_id not in LAB_ITEMS]
    _practise(stage, places, stage.today - timedelta(days=21), mean_reach=0.7)


def _practise(stage: Simulation, places: list[ItemRef], since: datetime, mean_reach: float) -> None:
    """`mean_reach` is the share of the places that a middling student gets to."""
    guesser, actors = Guesser(stage), stage.actors
    for index, place in enumerate(places):
        day = since + timedelta(days=18) * index / len(places)
        for actor in actors:
            chance = actor.chance(f"comes to {place.item_id}")
            reach = mean_reach + 0.2 * actor.ability
            if index < reach * len(places) and chance.random() < 0.94:
                start = day + timedelta(minutes=chance.randrange(600))
                stage.send(actor.account, place, guesser.tries(stage.site, actor, place), start)
        # So that a visitor's own code never queues behind the whole class's.
        stage.wait_for_grades()
