import pytest

from tests.server.lobby.visitors import race_site
from vimp_host.server.lobby import accolades
from vimp_host.store import worker


@pytest.fixture(autouse=True)
def patient_and_prompt(monkeypatch):
    """A loaded machine must not pass for a failing database."""
    monkeypatch.setattr(worker, "PATIENCE", 30)
    monkeypatch.setattr(worker, "PATIENCE_IN_TROUBLE", 30)
    monkeypatch.setattr(accolades, "AFTER_ARRIVAL", 0.01)
    monkeypatch.setattr(accolades, "AFTER_CHANGE", 0.01)


@pytest.fixture
async def site():
    async with race_site() as site:
        yield site
