"""The display rules against the recorded cases, in Python and in the browser."""

import pytest

from tests.conformance.recordings import recording
from tests.game.info.display_answers import browser_answers, python_answers
from vimp_host.game.info import GameInfo

RECORDED = recording("displays.json")
DECLARATIONS = RECORDED["declarations"]

every_case = pytest.mark.parametrize("case", RECORDED["cases"], ids=lambda case: case["name"])


def question(case):
    info = GameInfo(displays=DECLARATIONS[case["declaration"]]["displays"])
    return info, case["submitted"], case["expected"]["sanitized"]


def expected(case):
    return case["expected"] | {"groups": DECLARATIONS[case["declaration"]]["groups"]}


@every_case
def test_in_python(case):
    assert python_answers(*question(case)) == expected(case)


@every_case
def test_in_the_browser(case, js):
    assert browser_answers(js, [question(case)]) == [expected(case)]
