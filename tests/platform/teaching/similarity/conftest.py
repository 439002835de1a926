import pytest

from ardoise.teaching.similarity import running
from ardoise.teaching.similarity.analysis import analyse
from ardoise.teaching.similarity.requesting import request_analysis


@pytest.fixture
def compare(site, people, monkeypatch):
    """In this process, which is quicker."""

    def here(site, request, _goes_on):
        return analyse(site.database, site.sandbox, request, in_background=False)

    def compare(place, *years, by="teacher"):
        request_analysis(site, people[by], place, years)
        with monkeypatch.context() as patch:
            patch.setattr(running, "analyse_in_child", here)
            while running.advance_analyses(site):
                pass

    return compare
