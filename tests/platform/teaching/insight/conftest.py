import pytest

from ardoise.accounts.people import members_of
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.insight.exercise import exercise_report
from ardoise.teaching.insight.remarks import write_remark

from tests.platform.teaching.regrading.conftest import confirm, fix, preview, regrade  # noqa: F401
from tests.platform.web.conftest import visit  # noqa: F401


@pytest.fixture
def crowd(site, people):
    """Enrols so many more students in group B, and returns their logins."""

    def crowd(size):
        logins = [f"s{number}" for number in range(len(people), len(people) + size)]
        import_people(
            site, "algebra", [RosterPerson(0, x, f"Sample {x}", "", ("B",)) for x in logins]
        )
        with site.database.reading() as session:
            people.update({m.account.login: m.account for m in members_of(session, "algebra")})
        return logins

    return crowd


@pytest.fixture
def report(site, people, at):
    def report(path, login="teacher", group="", **options):
        return exercise_report(site, people[login], at(path), group, **options)

    return report


@pytest.fixture
def write(site, people):
    """Writes to those who err as a submission does, and returns the behaviour."""

    def write(sent, text, login="teacher"):
        behaviour = sent.result.parts[0].behaviour
        write_remark(site, people[login], sent.place, behaviour, text)
        return behaviour

    return write
