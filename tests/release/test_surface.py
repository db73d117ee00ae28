import pytest

from tests.release.surface import RECORD, surface


@pytest.fixture
async def present():
    return await surface()


def test_nothing_public_has_gone_or_changed_shape(present):
    assert sorted(set(RECORD.read_text().splitlines()) - present) == []


def test_whatever_is_newly_public_has_been_recorded(present):
    """It must then work for good. If that is meant, run `python -m tests.release.surface`."""
    assert sorted(present - set(RECORD.read_text().splitlines())) == []
