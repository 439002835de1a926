import pytest

from ardoise.runtime.site import open_site


@pytest.fixture(scope="session")
def on_postgres():
    """Whichever database the other tests run on."""
    return True


@pytest.fixture
def server(location, sandbox, clock):
    """A site that stores and queues, as `serve --no-grading` does."""
    with open_site(None, sandbox, url=location.url, clock=clock) as site:
        yield site
