"""Options, preferences and settings against the recorded cases."""

import json

import pytest

from tests.conformance.recordings import recording
from vimp_host.game.info import FieldError, GameInfo, InfoError

RECORDED = recording("fields.json")


def cases(kind):
    chosen = [case for case in RECORDED["cases"] if case["kind"] == kind]
    return pytest.mark.parametrize("case", chosen, ids=[case["name"] for case in chosen])


def declared(case, **facts):
    return GameInfo(**{case["kind"]: RECORDED["declarations"][case["kind"]]}, **facts)


def typed(values):
    """Text in which 1 is not true, and a wrapper's value has been parsed."""

    def parsed(value):
        wrapped = isinstance(value, dict) and value.get("stringified") is True
        return {**value, "value": json.loads(value["value"])} if wrapped else value

    return json.dumps({name: parsed(value) for name, value in values.items()}, sort_keys=True)


@cases("options")
def test_options(case):
    info, expected = declared(case), case["expected"]
    if expected["ok"]:
        assert typed(info.resolve_options(case["submitted"])) == typed(expected["values"])
    else:
        with pytest.raises(FieldError) as refusal:
            info.resolve_options(case["submitted"])
        assert sorted(refusal.value.fields) == sorted(expected["invalid"])


@cases("preferences")
def test_preferences(case):
    context = case.get("context", {})
    info = declared(case, alternate_viewer=context.get("alternateViewer", False))
    stored = info.stored_preferences(case["submitted"])
    viewed = info.viewer_preferences(stored, developer=context.get("developer", False))
    assert typed(stored) == typed(case["expected"]["stored"])
    assert typed(viewed) == typed(case["expected"]["viewer"])


@cases("declaration")
def test_declarations(case):
    declaration = {case["list"]: case["fields"]}
    if case["expected"]["ok"]:
        assert len(getattr(GameInfo(**declaration), case["list"])) == len(case["fields"])
    else:
        with pytest.raises(InfoError):
            GameInfo(**declaration)
